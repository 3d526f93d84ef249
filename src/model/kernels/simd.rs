//! Plain loops, compiled once for each instruction set and chosen at run time.

use rten_simd::{Isa, SimdOp};
use rten_vecmath::{MinMax, Sum};

/// Runs `body` with the widest vector instructions that this CPU has. Only inlined code gets
/// them, so mark the closure, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(body: impl FnOnce() -> T) -> T {
    struct Body<F>(F);

    impl<T, F: FnOnce() -> T> SimdOp for Body<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            (self.0)()
        }
    }

    Body(body).dispatch()
}

/// Forms for short vectors inside a [`SimdOp`], which the compiler does not vectorize well itself.
pub mod lanes {
    use rten_simd::Isa;
    use rten_simd::ops::{BitOps, NumOps};

    #[inline(always)]
    pub fn dot(isa: impl Isa, a: &[f32], b: &[f32]) -> f32 {
        let ops = isa.f32();
        let (a, b) = (a.chunks_exact(ops.len()), b.chunks_exact(ops.len()));
        let rest = a.remainder().iter().zip(b.remainder());
        let mut total = ops.zero();
        for (a, b) in a.zip(b) {
            total = ops.mul_add(ops.load(a), ops.load(b), total);
        }
        rest.fold(ops.sum(total), |total, (a, b)| total + a * b)
    }

    /// `total += factor * a`
    #[inline(always)]
    pub fn add_scaled(isa: impl Isa, total: &mut [f32], factor: f32, a: &[f32]) {
        let ops = isa.f32();
        let (mut total, a) = (total.chunks_exact_mut(ops.len()), a.chunks_exact(ops.len()));
        let rest = a.remainder();
        for (total, a) in total.by_ref().zip(a) {
            ops.store(ops.mul_add(ops.splat(factor), ops.load(a), ops.load(total)), total);
        }
        super::add_scaled(total.into_remainder(), factor, rest);
    }
}

pub fn sum(a: &[f32]) -> f32 {
    Sum::new(a).dispatch()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [f32]);

    impl SimdOp for Dot<'_> {
        type Output = f32;

        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) -> f32 {
            lanes::dot(isa, self.0, self.1)
        }
    }

    Dot(a, b).dispatch()
}

/// The least and the greatest of the numbers and zero.
pub fn range(a: &[f32]) -> (f32, f32) {
    let (low, high) = MinMax::new(a).dispatch();
    (low.min(0.0), high.max(0.0))
}

/// `total += factor * a`
#[inline(always)]
pub fn add_scaled(total: &mut [f32], factor: f32, a: &[f32]) {
    for (total, a) in total.iter_mut().zip(a) {
        *total += factor * a;
    }
}

/// The low byte of the nearest integer. Unlike a saturating cast, this vectorizes.
#[inline(always)]
pub fn round_to_byte(x: f32) -> u8 {
    const PUSHES_FRACTION_OUT: f32 = 12_582_912.0;
    (x + PUSHES_FRACTION_OUT).to_bits() as u8
}
