//! More names for each class, after AML (Faria et al. 2013): acronyms, compounds, and a mediating ontology's synonyms.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::background::Background;
use crate::ontology::words::{content_words, singular};
use crate::ontology::{Name, Ontology};
use crate::sets::as_set;
use crate::wordnet::WordNet;

/// Comparing every name with every name is quadratic.
const MOST_NAMES: usize = 32;
/// How surely a derived name means its class, beside the name that it comes from.
const DERIVED: f32 = 0.9;
const ACRONYM_LETTERS: std::ops::RangeInclusive<usize> = 2..=4;
const MOST_WORDS: usize = 8;

/// Each class's names, the preferred one first.
pub fn names(ontologies: [&Ontology; 2], background: Option<&Background>) -> [Vec<Vec<Name>>; 2] {
    let contractions: [_; 2] =
        rayon::join(|| Contractions::new(ontologies[0]), || Contractions::new(ontologies[1])).into();
    [0, 1].map(|side| {
        let extended = ontologies[side].classes().par_iter().map(|class| {
            let mut names: Vec<_> = class.names.iter().take(MOST_NAMES).cloned().collect();
            let borrowed = background.into_iter().flat_map(|background| background.synonyms(class));
            let derived = contractions[1 - side].of(class.name()).into_iter().chain(borrowed);
            let derived =
                derived.map(|text| Name { text, weight: DERIVED * class.names[0].weight, ..class.names[0].clone() });
            for name in acronym_and_expansion(&class.names[0]).into_iter().chain(derived.take(MOST_NAMES)) {
                if names.iter().all(|known| known.text != name.text) {
                    names.push(name);
                }
            }
            names
        });
        extended.collect()
    })
}

/// A name's words, whatever their order and number.
pub fn word_key<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    as_set(words.into_iter().map(singular).collect()).join(" ")
}

fn initials(words: &[&str]) -> String {
    words.iter().filter_map(|word| word.chars().next()).collect()
}

/// The two names in one such as `portable document format (pdf)`.
fn acronym_and_expansion(name: &Name) -> Vec<Name> {
    let words = content_words(&name.text);
    let Some((acronym, expansion)) = words.split_last() else { return Vec::new() };
    let is_acronym = expansion.len() > 1 && matches!(acronym.strip_prefix(&initials(expansion)), Some("" | "s"));
    let names = is_acronym.then(|| [(*acronym).to_owned(), expansion.join(" ")]);
    names.into_iter().flatten().map(|text| Name { text, ..name.clone() }).collect()
}

/// The preferred names of one side, to find those that contract a name of the other.
struct Contractions<'a> {
    words: FxHashSet<&'a str>,
    names: FxHashMap<String, &'a str>,
}

/// Not if it is a word that means something else. Two letters seldom are, though WordNet has most of them as symbols.
fn may_be_acronym(word: &str, expansion: &[&str]) -> bool {
    let senses = WordNet::built_in().senses(&singular(word));
    let is_meant = || {
        WordNet::built_in()
            .senses(&expansion.join(" "))
            .iter()
            .any(|sense| senses.iter().any(|other| other.0 == sense.0))
    };
    word.bytes().all(|byte| byte.is_ascii_lowercase()) && (word.len() == 2 || senses.is_empty() || is_meant())
}

impl<'a> Contractions<'a> {
    fn new(ontology: &'a Ontology) -> Self {
        let (mut words, mut names) = (FxHashSet::default(), FxHashMap::default());
        // Alone, an acronym could stand for too many names.
        for (name, all) in ontology
            .classes()
            .iter()
            .map(|class| (class.name(), content_words(class.name())))
            .filter(|name| name.1.len() > 1)
        {
            words.extend(all.iter().copied());
            names.entry(word_key(all)).or_insert(name);
        }
        Self { words, names }
    }

    /// The names of this side that are `name` with some words cut to their initials, or with two run together.
    fn of(&self, name: &str) -> Vec<String> {
        let words = Some(content_words(name)).filter(|words| words.len() <= MOST_WORDS).unwrap_or_default();
        let spans = ACRONYM_LETTERS.flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
        let contracted = spans.flat_map(|span| {
            let acronym = self
                .words
                .get(&*initials(&words[span.clone()]))
                .filter(|word| may_be_acronym(word, &words[span.clone()]));
            let joined = (span.len() == 2).then(|| self.words.get(&*words[span.clone()].concat())).flatten();
            acronym.into_iter().chain(joined).map(move |&word| (span.clone(), word))
        });
        let found = contracted.filter_map(|(span, word)| {
            self.names.get(&word_key([&words[..span.start], &[word], &words[span.end..]].concat()))
        });
        found.map(|&name| name.to_owned()).collect()
    }
}
