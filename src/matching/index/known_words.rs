//! The embeddings of words that earlier indexes had, for the batches of a list.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::{Draft, Index};
use crate::model::Embedding;

/// Beyond so many, which take about 50 MB, no more are kept. The commonest have come by then.
const MOST_WORDS: usize = 100_000;

/// Each lemma's embedding and number of tokens.
#[derive(Default)]
pub struct KnownWords(RwLock<FxHashMap<Box<str>, (Embedding, usize)>>);

impl KnownWords {
    pub fn learn(&self, index: &Index) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        for word in index.vocabulary.words.iter().filter(|word| !word.embedding.is_empty()) {
            if known.len() < MOST_WORDS && !known.contains_key(&*word.lemma) {
                known.insert(word.lemma.as_str().into(), (word.embedding.clone(), word.pieces));
            }
        }
    }

    /// Saves the embedder the known words of a draft.
    pub fn lend_to(&self, draft: &mut Draft) {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        for word in &mut draft.index.vocabulary.words {
            if let Some(found) = known.get(&*word.lemma) {
                (word.embedding, word.pieces) = found.clone();
            }
        }
    }
}
