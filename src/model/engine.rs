//! Where the encoder runs, and the form that each of its steps takes there.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use candle_core::{DType, Tensor};
use rayon::prelude::*;

use super::kernels::{self, AddNorm, Gelu, Precision};
use super::tokens::{Batch, Tokens};
use super::{cores, gpu};
use crate::{Error, Result};

/// Which processor to use.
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
pub enum Device {
    /// A GPU if this build and this machine have one, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// An NVIDIA GPU, in a build with the `cuda` feature.
    Cuda,
    /// An Apple GPU, in a build with the `metal` feature.
    Metal,
}

/// A device with its kind of arithmetic. The default is int8 on the CPU.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    /// Without one, the fused CPU operations run.
    gpu: Option<Gpu>,
    precision: Precision,
}

#[derive(Clone, Debug)]
struct Gpu {
    device: candle_core::Device,
    /// The 16-bit type that stands in for int8.
    half: DType,
    /// Each thread has a CUDA stream of its own, but they share cuBLAS's workspace.
    turn: Arc<Mutex<()>>,
}

impl From<Precision> for Engine {
    /// The CPU.
    fn from(precision: Precision) -> Self {
        Self { gpu: None, precision }
    }
}

pub(super) enum Linear {
    Fused(kernels::Linear),
    Gpu(gpu::Linear),
}

impl Linear {
    pub fn forward(&self, x: &Tensor) -> candle_core::Result<Tensor> {
        match self {
            Self::Fused(linear) => linear.forward(x),
            Self::Gpu(linear) => linear.forward(x),
        }
    }
}

/// Self-attention, prepared for one batch.
pub(super) enum Attention {
    Fused(kernels::Attention),
    Gpu(gpu::Attention),
}

fn open(
    kind: &str,
    is_built: bool,
    new: fn(usize) -> candle_core::Result<candle_core::Device>,
) -> Result<candle_core::Device> {
    if !is_built {
        let feature = kind.to_lowercase();
        return Err(Error::Model(format!(
            "this build has no {kind} support; build with `--features {feature}` or use the CPU"
        )));
    }
    new(0).map_err(|error| Error::Model(format!("no {kind} device can be used: {error}")))
}

impl Engine {
    /// On a GPU, [`Precision::Int8`] means half precision.
    pub fn new(device: Device, precision: Precision) -> Result<Self> {
        let cuda = || open("CUDA", cfg!(feature = "cuda"), candle_core::Device::new_cuda);
        let metal = || open("Metal", cfg!(feature = "metal"), candle_core::Device::new_metal);
        let device = match device {
            Device::Cpu => None,
            Device::Auto => cuda().or_else(|_| metal()).ok(),
            Device::Cuda => Some(cuda()?),
            Device::Metal => Some(metal()?),
        };
        Ok(Self { gpu: device.map(|device| Gpu { device, half: DType::F16, turn: Arc::default() }), precision })
    }

    /// What a GPU would run, on the CPU.
    #[cfg(test)]
    pub(crate) fn gpu_on_cpu(precision: Precision) -> Self {
        Self { gpu: Some(Gpu { device: candle_core::Device::Cpu, half: DType::F16, turn: Arc::default() }), precision }
    }

    /// Whether the work goes to a GPU.
    pub fn is_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    pub(super) fn precision(&self) -> Precision {
        self.precision
    }

    pub(crate) fn device(&self) -> &candle_core::Device {
        self.gpu.as_ref().map_or(&candle_core::Device::Cpu, |gpu| &gpu.device)
    }

    fn dtype(&self) -> DType {
        self.gpu.as_ref().filter(|_| self.precision == Precision::Int8).map_or(DType::F32, |gpu| gpu.half)
    }

    pub(super) fn exact(&self) -> Self {
        Self { precision: Precision::F32, ..self.clone() }
    }

    /// Gradients are too small for f16's range.
    pub(crate) fn for_training(&self) -> Self {
        Self { gpu: self.gpu.clone().map(|gpu| Gpu { half: DType::BF16, ..gpu }), ..self.clone() }
    }

    /// On the CPU, few enough for the core's cache, and enough that those which take no early exit still fill a product.
    pub(super) fn pairs_per_batch(&self) -> usize {
        if self.is_gpu() { 2048 } else { 48 }
    }

