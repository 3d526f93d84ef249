//! Matrix products, on `rten-gemm`.

use std::cell::Cell;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensorView};

use super::simd::{range, round_to_byte, vectorized};

thread_local! {
    static FLOAT: GemmExecutor<f32, f32, f32> = GemmExecutor::new();
    static INTEGER: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    static PRODUCTS: Cell<Vec<i32>> = const { Cell::new(Vec::new()) };
}

/// The most rows in one product, and a multiple of the height of every kernel's tile.
const BLOCK: usize = 96;
const TILE: usize = 24;
/// The library lays the left side out anew for every so many outputs, unless that is done for it.
const WIDEST_PASS: usize = 1024;
const SHAPES_AGREE: &str = "the weights' shapes are checked when they are loaded";

/// The number type of the large matrix products.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Precision {
    /// 8-bit integers: the fast path.
    #[default]
    Int8,
    /// 32-bit floats: the weights exactly as stored.
    F32,
}

/// A borrowed matrix.
#[derive(Clone, Copy)]
pub struct View<'a>(Matrix<'a>);

impl<'a> View<'a> {
    pub fn new(numbers: &'a [f32], columns: usize) -> Self {
        Self(NdTensorView::from_data([numbers.len() / columns, columns], numbers))
    }

    pub fn t(self) -> Self {
        Self(self.0.transposed())
    }

    pub fn times(self, other: View) -> Vec<f32> {
        let mut product = vec![0.0; self.0.size(0) * other.0.size(1)];
        self.multiply(GemmInputB::Unpacked(other.0), 0.0, &mut product);
        product
    }

    /// `total += self * other`
    pub fn add_product(self, other: View, total: &mut [f32]) {
        self.multiply(GemmInputB::Unpacked(other.0), 1.0, total);
    }

    fn multiply(self, other: GemmInputB<f32>, beta: f32, total: &mut [f32]) {
        let options = GemmOptions { beta, ..GemmOptions::default() };
        FLOAT.with(|gemm| gemm.gemm(total, GemmInputA::Unpacked(self.0), other, options)).expect(SHAPES_AGREE);
    }
}

/// A weight matrix laid out once for many products.
pub struct Packed {
    inputs: usize,
    outputs: usize,
    weights: Weights,
}

enum Weights {
    F32(PackedBMatrix<f32>),
    Int8 { matrix: PackedBMatrix<i8>, scales: Vec<f32>, sums: Vec<i32> },
}

impl Packed {
    /// `weights` has a row for each output.
    pub fn new(weights: View, precision: Precision) -> Self {
        let [outputs, inputs] = weights.0.shape();
        let weights = match precision {
            Precision::F32 => Weights::F32(FLOAT.with(|gemm| gemm.prepack_b(weights.t().0))),
            Precision::Int8 => quantize_weights(&weights.0.to_slice(), inputs),
        };
        Self { inputs, outputs, weights }
    }

    /// The same for rows of signed bytes, each with its scale.
    pub fn of_bytes<'a>(rows: impl ExactSizeIterator<Item = (&'a [u8], f32)>) -> Self {
        let (outputs, mut bytes, mut scales) = (rows.len(), Vec::new(), Vec::new());
        let divisor = if has_spare_bit() { 1.0 } else { 127.0 / 63.0 };
        for (row, scale) in rows {
            bytes.reserve(outputs * row.len() - bytes.len());
            match has_spare_bit() {
                true => bytes.extend(row.iter().map(|&byte| byte as i8)),
                false => bytes.extend(row.iter().map(|&byte| round_to_byte(f32::from(byte as i8) / divisor) as i8)),
            }
            scales.push(scale * divisor);
        }
        Self { inputs: bytes.len() / outputs, outputs, weights: packed(&bytes, scales) }
    }

    pub fn is_int8(&self) -> bool {
        matches!(self.weights, Weights::Int8 { .. })
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// `x * weights^T + bias`
    pub fn apply(&self, x: &[f32], bias: &[f32]) -> Vec<f32> {
        let mut y = Vec::with_capacity(x.len() / self.inputs * self.outputs);
        self.blocks(x).for_each(|block| self.each_row(&self.rows_of(block), bias, |row| y.extend_from_slice(row)));
        y
    }

    /// Splits rows into blocks of like size, whose products fit the core's cache.
    pub fn blocks<'a>(&self, x: &'a [f32]) -> impl Iterator<Item = &'a [f32]> + use<'a> {
        let rows = (x.len() / self.inputs).max(1);
        x.chunks(rows.div_ceil(rows.div_ceil(BLOCK)).next_multiple_of(TILE) * self.inputs)
    }

    /// No rows yet.
    pub fn rows(&self) -> Rows {
        match self.weights {
            Weights::F32(_) => Rows::F32(Vec::with_capacity(BLOCK * self.inputs)),
            Weights::Int8 { .. } => {
                Rows::Int8 { bytes: Vec::with_capacity(BLOCK * self.inputs), scales: Vec::with_capacity(BLOCK) }
            }
        }
    }

    pub fn rows_of(&self, x: &[f32]) -> Rows {
        let mut rows = self.rows();
        x.chunks(self.inputs).for_each(|row| rows.push(row));
        rows
    }

    /// Hands over each row of `x * weights^T + bias` while it is still in the cache.
    pub fn each_row(&self, x: &Rows, bias: &[f32], mut take: impl FnMut(&mut [f32])) {
        match (&self.weights, x) {
            (Weights::F32(matrix), Rows::F32(x)) => {
                let mut y = bias.repeat(x.len() / self.inputs);
                View::new(x, self.inputs).multiply(GemmInputB::Packed(matrix), 1.0, &mut y);
                y.chunks_mut(self.outputs).for_each(take);
            }
            (Weights::Int8 { matrix, scales, sums }, Rows::Int8 { bytes, scales: row_scales }) => {
                let bytes = NdTensorView::from_data([row_scales.len(), self.inputs], &bytes[..]);
                let packed = (self.outputs > WIDEST_PASS).then(|| INTEGER.with(|gemm| gemm.prepack_a(bytes)));
                let bytes = packed.as_ref().map_or(GemmInputA::Unpacked(bytes), GemmInputA::Packed);
                // The allocator would give a fresh buffer's pages back to the system, and fault them in again.
                let mut buffer = PRODUCTS.take();
                buffer.reserve(row_scales.len() * self.outputs);
                let room = &mut buffer.spare_capacity_mut()[..row_scales.len() * self.outputs];
                let products =
                    INTEGER.with(|gemm| gemm.gemm_uninit(room, bytes, GemmInputB::Packed(matrix), Default::default()));
                let mut row = vec![0.0; self.outputs];
                for (products, &(scale, zero)) in products.expect(SHAPES_AGREE).chunks(self.outputs).zip(row_scales) {
                    vectorized(
                        #[inline(always)]
                        || {
                            let columns = products.iter().zip(sums).zip(scales).zip(bias);
                            for (y, (((product, sum), weight_scale), bias)) in row.iter_mut().zip(columns) {
                                *y = (product - zero * sum) as f32 * (scale * weight_scale) + bias;
                            }
                        },
                    );
                    take(&mut row);
                }
                PRODUCTS.set(buffer);
            }
            _ => unreachable!("rows are made by the matrix that multiplies them"),
        }
    }
}

