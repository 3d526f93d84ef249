//! From probabilities to an alignment: one-to-one equivalences, then the most specific broader class of each
//! entity that is left.

mod broader;
mod granularity;
pub mod ranking;
pub mod restriction;

use granularity::Detail;
pub use granularity::Homes;

use super::features::Evidence;
use super::pairs::{Equivalents, Pair, Scored, Selected, Side, claim, ranked};
use super::task::Task;
use crate::alignment::Relation;

/// A correspondence raises the expected F1 when its probability is above half of that F1, which is higher for
/// equivalences than for the other relations.
const LEAST_EQUAL: f32 = 0.3;
const LEAST_OTHER: f32 = 0.2;
/// Minimum probability for the other relations by default. For a subsumption it is that of the most specific broader
/// class, so the subsumption itself is likelier.
const LEAST_NEW: f32 = 0.4;
const LEAST_OVERLAP: f32 = 0.1;
const LIKELY: f32 = 0.5;
/// The most ancestors that are searched for an equivalence that implies a subsumption.
const NEAR: usize = 64;

/// Which relations to look for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::IntoStaticStr, strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum RelationKind {
    /// `=`
    Equivalence,
    /// `<` and `>`
    Subsumption,
    /// `PartOf` and `HasA`
    PartOf,
    /// `Related`
    Cohyponym,
    /// `~`
    Overlap,
}

impl RelationKind {
    /// What is looked for unless the caller says otherwise.
    pub const DEFAULT: [Self; 3] = [Self::Equivalence, Self::Subsumption, Self::PartOf];

    pub(super) fn of(relation: Relation) -> Self {
        match relation {
            Relation::Equal => Self::Equivalence,
            Relation::Narrower | Relation::Broader => Self::Subsumption,
            Relation::PartOf | Relation::HasPart => Self::PartOf,
            Relation::Cohyponym => Self::Cohyponym,
        }
    }
}

/// How much is stated of the entities of each side that have no equivalent.
#[derive(Clone, Copy)]
pub struct Details([Detail; 2]);

impl Details {
    pub fn new(task: &Task, scored: &[Scored], homes: Homes, kinds: &[RelationKind]) -> Self {
        let details = granularity::details(task, homes, scored, &equivalences(task, scored).1);
        // Relations that were asked for by name override the granularity rule.
        let is_named = kinds.contains(&RelationKind::Cohyponym) || !kinds.contains(&RelationKind::Equivalence);
        Self(details.map(|detail| if is_named && detail != Detail::Every { Detail::New } else { detail }))
    }
}

/// Selects over the whole task, the likeliest pair first, one partner for each entity.
fn equivalences(task: &Task, scored: &[Scored]) -> (Vec<Selected>, Equivalents) {
    let (mut chosen, mut equivalents) =
        (ranked(scored.iter().copied(), Relation::Equal, LEAST_EQUAL), task.given_equivalents());
    let is_own = |pair: Pair| Side::BOTH.iter().all(|&side| !task.indexes[side].ontology[pair[side]].is_borrowed);
    chosen
        .retain(|cell| is_own(cell.pair) && !task.given.contains_key(&cell.pair) && claim(&mut equivalents, cell.pair));
    (chosen, equivalents)
}

/// The correspondences of the wanted kinds, and the equivalences in any case. Each pair has one relation.
pub fn select(task: &Task, scored: &[Scored], kinds: &[RelationKind], details: Details) -> Vec<Selected> {
    let (mut selected, equivalents) = equivalences(task, scored);
    for relation in [Relation::Narrower, Relation::PartOf, Relation::Cohyponym] {
        for side in Side::BOTH.into_iter().filter(|_| kinds.contains(&RelationKind::of(relation))) {
            selected.extend(partners(task, scored, &equivalents, side, relation, details.0[side]));
        }
    }
    selected.sort_by(|a, b| a.pair.cmp(&b.pair).then(b.confidence.total_cmp(&a.confidence)));
    selected.dedup_by_key(|cell| cell.pair);
    selected
}

/// The pairs that likely overlap, of entities that have no equivalent. `selected` is sorted by pair.
pub fn overlaps<'a>(task: &Task, evidence: &'a [Evidence], selected: &[Selected]) -> Vec<&'a Evidence> {
    let equivalents =
        task.equivalents(selected.iter().filter(|cell| cell.relation == Relation::Equal).map(|cell| cell.pair));
    let is_open = |pair: Pair| {
        Side::BOTH
            .iter()
            .all(|&side| equivalents[side][pair[side]].is_none() && !task.ontologies()[side][pair[side]].is_borrowed)
            && !task.given.contains_key(&pair)
            && selected.binary_search_by_key(&pair, |cell| cell.pair).is_err()
    };
    evidence.iter().filter(|evidence| evidence.overlap >= LEAST_OVERLAP && is_open(evidence.pair)).collect()
}

/// For each entity of a side that has no equivalent, the likeliest partner to which it has `relation`. It may have
/// further broader classes if they are likely and none is under another.
fn partners(
    task: &Task,
    scored: &[Scored],
    equivalents: &Equivalents,
    side: Side,
    relation: Relation,
    detail: Detail,
) -> Vec<Selected> {
    let (own, other, is_subsumption) =
        (&task.indexes[side], &task.indexes[side.other()], relation == Relation::Narrower);
    let least = match detail {
        Detail::None => return Vec::new(),
        Detail::Sure => granularity::SURE,
        Detail::Every if is_subsumption => LEAST_OTHER,
        Detail::New | Detail::Every => LEAST_NEW,
    };
    let mut taken = vec![Vec::new(); own.entities.len()];
    for (pair, _) in task.given_relations().filter(|&(_, given)| given == side.relation(relation)) {
        taken[pair[side]].push(pair[side.other()]);
    }
    let is_open = |scored: &&Scored| {
        let entity = scored.pair[side];
        // A borrowed term can only be a broader class.
        let is_context = own.ontology[entity].is_borrowed
            || !is_subsumption && other.ontology[scored.pair[side.other()]].is_borrowed;
        equivalents[side][entity].is_none() && !is_context && !task.given.contains_key(&scored.pair)
    };
    let open: Vec<_> = scored.iter().filter(is_open).copied().collect();
    let mut chosen = if is_subsumption {
        broader::ranked(task, &open, side, least)
    } else {
        ranked(open, side.relation(relation), least)
    };
    chosen.retain(|cell| {
        let (entity, partner) = (cell.pair[side], cell.pair[side.other()]);
        let is_further = |&first: &usize| {
            is_subsumption
                && cell.confidence >= LIKELY
                && !other.is_under(first, partner)
                && !other.is_under(partner, first)
        };
        if !taken[entity].iter().all(is_further) {
            return false;
        }
        taken[entity].push(partner);
        let mut inherited = own.ontology.ancestors(entity).take(NEAR).filter_map(|above| equivalents[side][above]);
        !is_subsumption || detail == Detail::Every || !inherited.any(|equivalent| other.is_under(equivalent, partner))
    });
    chosen
}
