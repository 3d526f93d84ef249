//! The nearest of many embeddings: all of them are compared, or with very many only those in the
//! nearest clusters (an inverted file, Jégou et al. 2011).

use std::borrow::Borrow;

use rayon::prelude::*;

use super::kernels::{Packed, Rows};
use super::{Embedding, cores};
use crate::Result;

const KEYS_PER_CLUSTER: usize = 256;
const PROBED_CLUSTERS: usize = 20;
/// With fewer keys, or queries, clustering costs more than it saves.
const FEWEST_TO_CLUSTER: usize = 2 * KEYS_PER_CLUSTER * PROBED_CLUSTERS;
/// The most keys and queries in one product, which then fits the core's cache.
const KEYS_PER_PRODUCT: usize = 1024;
const QUERIES_PER_PRODUCT: usize = 96;

/// Some embeddings, laid out for finding those nearest to others.
pub struct Neighbours {
    groups: Vec<Group>,
    /// The centre of each group, if the groups are clusters.
    centres: Option<Box<Self>>,
}

struct Group {
    keys: Packed,
    positions: Vec<usize>,
}

/// Cosines and positions, the nearest first.
type Found = Vec<(f32, usize)>;

/// For each query, the positions of its `count` nearest keys, nearest first.
pub fn nearest<E: Borrow<Embedding> + Sync>(queries: &[E], keys: &[E], count: usize) -> Result<Vec<Vec<usize>>> {
    Neighbours::for_queries(keys, queries.len())?.nearest(queries, count)
}

/// The same, with every key compared. No query then changes what another finds.
pub fn nearest_exactly<E: Borrow<Embedding> + Sync>(
    queries: &[E],
    keys: &[E],
    count: usize,
) -> Result<Vec<Vec<usize>>> {
    Neighbours::exact(if queries.is_empty() { &[] } else { keys }).nearest(queries, count)
}

fn scaled_bytes(embedding: &impl Borrow<Embedding>) -> (&[u8], f32) {
    (embedding.borrow().bytes(), embedding.borrow().scale())
}

impl Group {
    fn new(keys: &[impl Borrow<Embedding>], positions: Vec<usize>) -> Self {
        Self { keys: Packed::of_bytes(positions.iter().map(|&position| scaled_bytes(&keys[position]))), positions }
    }

    /// Adds its nearest keys to what the queries at some positions have found.
    fn search(&self, queries: &[impl Borrow<Embedding>], asking: &[usize], count: usize, found: &mut [Found]) {
        let no_bias = vec![0.0; self.positions.len()];
        for asking in asking.chunks(QUERIES_PER_PRODUCT) {
            let (rows, mut next) = (Rows::of_bytes(asking.iter().map(|&query| scaled_bytes(&queries[query]))), 0..);
            self.keys.each_row(&rows, &no_bias, |cosines| {
                add_highest(&mut found[asking[next.next().unwrap_or_default()]], cosines, &self.positions, count);
            });
        }
    }
}

impl Neighbours {
    /// For comparing a query with every key. No key may be empty.
    pub fn exact<E: Borrow<Embedding> + Sync>(keys: &[E]) -> Self {
        let positions = (0..keys.len()).into_par_iter().chunks(KEYS_PER_PRODUCT);
        Self { groups: positions.map(|positions| Group::new(keys, positions)).collect(), centres: None }
    }

    /// The same, unless clusters are quicker for so many queries.
    pub fn for_queries<E: Borrow<Embedding> + Sync>(keys: &[E], queries: usize) -> Result<Self> {
        const ROUNDS: usize = 3;
        const SAMPLED: usize = 4;
        if keys.len() < FEWEST_TO_CLUSTER || queries < FEWEST_TO_CLUSTER / 8 {
            return Ok(Self::exact(keys));
        }
        let sample: Vec<_> = keys.iter().step_by(SAMPLED).map(Borrow::borrow).collect();
        let mut centres: Vec<_> = keys.iter().step_by(KEYS_PER_CLUSTER).map(|key| key.borrow().clone()).collect();
        for _ in 0..ROUNDS {
            let clusters = Self::exact(&centres).members(&sample, 1)?.into_iter();
            let means = clusters.map(|members| Embedding::blend(members.into_iter().map(|key| (1.0, sample[key]))));
            centres = means.filter(|mean| !mean.is_empty()).collect();
        }
        let clusters = Self::exact(&centres).members(keys, 1)?.into_par_iter().zip(centres);
        let filled = clusters.filter(|(members, _)| !members.is_empty());
        let (groups, centres): (_, Vec<_>) =
            filled.map(|(members, centre)| (Group::new(keys, members), centre)).unzip();
        Ok(Self { groups, centres: Some(Self::exact(&centres).into()) })
    }

