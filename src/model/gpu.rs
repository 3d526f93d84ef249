//! The encoder's steps as Candle's own operations, which every device has.
//!
//! Candle's GPU kernels are quick on contiguous tensors and slow at broadcasts, sums over a leading
//! dimension and scattered writes. So those are written as matrix products here.

use std::ops::Range;
use std::sync::Arc;

use candle_core::backend::BackendStorage;
use candle_core::{CpuStorage, CudaStorage, CustomOp2, D, DType, Device, Layout, MetalStorage, Result, Shape, Tensor};

use super::tokens::MOST_TOKENS;

/// Sequences are packed into blocks of this many rows, and attention runs within each block.
pub const BLOCK: usize = MOST_TOKENS;

type Backward = dyn Fn(&Tensor) -> Result<[Tensor; 2]> + Send + Sync;

/// Ties a finished result to two inputs, since Candle's fused operations pass no gradient on.
struct Computed {
    result: Tensor,
    backward: Arc<Backward>,
}

impl Computed {
    fn tie(
        result: Tensor,
        [first, second]: [&Tensor; 2],
        backward: impl Fn(&Tensor) -> Result<[Tensor; 2]> + Send + Sync + 'static,
    ) -> Result<Tensor> {
        if !first.track_op() && !second.track_op() {
            return Ok(result);
        }
        first.apply_op2(second, Self { result, backward: Arc::new(backward) })
    }
}

macro_rules! copy_of_result {
    ($method:ident, $storage:ty, $variant:ident) => {
        fn $method(&self, _: &$storage, _: &Layout, _: &$storage, _: &Layout) -> Result<($storage, Shape)> {
            let (storage, layout) = self.result.storage_and_layout();
            let candle_core::Storage::$variant(storage) = &*storage else { candle_core::bail!("devices differ") };
            Ok((storage.try_clone(layout)?, layout.shape().clone()))
        }
    };
}

impl CustomOp2 for Computed {
    fn name(&self) -> &'static str {
        "computed"
    }

    copy_of_result!(cpu_fwd, CpuStorage, Cpu);
    copy_of_result!(cuda_fwd, CudaStorage, Cuda);
    copy_of_result!(metal_fwd, MetalStorage, Metal);

    fn bwd(&self, _: &Tensor, _: &Tensor, _: &Tensor, dy: &Tensor) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let [first, second] = (self.backward)(dy)?;
        Ok((Some(first), Some(second)))
    }
}

fn ones(shape: (usize, usize), like: &Tensor) -> Result<Tensor> {
    Tensor::ones(shape, like.dtype(), like.device())
}

/// A vector, once for each row of `x`.
fn repeated(vector: &Tensor, x: &Tensor) -> Result<Tensor> {
    ones((x.dim(0)?, 1), x)?.matmul(&vector.to_dtype(x.dtype())?.unsqueeze(0)?)
}

/// Each number replaced by the sum of its row.
fn row_sums(x: &Tensor) -> Result<Tensor> {
    let width = x.dim(D::Minus1)?;
    x.reshape(((), width))?.matmul(&ones((width, width), x)?)?.reshape(x.shape())
}

pub struct Linear {
    weight: Tensor,
    bias: Tensor,
    /// LoRA's `down` and `up`.
    factors: Option<(Tensor, Tensor)>,
    dtype: DType,
}

impl Linear {
    pub fn new(weight: Tensor, bias: Tensor, factors: Option<(Tensor, Tensor)>, dtype: DType) -> Result<Self> {
        // What is trained stays in single precision, or small updates would be rounded away.
        let is_trained = weight.is_variable() || factors.is_some();
        Ok(Self { weight: if is_trained { weight } else { weight.to_dtype(dtype)? }, bias, factors, dtype })
    }

    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        let weight =
            self.factors.iter().try_fold(self.weight.clone(), |weight, (down, up)| weight + up.matmul(down)?)?;
        let x = x.to_dtype(self.dtype)?;
        x.matmul(&weight.to_dtype(self.dtype)?.t()?)? + repeated(&self.bias, &x)?
    }
}

