//! Inverted indexes over exact, stemmed and partial word sets, after LogMap (Jiménez-Ruiz and
//! Cuenca Grau 2011).

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::task::{Equals, Pair, Profile, Task};
use super::terms::{Stem, Term};
use crate::ontology::ClassId;
use crate::sets::as_set;

/// A key with more pairs than this says too little about any of them.
const MOST_PAIRS_PER_KEY: usize = 64;
const MOST_WORDS_FOR_PARTIAL_KEYS: usize = 8;

/// The classes of both sides under each key that both have.
fn index<'a, Key: Eq + Hash>(task: &'a Task, keys: impl Fn(usize, &'a Profile) -> Vec<Key>) -> Vec<[Vec<ClassId>; 2]> {
    let mut index = FxHashMap::<Key, [Vec<ClassId>; 2]>::default();
    for (side, ontology) in task.sides.iter().enumerate() {
        for (class, profile) in ontology.profiles.iter().enumerate() {
            for key in keys(side, profile) {
                let classes = &mut index.entry(key).or_default()[side];
                if classes.last() != Some(&class) {
                    classes.push(class);
                }
            }
        }
    }
    index.into_values().filter(|classes| classes.iter().all(|classes| !classes.is_empty())).collect()
}

fn named(profile: &Profile) -> impl Iterator<Item = &Term> {
    profile.terms.iter().filter(|term| !term.stems.is_empty())
}

/// The full word set, and each set with one word less.
fn partial_keys(stems: &[Stem]) -> Vec<Vec<Stem>> {
    let dropped = if (2..=MOST_WORDS_FOR_PARTIAL_KEYS).contains(&stems.len()) { stems.len() } else { 0 };
    (0..dropped).map(|gap| [&stems[..gap], &stems[gap + 1..]].concat()).chain([stems.to_vec()]).collect()
}

pub struct Lexical {
    /// Pairs whose names are the same or differ in one word.
    pub pairs: Vec<Pair>,
    /// For each class of each side, the one class on the other side that surely has its name.
    pub anchors: Equals,
}

impl Lexical {
    pub fn new(task: &Task) -> Self {
        let with_parent = |side: usize, profile: &Profile| {
            let parent = profile.path.first().map(|&parent| &task.sides[side].profiles[parent].terms[0].word_set[..]);
            named(profile).take(1).map(|term| as_set([&term.word_set, parent.unwrap_or_default()].concat())).collect()
        };
        // From the surest kind of key to the least sure.
        let whole_names = [
            index(task, |_, profile| named(profile).take(1).map(|term| &term.letters).collect()),
            index(task, |_, profile| named(profile).map(|term| &term.letters).collect()),
            index(task, |_, profile| named(profile).map(|term| &term.word_set).collect()),
            index(task, with_parent),
        ];
        let mut anchors = task.trusted_equals();
        whole_names.iter().for_each(|entries| anchor(task, entries, &mut anchors));
        let partial = index(task, |_, profile| named(profile).flat_map(|term| partial_keys(&term.stems)).collect());
        let entries = whole_names.iter().flatten().chain(&partial);
        let telling = entries.filter(|[sources, targets]| sources.len() * targets.len() <= MOST_PAIRS_PER_KEY);
        let pairs = telling
            .flat_map(|[sources, targets]| sources.iter().flat_map(move |&a| targets.iter().map(move |&b| [a, b])));
        Self { pairs: as_set(pairs.collect()), anchors }
    }
}

/// Anchors the free classes that have a key to themselves, and no other such partner.
fn anchor(task: &Task, entries: &[[Vec<ClassId>; 2]], anchors: &mut Equals) {
    let sole = entries.iter().filter_map(|[sources, targets]| match (&sources[..], &targets[..]) {
        (&[a], &[b]) if anchors[0][a].is_none() && anchors[1][b].is_none() && !task.trusted.contains_key(&[a, b]) => {
            Some([a, b])
        }
        _ => None,
    });
    let sole = as_set(sole.collect());
    let mut claims = FxHashMap::<_, usize>::default();
    sole.iter().flat_map(|&[a, b]| [(0, a), (1, b)]).for_each(|class| *claims.entry(class).or_default() += 1);
    for [a, b] in sole.into_iter().filter(|&[a, b]| claims[&(0, a)] == 1 && claims[&(1, b)] == 1) {
        (anchors[0][a], anchors[1][b]) = (Some(b), Some(a));
    }
}