/// The left side of a product, in the precision of the right.
pub enum Rows {
    F32(Vec<f32>),
    /// Each row has its own scale and zero point.
    Int8 {
        bytes: Vec<u8>,
        scales: Vec<(f32, i32)>,
    },
}

impl Rows {
    /// Rows of signed bytes, each with its scale.
    pub fn of_bytes<'a>(rows: impl Iterator<Item = (&'a [u8], f32)>) -> Self {
        const ZERO: u8 = 128;
        let (mut bytes, mut scales) = (Vec::new(), Vec::new());
        for (row, scale) in rows {
            bytes.extend(row.iter().map(|byte| byte.wrapping_add(ZERO)));
            scales.push((scale, ZERO.into()));
        }
        Self::Int8 { bytes, scales }
    }

    pub fn push(&mut self, row: &[f32]) {
        match self {
            Self::F32(numbers) => numbers.extend_from_slice(row),
            Self::Int8 { bytes, scales } => {
                let (low, high) = range(row);
                // One step is kept spare, for the rounding of the zero point.
                let scale = ((high - low) / 254.0).max(f32::MIN_POSITIVE);
                let (factor, zero, start) = (scale.recip(), (-low / scale).ceil(), bytes.len());
                bytes.resize(start + row.len(), 0);
                vectorized(
                    #[inline(always)]
                    || {
                        for (byte, x) in bytes[start..].iter_mut().zip(row) {
                            *byte = round_to_byte(x * factor + zero);
                        }
                    },
                );
                scales.push((scale, zero as i32));
            }
        }
    }
}

/// Without VNNI, x86 adds byte products in 16 bits, which weights beyond 7 bits would overflow.
fn has_spare_bit() -> bool {
    !INTEGER.with(GemmExecutor::may_saturate)
}

fn quantize_weights(weights: &[f32], inputs: usize) -> Weights {
    let largest = if has_spare_bit() { 127.0 } else { 63.0 };
    let (mut bytes, mut scales) = (vec![0_i8; weights.len()], Vec::new());
    vectorized(
        #[inline(always)]
        || {
            for (row, bytes) in weights.chunks(inputs).zip(bytes.chunks_mut(inputs)) {
                let (low, high) = range(row);
                let scale = (high.max(-low) / largest).max(f32::MIN_POSITIVE);
                for (byte, weight) in bytes.iter_mut().zip(row) {
                    *byte = round_to_byte(weight * scale.recip()) as i8;
                }
                scales.push(scale);
            }
        },
    );
    packed(&bytes, scales)
}

fn packed(bytes: &[i8], scales: Vec<f32>) -> Weights {
    let (inputs, mut sums) = (bytes.len() / scales.len(), vec![0; scales.len()]);
    vectorized(
        #[inline(always)]
        || {
            for (sum, row) in sums.iter_mut().zip(bytes.chunks(inputs)) {
                *sum = row.iter().map(|&byte| i32::from(byte)).sum();
            }
        },
    );
    let matrix =
        INTEGER.with(|gemm| gemm.prepack_b(NdTensorView::from_data([scales.len(), inputs], bytes).transposed()));
    Weights::Int8 { matrix, scales, sums }
}
