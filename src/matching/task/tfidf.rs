//! Names as sparse vectors of words and of letter trigrams, weighted by how rare each is on both sides, or in the
//! target alone where the source is a list.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::matching::index::{Index, Key, Term, key};
use crate::matching::pairs::Side;

const CONTEXT_CHILDREN: usize = 24;
const CONTEXT_WORDS: usize = 96;

/// A unit vector as its nonzero entries, sorted by dimension.
#[derive(Default)]
pub struct Sparse(pub Box<[(u32, f32)]>);

impl Sparse {
    /// Of several weights for one key the highest counts, and of many keys the `most` with the highest weights.
    fn new(entries: impl Iterator<Item = (Key, f32)>, most: usize) -> Self {
        let (given, mut entries) = (entries, Vec::with_capacity(64));
        given.for_each(|(key, weight)| entries.push((key as u32, weight)));
        // The bits of a positive number are in its order.
        entries.sort_unstable_by_key(|entry| u64::from(entry.0) << 32 | u64::from(!entry.1.to_bits()));
        entries.dedup_by_key(|entry| entry.0);
        if entries.len() > most {
            entries.sort_by(|a, b| b.1.total_cmp(&a.1));
            entries.truncate(most);
            entries.sort_unstable_by_key(|entry| entry.0);
        }
        let length = entries.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        Self(entries.iter().map(|&(dimension, weight)| (dimension, weight / length)).collect())
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let (mut first, mut second, mut total) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.0.get(first), other.0.get(second)) {
            total += f32::from(a.0 == b.0) * a.1 * b.1;
            first += usize::from(a.0 <= b.0);
            second += usize::from(b.0 <= a.0);
        }
        total
    }
}

pub struct NameVectors {
    pub words: Sparse,
    pub trigrams: Sparse,
}

pub struct EntityVectors {
    pub names: Box<[NameVectors]>,
    /// The words of its names, its parents', its children's and its definition.
    pub context: Sparse,
}

pub struct Tfidf {
    weights: Arc<Weights>,
    pub vectors: [Arc<Vec<EntityVectors>>; 2],
}

struct Weights {
    stems: Rarities,
    trigrams: Rarities,
}

/// Inverse document frequencies, with each entity as a document.
struct Rarities {
    known: FxHashMap<Key, f32>,
    unknown: f32,
}

impl Rarities {
    fn new(indexes: &[&Index], add_keys: impl Fn(usize, &Term, &mut Vec<Key>) + Sync) -> Self {
        const BLOCK: usize = 2048;
        let blocks = indexes.par_iter().enumerate();
        let blocks =
            blocks.flat_map(|(number, index)| index.entities.par_chunks(BLOCK).map(move |block| (number, block)));
        let counted = blocks.map(|(number, block)| {
            // With each count, the last entity that was counted.
            let (mut counts, mut keys) = (FxHashMap::<Key, (u32, usize)>::default(), Vec::new());
            for (entity, place) in block.iter().zip(1..) {
                entity.terms.iter().for_each(|term| add_keys(number, term, &mut keys));
                for key in keys.drain(..) {
                    let (count, last) = counts.entry(key).or_default();
                    *count += u32::from(std::mem::replace(last, place) != place);
                }
            }
            counts
        });
        let counts = counted.reduce_with(|mut all, more| {
            more.into_iter().for_each(|(key, (count, _))| all.entry(key).or_default().0 += count);
            all
        });
        let documents = indexes.iter().map(|index| index.entities.len()).sum::<usize>();
        let rarity = |count: u32| (documents as f32 / (count + 1) as f32).ln_1p();
        Self {
            known: counts.into_iter().flatten().map(|(key, (count, _))| (key, rarity(count))).collect(),
            unknown: rarity(1),
        }
    }

    fn of(&self, key: Key) -> f32 {
        self.known.get(&key).copied().unwrap_or(self.unknown)
    }
}

