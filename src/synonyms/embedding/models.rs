//! The eight embeddings, each only its score of a fact and that score's gradient.

use super::arithmetic::{add_scaled, dot, sum_of, vectorized};
use super::holographic::HolE;

/// A knowledge graph embedding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum EmbeddingModel {
    /// Nickel et al. 2011: a matrix for each property.
    Rescal,
    /// Bordes et al. 2013: a translation.
    TransE,
    /// Wang et al. 2014: a translation within a hyperplane.
    TransH,
    /// Ji et al. 2015: a translation after a projection that depends on entity and property.
    TransD,
    /// Yang et al. 2015: a diagonal matrix.
    DistMult,
    /// Trouillon et al. 2016: a complex diagonal matrix.
    ComplEx,
    /// Nickel et al. 2016: circular correlation.
    HolE,
    /// Liu et al. 2017: a real diagonal and blocks of rotations.
    Analogy,
}

/// The parameters of a subject, a property and an object.
pub type Rows<'a> = [&'a [f32]; 3];
pub type Gradients<'a> = [&'a mut [f32]; 3];

pub trait Scorer {
    /// Higher for a likelier fact.
    fn score(&mut self, rows: Rows) -> f32;
    /// Adds `weight` times the gradient of the score.
    fn add_gradient(&mut self, rows: Rows, weight: f32, gradients: Gradients);
}

impl EmbeddingModel {
    /// A learning rate that suits link prediction on FB15K.
    pub fn usual_learning_rate(self) -> f32 {
        if self.is_translation() { 0.1 } else { 0.3 }
    }

    /// How many numbers an entity and a property have.
    pub(super) fn widths(self, dimensions: usize) -> [usize; 2] {
        match self {
            Self::Rescal => [dimensions, dimensions * dimensions],
            Self::TransE | Self::DistMult | Self::HolE => [dimensions; 2],
            Self::TransH => [dimensions, 2 * dimensions],
            Self::TransD | Self::ComplEx => [2 * dimensions; 2],
            Self::Analogy => [dimensions + dimensions / 2 * 2; 2],
        }
    }

    /// The others' scores are linear in each entity.
    pub(super) fn is_translation(self) -> bool {
        matches!(self, Self::TransE | Self::TransH | Self::TransD)
    }

    pub(super) fn scorer(self, dimensions: usize) -> Box<dyn Scorer> {
        match self {
            Self::Rescal => Box::new(Widened(Rescal)),
            Self::TransE => Box::new(Widened(Translating(TransE, vec![0.0; dimensions]))),
            Self::TransH => Box::new(Widened(Translating(TransH, vec![0.0; dimensions]))),
            Self::TransD => Box::new(Widened(Translating(TransD, vec![0.0; dimensions]))),
            Self::DistMult => Box::new(Widened(DistMult)),
            Self::ComplEx => Box::new(Widened(ComplEx)),
            Self::HolE => Box::new(Widened(HolE::new(dimensions))),
            Self::Analogy => Box::new(Widened(Analogy { real: dimensions })),
        }
    }
}

/// Runs a scorer with wide instructions.
struct Widened<S>(S);

impl<S: Scorer> Scorer for Widened<S> {
    fn score(&mut self, rows: Rows) -> f32 {
        vectorized(
            #[inline(always)]
            || self.0.score(rows),
        )
    }

    fn add_gradient(&mut self, rows: Rows, weight: f32, gradients: Gradients) {
        vectorized(
            #[inline(always)]
            || self.0.add_gradient(rows, weight, gradients),
        );
    }
}

fn halves(row: &[f32]) -> (&[f32], &[f32]) {
    row.split_at(row.len() / 2)
}

fn halves_mut(row: &mut [f32]) -> (&mut [f32], &mut [f32]) {
    row.split_at_mut(row.len() / 2)
}

/// A model whose score is minus the L1 length of what a translation misses by.
trait Translation {
    /// Adds to `miss`, which holds subject + translation - object.
    fn project(&self, rows: Rows, miss: &mut [f32]);
    /// Adds the projection's part of the gradient. `pull` is the gradient at the miss.
    fn add_projection_gradient(&self, rows: Rows, pull: &[f32], gradients: Gradients);
}

/// A translation with room for its miss. Every row starts with the part that is translated.
struct Translating<T>(T, Vec<f32>);

impl<T: Translation> Translating<T> {
    #[inline(always)]
    fn find_miss(&mut self, rows @ [s, p, o]: Rows) {
        for (miss, ((s, p), o)) in self.1.iter_mut().zip(s.iter().zip(p).zip(o)) {
            *miss = s + p - o;
        }
        self.0.project(rows, &mut self.1);
    }
}

