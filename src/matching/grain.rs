//! How much to say, as the two ontologies' grain decides.

use super::decision::{Judged, equals_above, specificity};
use super::task::Task;
use crate::alignment::Relation;
use crate::ontology::Ontology;

/// The screen's probability from which a pair counts here.
const PLAUSIBLE: f32 = 0.3;
/// A side is much coarser where this share of its leaves are homes, to one class each on average.
const HOSTING_LEAVES: f32 = 0.25;
/// A side is flat where this share of its classes have no parent.
const ROOTS: f32 = 0.8;
/// This many equivalences tie two hierarchies together.
const MANY_EQUALS: usize = 50;
/// Schemas have a property for every so many classes, and each has a few at least.
const CLASSES_PER_PROPERTY: usize = 10;
const FEWEST_PROPERTIES: usize = 10;

/// Which classes are given a broader class on the other side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Homes {
    /// As many as the two ontologies' grain calls for.
    #[default]
    Auto,
    /// Every class without an equal, unless its home follows from an ancestor's equal.
    New,
    /// Every class without an equal.
    All,
}

/// Which homes, wholes and siblings are stated for one side's classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    /// Those that are sure, and that no equivalence implies.
    Sure,
    /// Those that no equivalence implies.
    New,
    Every,
}

/// Both model a field with classes and properties, as against listing its kinds.
fn are_schemas(task: &Task) -> bool {
    let [first, second] = task.sides.each_ref().map(|side| side.ontology);
    let [classes, properties] =
        [first.classes().len() + second.classes().len(), first.properties().len() + second.properties().len()];
    CLASSES_PER_PROPERTY * properties >= classes
        && first.properties().len().min(second.properties().len()) >= FEWEST_PROPERTIES
}

/// Nothing follows from an equivalence with a class of a flat side.
fn is_flat(ontology: &Ontology) -> bool {
    let roots = ontology.classes().iter().filter(|class| class.parents.is_empty()).count();
    roots as f32 >= ROOTS * ontology.classes().len() as f32
}

/// Whether the classes of `side` fill the other side's leaves. Its inner classes do not count, since
/// any ontology has some as general as `person`, which are home to many.
fn is_finer(task: &Task, side: usize, judged: &[Judged], is_free: impl Fn(usize) -> bool) -> bool {
    let mut homes = vec![(0.0, None); task.sides[side].profiles.len()];
    for &(pair, judgement) in judged.iter().filter(|(pair, _)| is_free(pair[side])) {
        let likelihood = judgement[Some(if side == 0 { Relation::Narrower } else { Relation::Broader })];
        let worth = likelihood * specificity(task, pair, side);
        if likelihood >= PLAUSIBLE && worth > homes[pair[side]].0 {
            homes[pair[side]] = (worth, Some(pair[1 - side]));
        }
    }
    let other = &task.sides[1 - side].profiles;
    let guests: Vec<_> =
        homes.into_iter().filter_map(|(_, home)| home).filter(|&home| other[home].descendants == 0).collect();
    let leaves = other.iter().filter(|profile| profile.descendants == 0).count();
    guests.len() >= leaves && crate::sets::as_set(guests).len() as f32 >= HOSTING_LEAVES * leaves as f32
}

/// Where one side is much coarser, or flat, the homes are the answer. Where both are alike in grain the
/// equivalences are, and the more so between two schemas or where there are many.
pub fn details(task: &Task, homes: Homes, judged: &[Judged]) -> [Detail; 2] {
    let equals = equals_above(task, judged, PLAUSIBLE);
    [0, 1].map(|side| match homes {
        Homes::All => Detail::Every,
        Homes::New => Detail::New,
        Homes::Auto if are_schemas(task) => Detail::None,
        Homes::Auto if is_flat(task.sides[1 - side].ontology) => Detail::Every,
        Homes::Auto if is_finer(task, side, judged, |class| equals[side][class].is_none()) => Detail::Every,
        Homes::Auto if equals[side].iter().flatten().count() < MANY_EQUALS => Detail::Sure,
        Homes::Auto => Detail::None,
    })
}
