//! The values of all features for one view of a pair.

use super::columns::Aspect;
use super::{Column, Feature};
use crate::alignment::Relation::{Cohyponym, Equal, Narrower, PartOf};
use crate::matching::fixed::Fixed;
use crate::matching::retrieve::Similarity;
use crate::model::Probabilities;

/// By [`Column::position`].
#[derive(Clone, Copy)]
pub struct Features(pub [Fixed; Column::COUNT]);

impl Default for Features {
    fn default() -> Self {
        Self([Fixed::default(); Column::COUNT])
    }
}

impl Features {
    pub fn at(&self, column: Column) -> f32 {
        self.0[column.position()].get()
    }

    pub fn get(&self, feature: Feature) -> f32 {
        self.at(Column::Feature(feature))
    }

    pub fn similarity(&self, similarity: Similarity) -> f32 {
        self.at(Column::Relative(similarity, Aspect::Value))
    }

    /// The highest value of a similarity among this entity's candidates.
    pub fn highest(&self, similarity: Similarity) -> f32 {
        self.similarity(similarity) - self.at(Column::Relative(similarity, Aspect::Lead)).min(0.0)
    }

    #[inline]
    pub(super) fn put(&mut self, column: Column, value: f32) {
        self.0[column.position()] = value.into();
    }

    #[inline]
    pub(super) fn set<const N: usize>(&mut self, values: [(Feature, f32); N]) {
        values.into_iter().for_each(|(feature, value)| self.put(Column::Feature(feature), value));
    }

    /// Sets four features to the log odds of equal, narrower, part and sibling, within bounds that
    /// keep one sure opinion from outvoting all else.
    pub(super) fn set_odds(&mut self, features: [Feature; 4], probabilities: Probabilities) {
        const FLOOR: f32 = 0.002;
        let odds = |relation| ((probabilities[Some(relation)] + FLOOR) / (probabilities[None] + FLOOR)).ln();
        for (feature, relation) in features.into_iter().zip([Equal, Narrower, PartOf, Cohyponym]) {
            self.set([(feature, odds(relation))]);
        }
    }
}
