//! Loops over short vectors, in forms that the compiler vectorizes.

use rten_simd::{Isa, SimdOp};

const LANES: usize = 16;

/// Runs a closure with this CPU's widest instructions. Only inlined code gets them, which is why
/// the closure and all that it calls are `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    Wide(work).dispatch()
}

struct Wide<F>(F);

impl<T, F: FnOnce() -> T> SimdOp for Wide<F> {
    type Output = T;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> T {
        self.0()
    }
}

/// The sum of a term over the positions of equally long vectors.
#[inline(always)]
pub fn sum_of<const N: usize>(vectors: [&[f32]; N], term: impl Fn([f32; N]) -> f32) -> f32 {
    let length = vectors[0].len();
    let blocks = vectors.map(|vector| &vector.as_chunks::<LANES>().0[..length / LANES]);
    // One sum for each lane, since the compiler may not reorder a single one.
    let mut sums = [0.0; LANES];
    #[expect(clippy::needless_range_loop, reason = "it runs along each of the vectors, not over them")]
    for block in 0..length / LANES {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(std::array::from_fn(|vector| blocks[vector][block][lane]));
        }
    }
    // Hidden from the optimizer, which would otherwise narrow the loop above to suit the steps below.
    let sums = std::hint::black_box(sums);
    let quarters: [f32; 4] = std::array::from_fn(|n| (sums[n] + sums[n + 4]) + (sums[n + 8] + sums[n + 12]));
    let mut sum = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    for position in length / LANES * LANES..length {
        sum += term(vectors.map(|vector| vector[position]));
    }
    sum
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_of([a, b], |[a, b]| a * b)
}

/// `total += factor * a`, as far as both reach.
#[inline(always)]
pub fn add_scaled(total: &mut [f32], factor: f32, a: &[f32]) {
    for (total, a) in total.iter_mut().zip(a) {
        *total += factor * a;
    }
}
