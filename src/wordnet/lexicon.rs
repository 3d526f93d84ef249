//! What WordNet says of single words: opposites, adjectives and the nouns that they pertain to, and
//! irregular plurals. The built-in extract is gzipped text with a mark and two words on each line.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::WordNet;
use super::database::{Entry, entries};
use super::extract::{packed, unpacked};
use crate::ontology::words::singular;
use crate::{Result, files};

const EXTRACT: &[u8] = include_bytes!("../../models/wordnet/words.txt.gz");
/// An adjective with more senses than this gets no synonyms.
const MOST_SENSES: usize = 3;

/// How a word relates to another, with its mark in the extract.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum WordLink {
    Antonym = b'!',
    /// `renal` and `kidney`, or two adjectives of one synset.
    Synonym = b'=',
    /// From an irregular plural to its singular.
    Singular = b's',
    /// An adjective, linked to nothing.
    Adjective = b'a',
}

/// Makes the extract of single words from WordNet's `dict` folder.
pub fn extract_words(folder: &Path) -> Result<Vec<u8>> {
    let texts = [files::read_text(&folder.join("data.noun"))?, files::read_text(&folder.join("data.adj"))?];
    let [nouns, adjectives] = texts.each_ref().map(|text| {
        let synsets = entries(text).filter_map(|(_, line)| Entry::parse(line));
        synsets.map(|synset| (synset.offset, synset)).collect::<FxHashMap<_, _>>()
    });
    // An adjective may be followed by its position, as in `left(a)`.
    let plain = |word: &str| word.split('(').next().unwrap_or(word).to_lowercase();
    let mut senses = FxHashMap::<String, usize>::default();
    adjectives.values().flat_map(|synset| &synset.words).for_each(|word| *senses.entry(plain(word)).or_default() += 1);
    let mut lines = BTreeSet::new();
    let mut link = |link: WordLink, first: &str, second: &str| {
        let words = [first, second].map(plain);
        if words[0] != words[1] && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            lines.insert(format!("{}{} {}\n", char::from(link as u8), words[0], words[1]));
        }
    };
    for synset in nouns.values().chain(adjectives.values()) {
        for &[symbol, offset, part, numbers] in &synset.pointers {
            let Some(other) = (if part == "n" { &nouns } else { &adjectives }).get(offset) else { continue };
            let word = |words: &[&str], digits: std::ops::Range<usize>| {
                Some(plain(words.get(usize::from_str_radix(numbers.get(digits)?, 16).ok()?.checked_sub(1)?)?))
            };
            match (symbol, word(&synset.words, 0..2), word(&other.words, 2..4)) {
                ("!", Some(own), Some(opposite)) => link(WordLink::Antonym, &own, &opposite),
                ("\\", Some(own), _) => other.words.iter().for_each(|noun| link(WordLink::Synonym, &own, noun)),
                _ => {}
            }
        }
    }
    for synset in adjectives.values() {
        let clear = synset.words.iter().filter(|word| senses[&plain(word)] <= MOST_SENSES);
        clear.clone().for_each(|first| clear.clone().for_each(|second| link(WordLink::Synonym, first, second)));
        synset.words.iter().for_each(|word| link(WordLink::Adjective, word, ""));
    }
    for line in files::read_text(&folder.join("noun.exc"))?.lines() {
        let mut words = line.split(' ');
        link(WordLink::Singular, words.next().unwrap_or_default(), words.next_back().unwrap_or_default());
    }
    packed(&String::from_iter(lines), folder)
}

/// The built-in extract.
pub struct Lexicon {
    links: FxHashMap<(u8, &'static str), Vec<&'static str>>,
}

impl Lexicon {
    pub fn built_in() -> &'static Self {
        static TEXT: LazyLock<String> = LazyLock::new(|| unpacked(EXTRACT));
        static PARSED: LazyLock<Lexicon> = LazyLock::new(|| {
            let mut links = FxHashMap::<_, Vec<_>>::default();
            for (head, second) in TEXT.lines().filter_map(|line| line.split_once(' ')) {
                let linked = links.entry((head.as_bytes()[0], &head[1..])).or_default();
                linked.extend(Some(second).filter(|word| !word.is_empty()));
            }
            Lexicon { links }
        });
        &PARSED
    }

    fn entry<'a>(&'a self, word: &'a str, link: WordLink) -> Option<&'a Vec<&'static str>> {
        let links: &FxHashMap<(u8, &str), _> = &self.links;
        links.get(&(link as u8, word))
    }

    pub fn linked<'a>(&'a self, word: &'a str, link: WordLink) -> &'a [&'static str] {
        self.entry(word, link).map_or(&[], Vec::as_slice)
    }

    pub fn is_adjective(&self, word: &str) -> bool {
        self.entry(word, WordLink::Adjective).is_some()
    }

    /// Every adjective with each word that it has this link to, sorted.
    pub fn adjective_pairs(&self, link: WordLink) -> Vec<[&'static str; 2]> {
        let heads = self.links.iter().filter(|((mark, word), _)| *mark == link as u8 && self.is_adjective(word));
        crate::sets::as_set(heads.flat_map(|((_, word), others)| others.iter().map(|other| [*word, *other])).collect())
    }

    /// A word in the singular: `mouse` for `mice`, `movie` for `movies`, and `berry` for `berries`.
    pub fn lemma(&self, word: &str) -> String {
        let is_noun = |word: &str| !WordNet::built_in().senses(word).is_empty();
        let regular = singular(word);
        let without_s = word.strip_suffix('s').filter(|stem| regular != word && is_noun(stem));
        match self.linked(word, WordLink::Singular).first() {
            Some(&irregular) if without_s.is_none() && !self.is_adjective(word) => irregular.into(),
            _ if is_noun(&regular) => regular,
            _ => without_s.map_or(regular, String::from),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_have_singulars_opposites_and_synonyms() {
        let lexicon = Lexicon::built_in();
        let lemmas = ["movies", "berries", "mice", "vertebrae", "boxes", "glass"].map(|word| lexicon.lemma(word));
        assert_eq!(lemmas, ["movie", "berry", "mouse", "vertebra", "box", "glass"]);
        assert!(lexicon.linked("acute", WordLink::Antonym).contains(&"chronic"));
        assert!(lexicon.linked("renal", WordLink::Synonym).contains(&"kidney"));
    }
}
