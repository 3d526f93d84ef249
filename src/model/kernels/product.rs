//! Matrix products, on `rten-gemm`.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensorView};

use super::simd::{range, round_to_byte, vectorized};

// Making one only looks up which kernel this CPU runs best.
type Float = GemmExecutor<f32, f32, f32>;
type Integer = GemmExecutor<u8, i8, i32>;

/// Without VNNI, x86 adds byte products in 16 bits, which weights beyond 7 bits would overflow.
/// Every CPU gets this range, so that all of them work with the same weights.
const WEIGHT_RANGE: f32 = 63.0;
const SHAPES_AGREE: &str = "the weights' shapes are checked when they are loaded";

/// The number type of the large matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
        Float::new().gemm(total, GemmInputA::Unpacked(self.0), other, options).expect(SHAPES_AGREE);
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
            Precision::F32 => Weights::F32(Float::new().prepack_b(weights.t().0)),
            Precision::Int8 => quantize_weights(&weights.0.to_slice(), inputs),
        };
        Self { inputs, outputs, weights }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// `x * weights^T + bias`
    pub fn apply(&self, x: &[f32], bias: &[f32]) -> Vec<f32> {
        let rows = x.len() / self.inputs;
        match &self.weights {
            Weights::F32(matrix) => {
                let mut y = bias.repeat(rows);
                View::new(x, self.inputs).multiply(GemmInputB::Packed(matrix), 1.0, &mut y);
                y
            }
            Weights::Int8 { matrix, scales, sums } => {
                let (bytes, row_scales) = quantize_rows(x, self.inputs);
                let bytes = GemmInputA::Unpacked(NdTensorView::from_data([rows, self.inputs], &bytes[..]));
                let mut y = Vec::with_capacity(rows * self.outputs);
                let mut buffer = Box::new_uninit_slice(rows * self.outputs);
                let products = Integer::new()
                    .gemm_uninit(&mut buffer, bytes, GemmInputB::Packed(matrix), Default::default())
                    .expect(SHAPES_AGREE);
                let mut row = vec![0.0; self.outputs];
                vectorized(
                    #[inline(always)]
                    || {
                        for (products, &(scale, zero)) in products.chunks(self.outputs).zip(&row_scales) {
                            let columns = products.iter().zip(sums).zip(scales).zip(bias);
                            for (y, (((product, sum), weight_scale), bias)) in row.iter_mut().zip(columns) {
                                *y = (product - zero * sum) as f32 * (scale * weight_scale) + bias;
                            }
                            y.extend_from_slice(&row);
                        }
                    },
                );
                y
            }
        }
    }
}

fn quantize_weights(weights: &[f32], inputs: usize) -> Weights {
    let mut bytes = vec![0_i8; weights.len()];
    let (mut scales, mut sums) = (Vec::new(), Vec::new());
    vectorized(
        #[inline(always)]
        || {
            for (row, bytes) in weights.chunks(inputs).zip(bytes.chunks_mut(inputs)) {
                let (low, high) = range(row);
                let scale = (high.max(-low) / WEIGHT_RANGE).max(f32::MIN_POSITIVE);
                for (byte, weight) in bytes.iter_mut().zip(row) {
                    *byte = round_to_byte(weight * scale.recip()) as i8;
                }
                scales.push(scale);
                sums.push(bytes.iter().map(|&byte| i32::from(byte)).sum());
            }
        },
    );
    let matrix = Integer::new().prepack_b(NdTensorView::from_data([scales.len(), inputs], &bytes[..]).transposed());
    Weights::Int8 { matrix, scales, sums }
}

/// Each row gets its own scale and zero point.
fn quantize_rows(x: &[f32], width: usize) -> (Vec<u8>, Vec<(f32, i32)>) {
    let mut bytes = vec![0; x.len()];
    let mut scales = Vec::with_capacity(x.len() / width);
    vectorized(
        #[inline(always)]
        || {
            for (row, bytes) in x.chunks(width).zip(bytes.chunks_mut(width)) {
                let (low, high) = range(row);
                // One step is kept spare, for the rounding of the zero point.
                let scale = ((high - low) / 254.0).max(f32::MIN_POSITIVE);
                let (factor, zero) = (scale.recip(), (-low / scale).ceil());
                for (byte, x) in bytes.iter_mut().zip(row) {
                    *byte = round_to_byte(x * factor + zero);
                }
                scales.push((scale, zero as i32));
            }
        },
    );
    (bytes, scales)
}
