//! The pairs that WordNet or the mediating ontology links.

use rustc_hash::FxHashMap;

use crate::matching::index::Entity;
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::matching::task::Task;
use crate::wordnet::{Senses, Synset, Weighted};

const LEAST_LIKELY_SENSE: f32 = 0.4;
const MOST_ENTITIES_PER_SYNSET: usize = 4;

fn likely(synsets: &Weighted) -> impl Iterator<Item = Synset> {
    synsets.entries().iter().filter(|&&(_, weight)| weight >= LEAST_LIKELY_SENSE).map(|&(synset, _)| synset)
}

/// The entities of a side that have no anchor, with their synonyms, hypernyms and wholes on the other.
pub fn pairs(task: &Task, side: Side, anchors: &[Option<EntityId>]) -> Vec<Pair> {
    let (own, other) = (&task.indexes[side], &task.indexes[side.other()]);
    let sources: [fn(&Entity) -> &Senses; 2] = [|entity| &entity.senses, |entity| &entity.background];
    let mut pairs = Vec::new();
    for senses in sources {
        let mut meaning = FxHashMap::<_, Vec<_>>::default();
        for id in other.ids() {
            likely(&senses(&other[id]).meant).for_each(|synset| meaning.entry(synset).or_default().push(id));
        }
        meaning.retain(|_, entities| entities.len() <= MOST_ENTITIES_PER_SYNSET);
        for id in own.ids().filter(|&id| anchors[id].is_none()) {
            let Senses { meant, above, wholes, .. } = senses(&own[id]);
            let linked = [meant, above, wholes].into_iter().flat_map(likely).filter_map(|synset| meaning.get(&synset));
            pairs.extend(linked.flatten().map(|&partner| side.pair(id, partner)));
        }
    }
    pairs
}
