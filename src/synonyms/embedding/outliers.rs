//! A property's distances to all others, and which of them are unusually small.

use rayon::prelude::*;

use super::arithmetic::{dot, sum_of};
use super::vectors::Vectors;
use crate::synonyms::graph::{Graph, PropertyId};
use crate::synonyms::overlap::Index;
use crate::synonyms::ranking::{Ranking, Selection};
use crate::{Error, Result};

/// How far apart two vectors are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::IntoStaticStr, strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Distance {
    /// One minus the cosine of their angle.
    Cosine,
    /// The sum of their absolute differences.
    L1,
}

/// Vectors, ready to be compared.
struct Space<'a> {
    vectors: &'a Vectors,
    distance: Distance,
    lengths: Vec<f32>,
}

impl<'a> Space<'a> {
    fn new(vectors: &'a Vectors, distance: Distance) -> Self {
        Self { vectors, distance, lengths: vectors.0.par_iter().map(|(_, vector)| length(vector)).collect() }
    }

    fn distances(&self, property: PropertyId) -> Option<Vec<(PropertyId, f32)>> {
        let own = self.vectors.get(property)?;
        let own_length = length(own);
        let others = self.vectors.0.iter().zip(&self.lengths).filter(|((id, _), _)| *id != property);
        let distances = others.map(|((id, other), length)| match self.distance {
            Distance::Cosine => (*id, 1.0 - dot(own, other) / (own_length * length)),
            Distance::L1 => (*id, sum_of([own, other], |[a, b]| (a - b).abs())),
        });
        Some(distances.collect())
    }
}

fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(1e-12)
}

impl Vectors {
    /// A score for [`Ranking::by_vectors`] to keep pairs from. Among few properties it is lower, since
    /// nothing can lie further from their mean than the root of their number.
    pub fn usual_threshold(&self) -> f32 {
        ((self.0.len() as f32).sqrt() / 2.0).min(4.0)
    }

    /// The distances from the property of this IRI to each other one.
    pub fn distances(&self, graph: &Graph, iri: &str, distance: Distance) -> Result<Vec<(PropertyId, f32)>> {
        let distances = Space::new(self, distance).distances(graph.require(iri).map_err(Error::Invalid)?);
        distances
            .ok_or_else(|| Error::Invalid(format!("`{iri}` has no vector; an embedding leaves out literal objects")))
    }
}

impl<'a> Ranking<'a> {
    /// Scores a pair by how many standard deviations its distance lies below a property's mean
    /// distance, which is minus the z-score. The higher of its two properties' scores counts.
    pub fn by_vectors(graph: &'a Graph, vectors: &Vectors, distance: Distance, selection: Selection) -> Result<Self> {
        let space = Space::new(vectors, distance);
        Ok(Self::new(&Index::new(graph)?, selection, |property, _, offer| {
            let distances = space.distances(property).unwrap_or_default();
            let mean_of = |term: &dyn Fn(f64) -> f64| {
                distances.iter().map(|&(_, distance)| term(distance.into())).sum::<f64>() / distances.len() as f64
            };
            let mean = mean_of(&|distance| distance);
            let deviation = mean_of(&|distance| (distance - mean).powi(2)).sqrt().max(1e-9);
            for &(other, distance) in &distances {
                offer(other, ((mean - f64::from(distance)) / deviation) as f32, None);
            }
        }))
    }
}
