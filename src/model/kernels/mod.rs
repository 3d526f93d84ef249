//! The encoder's hot steps as fused Candle operations for the CPU, each with its gradient.
//!
//! Every operation treats a token's row on its own, so a result never depends on what else is in
//! the batch, or on the number of threads.

mod attention;
mod gelu;
mod linear;
mod norm;
mod product;
mod simd;
#[cfg(test)]
mod tests;

use candle_core::{CpuStorage, Device, Layout, Result, Storage, Tensor, bail};

pub use attention::Attention;
pub use gelu::Gelu;
pub use linear::{FeedForward, Linear};
pub use norm::AddNorm;
pub use product::Precision;
pub(crate) use product::{Packed, Rows, View};
pub(crate) use simd::{add_scaled, dot, range, round_to_byte, vectorized};

fn slice<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => bail!("a fused operation needs contiguous input"),
    }
}

/// Lends the numbers of some tensors without copying them.
pub(crate) fn with_slices<const N: usize, T>(tensors: [&Tensor; N], body: impl FnOnce([&[f32]; N]) -> T) -> Result<T> {
    let tensors = tensors.into_iter().map(Tensor::contiguous).collect::<Result<Vec<_>>>()?;
    let guards: Vec<_> = tensors.iter().map(Tensor::storage_and_layout).collect();
    let mut slices = [&[][..]; N];
    for (numbers, (storage, layout)) in slices.iter_mut().zip(&guards) {
        let Storage::Cpu(storage) = &**storage else { bail!("fused operations run on the CPU") };
        *numbers = slice(storage, layout)?;
    }
    Ok(body(slices))
}

fn shaped_like(numbers: Vec<f32>, tensor: &Tensor) -> Result<Option<Tensor>> {
    Tensor::from_vec(numbers, tensor.shape(), &Device::Cpu).map(Some)
}
