//! Which words mean the same, and which do not, as the two ontologies' own names show.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::matching::index::{Key, key};
use crate::matching::task::Task;
use crate::sets::{as_set, shared};

/// Skip name templates with more distinct fillers than this.
const MOST_FILLERS: usize = 12;
const MOST_WORDS: usize = 8;

type Words = [Key; 2];

#[derive(Default)]
pub struct Thesaurus {
    /// In how many classes two synonyms differ in just these words: `gastric` and `stomach`.
    synonyms: FxHashMap<Words, u32>,
    /// In how many templates one side has only the one word and the other only the other, and how much
    /// that counts: `accepted _` and `rejected _` for `paper` and `contribution`.
    swaps: FxHashMap<Words, (f32, f32)>,
    /// The words that tell two classes of one side apart: `left` and `right`.
    contrasts: FxHashSet<Words>,
}

/// How the ontologies use two words, each from 0 to 1.
#[derive(Default)]
pub struct Usage {
    pub as_synonyms: f32,
    pub swapped: f32,
    pub contrasting: f32,
}

fn unordered(a: Key, b: Key) -> Words {
    [a.min(b), a.max(b)]
}

/// The one stem that each set has and the other lacks, if that is all that they differ in.
pub fn swapped(a: &[Key], b: &[Key]) -> Option<Words> {
    let only = |own: &[Key], other: &[Key]| own.iter().copied().find(|stem| other.binary_search(stem).is_err());
    if a.len() != b.len() || shared(a, b).count() + 1 != a.len() {
        return None;
    }
    Some([only(a, b)?, only(b, a)?])
}

impl Thesaurus {
    pub fn new(task: &Task) -> Self {
        let mut thesaurus = Self::default();
        // Each name less one word, with its side and that word.
        let mut templates = Vec::new();
        for (side, index) in task.indexes.iter().enumerate() {
            for terms in index.entities.iter().map(|entity| &entity.terms) {
                let pairs = terms.iter().enumerate().flat_map(|(rank, a)| terms[..rank].iter().map(move |b| (a, b)));
                let words = pairs.filter_map(|(a, b)| swapped(&a.stems, &b.stems)).map(|[a, b]| unordered(a, b));
                as_set(words.collect())
                    .into_iter()
                    .for_each(|words| *thesaurus.synonyms.entry(words).or_default() += 1);
                let stems = &terms[0].stems;
                for gap in (0..stems.len()).filter(|_| (2..=MOST_WORDS).contains(&stems.len())) {
                    templates.push((key(&[&stems[..gap], &stems[gap + 1..]].concat()), side, stems[gap]));
                }
            }
        }
        templates.sort_unstable();
        for uses in templates.chunk_by(|a, b| a.0 == b.0).filter(|uses| uses.len() > 1) {
            let sides: [_; 2] = uses.split_at(uses.partition_point(|entry| entry.1 == 0)).into();
            if sides.iter().all(|side| side.len() <= MOST_FILLERS) {
                thesaurus.learn(sides.map(|side| as_set(side.iter().map(|entry| entry.2).collect())));
            }
        }
        thesaurus
    }

    fn learn(&mut self, fillers: [Vec<Key>; 2]) {
        for side in &fillers {
            self.contrasts
                .extend(side.iter().enumerate().flat_map(|(rank, &a)| side[..rank].iter().map(move |&b| [b, a])));
        }
        let [sources, targets] = [0, 1]
            .map(|side| fillers[side].iter().filter(|stem| !fillers[1 - side].contains(stem)).collect::<Vec<_>>());
        // A power of two, so that the sum is the same in any order.
        let weight = ((sources.len().max(targets.len())).next_power_of_two() as f32).recip();
        for words in sources.iter().flat_map(|&&a| targets.iter().map(move |&&b| unordered(a, b))) {
            let (templates, total) = self.swaps.entry(words).or_default();
            (*templates, *total) = (*templates + 1.0, *total + weight);
        }
    }

    pub fn usage(&self, [a, b]: Words) -> Usage {
        let words = unordered(a, b);
        let contrasts = self.contrasts.contains(&words);
        let synonyms = self.synonyms.get(&words).map_or(0.0, |&count| count as f32);
        // The pair that is asked about made one of the templates itself.
        let swaps = self
            .swaps
            .get(&words)
            .filter(|_| !contrasts)
            .map_or(0.0, |(templates, total)| total * (templates - 1.0) / templates);
        Usage {
            as_synonyms: synonyms / (synonyms + 1.0),
            swapped: swaps / (swaps + 0.5),
            contrasting: f32::from(contrasts),
        }
    }
}
