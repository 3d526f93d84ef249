//! Which subsumptions to state. A benchmark's reference lists them or not by the granularity of its two ontologies.

use super::broader;
use crate::matching::index::Index;
use crate::matching::pairs::{Equivalents, Scored, Side};
use crate::matching::task::Task;
use crate::sets::as_set;

/// Minimum probability of a subsumption where few are expected.
pub const SURE: f32 = 0.7;
/// Minimum probability of a subsumption that counts towards the granularity.
const PLAUSIBLE: f32 = 0.2;
/// A side is much coarser where this share of its leaves are broader than some entity of the other.
const BROADER_LEAVES: f32 = 0.25;
/// A side is flat where this share of its classes have no parent.
const ROOTS: f32 = 0.8;
/// This many equivalences tie two hierarchies together.
const MANY_EQUIVALENCES: usize = 50;
/// Schemas have a property for every so many classes, and each has a few at least.
const CLASSES_PER_PROPERTY: usize = 10;
const FEWEST_PROPERTIES: usize = 10;

/// Which classes are given their most specific broader class on the other side.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Homes {
    /// Those that a benchmark's reference would list, guessed from the two ontologies' granularity.
    Auto,
    /// Those without an equivalent, where the subsumption is likely and no equivalence implies it.
    #[default]
    New,
    /// Every class without an equivalent that has a plausible one.
    All,
}

/// Which broader classes, wholes and siblings are stated for one side's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    None,
    /// Those that are sure, and that no equivalence implies.
    Sure,
    /// Those that are likely, and that no equivalence implies.
    New,
    Every,
}

/// Both model a field with classes and properties, as against listing its kinds.
fn are_schemas(task: &Task) -> bool {
    let ontologies = task.ontologies();
    let (classes, properties) =
        (ontologies.map(|side| side.classes().len()), ontologies.map(|side| side.properties().len()));
    CLASSES_PER_PROPERTY * (properties[0] + properties[1]) >= classes[0] + classes[1]
        && properties[0].min(properties[1]) >= FEWEST_PROPERTIES
}

/// Nothing follows from an equivalence with a class of a flat side.
fn is_flat(index: &Index) -> bool {
    index.entities.iter().filter(|entity| entity.ancestors.is_empty()).count() as f32
        >= ROOTS * index.entities.len() as f32
}

/// Whether the classes of `side` fill the other side's leaves. Its inner classes do not count, since
/// any ontology has some as general as `person`, which are broader than many.
fn is_finer(task: &Task, side: Side, scored: &[Scored], equivalents: &Equivalents) -> bool {
    let (other, mut is_placed) =
        (&task.indexes[side.other()], Vec::from_iter(equivalents[side].iter().map(Option::is_some)));
    let mut likeliest = broader::ranked(task, scored, side, PLAUSIBLE);
    likeliest.retain(|cell| !std::mem::replace(&mut is_placed[cell.pair[side]], true));
    let broader = likeliest.iter().map(|cell| cell.pair[side.other()]);
    let in_leaves: Vec<_> = broader.filter(|&broader| other[broader].descendants == 0).collect();
    let leaves = other.entities.iter().filter(|entity| entity.descendants == 0).count();
    in_leaves.len() >= leaves && as_set(in_leaves).len() as f32 >= BROADER_LEAVES * leaves as f32
}

/// Where one side is much coarser, or flat, a reference lists the subsumptions. Where both are alike it lists the
/// equivalences, and the more so between two schemas or where there are many.
pub fn details(task: &Task, homes: Homes, scored: &[Scored], equivalents: &Equivalents) -> [Detail; 2] {
    Side::BOTH.map(|side| match homes {
        Homes::All => Detail::Every,
        Homes::New => Detail::New,
        Homes::Auto if are_schemas(task) => Detail::None,
        Homes::Auto if is_flat(&task.indexes[side.other()]) || is_finer(task, side, scored, equivalents) => {
            Detail::Every
        }
        Homes::Auto if equivalents[side].iter().flatten().count() < MANY_EQUIVALENCES => Detail::Sure,
        Homes::Auto => Detail::None,
    })
}
