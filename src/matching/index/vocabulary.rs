//! The distinct words of one index.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;

use rayon::prelude::*;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::syntax::Phrase;
use crate::model::Embedding;
use crate::sets::as_set;
use crate::wordnet::{Lexicon, Senses, WordLink, WordNet};

/// A hash that stands for a word or a stem in any index. That of a negated word has all bits flipped.
pub type Key = u64;

const NUMERALS: [[&str; 3]; 12] = [
    ["i", "one", "first"],
    ["ii", "two", "second"],
    ["iii", "three", "third"],
    ["iv", "four", "fourth"],
    ["v", "five", "fifth"],
    ["vi", "six", "sixth"],
    ["vii", "seven", "seventh"],
    ["viii", "eight", "eighth"],
    ["ix", "nine", "ninth"],
    ["x", "ten", "tenth"],
    ["xi", "eleven", "eleventh"],
    ["xii", "twelve", "twelfth"],
];
const GREEK_LETTERS: [(&str, &str); 6] =
    [("α", "alpha"), ("β", "beta"), ("γ", "gamma"), ("δ", "delta"), ("ε", "epsilon"), ("κ", "kappa")];
/// The words that stand for signs.
const SIGNS: [&str; 4] = ["positive", "negative", "plusplus", "sharp"];

pub fn key(value: &(impl Hash + ?Sized)) -> Key {
    FxBuildHasher.hash_one(value)
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Word {
    /// In the singular.
    pub lemma: String,
    /// The lemma in one spelling: numbers in digits, and American where British differs regularly.
    pub spelling: String,
    pub key: Key,
    pub stem: Key,
    /// Whether it is a number, a letter or a code, which only tells like things apart.
    pub is_designator: bool,
    pub is_noun: bool,
    pub is_adjective: bool,
    /// Empty unless an embedded name has the word.
    #[serde(skip)]
    pub embedding: Embedding,
    /// How many tokens the embedder cuts it into. It knows little of a word that takes many.
    pub pieces: usize,
    #[serde(skip)]
    senses: OnceLock<Senses>,
    /// The keys of its lemma, of its antonyms' lemmas, and for an adjective of its synonyms'.
    lemma_key: Key,
    antonyms: Box<[Key]>,
    synonyms: Box<[Key]>,
}

fn one_spelling(lemma: &str) -> String {
    const ENDINGS: [(&str, &str); 6] =
        [("our", "or"), ("tre", "ter"), ("bre", "ber"), ("isation", "ization"), ("ised", "ized"), ("ie", "y")];
    let ordinal = lemma.trim_end_matches(char::is_alphabetic);
    if let Some(number) = NUMERALS.iter().position(|spellings| spellings.contains(&lemma)) {
        (number + 1).to_string()
    } else if let Some((_, name)) = GREEK_LETTERS.iter().find(|(letter, _)| *letter == lemma) {
        (*name).into()
    } else if ordinal.parse::<u32>().is_ok() && ["st", "nd", "rd", "th"].contains(&&lemma[ordinal.len()..]) {
        ordinal.into()
    } else if lemma.len() > 4 {
        let ending =
            ENDINGS.iter().find_map(|(british, american)| Some([lemma.strip_suffix(british)?, american].concat()));
        ending.as_deref().unwrap_or(lemma).replace("ae", "e").replace("oe", "e")
    } else {
        lemma.into()
    }
}

impl Word {
    fn new(text: &str, stemmer: &Stemmer) -> Self {
        let lemma = Lexicon::built_in().lemma(text);
        let spelling = one_spelling(&lemma);
        let is_adjective = Lexicon::built_in().is_adjective(&lemma);
        let linked = |link| Lexicon::built_in().linked(&lemma, link).iter().map(|other| key(*other)).collect();
        Self {
            lemma_key: key(&*lemma),
            antonyms: linked(WordLink::Antonym),
            synonyms: if is_adjective { linked(WordLink::Synonym) } else { Box::default() },
            key: key(&spelling),
            stem: key(&*stemmer.stem(&spelling)),
            is_designator: spelling.len() == 1
                || spelling.contains(|c: char| c.is_ascii_digit())
                || SIGNS.contains(&&*spelling)
                || GREEK_LETTERS.iter().any(|(_, name)| *name == spelling),
            is_noun: !WordNet::built_in().senses(&lemma).is_empty(),
            is_adjective,
            embedding: Embedding::default(),
            pieces: 0,
            senses: OnceLock::new(),
            lemma,
            spelling,
        }
    }

    pub fn is_antonym_of(&self, other: &Self) -> bool {
        self.antonyms.contains(&other.lemma_key) || other.antonyms.contains(&self.lemma_key)
    }

    /// Whether either is an adjective that means the other, or pertains to it.
    pub fn is_adjective_for(&self, other: &Self) -> bool {
        self.synonyms.contains(&other.lemma_key) || other.synonyms.contains(&self.lemma_key)
    }

    pub fn is_sign(&self) -> bool {
        SIGNS.contains(&&*self.spelling)
    }

    /// What WordNet knows of it as a noun.
    pub fn senses(&self) -> &Senses {
        self.senses.get_or_init(|| Senses::of(&self.lemma))
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Vocabulary {
    pub words: Vec<Word>,
    #[serde(skip)]
    positions: FxHashMap<String, usize>,
}

impl Vocabulary {
    pub(super) fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts = as_set(Vec::from_iter(FxHashSet::from_iter(texts)));
        let stemmer = Stemmer::create(Algorithm::English);
        let words = texts.par_iter().map(|text| Word::new(text, &stemmer)).collect();
        Self { words, positions: texts.into_iter().map(String::from).zip(0..).collect() }
    }

    /// The position in `words` of a word that the vocabulary was made from.
    pub(super) fn position(&self, text: &str) -> usize {
        self.positions[text]
    }

    /// Frees what [`Vocabulary::position`] needs.
    pub(super) fn forget_spellings(&mut self) {
        self.positions = FxHashMap::default();
    }

    fn keys(&self, phrase: &Phrase, key: fn(&Word) -> Key) -> Box<[Key]> {
        let keys = phrase.words.iter().map(|word| (key(&self.words[self.position(&word.text)]), word.is_negated));
        as_set(keys.map(|(key, is_negated)| if is_negated { !key } else { key }).collect()).into()
    }

    pub(super) fn word_set(&self, phrase: &Phrase) -> Box<[Key]> {
        self.keys(phrase, |word| word.key)
    }

    pub(super) fn stems(&self, phrase: &Phrase) -> Box<[Key]> {
        self.keys(phrase, |word| word.stem)
    }
}