impl<T: Translation> Scorer for Translating<T> {
    #[inline(always)]
    fn score(&mut self, rows: Rows) -> f32 {
        self.find_miss(rows);
        -sum_of([&self.1], |[miss]| miss.abs())
    }

    #[inline(always)]
    fn add_gradient(&mut self, rows: Rows, weight: f32, mut gradients: Gradients) {
        self.find_miss(rows);
        self.1.iter_mut().for_each(|miss| *miss = -weight * 1f32.copysign(*miss));
        for (gradient, sign) in gradients.iter_mut().zip([1.0, 1.0, -1.0]) {
            add_scaled(gradient, sign, &self.1);
        }
        self.0.add_projection_gradient(rows, &self.1, gradients);
    }
}

struct TransE;

impl Translation for TransE {
    fn project(&self, _: Rows, _: &mut [f32]) {}

    fn add_projection_gradient(&self, _: Rows, _: &[f32], _: Gradients) {}
}

/// A property is a translation, then the normal of its hyperplane, of any length.
struct TransH;

impl TransH {
    /// The normal, its squared length, and how many normals the subject lies above the object.
    #[inline(always)]
    fn height<'a>([s, p, o]: Rows<'a>) -> (&'a [f32], f32, f32) {
        let normal = halves(p).1;
        let square = dot(normal, normal).max(f32::MIN_POSITIVE);
        (normal, square, sum_of([normal, s, o], |[normal, s, o]| normal * (s - o)) / square)
    }
}

impl Translation for TransH {
    #[inline(always)]
    fn project(&self, rows: Rows, miss: &mut [f32]) {
        let (normal, _, height) = Self::height(rows);
        add_scaled(miss, -height, normal);
    }

    #[inline(always)]
    fn add_projection_gradient(&self, rows @ [s, _, o]: Rows, pull: &[f32], [to_s, to_p, to_o]: Gradients) {
        let (normal, square, height) = Self::height(rows);
        let along = dot(pull, normal) / square;
        add_scaled(to_s, -along, normal);
        add_scaled(to_o, along, normal);
        for (factor, term) in [(-height, pull), (-along, s), (along, o), (2.0 * along * height, normal)] {
            add_scaled(halves_mut(to_p).1, factor, term);
        }
    }
}

/// Every row is a vector, then a projector.
struct TransD;

impl TransD {
    #[inline(always)]
    fn shift([s, _, o]: Rows) -> f32 {
        dot(halves(s).0, halves(s).1) - dot(halves(o).0, halves(o).1)
    }
}

impl Translation for TransD {
    #[inline(always)]
    fn project(&self, rows: Rows, miss: &mut [f32]) {
        add_scaled(miss, Self::shift(rows), halves(rows[1]).1);
    }

    #[inline(always)]
    fn add_projection_gradient(&self, rows @ [s, p, o]: Rows, pull: &[f32], [to_s, to_p, to_o]: Gradients) {
        add_scaled(halves_mut(to_p).1, Self::shift(rows), pull);
        let along = dot(pull, halves(p).1);
        for (entity, gradient, factor) in [(s, to_s, along), (o, to_o, -along)] {
            let ((vector, projector), (to_vector, to_projector)) = (halves(entity), halves_mut(gradient));
            add_scaled(to_vector, factor, projector);
            add_scaled(to_projector, factor, vector);
        }
    }
}

struct Rescal;

impl Scorer for Rescal {
    #[inline(always)]
    fn score(&mut self, [s, p, o]: Rows) -> f32 {
        let mut score = 0.0;
        for (s, row) in s.iter().zip(p.chunks_exact(o.len())) {
            score += s * dot(row, o);
        }
        score
    }

    #[inline(always)]
    fn add_gradient(&mut self, [s, p, o]: Rows, weight: f32, [to_s, to_p, to_o]: Gradients) {
        let rows = p.chunks_exact(o.len()).zip(to_p.chunks_exact_mut(o.len()));
        for ((s, to_s), (row, to_row)) in s.iter().zip(to_s).zip(rows) {
            *to_s += weight * dot(row, o);
            add_scaled(to_row, weight * s, o);
            add_scaled(to_o, weight * s, row);
        }
    }
}

/// `total += weight * a * b`
#[inline(always)]
fn add_product(total: &mut [f32], weight: f32, a: &[f32], b: &[f32]) {
    for (total, (a, b)) in total.iter_mut().zip(a.iter().zip(b)) {
        *total += weight * a * b;
    }
}

