//! Loops over short vectors, in forms that the compiler vectorizes.

pub(super) use crate::model::{add_scaled, vectorized};

const LANES: usize = 16;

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
