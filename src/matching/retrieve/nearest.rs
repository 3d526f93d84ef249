//! Each entity's nearest neighbours on the other side, by embeddings and by TF-IDF.

use std::sync::OnceLock;

use rayon::prelude::*;
use strum::{EnumCount, VariantArray};

use super::postings::Postings;
use crate::Result;
use crate::matching::index::{Entity, Index};
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::matching::task::Task;
use crate::model::{Embedding, Neighbours};

pub struct Found {
    /// For each entity, the neighbours that are to be ranked by their overall similarity.
    pub pool: Vec<Vec<EntityId>>,
    /// The first few of each search, which stay whatever their rank.
    pub kept: Vec<Pair>,
}

/// A way to search by embeddings.
#[derive(Clone, Copy, PartialEq, EnumCount, VariantArray)]
enum Way {
    Overall,
    Centred,
    Names,
    Described,
    /// A broader class is seldom among the nearest of all, so the general classes are searched on their own.
    General,
}

/// The side that is searched, laid out for each search that has needed it.
#[derive(Default)]
pub struct Tables {
    /// With the entity of each key.
    dense: [OnceLock<(Neighbours, Vec<EntityId>)>; Way::COUNT],
    trigrams: OnceLock<Postings>,
    contexts: OnceLock<Postings>,
}

impl Way {
    /// How many neighbours are found, and how many of those are kept.
    fn counts(self) -> (usize, usize) {
        match self {
            Self::Overall => (8, 0),
            Self::Centred => (8, 2),
            Self::Names => (6, 1),
            Self::Described => (8, 5),
            Self::General => (4, 3),
        }
    }

    fn keys(self, index: &Index, id: EntityId) -> Vec<Embedding> {
        let entity @ Entity { embeddings, terms, .. } = &index[id];
        let is_general = entity.descendants > 0 || entity.ancestors.is_empty() && entity.name().stems.len() == 1;
        match self {
            Self::Overall => vec![embeddings.overall.clone()],
            Self::Centred => vec![index.centred(id)],
            Self::Names => terms.iter().map(|term| term.embedding.clone()).collect(),
            Self::Described => vec![embeddings.described.clone()],
            Self::General => Vec::from_iter(is_general.then(|| embeddings.with_descendants.clone())),
        }
    }

    /// An anchored entity is searched for only by its overall embedding.
    fn queries(self, index: &Index, id: EntityId, is_anchored: bool) -> Vec<Embedding> {
        match self {
            _ if is_anchored && self != Self::Overall => Vec::new(),
            Self::Described if index[id].embeddings.definition.is_empty() => Vec::new(),
            Self::General => Self::Overall.keys(index, id),
            _ => self.keys(index, id),
        }
    }
}

fn included(index: &Index) -> impl ParallelIterator<Item = EntityId> {
    index.ids().into_par_iter().filter(|&id| !index.ontology[id].is_excluded)
}

fn vectors(index: &Index, of: impl Fn(EntityId) -> Vec<Embedding> + Sync) -> (Vec<EntityId>, Vec<Embedding>) {
    let all = included(index).flat_map_iter(|id| of(id).into_iter().map(move |vector| (id, vector)));
    all.filter(|(_, vector)| !vector.is_empty()).unzip()
}

/// Searches the other side, whose `tables` are filled as they are needed.
pub fn search(task: &Task, side: Side, anchors: &[Option<EntityId>], tables: &Tables) -> Result<Found> {
    let (own, other) = (&task.indexes[side], &task.indexes[side.other()]);
    let mut found = Found { pool: vec![Vec::new(); own.entities.len()], kept: Vec::new() };
    let mut add = |id: EntityId, neighbours: &mut dyn Iterator<Item = EntityId>, kept: usize| {
        for (rank, partner) in neighbours.enumerate() {
            found.kept.extend((rank < kept).then(|| side.pair(id, partner)));
            found.pool[id].push(partner);
        }
    };
    for (&way, table) in Way::VARIANTS.iter().zip(&tables.dense) {
        let (asking, queries) = vectors(own, |id| way.queries(own, id, anchors[id].is_some()));
        if queries.is_empty() {
            continue;
        }
        let (neighbours, owners) = crate::once::get_or_try(table, || {
            let (owners, keys) = vectors(other, |id| way.keys(other, id));
            // With clusters, what a term finds would depend on the length of its list.
            Ok((
                if task.is_list() { Neighbours::exact(&keys) } else { Neighbours::for_queries(&keys, queries.len())? },
                owners,
            ))
        })?;
        let (count, kept) = way.counts();
        for (id, keys) in asking.into_iter().zip(neighbours.nearest(&queries, count)?) {
            add(id, &mut keys.into_iter().map(|key| owners[key]), kept);
        }
    }

    let [own_vectors, other_vectors] = [side, side.other()].map(|side| &task.tfidf.vectors[side]);
    let keys = || other_vectors.iter().enumerate().filter(|&(id, _)| !other.ontology[id].is_excluded);
    let names = || keys().flat_map(|(id, vectors)| vectors.names.iter().map(move |name| (id, &name.trigrams)));
    let (trigrams, contexts) = rayon::join(
        || tables.trigrams.get_or_init(|| Postings::new(names())),
        || tables.contexts.get_or_init(|| Postings::new(keys().map(|(id, vectors)| (id, &vectors.context)))),
    );
    let free = included(own).filter(|&id| anchors[id].is_none()).map_init(Default::default, |totals, id| {
        let vectors = &own_vectors[id];
        (id, [trigrams.nearest(&vectors.names[0].trigrams, 6, totals), contexts.nearest(&vectors.context, 6, totals)])
    });
    for (id, both) in free.collect::<Vec<_>>() {
        both.into_iter().for_each(|neighbours| add(id, &mut neighbours.into_iter(), 2));
    }
    Ok(found)
}
