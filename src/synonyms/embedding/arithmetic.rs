//! Loops over short vectors, in forms that the compiler vectorizes.

const LANES: usize = 8;

/// The sum of a term over the positions of equally long vectors.
#[inline(always)]
pub fn sum_of<const N: usize>(vectors: [&[f32]; N], term: impl Fn([f32; N]) -> f32) -> f32 {
    let length = vectors[0].len();
    let blocks = vectors.map(|vector| &vector.as_chunks::<LANES>().0[..length / LANES]);
    // One sum for each lane, since the compiler may not reorder a single one.
    let mut sums = [0.0; LANES];
    for block in 0..length / LANES {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(std::array::from_fn(|vector| blocks[vector][block][lane]));
        }
    }
    let rest = (length / LANES * LANES..length).map(|position| term(vectors.map(|vector| vector[position])));
    sums.into_iter().chain(rest).sum()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_of([a, b], |[a, b]| a * b)
}

/// `total += factor * a`, as far as both reach.
pub fn add_scaled(total: &mut [f32], factor: f32, a: &[f32]) {
    total.iter_mut().zip(a).for_each(|(total, a)| *total += factor * a);
}
