//! Where the encoder runs, and the form that each of its steps takes there.

use candle_core::{D, Tensor};

use super::kernels::{self, AddNorm, Attention, Gelu, Precision};
use crate::{Error, Result};

/// Which processor to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Device {
    /// A GPU if this build and this machine have one, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// An NVIDIA GPU, in a build with the `cuda` feature.
    Cuda,
}

/// A device with its kind of arithmetic. The default is int8 on the CPU.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    /// The device that runs Candle's own operations in f32. Without one, the fused CPU operations run.
    plain: Option<candle_core::Device>,
    precision: Precision,
}

impl From<Precision> for Engine {
    /// The CPU.
    fn from(precision: Precision) -> Self {
        Self { plain: None, precision }
    }
}

pub(super) enum Linear {
    Fused(kernels::Linear),
    Plain { weight: Tensor, bias: Tensor, factors: Option<(Tensor, Tensor)> },
}

impl Linear {
    pub fn forward(&self, x: &Tensor) -> candle_core::Result<Tensor> {
        match self {
            Self::Fused(linear) => linear.forward(x),
            Self::Plain { weight, bias, factors } => {
                let y = x.matmul(&weight.t()?)?.broadcast_add(bias)?;
                factors.iter().try_fold(y, |y, (down, up)| y + x.matmul(&down.t()?)?.matmul(&up.t()?)?)
            }
        }
    }
}

impl Engine {
    /// `precision` applies on the CPU.
    pub fn new(device: Device, precision: Precision) -> Result<Self> {
        let plain = match device {
            Device::Cpu => None,
            Device::Auto => candle_core::Device::new_cuda(0).ok(),
            Device::Cuda if !cfg!(feature = "cuda") => {
                return Err(Error::Model(
                    "this build has no CUDA support; build with `--features cuda` or use the CPU".into(),
                ));
            }
            Device::Cuda => Some(
                candle_core::Device::new_cuda(0)
                    .map_err(|error| Error::Model(format!("no CUDA device can be used: {error}")))?,
            ),
        };
        Ok(Self { plain, precision })
    }

    /// What a GPU would run, on the CPU.
    #[cfg(test)]
    pub(crate) fn plain_on_cpu() -> Self {
        Self { plain: Some(candle_core::Device::Cpu), precision: Precision::F32 }
    }

    pub(crate) fn device(&self) -> &candle_core::Device {
        self.plain.as_ref().unwrap_or(&candle_core::Device::Cpu)
    }

    pub(super) fn exact(&self) -> Self {
        Self { precision: Precision::F32, ..self.clone() }
    }

    /// On the CPU, few enough that a batch's activations stay in the core's cache.
    pub(super) fn pairs_per_batch(&self) -> usize {
        if self.plain.is_some() { 256 } else { 16 }
    }

    pub(super) fn linear(
        &self,
        weight: Tensor,
        bias: Tensor,
        factors: Option<(&Tensor, &Tensor)>,
    ) -> candle_core::Result<Linear> {
        Ok(match self.plain {
            None => Linear::Fused(kernels::Linear::new(&weight, &bias, factors, self.precision)?),
            Some(_) => Linear::Plain { weight, bias, factors: factors.map(|(down, up)| (down.clone(), up.clone())) },
        })
    }

    pub(super) fn gelu(&self, gelu: Gelu, x: &Tensor) -> candle_core::Result<Tensor> {
        match (&self.plain, gelu) {
            (None, _) => x.apply_op1(gelu),
            (_, Gelu::Exact) => x.gelu_erf(),
            (_, Gelu::Tanh) => x.gelu(),
        }
    }

    pub(super) fn add_norm(
        &self,
        norm: AddNorm,
        x: &Tensor,
        residual: &Tensor,
        affine: &Tensor,
    ) -> candle_core::Result<Tensor> {
        if self.plain.is_none() {
            return x.apply_op3(residual, affine, norm);
        }
        let affine = affine.chunk(2, 0)?;
        // Candle's faster layer norm and softmax pass no gradient on.
        candle_nn::ops::layer_norm_slow(&(x + residual)?, &affine[0], &affine[1], norm.epsilon)
    }

    pub(super) fn attention(&self, attention: Attention, qkv: &Tensor) -> candle_core::Result<Tensor> {
        let Some(device) = &self.plain else { return qkv.apply_op1(attention) };
        let Attention { sequences, heads, first_only } = attention;
        let (count, longest) = (sequences.len(), sequences.iter().map(|rows| rows.len()).max().unwrap_or(0));
        let size = qkv.dim(1)? / (3 * heads);
        // Each sequence is padded with copies of its last row, which the mask hides.
        let slots =
            sequences.iter().flat_map(|rows| (rows.start..rows.start + longest).map(move |row| (row, rows.end)));
        let padded =
            qkv.index_select(&Tensor::from_iter(slots.clone().map(|(row, end)| row.min(end - 1) as u32), device)?, 0)?;
        let mask = Tensor::from_iter(slots.map(|(row, end)| if row < end { 0_f32 } else { -1e9 }), device)?;
        let padded = padded.reshape((count, longest, 3, heads, size))?.permute((2, 0, 3, 1, 4))?.contiguous()?;
        let scores = (padded.get(0)?.matmul(&padded.get(1)?.t()?)? / (size as f64).sqrt())?;
        let weights =
            candle_nn::ops::softmax(&scores.broadcast_add(&mask.reshape((count, 1, 1, longest))?)?, D::Minus1)?;
        let mixed = weights.matmul(&padded.get(2)?)?.transpose(1, 2)?.reshape((count * longest, heads * size))?;
        let kept = sequences
            .iter()
            .enumerate()
            .flat_map(|(index, rows)| (index * longest..).take(if first_only { 1 } else { rows.len() }));
        mixed.index_select(&Tensor::from_iter(kept.map(|row| row as u32), device)?, 0)
    }
}