    /// Tokenizes each job's inputs and runs them as one batch, on all cores or in turn on the GPU.
    pub(crate) fn run<Input: Sync, Sequences: IntoIterator<Item = Tokens> + Send, Output: Send>(
        &self,
        jobs: &[&[Input]],
        tokenize: impl Fn(&Input) -> Result<Sequences> + Sync,
        run: impl Fn(&[Input], &Batch) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        cores::map(jobs, |inputs| {
            let sequences = inputs.par_iter().map(&tokenize).collect::<Result<Vec<_>>>()?;
            let batch = self.batch(&Vec::from_iter(sequences.into_iter().flatten()));
            let _turn = self.gpu.as_ref().map(|gpu| gpu.turn.lock().unwrap_or_else(PoisonError::into_inner));
            run(inputs, &batch)
        })
    }

    pub(super) fn batch(&self, inputs: &[Tokens]) -> Batch {
        Batch::new(inputs, self.is_gpu().then_some(gpu::BLOCK))
    }

    pub(super) fn linear(
        &self,
        weight: Tensor,
        bias: Tensor,
        factors: Option<(&Tensor, &Tensor)>,
    ) -> candle_core::Result<Linear> {
        if !self.is_gpu() {
            return kernels::Linear::new(&weight, &bias, factors, self.precision).map(Linear::Fused);
        }
        let factors = factors.map(|(down, up)| (down.clone(), up.clone()));
        gpu::Linear::new(weight, bias, factors, self.dtype()).map(Linear::Gpu)
    }

    /// Some rows of a table of embeddings.
    pub(super) fn rows(&self, table: &Tensor, indices: impl Iterator<Item = u32>) -> candle_core::Result<Tensor> {
        let indices = Tensor::from_iter(indices, table.device())?;
        if self.is_gpu() { gpu::rows(table, &indices, self.dtype()) } else { table.index_select(&indices, 0) }
    }

    pub(super) fn feed_forward(
        &self,
        expand: &Linear,
        gelu: Gelu,
        contract: &Linear,
        x: &Tensor,
    ) -> candle_core::Result<Tensor> {
        use kernels::Linear::Frozen;
        if let (Linear::Fused(Frozen(expand)), Linear::Fused(Frozen(contract))) = (expand, contract) {
            return x.apply_op1(kernels::FeedForward { expand: expand.clone(), gelu, contract: contract.clone() });
        }
        let expanded = expand.forward(x)?;
        contract.forward(&match (&self.gpu, gelu) {
            (None, _) => expanded.apply_op1(gelu)?,
            (_, Gelu::Exact) => expanded.gelu_erf()?,
            (_, Gelu::Tanh) => expanded.gelu()?,
        })
    }

    pub(super) fn add_norm(
        &self,
        norm: AddNorm,
        x: &Tensor,
        residual: &Tensor,
        affine: &Tensor,
    ) -> candle_core::Result<Tensor> {
        if self.is_gpu() {
            gpu::layer_norm(&(x + residual)?, affine, norm.epsilon)
        } else {
            x.apply_op3(residual, affine, norm)
        }
    }

    pub(super) fn attention(
        &self,
        sequences: &Arc<[Range<usize>]>,
        rows: usize,
        heads: usize,
    ) -> candle_core::Result<Attention> {
        Ok(match &self.gpu {
            None => Attention::Fused(kernels::Attention {
                sequences: sequences.clone(),
                heads,
                first_only: false,
                opening: None,
            }),
            Some(gpu) => Attention::Gpu(gpu::Attention::new(sequences, rows, heads, self.dtype(), &gpu.device)?),
        })
    }
}

impl Attention {
    /// Has every sequence attend to one more token, with these queries, keys and values. Only the CPU can.
    pub fn open_with(&mut self, opening: &Arc<[f32]>) {
        if let Self::Fused(attention) = self {
            attention.opening = Some(opening.clone());
        }
    }

    /// With `firsts`, only those rows: the first of each sequence.
    pub fn forward(&self, qkv: &Tensor, firsts: Option<&Tensor>) -> candle_core::Result<Tensor> {
        match self {
            Self::Fused(attention) => {
                qkv.apply_op1(kernels::Attention { first_only: firsts.is_some(), ..attention.clone() })
            }
            Self::Gpu(attention) => {
                firsts.iter().try_fold(attention.forward(qkv)?, |y, firsts| y.index_select(firsts, 0))
            }
        }
    }
}
