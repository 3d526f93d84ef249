//! The built-in extract: gzipped text with a synset on each line. Its three fields are the words,
//! each after a digit for how common this sense of it is; the hypernyms; and the wholes.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rustc_hash::FxHashMap;

use super::database;
use crate::ontology::ClassId;
use crate::{Error, Result};

const EXTRACT: &[u8] = include_bytes!("../../models/wordnet/nouns.txt.gz");
/// The digit of a word's commonest sense.
const COMMONEST: f32 = 9.0;

/// A synset's line in the extract.
pub type Synset = u32;

/// Makes the extract from WordNet's `dict` folder. It leaves out the proper names that have no
/// kinds, and each word's rarest senses.
pub fn extract(folder: &Path) -> Result<Vec<u8>> {
    let nouns = database::read(folder)?;
    let mut commonest = FxHashMap::<&str, f32>::default();
    for name in nouns.classes().iter().flat_map(|class| &class.names) {
        let weight = commonest.entry(&name.text).or_default();
        *weight = weight.max(name.weight);
    }
    let is_kept = |class: ClassId| {
        !nouns[class].children.is_empty() || nouns[class].names.iter().any(|name| name.weight > database::PROPER_NAME)
    };
    let kept = nouns.subset(is_kept);
    let lines = kept.classes().iter().map(|class| {
        let words = class
            .names
            .iter()
            .map(|name| ((COMMONEST * (name.weight / commonest[&*name.text]).sqrt()).round(), &name.text));
        let words: Vec<_> =
            words.filter(|&(digit, _)| digit >= 2.0).map(|(digit, text)| format!("{digit}{text}")).collect();
        let numbers = |synsets: &[ClassId]| synsets.iter().map(ClassId::to_string).collect::<Vec<_>>().join(" ");
        format!("{}\t{}\t{}\n", words.join("|"), numbers(&class.parents), numbers(&class.wholes))
    });
    packed(&String::from_iter(lines), folder)
}

pub(super) fn packed(text: &str, folder: &Path) -> Result<Vec<u8>> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).map_err(Error::writing(folder))
}

pub(super) fn unpacked(extract: &[u8]) -> String {
    std::io::read_to_string(GzDecoder::new(extract)).expect("the built-in extract is gzipped text")
}

pub struct WordNet {
    synsets: Vec<[&'static str; 3]>,
    senses: FxHashMap<&'static str, Vec<(Synset, f32)>>,
}

fn weighted_words(field: &str) -> impl Iterator<Item = (&str, f32)> {
    field
        .split('|')
        .filter_map(|word| word.split_at_checked(1))
        .filter_map(|(digit, word)| Some((word, digit.parse::<f32>().ok()? / COMMONEST)))
}

impl WordNet {
    pub fn built_in() -> &'static Self {
        static TEXT: LazyLock<String> = LazyLock::new(|| unpacked(EXTRACT));
        static PARSED: LazyLock<WordNet> = LazyLock::new(|| WordNet::parse(&TEXT));
        &PARSED
    }

    fn parse(text: &'static str) -> Self {
        let fields = text.lines().map(|line| line.split('\t'));
        let synsets: Vec<[_; 3]> =
            fields.map(|mut fields| std::array::from_fn(|_| fields.next().unwrap_or_default())).collect();
        let mut senses = FxHashMap::<_, Vec<_>>::with_capacity_and_hasher(2 * synsets.len(), rustc_hash::FxBuildHasher);
        for (synset, [words, ..]) in (0..).zip(&synsets) {
            weighted_words(words).for_each(|(word, weight)| senses.entry(word).or_default().push((synset, weight)));
        }
        Self { synsets, senses }
    }

    /// The synsets of a word, each with a weight that is 1 for the commonest.
    pub fn senses(&self, word: &str) -> &[(Synset, f32)] {
        self.senses.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn hypernyms(&self, synset: Synset) -> impl Iterator<Item = Synset> + use<> {
        self.links(synset, 1)
    }

    pub fn wholes(&self, synset: Synset) -> impl Iterator<Item = Synset> + use<> {
        self.links(synset, 2)
    }

    fn links(&self, synset: Synset, field: usize) -> impl Iterator<Item = Synset> + use<> {
        self.synsets[synset as usize][field].split(' ').filter_map(|number| number.parse().ok())
    }

    pub fn first_word(&self, synset: Synset) -> &'static str {
        weighted_words(self.synsets[synset as usize][0]).next().unwrap_or_default().0
    }

    /// The other words of all of a word's synsets.
    pub fn synonyms_of(&self, word: &str) -> impl Iterator<Item = &'static str> {
        let words = self.senses(word).iter().flat_map(|&(synset, _)| weighted_words(self.synsets[synset as usize][0]));
        words.map(|(other, _)| other).filter(move |other| *other != word)
    }

    /// The nouns of one word and four letters or more, sorted.
    pub fn single_words(&self) -> Vec<&'static str> {
        let is_plain = |word: &&str| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        crate::sets::as_set(self.senses.keys().copied().filter(is_plain).collect())
    }

    /// The words of each synset that is the commonest sense of several.
    pub fn synonyms(&self) -> Vec<Vec<&'static str>> {
        let words = |[words, ..]: &[&'static str; 3]| {
            weighted_words(words).filter(|word| word.1 == 1.0).map(|word| word.0).collect()
        };
        self.synsets.iter().map(words).filter(|words: &Vec<_>| words.len() > 1).collect()
    }
}
