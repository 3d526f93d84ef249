use candle_core::{CpuStorage, CustomOp3, Layout, Result, Shape, Tensor};

use super::simd::{add_scaled, dot, sum, vectorized};
use super::{shaped_like, slice, with_slices};

/// The layer norm of `x + residual`. The third input is the gains followed by the biases.
#[derive(Clone, Copy)]
pub struct AddNorm {
    pub epsilon: f32,
}

impl AddNorm {
    /// Writes the standardized sum to `unit`, and returns the factor that scaled it.
    #[inline(always)]
    fn standardize(self, x: &[f32], residual: &[f32], unit: &mut [f32]) -> f32 {
        for ((unit, x), residual) in unit.iter_mut().zip(x).zip(residual) {
            *unit = x + residual;
        }
        let mean = sum(unit) / unit.len() as f32;
        unit.iter_mut().for_each(|unit| *unit -= mean);
        let factor = (dot(unit, unit) / unit.len() as f32 + self.epsilon).sqrt().recip();
        unit.iter_mut().for_each(|unit| *unit *= factor);
        factor
    }
}

impl CustomOp3 for AddNorm {
    fn name(&self) -> &'static str {
        "add-norm"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        layout: &Layout,
        residual: &CpuStorage,
        residual_layout: &Layout,
        affine: &CpuStorage,
        affine_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let width = layout.dim(1)?;
        let (x, residual) = (slice(x, layout)?, slice(residual, residual_layout)?);
        let (gains, biases) = slice(affine, affine_layout)?.split_at(width);
        let mut y = vec![0.0; x.len()];
        vectorized(
            #[inline(always)]
            || {
                for ((y, x), residual) in y.chunks_mut(width).zip(x.chunks(width)).zip(residual.chunks(width)) {
                    self.standardize(x, residual, y);
                    for ((y, gain), bias) in y.iter_mut().zip(gains).zip(biases) {
                        *y = *y * gain + bias;
                    }
                }
            },
        );
        Ok((CpuStorage::F32(y), layout.shape().clone()))
    }

    fn bwd(
        &self,
        x: &Tensor,
        residual: &Tensor,
        affine: &Tensor,
        _: &Tensor,
        dy: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let width = x.dim(1)?;
        let (mut dx, mut d_affine) = (vec![0.0; x.elem_count()], vec![0.0; 2 * width]);
        let (d_gains, d_biases) = d_affine.split_at_mut(width);
        let mut unit = vec![0.0; width];
        with_slices([x, residual, affine, dy], |[x, residual, gains, dy]| {
            vectorized(
                #[inline(always)]
                || {
                    let rows = x.chunks(width).zip(residual.chunks(width)).zip(dy.chunks(width));
                    for (dx, ((x, residual), dy)) in dx.chunks_mut(width).zip(rows) {
                        let factor = self.standardize(x, residual, &mut unit);
                        add_scaled(d_biases, 1.0, dy);
                        for ((d_gain, dy), unit) in d_gains.iter_mut().zip(dy).zip(&unit) {
                            *d_gain += dy * unit;
                        }
                        for ((dx, dy), gain) in dx.iter_mut().zip(dy).zip(gains) {
                            *dx = dy * gain;
                        }
                        let (mean, slope) = (sum(dx) / width as f32, dot(dx, &unit) / width as f32);
                        for (dx, unit) in dx.iter_mut().zip(&unit) {
                            *dx = factor * (*dx - mean - slope * unit);
                        }
                    }
                },
            );
        })?;
        let dx = shaped_like(dx, x)?;
        Ok((dx.clone(), dx, shaped_like(d_affine, affine)?))
    }
}
