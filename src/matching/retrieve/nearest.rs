//! Each entity's nearest neighbours on the other side, by embeddings and by TF-IDF.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::matching::index::{Entity, Index};
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::matching::task::{Sparse, Task};
use crate::model::{Embedding, nearest, nearest_exactly};

/// The most postings that one sparse query reads. Its rarest dimensions come first.
const MOST_POSTINGS: usize = 400;

pub struct Found {
    /// For each entity, the neighbours that are to be ranked by their overall similarity.
    pub pool: Vec<Vec<EntityId>>,
    /// The first few of each search, which stay whatever their rank.
    pub kept: Vec<Pair>,
}

/// Each query's entity with its nearest entities, in order.
type Neighbours = Vec<(EntityId, Vec<EntityId>)>;
type Vectors<'a> = Vec<(EntityId, &'a Embedding)>;

fn vectors<'a, I>(index: &'a Index, of: impl Fn(EntityId, &'a Entity) -> I) -> Vectors<'a>
where
    I: IntoIterator<Item = &'a Embedding>,
{
    let included = index.ids().filter(|&id| !index.ontology[id].is_excluded);
    let all = included.flat_map(|id| of(id, &index[id]).into_iter().map(move |vector| (id, vector)));
    all.filter(|(_, vector)| !vector.is_empty()).collect()
}

fn dense(task: &Task, queries: &Vectors, keys: &Vectors, count: usize) -> Result<Neighbours> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let [query_vectors, key_vectors] =
        [queries, keys].map(|all| all.iter().map(|&(_, vector)| vector).collect::<Vec<_>>());
    let search = if task.is_list() { nearest_exactly } else { nearest };
    let found = search(&query_vectors, &key_vectors, count)?.into_iter();
    Ok(queries
        .iter()
        .zip(found)
        .map(|(&(id, _), found)| (id, found.into_iter().map(|key| keys[key].0).collect()))
        .collect())
}

fn sparse<'a>(
    queries: Vec<(EntityId, &Sparse)>,
    keys: impl Iterator<Item = (EntityId, &'a Sparse)>,
    count: usize,
) -> Neighbours {
    let (mut postings, mut owners) = (FxHashMap::<u32, Vec<(u32, f32)>>::default(), Vec::new());
    for (number, (id, vector)) in (0..).zip(keys) {
        vector.0.iter().for_each(|&(dimension, weight)| postings.entry(dimension).or_default().push((number, weight)));
        owners.push(id);
    }
    let found = queries.into_par_iter().map_init(FxHashMap::<u32, f32>::default, |totals, (id, vector)| {
        let mut lists: Vec<_> =
            vector.0.iter().filter_map(|(dimension, weight)| Some((postings.get(dimension)?, weight))).collect();
        lists.sort_by_key(|(list, _)| list.len());
        let mut read = 0;
        for (list, weight) in lists {
            read += list.len();
            if read <= MOST_POSTINGS {
                list.iter().for_each(|&(key, other)| *totals.entry(key).or_default() += weight * other);
            }
        }
        let mut ranked: Vec<_> = totals.drain().collect();
        let order = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, order);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by(order);
        (id, ranked.into_iter().map(|(key, _)| owners[key as usize]).collect())
    });
    found.collect()
}

/// An anchored entity is searched for only by its overall embedding.
pub fn search(task: &Task, side: Side, anchors: &[Option<EntityId>]) -> Result<Found> {
    let (own, other) = (&task.indexes[side], &task.indexes[side.other()]);
    let mut found = Found { pool: vec![Vec::new(); own.entities.len()], kept: Vec::new() };
    let mut add = |neighbours: Neighbours, kept: usize| {
        for (id, neighbours) in neighbours {
            found.kept.extend(neighbours.iter().take(kept).map(|&partner| side.pair(id, partner)));
            found.pool[id].extend(neighbours);
        }
    };
    let free = |vectors| Vectors::into_iter(vectors).filter(|&(id, _)| anchors[id].is_none()).collect::<Vectors>();
    let [own_overall, other_overall] =
        [own, other].map(|index| vectors(index, |_, entity| [&entity.embeddings.overall]));
    add(dense(task, &own_overall, &other_overall, 8)?, 0);
    let [own_centred, other_centred] =
        [own, other].map(|index| vectors(index, |_, entity| [&entity.embeddings.centred]));
    add(dense(task, &free(own_centred), &other_centred, 8)?, 2);
    let [own_names, other_names] =
        [own, other].map(|index| vectors(index, |_, entity| entity.terms.iter().map(|term| &term.embedding)));
    add(dense(task, &free(own_names), &other_names, 6)?, 1);
    let defined = vectors(own, |_, Entity { embeddings, .. }| {
        (!embeddings.definition.is_empty()).then_some(&embeddings.described)
    });
    add(dense(task, &free(defined), &vectors(other, |_, entity| [&entity.embeddings.described]), 8)?, 5);
    // A broader class is seldom among the nearest of all, so the general classes are searched on their own.
    let is_general =
        |entity: &Entity| entity.descendants > 0 || entity.ancestors.is_empty() && entity.name().stems.len() == 1;
    let general = vectors(other, |_, entity| is_general(entity).then_some(&entity.embeddings.with_descendants));
    add(dense(task, &free(own_overall), &general, 4)?, 3);

    let [own, other] = [side, side.other()].map(|side| {
        let all = task.tfidf.vectors[side].iter().enumerate();
        all.filter(move |&(id, _)| !task.indexes[side].ontology[id].is_excluded)
    });
    let own = own.filter(|&(id, _)| anchors[id].is_none());
    let trigrams = other.clone().flat_map(|(id, vectors)| vectors.names.iter().map(move |name| (id, &name.trigrams)));
    add(sparse(own.clone().map(|(id, vectors)| (id, &vectors.names[0].trigrams)).collect(), trigrams, 6), 2);
    let contexts = other.map(|(id, vectors)| (id, &vectors.context));
    add(sparse(own.map(|(id, vectors)| (id, &vectors.context)).collect(), contexts, 6), 2);
    Ok(found)
}
