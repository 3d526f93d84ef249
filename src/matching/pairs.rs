//! The types that all stages share: sides, pairs, and pairs with probabilities.

use std::ops::{Index, IndexMut};

use crate::alignment::Relation;
use crate::model::Probabilities;

/// An entity's position in its index: that of a class in its ontology, or of a property among the properties.
pub type EntityId = usize;
/// An entity of the source and one of the target.
pub type Pair = [EntityId; 2];
/// For each entity of each side, its equivalent on the other.
pub type Equivalents = [Vec<Option<EntityId>>; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Target,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Source, Self::Target];

    pub fn other(self) -> Self {
        if self == Self::Source { Self::Target } else { Self::Source }
    }

    /// The pair of an entity of this side and its partner on the other.
    pub fn pair(self, entity: EntityId, partner: EntityId) -> Pair {
        if self == Self::Source { [entity, partner] } else { [partner, entity] }
    }

    /// The relation of the source to the target, if this side's entity has `relation` to its partner.
    pub fn relation(self, relation: Relation) -> Relation {
        if self == Self::Source { relation } else { relation.mirrored() }
    }

    /// The probability that the partner is the place of this side's entity: its equivalent, or its broader class.
    pub fn fit(self, probabilities: Probabilities) -> f32 {
        probabilities[Some(Relation::Equal)] + probabilities[Some(self.relation(Relation::Narrower))]
    }

    /// A pair's probabilities, as relations of this side's entity to its partner.
    pub fn view(self, probabilities: Probabilities) -> Probabilities {
        if self == Self::Source { probabilities } else { probabilities.mirrored() }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// A candidate pair and the probability of each relation.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub pair: Pair,
    pub probabilities: Probabilities,
}

/// A correspondence between two entities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selected {
    pub pair: Pair,
    pub relation: Relation,
    pub confidence: f32,
}

impl Scored {
    pub fn probability(&self, relation: Relation) -> f32 {
        self.probabilities[Some(relation)]
    }

    pub fn selected(&self, relation: Relation) -> Selected {
        Selected { pair: self.pair, relation, confidence: self.probability(relation) }
    }
}

/// The pairs that have a relation with at least this probability, the likeliest first.
pub fn ranked(scored: impl IntoIterator<Item = Scored>, relation: Relation, least: f32) -> Vec<Selected> {
    let selected = scored.into_iter().map(|scored| scored.selected(relation));
    let mut likely: Vec<_> = selected.filter(|selected| selected.confidence >= least).collect();
    likely.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    likely
}

/// Makes a pair equivalent if neither entity has an equivalent yet.
pub fn claim(equivalents: &mut Equivalents, [source, target]: Pair) -> bool {
    let are_free = equivalents[0][source].is_none() && equivalents[1][target].is_none();
    if are_free {
        (equivalents[0][source], equivalents[1][target]) = (Some(target), Some(source));
    }
    are_free
}