/// The trigrams of each word of an index.
fn trigrams(index: &Index) -> Vec<Vec<Key>> {
    let words = index.vocabulary.words.par_iter();
    words.map(|word| [" ", &word.spelling, " "].concat().as_bytes().windows(3).map(key).collect()).collect()
}

impl Weights {
    fn new(indexes: &[&Index], trigrams: &[Vec<Vec<Key>>]) -> Self {
        Self {
            stems: Rarities::new(indexes, |_, term, keys| keys.extend(&term.stems)),
            trigrams: Rarities::new(indexes, |number, term, keys| {
                term.tokens.iter().for_each(|token| keys.extend(&trigrams[number][token.word()]));
            }),
        }
    }

    fn vectors(&self, index: &Index, trigrams: &[Vec<Key>]) -> Arc<Vec<EntityVectors>> {
        let weighted = |keys: &Vec<Key>| Vec::from_iter(keys.iter().map(|&key| (key, self.trigrams.of(key))));
        let (trigrams, stems): (Vec<_>, _) = (trigrams.par_iter().map(weighted).collect(), &self.stems);
        let vectors = index.entities.par_iter().enumerate().map(|(id, entity)| {
            let names = entity.terms.iter().map(|term| NameVectors {
                words: Sparse::new(term.stems.iter().map(|&stem| (stem, stems.of(stem))), usize::MAX),
                trigrams: Sparse::new(
                    term.tokens.iter().flat_map(|token| &trigrams[token.word()]).copied(),
                    usize::MAX,
                ),
            });
            let children = index.ontology[id].children.iter().take(CONTEXT_CHILDREN);
            let relatives =
                entity.path().iter().take(2).chain(children).map(|&relative| (&index[relative].name().stems, 0.5));
            let context = entity
                .terms
                .iter()
                .map(|term| (&term.stems, term.weight))
                .chain(relatives)
                .chain([(&entity.definition, 0.3)]);
            let context = context.flat_map(|(keys, weight)| keys.iter().map(move |&stem| (stem, weight)));
            let context = Sparse::new(context.map(|(stem, weight)| (stem, weight * stems.of(stem))), CONTEXT_WORDS);
            EntityVectors { names: names.collect(), context }
        });
        Arc::new(vectors.collect())
    }
}

impl Tfidf {
    pub fn new(indexes @ [source, target]: [&Index; 2]) -> Self {
        if source.is_list {
            return Self::of_target(target).with_list(source);
        }
        let trigrams = indexes.map(trigrams);
        let weights = Weights::new(&indexes, &trigrams);
        Self {
            vectors: Side::BOTH.map(|side| weights.vectors(indexes[side], &trigrams[side])),
            weights: weights.into(),
        }
    }

    /// That of a list without terms.
    pub fn of_target(target: &Index) -> Self {
        let trigrams = [trigrams(target)];
        let weights = Weights::new(&[target], &trigrams);
        Self { vectors: [Arc::default(), weights.vectors(target, &trigrams[0])], weights: weights.into() }
    }

    /// The same target with another list.
    pub fn with_list(&self, list: &Index) -> Self {
        let vectors = [self.weights.vectors(list, &trigrams(list)), self.vectors[Side::Target].clone()];
        Self { weights: self.weights.clone(), vectors }
    }

    /// The inverse document frequency of a stem.
    pub fn rarity(&self, stem: Key) -> f32 {
        self.weights.stems.of(stem)
    }

    /// The share of some stems that pass a test, with rare ones counting more.
    pub fn share(&self, stems: &[Key], passes: impl Fn(&Key) -> bool) -> f32 {
        let weights = stems.iter().map(|stem| (self.rarity(*stem), passes(stem)));
        let (part, all) = weights.fold((0.0, f32::MIN_POSITIVE), |(part, all), (weight, passes)| {
            (part + f32::from(passes) * weight, all + weight)
        });
        part / all
    }
}