pub fn rows(table: &Tensor, indices: &Tensor, dtype: DType) -> Result<Tensor> {
    if !table.is_variable() {
        return table.index_select(indices, 0)?.to_dtype(dtype);
    }
    Tensor::eye(table.dim(0)?, dtype, table.device())?.index_select(indices, 0)?.matmul(&table.to_dtype(dtype)?)
}

/// `affine` is the gains followed by the biases.
pub fn layer_norm(x: &Tensor, affine: &Tensor, epsilon: f32) -> Result<Tensor> {
    let (input, width) = (x.detach(), x.dim(1)?);
    let parts = affine.detach().to_dtype(x.dtype())?.chunk(2, 0)?;
    let y = candle_nn::ops::layer_norm(&input, &parts[0], &parts[1], epsilon)?;
    Computed::tie(y, [x, affine], move |dy| {
        let means = |x: &Tensor| row_sums(x)? / width as f64;
        let centred = (&input - means(&input)?)?;
        let deviation = (means(&centred.sqr()?)? + f64::from(epsilon))?.sqrt()?;
        let (unit, d_unit) = ((centred / &deviation)?, (dy * repeated(&parts[0], dy)?)?);
        let dx = (((&d_unit - means(&d_unit)?)? - (means(&(&d_unit * &unit)?)? * &unit)?)? / deviation)?;
        let over_rows = ones((1, dy.dim(0)?), dy)?;
        let d_affine = Tensor::cat(&[over_rows.matmul(&(dy * unit)?)?, over_rows.matmul(dy)?], 0)?;
        Ok([dx, d_affine.flatten_all()?.to_dtype(DType::F32)?])
    })
}

/// Self-attention for one batch.
pub struct Attention {
    /// For each block and head, 0 where two rows are of one sequence and far below 0 elsewhere.
    mask: Tensor,
    heads: usize,
}

impl Attention {
    pub fn new(sequences: &[Range<usize>], rows: usize, heads: usize, dtype: DType, device: &Device) -> Result<Self> {
        const HIDDEN: f64 = -1e4;
        let mut owners = vec![u32::MAX; rows];
        sequences.iter().zip(0..).for_each(|(rows, number)| owners[rows.clone()].fill(number));
        let blocks = owners.len() / BLOCK;
        let owners = Tensor::from_vec(owners, (blocks, 1, 1, BLOCK), device)?;
        let mask = (owners.broadcast_ne(&owners.t()?)?.to_dtype(DType::F32)? * HIDDEN)?.to_dtype(dtype)?;
        Ok(Self { mask: mask.broadcast_as((blocks, heads, BLOCK, BLOCK))?.contiguous()?, heads })
    }

    /// A row of `qkv` is a token's queries, keys and values.
    pub fn forward(&self, qkv: &Tensor) -> Result<Tensor> {
        let (heads, (rows, width)) = (self.heads, qkv.dims2()?);
        let (blocks, size) = (rows / BLOCK, width / (3 * heads));
        let scale = (size as f64).sqrt().recip();
        let parts = qkv.detach().reshape((blocks, BLOCK, 3, heads, size))?.permute((2, 0, 3, 1, 4))?.contiguous()?;
        let (queries, keys, values) = ((parts.get(0)? * scale)?, parts.get(1)?, parts.get(2)?);
        let weights = candle_nn::ops::softmax_last_dim(&(queries.matmul(&keys.t()?)? + &self.mask)?)?;
        let y = weights.matmul(&values)?.transpose(1, 2)?.contiguous()?.reshape((rows, width / 3))?;
        let unused = Tensor::zeros(1, qkv.dtype(), qkv.device())?;
        Computed::tie(y, [qkv, &unused.clone()], move |dy| {
            let dy = dy.reshape((blocks, BLOCK, heads, size))?.transpose(1, 2)?.contiguous()?;
            let weighted = (dy.matmul(&values.t()?)? * &weights)?;
            let d_scores = (&weighted - (row_sums(&weighted)? * &weights)?)?;
            let d_parts =
                [(d_scores.matmul(&keys)? * scale)?, d_scores.t()?.matmul(&queries)?, weights.t()?.matmul(&dy)?];
            Ok([Tensor::stack(&d_parts, 0)?.permute((1, 3, 0, 2, 4))?.reshape((rows, width))?, unused.clone()])
        })
    }
}
