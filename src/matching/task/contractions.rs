//! Names that shorten a name of the other side, after AML (Faria et al. 2013): `CEO assistant`,
//! `database admin`, `G3 tumour`.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::matching::index::{Index, word_key};
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::ontology::words::{content_words, initials, singular};
use crate::wordnet::WordNet;

const ACRONYM_LETTERS: std::ops::RangeInclusive<usize> = 2..=4;
const MOST_WORDS: usize = 8;

pub fn find(indexes: [&Index; 2]) -> FxHashSet<Pair> {
    let pairs = Side::BOTH.into_iter().flat_map(|side| {
        let others = Names::new(indexes[side.other()]);
        let found = indexes[side].entities.par_iter().enumerate().flat_map_iter(|(id, entity)| {
            others.contracting(&entity.name().text).into_iter().map(move |partner| side.pair(id, partner))
        });
        found.collect::<Vec<_>>()
    });
    pairs.collect()
}

/// The preferred names of one side that have several words. Alone, an acronym could stand for too many names.
struct Names<'a> {
    words: FxHashSet<&'a str>,
    index: &'a Index<'a>,
    /// Made when a name first has a contraction among the words.
    names: OnceLock<FxHashMap<String, Vec<EntityId>>>,
}

/// A word that WordNet has with another meaning is no acronym. It has most pairs of letters as symbols, so those pass.
fn may_be_acronym(word: &str, expansion: &[&str]) -> bool {
    let wordnet = WordNet::built_in();
    let senses = wordnet.senses(&singular(word));
    let is_meant =
        || wordnet.senses(&expansion.join(" ")).iter().any(|sense| senses.iter().any(|other| other.0 == sense.0));
    word.bytes().all(|byte| byte.is_ascii_lowercase()) && (word.len() == 2 || senses.is_empty() || is_meant())
}

impl<'a> Names<'a> {
    fn new(index: &'a Index<'a>) -> Self {
        Self { words: Self::all(index).flat_map(|(_, words)| words).collect(), index, names: OnceLock::new() }
    }

    fn all(index: &'a Index) -> impl Iterator<Item = (EntityId, Vec<&'a str>)> {
        index.ids().map(|id| (id, content_words(&index[id].name().text))).filter(|(_, words)| words.len() > 1)
    }

    fn bearers<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Option<&Vec<EntityId>> {
        let names = self.names.get_or_init(|| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for (id, words) in Self::all(self.index) {
                let bearers = names.entry(word_key(words)).or_default();
                bearers.extend((bearers.is_empty() || self.index.is_list).then_some(id));
            }
            names
        });
        names.get(&word_key(words))
    }

    /// The entities whose name is `name` with some words cut to their initials, with two run together, or with a
    /// word's initial put before its number.
    fn contracting(&self, name: &str) -> Vec<EntityId> {
        let words = Some(content_words(name)).filter(|words| words.len() <= MOST_WORDS).unwrap_or_default();
        let spans = ACRONYM_LETTERS.flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
        let contracted = spans.flat_map(|span| {
            let run = &words[span.clone()];
            let acronym = self.words.get(&*initials(run)).filter(|word| may_be_acronym(word, run));
            let joined = (span.len() == 2).then(|| self.words.get(&*run.concat())).flatten();
            acronym.into_iter().chain(joined).map(move |&word| (span.clone(), word))
        });
        let found = contracted
            .filter_map(|(span, word)| self.bearers([&words[..span.start], &[word], &words[span.end..]].concat()));
        let number = words.iter().find(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let coded =
            number.into_iter().flat_map(|number| words.iter().map(move |word| [word, number])).filter_map(|parts| {
                let code = self.words.get(&*format!("{}{}", initials(&[parts[0]]), parts[1]))?;
                self.bearers(words.iter().filter(|word| !parts.contains(word)).chain([code]).copied())
            });
        found.chain(coded).flatten().copied().collect()
    }
}
