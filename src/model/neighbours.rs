//! The nearest of many embeddings: all of them are compared, or with very many only those in the
//! nearest clusters (an inverted file, Jégou et al. 2011).

use std::borrow::Borrow;

use super::kernels::{Packed, View};
use super::{Embedding, Precision, cores};
use crate::Result;

const KEYS_PER_CLUSTER: usize = 256;
const PROBED_CLUSTERS: usize = 20;
/// With fewer keys, or queries, clustering costs more than it saves.
const FEWEST_TO_CLUSTER: usize = 2 * KEYS_PER_CLUSTER * PROBED_CLUSTERS;
const QUERIES_PER_BATCH: usize = 96;

/// Cosines and positions, the nearest first.
type Found = Vec<(f32, usize)>;
type Search = fn(&[&Embedding], &[&Embedding], usize) -> Result<Vec<Found>>;

/// For each query, the positions of its `count` nearest keys, nearest first.
pub fn nearest<E: Borrow<Embedding>>(queries: &[E], keys: &[E], count: usize) -> Result<Vec<Vec<usize>>> {
    let is_large = keys.len() >= FEWEST_TO_CLUSTER && queries.len() >= FEWEST_TO_CLUSTER / 8;
    positions(if is_large { clustered } else { exhaustive }, [queries, keys], count)
}

/// The same, with every key compared. No query then changes what another finds.
pub fn nearest_exactly<E: Borrow<Embedding>>(queries: &[E], keys: &[E], count: usize) -> Result<Vec<Vec<usize>>> {
    positions(exhaustive, [queries, keys], count)
}

fn positions<E: Borrow<Embedding>>(search: Search, vectors: [&[E]; 2], count: usize) -> Result<Vec<Vec<usize>>> {
    let [queries, keys] = vectors.map(|all| all.iter().map(Borrow::borrow).collect::<Vec<_>>());
    let found = search(&queries, &keys, count)?;
    Ok(found.into_iter().map(|found| found.into_iter().map(|(_, key)| key).collect()).collect())
}

fn exhaustive(queries: &[&Embedding], keys: &[&Embedding], count: usize) -> Result<Vec<Found>> {
    let Some(width) = keys.first().map(|key| key.numbers().len()) else { return Ok(vec![Vec::new(); queries.len()]) };
    let flat: Vec<_> = keys.iter().flat_map(|key| key.numbers()).collect();
    let (matrix, no_bias) = (Packed::new(View::new(&flat, width), Precision::Int8), vec![0.0; keys.len()]);
    let found = cores::map(&queries.chunks(QUERIES_PER_BATCH).collect::<Vec<_>>(), |queries| {
        let (mut rows, mut found) = (matrix.rows(), Vec::new());
        queries.iter().for_each(|query| rows.push(&Vec::from_iter(query.numbers())));
        matrix.each_row(&rows, &no_bias, |cosines| found.push(highest(cosines, count)));
        Ok(found)
    })?;
    Ok(found.concat())
}

fn highest(scores: &[f32], count: usize) -> Found {
    const LANES: usize = 32;
    let (mut best, mut bar) = (Found::with_capacity(count + 1), f32::MIN);
    for (start, scores) in (0..).step_by(LANES).zip(scores.chunks(LANES)) {
        // Without a branch, this test of many at once vectorizes.
        if scores.iter().fold(false, |any, &score| any | (score > bar)) {
            for (position, &score) in (start..).zip(scores) {
                if score > bar {
                    best.insert(best.partition_point(|other| other.0 >= score), (score, position));
                    best.truncate(count);
                    bar = if best.len() < count { bar } else { best.last().map_or(f32::MAX, |last| last.0) };
                }
            }
        }
    }
    best
}

/// For each centre, the vectors that have it among their `count` nearest.
fn members(vectors: &[&Embedding], centres: &[Embedding], count: usize) -> Result<Vec<Vec<usize>>> {
    let mut members = vec![Vec::new(); centres.len()];
    for (vector, found) in exhaustive(vectors, &Vec::from_iter(centres), count)?.into_iter().enumerate() {
        found.into_iter().for_each(|(_, centre)| members[centre].push(vector));
    }
    Ok(members)
}

fn clustered(queries: &[&Embedding], keys: &[&Embedding], count: usize) -> Result<Vec<Found>> {
    const ROUNDS: usize = 3;
    const SAMPLED: usize = 4;
    let sample: Vec<_> = keys.iter().step_by(SAMPLED).copied().collect();
    let mut centres: Vec<_> = keys.iter().step_by(KEYS_PER_CLUSTER).map(|&key| key.clone()).collect();
    for _ in 0..ROUNDS {
        let clusters = members(&sample, &centres, 1)?.into_iter().filter(|members| !members.is_empty());
        centres = clusters.map(|members| Embedding::blend(members.into_iter().map(|key| (1.0, sample[key])))).collect();
    }
    let clusters: Vec<_> =
        members(keys, &centres, 1)?.into_iter().zip(members(queries, &centres, PROBED_CLUSTERS)?).collect();
    let mut all = vec![Found::new(); queries.len()];
    // In waves, or every query's finds in every cluster would be held at once.
    for wave in clusters.chunks(64) {
        let finds = cores::map(wave, |(inside, asking)| {
            let [asking, inside] = [(asking, queries), (inside, keys)]
                .map(|(chosen, all)| chosen.iter().map(|&one| all[one]).collect::<Vec<_>>());
            exhaustive(&asking, &inside, count)
        })?;
        for ((inside, asking), finds) in wave.iter().zip(finds) {
            for (&query, found) in asking.iter().zip(finds) {
                all[query].extend(found.into_iter().map(|(cosine, key)| (cosine, inside[key])));
                all[query].sort_by(|a, b| b.0.total_cmp(&a.0));
                all[query].truncate(count);
            }
        }
    }
    Ok(all)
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