struct DistMult;

impl Scorer for DistMult {
    #[inline(always)]
    fn score(&mut self, rows: Rows) -> f32 {
        sum_of(rows, |[s, p, o]| s * p * o)
    }

    #[inline(always)]
    fn add_gradient(&mut self, [s, p, o]: Rows, weight: f32, [to_s, to_p, to_o]: Gradients) {
        add_product(to_s, weight, p, o);
        add_product(to_p, weight, s, o);
        add_product(to_o, weight, s, p);
    }
}

/// Every row is the real parts, then the imaginary ones.
struct ComplEx;

impl ComplEx {
    /// `total += weight * a * b`, with `a` conjugated if `turn` is -1.
    #[inline(always)]
    fn add_product(total: &mut [f32], weight: f32, turn: f32, a: &[f32], b: &[f32]) {
        let ((real, imaginary), a, b) = (halves_mut(total), halves(a), halves(b));
        let factors = a.0.iter().zip(a.1).zip(b.0.iter().zip(b.1));
        for ((real, imaginary), (a, b)) in real.iter_mut().zip(imaginary).zip(factors) {
            *real += weight * (a.0 * b.0 - turn * a.1 * b.1);
            *imaginary += weight * (a.0 * b.1 + turn * a.1 * b.0);
        }
    }
}

impl Scorer for ComplEx {
    #[inline(always)]
    fn score(&mut self, rows: Rows) -> f32 {
        let [s, p, o] = rows.map(halves);
        sum_of([s.0, s.1, p.0, p.1, o.0, o.1], |[s, si, p, pi, o, oi]| (s * p - si * pi) * o + (s * pi + si * p) * oi)
    }

    #[inline(always)]
    fn add_gradient(&mut self, [s, p, o]: Rows, weight: f32, [to_s, to_p, to_o]: Gradients) {
        Self::add_product(to_s, weight, -1.0, p, o);
        Self::add_product(to_p, weight, -1.0, s, o);
        Self::add_product(to_o, weight, 1.0, s, p);
    }
}

/// Commuting normal matrices are, in one basis, DistMult on some dimensions and ComplEx on the rest.
struct Analogy {
    real: usize,
}

impl Scorer for Analogy {
    #[inline(always)]
    fn score(&mut self, rows: Rows) -> f32 {
        DistMult.score(rows.map(|row| &row[..self.real])) + ComplEx.score(rows.map(|row| &row[self.real..]))
    }

    #[inline(always)]
    fn add_gradient(&mut self, rows: Rows, weight: f32, gradients: Gradients) {
        let [s, p, o] = gradients.map(|gradient| gradient.split_at_mut(self.real));
        DistMult.add_gradient(rows.map(|row| &row[..self.real]), weight, [s.0, p.0, o.0]);
        ComplEx.add_gradient(rows.map(|row| &row[self.real..]), weight, [s.1, p.1, o.1]);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use strum::VariantArray;

    use super::*;
    use crate::training::Random;

    proptest::proptest! {
        #![proptest_config(crate::synonyms::seeded())]

        #[test]
        fn gradients_equal_finite_differences(seed: u64, dimensions in 3..12usize) {
            const STEP: f32 = 2e-3;
            let mut random = Random::seed_from_u64(seed);
            for model in EmbeddingModel::VARIANTS {
                let ([entity, property], mut scorer) = (model.widths(dimensions), model.scorer(dimensions));
                let rows = [entity, property, entity].map(|width| Vec::from_iter((0..width).map(|_| random.random_range(-1.0..1.0))));
                let mut gradients = rows.clone().map(|row| vec![1.0; row.len()]);
                scorer.add_gradient(rows.each_ref().map(Vec::as_slice), 0.5, gradients.each_mut().map(Vec::as_mut_slice));
                for (row, position) in (0..3).flat_map(|row| (0..rows[row].len()).map(move |position| (row, position))) {
                    let [below, at, above] = [-STEP, 0.0, STEP].map(|step| {
                        let mut rows = rows.clone();
                        rows[row][position] += step;
                        scorer.score(rows.each_ref().map(Vec::as_slice))
                    });
                    // At a kink of the L1 length the two slopes differ, and anything between them is right.
                    let (left, right) = ((at - below) / STEP, (above - at) / STEP);
                    let gradient = (gradients[row][position] - 1.0) / 0.5;
                    assert!((left.min(right) - 0.01..left.max(right) + 0.01).contains(&gradient), "{model:?}: {gradient} {left} {right}");
                }
            }
        }
    }
}
