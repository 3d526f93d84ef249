use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Erf, Exp, Tanh};

use super::{shaped_like, slice, with_slices};

const SQRT_2_OVER_PI: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
const CUBIC: f32 = 0.044_715;

/// The activation, under its names in a checkpoint's configuration.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub enum Gelu {
    #[serde(rename = "gelu")]
    Exact,
    #[serde(rename = "gelu_new", alias = "gelu_pytorch_tanh")]
    Tanh,
}

impl Gelu {
    pub(super) fn apply(self, x: &mut [f32]) {
        match self {
            Self::Exact => rten_vecmath::Gelu {}.map_mut(x),
            Self::Tanh => ApproxGelu {}.map_mut(x),
        }
    }

    /// Either kind to within .002, for results that are rounded to bytes anyway. It takes a third of the time.
    pub(super) fn apply_roughly(x: &mut [f32]) {
        Rough.map_mut(x);
    }
}

struct Rough;

impl SimdUnaryOp<f32> for Rough {
    /// The normal distribution function as an odd polynomial, fitted to reach 0 and 1 at the bounds.
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        const BOUND: f32 = 3.6;
        const HIGHEST_FIRST: [f32; 6] =
            [-4.695_057_7e-7, 2.615_994_6e-5, -6.079_36e-4, 7.792_401e-3, -0.062_445_55, 0.396_361_27];
        let ops = isa.f32();
        let bounded = ops.clamp(x, ops.splat(-BOUND), ops.splat(BOUND));
        let (square, mut sum) = (ops.mul(bounded, bounded), ops.splat(HIGHEST_FIRST[0]));
        for &coefficient in &HIGHEST_FIRST[1..] {
            sum = ops.mul_add(sum, square, ops.splat(coefficient));
        }
        ops.mul(x, ops.mul_add(bounded, sum, ops.splat(0.5)))
    }
}

impl CustomOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, x: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut y = slice(x, layout)?.to_vec();
        self.apply(&mut y);
        Ok((CpuStorage::F32(y), layout.shape().clone()))
    }

    fn bwd(&self, x: &Tensor, _: &Tensor, dy: &Tensor) -> Result<Option<Tensor>> {
        let dx = with_slices([x, dy], |[x, dy]| {
            let mut dx = x.to_vec();
            Slope(*self).map_mut(&mut dx);
            dx.iter_mut().zip(dy).for_each(|(dx, dy)| *dx *= dy);
            dx
        })?;
        shaped_like(dx, x)
    }
}

struct Slope(Gelu);

impl SimdUnaryOp<f32> for Slope {
    /// GELU is `x * (1 + s(x)) / 2` for a sigmoid curve `s`.
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let (square, scaled) = (ops.mul(x, x), ops.mul(x, ops.splat(SQRT_2_OVER_PI)));
        let (s, s_slope) = match self.0 {
            Gelu::Exact => {
                // The floor keeps the result out of the slow subnormal range.
                let exponent = ops.max(ops.mul(square, ops.splat(-0.5)), ops.splat(-30.0));
                (Erf::apply(isa, ops.mul(x, ops.splat(FRAC_1_SQRT_2))), Exp::apply(isa, exponent))
            }
            Gelu::Tanh => {
                let s = Tanh::apply(isa, ops.mul(scaled, ops.mul_add(square, ops.splat(CUBIC), ops.one())));
                let inner = ops.mul_add(square, ops.splat(3.0 * CUBIC), ops.one());
                (s, ops.mul(ops.mul_sub_from(s, s, ops.one()), inner))
            }
        };
        ops.mul(ops.mul_add(scaled, s_slope, ops.add(s, ops.one())), ops.splat(0.5))
    }
}
