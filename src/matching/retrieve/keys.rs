//! Inverted indexes over exact and partial word sets, after LogMap (Jiménez-Ruiz and Cuenca Grau 2011).

use rustc_hash::FxHashMap;

use crate::matching::index::{Entity, Index, Key, Term, key};
use crate::matching::pairs::{EntityId, Equivalents, Pair, Side, claim};
use crate::matching::task::Task;
use crate::sets::as_set;

/// A key with more pairs than this says too little about any of them.
const MOST_PAIRS_PER_KEY: usize = 64;
/// The same for a key that lacks a word of a name.
const MOST_PAIRS_PER_PARTIAL_KEY: usize = 12;
const MOST_WORDS_FOR_PARTIAL_KEYS: usize = 8;

/// The entities of each side under one key.
type Holders = [Vec<EntityId>; 2];

/// The holders of each key that both sides have.
fn invert(task: &Task, keys: impl Fn(&Index, &Entity) -> Vec<Key>) -> Vec<Holders> {
    let mut inverted = FxHashMap::<Key, Holders>::default();
    for (side, index) in Side::BOTH.into_iter().zip(&task.indexes) {
        for (id, entity) in index.entities.iter().enumerate().filter(|&(id, _)| !index.ontology[id].is_excluded) {
            for key in as_set(keys(index, entity)) {
                match side {
                    Side::Source => inverted.entry(key).or_default()[side].push(id),
                    Side::Target => inverted.get_mut(&key).into_iter().for_each(|holders| holders[side].push(id)),
                }
            }
        }
    }
    inverted.into_values().filter(|[_, targets]| !targets.is_empty()).collect()
}

fn named(entity: &Entity) -> impl Iterator<Item = &Term> {
    entity.terms.iter().filter(|term| !term.stems.is_empty())
}

/// The full set of stems, and each set with one less.
fn partial_keys(stems: &[Key]) -> impl Iterator<Item = Key> {
    let dropped = if (2..=MOST_WORDS_FOR_PARTIAL_KEYS).contains(&stems.len()) { stems.len() } else { 0 };
    (0..dropped).map(|gap| key(&[&stems[..gap], &stems[gap + 1..]].concat())).chain([key(stems)])
}

fn pairs_of(task: &Task, holders: &[Holders], most: usize) -> impl Iterator<Item = Pair> {
    let is_list = task.is_list();
    let count = move |[sources, targets]: &Holders| if is_list { 1 } else { sources.len() } * targets.len();
    let telling = holders.iter().filter(move |holders| count(holders) <= most);
    telling.flat_map(|[sources, targets]| sources.iter().flat_map(move |&a| targets.iter().map(move |&b| [a, b])))
}

pub struct Keyed {
    /// Pairs whose names are the same or differ in one word.
    pub pairs: Vec<Pair>,
    /// For each entity, its given equivalent or the one entity on the other side that surely has its name.
    pub anchors: Equivalents,
}

impl Keyed {
    pub fn new(task: &Task) -> Self {
        let with_parent = |index: &Index, entity: &Entity| {
            let parent = entity.parent().map_or(&[][..], |parent| &index[parent].name().word_set);
            named(entity).take(1).map(|term| key(&as_set([&term.word_set, parent].concat()))).collect()
        };
        let scoped = |_: &Index, entity: &Entity| {
            let synonyms = entity.broad_synonyms.iter().chain(&entity.narrow_synonyms);
            synonyms.chain(named(entity).map(|term| &term.word_set)).map(key).collect()
        };
        // From the surest kind of key to the least sure.
        let (whole_names, others) = rayon::join(
            || {
                [
                    invert(task, |_, entity| named(entity).take(1).map(|term| key(&term.letters)).collect()),
                    invert(task, |_, entity| named(entity).map(|term| key(&term.letters)).collect()),
                    invert(task, scoped),
                    invert(task, with_parent),
                ]
            },
            || invert(task, |_, entity| named(entity).flat_map(|term| partial_keys(&term.stems)).collect()),
        );
        let mut anchors = task.given_equivalents();
        let contractions = Vec::from_iter(task.contractions.iter().map(|pair| pair.map(|id| vec![id])));
        // Many terms of a list may mean one class.
        for holders in whole_names.iter().chain([&contractions]).filter(|_| !task.is_list()) {
            anchor(task, holders, &mut anchors);
        }
        let whole = whole_names.iter().flat_map(|holders| pairs_of(task, holders, MOST_PAIRS_PER_KEY));
        Self { pairs: whole.chain(pairs_of(task, &others, MOST_PAIRS_PER_PARTIAL_KEY)).collect(), anchors }
    }
}

/// Anchors the free entities that have a name to themselves, and no other such partner.
fn anchor(task: &Task, holders: &[Holders], anchors: &mut Equivalents) {
    let is_open = |pair: &Pair| Side::BOTH.iter().all(|&side| anchors[side][pair[side]].is_none());
    let sole = pairs_of(task, holders, 1).filter(|pair| {
        is_open(pair) && !task.given.contains_key(pair) && (task.contractions.contains(pair) || task.share_name(*pair))
    });
    let sole = as_set(sole.collect());
    let mut claims = task.per_entity(0);
    sole.iter().for_each(|pair| Side::BOTH.into_iter().for_each(|side| claims[side][pair[side]] += 1));
    for pair in sole.into_iter().filter(|pair| Side::BOTH.iter().all(|&side| claims[side][pair[side]] == 1)) {
        claim(anchors, pair);
    }
}
