//! An inverted index over TF-IDF vectors.

use rustc_hash::FxHashMap;

use crate::matching::pairs::EntityId;
use crate::matching::task::Sparse;

/// The most postings that one query reads. Its rarest dimensions come first.
const MOST_POSTINGS: usize = 400;

pub struct Postings {
    /// For each dimension, the number and the weight of each vector that has it.
    lists: FxHashMap<u32, Vec<(u32, f32)>>,
    /// The entity of each vector.
    owners: Vec<EntityId>,
}

impl Postings {
    pub fn new<'a>(vectors: impl Iterator<Item = (EntityId, &'a Sparse)>) -> Self {
        let (mut lists, mut owners) = (FxHashMap::<u32, Vec<_>>::default(), Vec::new());
        for (number, (id, vector)) in (0..).zip(vectors) {
            for &(dimension, weight) in &vector.0 {
                let list = lists.entry(dimension).or_default();
                // A longer list is never read.
                list.extend((list.len() <= MOST_POSTINGS).then_some((number, weight)));
            }
            owners.push(id);
        }
        Self { lists, owners }
    }

    /// The entities of the nearest vectors, in order. `totals` is room to work in.
    pub fn nearest(&self, query: &Sparse, count: usize, totals: &mut FxHashMap<u32, f32>) -> Vec<EntityId> {
        let lists = query.0.iter().filter_map(|(dimension, weight)| Some((self.lists.get(dimension)?, weight)));
        let (mut lists, mut read) = (Vec::from_iter(lists), 0);
        lists.sort_by_key(|(list, _)| list.len());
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
        ranked.into_iter().map(|(key, _)| self.owners[key as usize]).collect()
    }
}
