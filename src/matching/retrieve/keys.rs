//! Inverted indexes over exact and partial word sets, after LogMap (Jiménez-Ruiz and Cuenca Grau 2011).

use rayon::prelude::*;
use strum::VariantArray;

use crate::matching::index::{Entity, Index, Key, Term, key};
use crate::matching::pairs::{EntityId, Equivalents, Pair, Side, claim};
use crate::matching::task::Task;
use crate::sets::as_set;

/// A key with more pairs than this says too little about any of them.
const MOST_PAIRS_PER_KEY: usize = 64;
/// The same for a key that lacks a word of a name.
const MOST_PAIRS_PER_PARTIAL_KEY: usize = 12;
const MOST_WORDS_FOR_PARTIAL_KEYS: usize = 8;

/// From the surest kind of key to the least sure.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Kind {
    PreferredName,
    AnyName,
    /// The words of any name, or of a broad or narrow synonym.
    Scoped,
    WithParent,
    Partial,
}

/// For each kind, one side's keys with their entities, sorted.
pub struct Inverted(Vec<Vec<(Key, EntityId)>>);

fn named(entity: &Entity) -> impl Iterator<Item = &Term> {
    entity.terms.iter().filter(|term| !term.stems.is_empty())
}

/// The full set of stems, and each set with one less.
fn partial_keys(stems: &[Key]) -> impl Iterator<Item = Key> {
    let dropped = if (2..=MOST_WORDS_FOR_PARTIAL_KEYS).contains(&stems.len()) { stems.len() } else { 0 };
    (0..dropped).map(|gap| key(&[&stems[..gap], &stems[gap + 1..]].concat())).chain([key(stems)])
}

impl Kind {
    fn keys(self, index: &Index, entity: &Entity) -> Vec<Key> {
        match self {
            Self::PreferredName => named(entity).take(1).map(|term| key(&term.letters)).collect(),
            Self::AnyName => named(entity).map(|term| key(&term.letters)).collect(),
            Self::Scoped => {
                let synonyms = entity.broad_synonyms.iter().chain(&entity.narrow_synonyms);
                synonyms.chain(named(entity).map(|term| &term.word_set)).map(key).collect()
            }
            Self::WithParent => {
                let parent = entity.parent().map_or(&[][..], |parent| &index[parent].name().word_set);
                named(entity).take(1).map(|term| key(&as_set([&term.word_set, parent].concat()))).collect()
            }
            Self::Partial => named(entity).flat_map(|term| partial_keys(&term.stems)).collect(),
        }
    }
}

impl Inverted {
    pub fn new(index: &Index) -> Self {
        let of_kind = |kind: &Kind| {
            let included = index.ids().filter(|&id| !index.ontology[id].is_excluded);
            as_set(included.flat_map(|id| kind.keys(index, &index[id]).into_iter().map(move |key| (key, id))).collect())
        };
        Self(Kind::VARIANTS.par_iter().map(of_kind).collect())
    }
}

/// The pairs that share a key of some kind, unless that has more than `most`.
fn pairs_of<'a>(task: &'a Task, sides: [&'a Inverted; 2], kind: Kind, most: usize) -> impl Iterator<Item = Pair> {
    let [sources, targets] = sides.map(|inverted| &inverted.0[kind as usize]);
    sources.chunk_by(|a, b| a.0 == b.0).flat_map(move |sources| {
        let rest = &targets[targets.partition_point(|entry| entry.0 < sources[0].0)..];
        let count = rest.iter().take(most + 1).take_while(|entry| entry.0 == sources[0].0).count();
        let is_telling = if task.is_list() { 1 } else { sources.len() } * count <= most;
        let targets = &rest[..if is_telling { count } else { 0 }];
        sources.iter().flat_map(move |source| targets.iter().map(move |target| [source.1, target.1]))
    })
}

pub struct Keyed {
    /// Pairs whose names are the same or differ in one word.
    pub pairs: Vec<Pair>,
    /// For each entity, its given equivalent or the one entity on the other side that surely has its name.
    pub anchors: Equivalents,
}

impl Keyed {
    pub fn new(task: &Task, sides: [&Inverted; 2]) -> Self {
        let mut anchors = task.given_equivalents();
        // Many terms of a list may mean one class.
        if !task.is_list() {
            for &kind in Kind::VARIANTS.iter().filter(|&&kind| kind != Kind::Partial) {
                anchor(task, pairs_of(task, sides, kind, 1), &mut anchors);
            }
            anchor(task, task.contractions.iter().copied(), &mut anchors);
        }
        let most = |kind| if kind == Kind::Partial { MOST_PAIRS_PER_PARTIAL_KEY } else { MOST_PAIRS_PER_KEY };
        Self {
            pairs: Kind::VARIANTS.iter().flat_map(|&kind| pairs_of(task, sides, kind, most(kind))).collect(),
            anchors,
        }
    }
}

/// Anchors the free entities that have a name to themselves, and no other such partner.
fn anchor(task: &Task, pairs: impl Iterator<Item = Pair>, anchors: &mut Equivalents) {
    let is_open = |pair: &Pair| Side::BOTH.iter().all(|&side| anchors[side][pair[side]].is_none());
    let sole = pairs.filter(|pair| {
        is_open(pair) && !task.given.contains_key(pair) && (task.contractions.contains(pair) || task.share_name(*pair))
    });
    let sole = as_set(sole.collect());
    let mut claims = task.per_entity(0);
    sole.iter().for_each(|pair| Side::BOTH.into_iter().for_each(|side| claims[side][pair[side]] += 1));
    for pair in sole.into_iter().filter(|pair| Side::BOTH.iter().all(|&side| claims[side][pair[side]] == 1)) {
        claim(anchors, pair);
    }
}
