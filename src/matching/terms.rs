//! Names as stemmed words, for comparing and indexing.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::ontology::Name;
use crate::ontology::words::{content_words, list_items, singular};
use crate::sets::{as_set, shared};

/// More words than this are a definition, not a name.
const MOST_WORDS: usize = 24;

/// A word's stem. Equal stems have equal numbers on both sides of a task.
pub type Stem = u32;
/// A word in the singular, numbered likewise.
pub type Word = u32;

/// One name, analysed.
pub struct Term {
    pub text: String,
    pub weight: f32,
    /// The words run together, so that `data base` meets `database`.
    pub letters: String,
    /// The words, in plain letters.
    pub words: Vec<(String, Word)>,
    /// The words' numbers, sorted and distinct. Unlike stems they keep `reviewer` and `review` apart.
    pub word_set: Vec<Word>,
    /// The stems, sorted and distinct, so that word order does not matter.
    pub stems: Vec<Stem>,
    /// The items of a list name, each as stems in their order. Any other name is one item.
    pub items: Vec<Vec<Stem>>,
}

pub struct Vocabulary {
    stemmer: Stemmer,
    by_word: FxHashMap<String, (Word, Stem)>,
    by_singular: FxHashMap<String, Word>,
    by_stem: FxHashMap<String, Stem>,
}

impl Vocabulary {
    pub fn new() -> Self {
        Self {
            stemmer: Stemmer::create(Algorithm::English),
            by_word: FxHashMap::default(),
            by_singular: FxHashMap::default(),
            by_stem: FxHashMap::default(),
        }
    }

    pub fn stem_count(&self) -> usize {
        self.by_stem.len()
    }

    pub fn word_count(&self) -> usize {
        self.by_singular.len()
    }

    fn numbers(&mut self, word: &str) -> (Word, Stem) {
        if let Some(&numbers) = self.by_word.get(word) {
            return numbers;
        }
        let number = |known: &mut FxHashMap<String, u32>, text| {
            let next = known.len() as u32;
            *known.entry(text).or_insert(next)
        };
        let plain = singular(word);
        let stem = number(&mut self.by_stem, self.stemmer.stem(&plain).into_owned());
        let numbers = (number(&mut self.by_singular, plain), stem);
        self.by_word.insert(word.into(), numbers);
        numbers
    }

    pub fn term(&mut self, name: &Name) -> Term {
        let plain = without_accents(&name.text);
        let items = list_items(&plain).into_iter().map(content_words).filter(|words| !words.is_empty());
        let items: Vec<_> = items.take(MOST_WORDS).collect();
        let words: Vec<_> =
            items.iter().flatten().take(MOST_WORDS).map(|word| (singular(word), self.numbers(word).0)).collect();
        let items: Vec<Vec<_>> = items
            .iter()
            .map(|words| words.iter().take(MOST_WORDS).map(|word| self.numbers(word).1).collect())
            .collect();
        Term {
            text: name.text.clone(),
            weight: name.weight,
            letters: words.iter().map(|word| word.0.as_str()).collect(),
            word_set: as_set(words.iter().map(|word| word.1).collect()),
            words,
            stems: as_set(items.concat()),
            items,
        }
    }
}

/// Other scripts stay as they are, since many of their words would share one spelling in ours.
fn without_accents(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let is_latin = matches!(c, '\u{80}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
        match deunicode::deunicode_char(c).filter(|_| is_latin) {
            Some(letters) => plain.push_str(letters),
            None => plain.push(c),
        }
    }
    plain
}

/// The share of `a` that the sorted `b` has too.
pub fn coverage(a: &[Stem], b: &[Stem]) -> f32 {
    shared(a, b).count() as f32 / a.len().max(1) as f32
}

impl Term {
    /// The same name, but for word order, spacing and inflection.
    pub fn is_same_as(&self, other: &Self) -> bool {
        !self.stems.is_empty() && (self.word_set == other.word_set || self.letters == other.letters)
    }

    /// The words that the other name lacks.
    pub fn words_beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a (String, Word)> + Clone {
        self.words.iter().filter(|word| other.word_set.binary_search(&word.1).is_err())
    }

    /// How well the worst-matched of this name's words is spelt like one of the other's: high for
    /// `splenic pulp` and `spleen pulp`, and 0 where a word has nothing like it.
    pub fn weakest_word(&self, other: &Self) -> f32 {
        const UNLIKE: f64 = 0.75;
        // Short words and numbers that differ at all mean different things.
        let likeness = |a: &String, b: &String| match a.len().min(b.len()) {
            _ if a == b => 1.0,
            4.. if !a.contains(|c: char| c.is_ascii_digit()) => strsim::jaro_winkler(a, b),
            _ => 0.0,
        };
        let best = self
            .words
            .iter()
            .map(|word| other.words.iter().map(|other| likeness(&word.0, &other.0)).fold(UNLIKE, f64::max));
        ((best.reduce(f64::min).unwrap_or(UNLIKE) - UNLIKE) / (1.0 - UNLIKE)) as f32
    }

    /// The Jaccard index of the stems, each counting as much as `weight` says.
    pub fn overlap(&self, other: &Self, weight: impl Fn(Stem) -> f64) -> f32 {
        // In double precision, since the order of the stems depends on which side was read first.
        let total = |stems: &mut dyn Iterator<Item = &Stem>| stems.map(|&stem| weight(stem)).sum::<f64>();
        let both = total(&mut shared(&self.stems, &other.stems));
        (both / (total(&mut self.stems.iter()) + total(&mut other.stems.iter()) - both).max(f64::MIN_POSITIVE)) as f32
    }
}