    /// For each key, the queries that have it among their `count` nearest.
    fn members<E: Borrow<Embedding> + Sync>(&self, queries: &[E], count: usize) -> Result<Vec<Vec<usize>>> {
        let mut members = vec![Vec::new(); self.groups.iter().map(|group| group.positions.len()).sum()];
        for (query, found) in self.nearest(queries, count)?.into_iter().enumerate() {
            found.into_iter().for_each(|key| members[key].push(query));
        }
        Ok(members)
    }

    /// For each query, the positions of its `count` nearest keys, nearest first. No query may be empty.
    pub fn nearest<E: Borrow<Embedding> + Sync>(&self, queries: &[E], count: usize) -> Result<Vec<Vec<usize>>> {
        // So many queries fill a product in each group.
        let sharing = if self.centres.is_some() { self.groups.len().div_ceil(PROBED_CLUSTERS) } else { 1 };
        let found = cores::map(&Vec::from_iter(queries.chunks(sharing * QUERIES_PER_PRODUCT)), |queries| {
            let (all, mut found) = (Vec::from_iter(0..queries.len()), vec![Found::new(); queries.len()]);
            let probing = self.centres.as_ref().map(|centres| centres.members(queries, PROBED_CLUSTERS)).transpose()?;
            for (number, group) in self.groups.iter().enumerate() {
                group.search(queries, probing.as_ref().map_or(&all, |probing| &probing[number]), count, &mut found);
            }
            Ok(Vec::from_iter(found.iter().map(|found| Vec::from_iter(found.iter().map(|&(_, key)| key)))))
        });
        Ok(found?.into_iter().flatten().collect())
    }
}

fn add_highest(best: &mut Found, scores: &[f32], positions: &[usize], count: usize) {
    const LANES: usize = 16;
    let bar_of = |best: &Found| if best.len() < count { f32::MIN } else { best.last().map_or(f32::MAX, |last| last.0) };
    let ((blocks, rest), mut bar) = (scores.as_chunks::<LANES>(), bar_of(best));
    let mut offer = |scores: &[f32], positions: &[usize], bar: &mut f32| {
        for (&score, &position) in scores.iter().zip(positions) {
            if score > *bar {
                best.insert(best.partition_point(|other| other.0 >= score), (score, position));
                best.truncate(count);
                *bar = bar_of(best);
            }
        }
    };
    for (number, block) in blocks.iter().enumerate() {
        // Without a branch, this test of many at once vectorizes.
        if block.iter().fold(false, |any, &score| any | (score > bar)) {
            offer(block, &positions[number * LANES..], &mut bar);
        }
    }
    offer(rest, &positions[blocks.len() * LANES..], &mut bar);
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn clusters_find_a_vector_by_its_near_copy() {
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut draw = || Embedding::of(&[(); 32].map(|()| random.random_range(-1.0..1.0)));
        let keys: Vec<_> = (0..FEWEST_TO_CLUSTER).map(|_| draw()).collect();
        let queries: Vec<_> =
            keys.iter().step_by(4).map(|key| Embedding::blend([(1.0, key), (0.3, &draw())])).collect();
        let found = nearest(&queries, &keys, 3).unwrap();
        let right = found.iter().enumerate().filter(|(query, near)| near.len() == 3 && near[0] == 4 * query).count();
        assert!(right * 100 >= queries.len() * 99, "{right} of {}", queries.len());
    }
}
