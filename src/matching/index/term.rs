//! One name, analysed for comparing and indexing.

use super::syntax::{Phrase, Preposition, RESIDUAL};
use super::vocabulary::{Key, Vocabulary, key};
use crate::model::Embedding;
use crate::ontology::Name;
use crate::sets::shared;

const LONGEST_ABBREVIATION: usize = 6;

/// A content word in a name.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Token {
    word: u32,
    /// The key of its stem, flipped if it is negated.
    pub stem: Key,
    pub is_negated: bool,
    preposition: Option<Preposition>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Term {
    pub text: Box<str>,
    pub weight: f32,
    /// The key of its language. Untagged names count as English.
    pub language: Key,
    /// The words run together, so that `data base` meets `database`.
    pub letters: Box<str>,
    pub tokens: Box<[Token]>,
    /// The words, sorted and distinct. Unlike stems they keep `reviewer` and `review` apart.
    pub word_set: Box<[Key]>,
    /// The stems, sorted and distinct.
    pub stems: Box<[Key]>,
    /// The items of a list name, each as stems in their order. Any other name is one item.
    pub items: Box<[Box<[Key]>]>,
    /// The stem of the noun that the other words modify, where the name is no list.
    pub head: Option<Key>,
    pub is_abbreviation: bool,
    /// Whether it says "other" or "not elsewhere classified".
    pub is_residual: bool,
    /// Empty beyond an entity's first few names.
    #[serde(skip)]
    pub embedding: Embedding,
}

impl Token {
    /// Its position in the index's vocabulary.
    pub fn word(&self) -> usize {
        self.word as usize
    }
}

/// The share of `a` that the sorted `b` has too.
pub fn coverage(a: &[Key], b: &[Key]) -> f32 {
    shared(a, b).count() as f32 / a.len().max(1) as f32
}

impl Term {
    pub(super) fn new(name: Name, phrase: &Phrase, vocabulary: &Vocabulary) -> Self {
        let tokens = phrase.words.iter().map(|word| {
            let position = vocabulary.position(&word.text);
            let stem = vocabulary.words[position].stem;
            let stem = if word.is_negated { !stem } else { stem };
            Token { word: position as u32, stem, is_negated: word.is_negated, preposition: word.preposition }
        });
        let tokens: Box<[_]> = tokens.collect();
        let word = |token: &Token| &vocabulary.words[token.word()];
        let numbered: Vec<_> = phrase.words.iter().zip(&tokens).map(|(word, token)| (word.item, token.stem)).collect();
        let items = numbered.chunk_by(|a, b| a.0 == b.0).map(|item| item.iter().map(|&(_, stem)| stem).collect());
        let items: Box<[_]> = items.collect();
        let heads = tokens.iter().filter(|token| token.preposition.is_none() && !token.is_negated);
        let head = heads.rev().find(|token| !word(token).is_designator);
        let is_plain = items.len() == 1 && !name.text.contains('(');
        let capitals = name.label.chars().filter(|c| c.is_uppercase()).count();
        Self {
            letters: tokens
                .iter()
                .flat_map(|token| [if token.is_negated { "non" } else { "" }, &word(token).spelling])
                .collect(),
            word_set: vocabulary.word_set(phrase),
            stems: vocabulary.stems(phrase),
            head: head.filter(|head| is_plain && word(head).is_noun).map(|head| head.stem),
            is_abbreviation: name.label.len() <= LONGEST_ABBREVIATION && 2 * capitals > name.label.len().min(3),
            is_residual: phrase.words.first().is_some_and(|word| word.text == RESIDUAL),
            language: key(if name.is_foreign() { &*name.language } else { "" }),
            embedding: Embedding::default(),
            weight: name.weight,
            text: name.text.into(),
            tokens,
            items,
        }
    }

    pub fn has_same_words(&self, other: &Self) -> bool {
        !self.stems.is_empty() && (self.word_set == other.word_set || self.letters == other.letters)
    }

    /// Whether the names have the same words in other roles: `milk chocolate` and `chocolate milk`, or
    /// `from A to B` and `from B to A`.
    pub fn is_reversal_of(&self, other: &Self) -> bool {
        if self.word_set != other.word_set || self.letters == other.letters {
            return false;
        }
        let directed = |term: &Self| {
            let first = term.tokens.chunk_by(|a, b| a.preposition == b.preposition).map(|phrase| phrase[0]);
            first.filter(|token| matches!(token.preposition, Some(Preposition::Directed(_)))).collect::<Vec<_>>()
        };
        let [own, theirs] = [self, other].map(directed);
        let mut common =
            own.iter().flat_map(|a| theirs.iter().filter(|b| a.preposition == b.preposition).map(move |b| (a, b)));
        if common.clone().next().is_some() {
            return common.any(|(a, b)| a.stem != b.stem);
        }
        // Two signs that change places: `CD4+ CD8−` and `CD4− CD8+`.
        let signed = |term: &Self| {
            let is_sign = |token: &Token| [key("posit"), key("negat")].contains(&token.stem);
            let pairs = term.tokens.windows(2).filter(|pair| is_sign(&pair[1]));
            crate::sets::as_set(pairs.map(|pair| (pair[0].stem, pair[1].stem)).collect())
        };
        let [own, theirs] = [self, other].map(signed);
        own.len() > 1 && own != theirs || self.head.zip(other.head).is_some_and(|(own, other)| own != other)
    }

    /// The same name, but for spelling, inflection and a word order that keeps the meaning.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_same_words(other) && !self.is_reversal_of(other)
    }

    /// The words whose stems the other name lacks.
    pub fn tokens_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Token> + Clone {
        self.tokens.iter().filter(|token| other.stems.binary_search(&token.stem).is_err())
    }

    /// The Jaccard index of the stems, each counting as much as `weight` says.
    pub fn overlap(&self, other: &Self, weight: impl Fn(Key) -> f32) -> f32 {
        let total = |stems: &mut dyn Iterator<Item = &Key>| stems.map(|&stem| weight(stem)).sum::<f32>();
        let both = total(&mut shared(&self.stems, &other.stems));
        both / (total(&mut self.stems.iter()) + total(&mut other.stems.iter()) - both).max(f32::MIN_POSITIVE)
    }
}
