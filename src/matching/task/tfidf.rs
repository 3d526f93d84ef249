//! Names as sparse vectors of words and of letter trigrams, weighted by how rare each is on both sides, or in the
//! target alone where the source is a list.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::matching::index::{Index, Key, Term, key};
use crate::matching::pairs::{EntityId, Side};
use crate::sets::as_set;

const CONTEXT_CHILDREN: usize = 24;
const CONTEXT_WORDS: usize = 96;

/// A unit vector as its nonzero entries, sorted by dimension.
#[derive(Default)]
pub struct Sparse(pub Vec<(u32, f32)>);

impl Sparse {
    /// Of several weights for one key the highest counts, and of many keys the `most` with the highest weights.
    fn new(entries: impl Iterator<Item = (Key, f32)>, most: usize) -> Self {
        let mut entries: Vec<_> = entries.map(|(key, weight)| (key as u32, weight)).collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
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
    pub names: Vec<NameVectors>,
    /// The words of its names, its parents', its children's and its definition.
    pub context: Sparse,
}

pub struct Tfidf {
    stems: Rarities,
    pub vectors: [Vec<EntityVectors>; 2],
}

/// Inverse document frequencies, with each entity as a document.
struct Rarities {
    known: FxHashMap<Key, f32>,
    unknown: f32,
}

impl Rarities {
    fn new(documents: &[Vec<Key>]) -> Self {
        let mut counts = FxHashMap::<Key, f32>::default();
        documents.iter().flatten().for_each(|&key| *counts.entry(key).or_default() += 1.0);
        let rarity = |count: f32| (documents.len() as f32 / (count + 1.0)).ln_1p();
        counts.values_mut().for_each(|count| *count = rarity(*count));
        Self { known: counts, unknown: rarity(1.0) }
    }

    fn of(&self, key: Key) -> f32 {
        self.known.get(&key).copied().unwrap_or(self.unknown)
    }
}

fn trigrams(index: &Index, term: &Term) -> Vec<Key> {
    let words = term.tokens.iter().map(|token| format!(" {} ", index.vocabulary.words[token.word].spelling));
    words.flat_map(|word| word.as_bytes().windows(3).map(key).collect::<Vec<_>>()).collect()
}

impl Tfidf {
    pub fn new(indexes: [&Index; 2]) -> Self {
        let rarities = |keys: fn(&Index, &Term) -> Vec<Key>| {
            let counted = indexes.into_par_iter().filter(|index| !index.is_list);
            let entities = counted.flat_map(|index| index.entities.par_iter().map(move |entity| (index, entity)));
            let documents = entities
                .map(|(index, entity)| as_set(entity.terms.iter().flat_map(|term| keys(index, term)).collect()));
            Rarities::new(&documents.collect::<Vec<_>>())
        };
        let (stems, letters) = rayon::join(|| rarities(|_, term| term.stems.clone()), || rarities(trigrams));
        let vectors = |index: &Index, id: EntityId| {
            let entity = &index[id];
            let names = entity.terms.iter().map(|term| NameVectors {
                words: Sparse::new(term.stems.iter().map(|&stem| (stem, stems.of(stem))), usize::MAX),
                trigrams: Sparse::new(trigrams(index, term).into_iter().map(|key| (key, letters.of(key))), usize::MAX),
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
        };
        let vectors =
            Side::BOTH.map(|side| indexes[side].ids().into_par_iter().map(|id| vectors(indexes[side], id)).collect());
        Self { stems, vectors }
    }

    /// The inverse document frequency of a stem.
    pub fn rarity(&self, stem: Key) -> f32 {
        self.stems.of(stem)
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
