//! The unigram model of SentencePiece (Kudo 2018), over one hash table. The `tokenizers` crate builds a trie with a
//! table in every node, which takes half a gigabyte for a multilingual vocabulary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use tokenizers::models::unigram::UnigramTrainer;
use tokenizers::{Model, Result, Token};

/// How much less likely than the rarest piece an unknown character is.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Deserialize)]
struct Stored {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
    #[serde(default)]
    byte_fallback: bool,
}

#[derive(Deserialize)]
#[serde(try_from = "Stored")]
pub struct Unigram {
    ids: FxHashMap<Box<str>, u32>,
    /// Each piece's log probability, by its id.
    scores: Vec<f64>,
    /// The id and the score of a character that is no piece.
    unknown: (u32, f64),
    /// In bytes.
    longest: usize,
}

impl TryFrom<Stored> for Unigram {
    type Error = &'static str;

    fn try_from(Stored { unk_id, vocab, byte_fallback }: Stored) -> std::result::Result<Self, Self::Error> {
        if byte_fallback {
            return Err("only the library's own model falls back on bytes");
        }
        let (pieces, scores): (Vec<_>, Vec<_>) = vocab.into_iter().unzip();
        Ok(Self {
            unknown: (unk_id, scores.iter().copied().fold(0.0, f64::min) - UNKNOWN_PENALTY),
            longest: pieces.iter().map(|piece| piece.len()).fold(size_of::<char>(), usize::max),
            ids: pieces.into_iter().zip(0..).collect(),
            scores,
        })
    }
}

impl Model for Unigram {
    type Trainer = UnigramTrainer;

    /// The likeliest way to cut a word, by Viterbi's algorithm.
    fn tokenize(&self, word: &str) -> Result<Vec<Token>> {
        // For each place, the best score up to there, and the start and the id of its last piece.
        let mut best = vec![(f64::NEG_INFINITY, 0, 0); word.len() + 1];
        best[0].0 = 0.0;
        for (start, first) in word.char_indices() {
            for end in (start + 1..=word.len().min(start + self.longest)).filter(|&end| word.is_char_boundary(end)) {
                let known = self.ids.get(&word[start..end]).map(|&id| (id, self.scores[id as usize]));
                if let Some((id, score)) = known.or((end == start + first.len_utf8()).then_some(self.unknown))
                    && score + best[start].0 > best[end].0
                {
                    best[end] = (score + best[start].0, start, id);
                }
            }
        }
        let (mut tokens, mut end) = (Vec::new(), word.len());
        while end > 0 {
            let (_, start, id) = best[end];
            tokens.push(Token::new(id, word[start..end].into(), (start, end)));
            end = start;
        }
        tokens.reverse();
        tokens.dedup_by(|next, last| [next.id, last.id] == [self.unknown.0; 2]);
        Ok(tokens)
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        self.ids.get(token).copied()
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        self.ids.iter().find(|entry| *entry.1 == id).map(|(piece, _)| piece.to_string())
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        self.ids.iter().map(|(piece, &id)| (piece.to_string(), id)).collect()
    }

    fn get_vocab_size(&self) -> usize {
        self.scores.len()
    }

    fn save(&self, _: &Path, _: Option<&str>) -> Result<Vec<PathBuf>> {
        Err("a tokenizer is exported by copying its file".into())
    }

    fn get_trainer(&self) -> UnigramTrainer {
        UnigramTrainer::default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn words_are_cut_as_the_library_cuts_them(
            pieces in prop::collection::vec(("[abé語]{1,3}", -4_i8..0), 1..20),
            word in "[abcé語]{0,12}",
        ) {
            let mut vocab = vec![("<unk>".to_owned(), 0.0)];
            vocab.extend(pieces.into_iter().map(|(piece, score)| (piece, f64::from(score))));
            let stored = Stored { unk_id: 0, vocab: vocab.iter().map(|(piece, score)| (piece.as_str().into(), *score)).collect(), byte_fallback: false };
            let theirs = tokenizers::models::unigram::Unigram::from(vocab, Some(0), false).unwrap();
            let ids = |tokens: Result<Vec<Token>>| Vec::from_iter(tokens.unwrap().iter().map(|token| token.id));
            prop_assert_eq!(ids(Unigram::try_from(stored).unwrap().tokenize(&word)), ids(theirs.tokenize(&word)));
        }
    }
}
