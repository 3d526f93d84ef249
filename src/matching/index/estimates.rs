//! Embeddings of synonyms and definitions, estimated from those of their words. A large ontology has far fewer
//! distinct words than its texts have tokens.

use super::{Entity, Term, Vocabulary};
use crate::model::{Centre, Embedding};

/// Their mean is what the embeddings of all single words share, which a sum of several would overstate.
pub const VAGUE_WORDS: [&str; 13] =
    ["thing", "other", "part", "which", "that", "with", "from", "this", "type", "used", "such", "one", "some"];
/// How much of that mean is taken off each word.
const SHARED: f32 = 0.7;
/// About the cosine of a name with the sum of its words.
const EXPLAINED: f32 = 0.85;

pub struct Estimator<'a> {
    vocabulary: &'a Vocabulary,
    vague: &'a Centre,
    /// For each word, how far it is from being vague; zero if it has no embedding.
    weights: Vec<f32>,
}

fn words(term: &Term) -> impl Iterator<Item = usize> + Clone {
    term.tokens.iter().map(|token| token.word())
}

impl<'a> Estimator<'a> {
    pub fn new(vocabulary: &'a Vocabulary, vague: &'a Centre) -> Self {
        let embeddings = vocabulary.words.iter().map(|word| &word.embedding);
        let weights = embeddings.map(|word| f32::from(!word.is_empty()) - word.cosine(&vague.direction));
        Self { vocabulary, vague, weights: weights.collect() }
    }

    fn sum(&self, words: impl Iterator<Item = (f32, usize)> + Clone) -> Embedding {
        let terms = words.map(|(weight, word)| (weight * self.weights[word], &self.vocabulary.words[word].embedding));
        let shared = SHARED * self.vague.length * terms.clone().map(|(weight, _)| weight).sum::<f32>();
        Embedding::blend(terms.chain([(-shared, &self.vague.direction)]))
    }

    /// Adds to a sum of words what the embedder made of a name beyond its words, as far as the two texts overlap.
    fn corrected(&self, sum: &Embedding, name: &Term, overlap: f32) -> Embedding {
        if overlap == 0.0 || sum.is_empty() {
            return sum.clone();
        }
        let (share, of_name) = (overlap.sqrt(), self.sum(words(name).map(|word| (1.0, word))));
        Embedding::blend([(1.0, sum), (share, &name.embedding), (-share * EXPLAINED, &of_name)])
    }

    /// Fills in those of an entity's first names that the embedder did not read.
    pub fn add_synonyms(&self, count: usize, entity: &mut Entity) {
        let Some((name, synonyms)) = entity.terms[..count].split_first_mut() else { return };
        for synonym in synonyms.iter_mut().filter(|synonym| synonym.embedding.is_empty()) {
            synonym.embedding = match synonym.tokens[..] {
                [only] if !only.is_negated => self.vocabulary.words[only.word()].embedding.clone(),
                _ => self.corrected(
                    &self.sum(words(synonym).map(|word| (1.0, word))),
                    name,
                    synonym.overlap(name, |_| 1.0),
                ),
            };
        }
    }

    /// `rarity` tells how few of the index's definitions have a word, so that their stock phrases count for less.
    pub fn definition(&self, name: &Term, definition: &[usize], rarity: impl Fn(usize) -> f32) -> Embedding {
        let covered =
            words(name).filter(|word| definition.contains(word)).count() as f32 / name.tokens.len().max(1) as f32;
        self.corrected(&self.sum(definition.iter().map(|&word| (rarity(word).sqrt(), word))), name, covered / 2.0)
    }
}
