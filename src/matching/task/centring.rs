//! The cosine of two entities' centred embeddings, worked out from that of their overall ones.

use rayon::prelude::*;

use crate::matching::index::Index;
use crate::matching::pairs::{Pair, Side};
use crate::model::Centre;

pub struct Centring {
    /// For each entity, the product of its overall embedding with the other side's centre, and its stretch.
    entities: [Vec<(f32, f32)>; 2],
    /// The product of the two centres.
    centres: f32,
}

impl Centring {
    pub fn new(indexes: [&Index; 2]) -> Self {
        let entities = Side::BOTH.map(|side| {
            let Centre { direction, length } = &indexes[side.other()].centre;
            let all = indexes[side].entities.par_iter().map(|entity| &entity.embeddings);
            all.map(|embeddings| (length * embeddings.overall.cosine(direction), embeddings.stretch)).collect()
        });
        let [first, second] = indexes.map(|index| &index.centre);
        Self { entities, centres: first.length * second.length * first.direction.cosine(&second.direction) }
    }

    pub fn cosine(&self, pair: Pair, overall: f32) -> f32 {
        let [source, target] = Side::BOTH.map(|side| self.entities[side][pair[side]]);
        (overall - (source.0 + target.0) + self.centres) * (source.1 * target.1)
    }
}
