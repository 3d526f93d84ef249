//! From judged candidates to an alignment: one-to-one equivalences, then the most specific broader
//! classes for each class that is left.

use super::grain::Detail;
use super::task::{Equals, MOST_COUNTED_DESCENDANTS, Pair, Task};
use crate::alignment::Relation;
use crate::model::Probabilities;
use crate::ontology::ClassId;

/// What nobody would miss must be more likely than not.
pub const LIKELY: f32 = 0.5;
/// An answer raises the expected F1 when its probability is above half of that F1.
const LEAST_ANSWER: f32 = 0.35;
const LEAST_HOME: f32 = 0.2;
const SURE: f32 = 0.7;
/// A second home far behind the first is mostly just that one's sibling.
const RUNNER_UP: f32 = 0.75;
/// That of a class above most of a small ontology, or above 90 classes of a large one.
const LEAST_SPECIFICITY: f32 = 0.15;

/// Which relations to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum RelationKind {
    /// `=`
    Equivalence,
    /// `<` and `>`
    Subsumption,
    /// `PartOf` and `HasA`
    PartOf,
    /// `Related`
    Cohyponym,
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

    /// Who names relations other than the usual ones wants them, whatever the grain.
    pub(super) fn detail(self, kinds: &[Self], detail: Detail) -> Detail {
        let is_asked_for = self == Self::Cohyponym || !kinds.contains(&Self::Equivalence);
        if is_asked_for && detail != Detail::Every { Detail::New } else { detail }
    }

    /// The relation of a class of `side` to the partner that is sought for it.
    pub(super) fn relation(self, side: usize) -> Relation {
        let relation = match self {
            Self::Equivalence => Relation::Equal,
            Self::Subsumption => Relation::Narrower,
            Self::PartOf => Relation::PartOf,
            Self::Cohyponym => Relation::Cohyponym,
        };
        if side == 0 { relation } else { relation.mirrored() }
    }
}

/// A candidate, and how likely each relation is to hold.
pub type Judged = (Pair, Probabilities);
pub type Decided = (Pair, Relation, f32);

/// How much it says of the pair's class on `side` that the other is above it: the information
/// content of Seco et al. (2004), from 1 for a leaf to a little for a root of all.
pub fn specificity(task: &Task, pair: Pair, side: usize) -> f32 {
    let classes = task.sides[1 - side].profiles.len().clamp(2, MOST_COUNTED_DESCENDANTS + 1);
    (1.0 - (task.viewpoint(pair, side).other.descendants as f32).ln_1p() / (classes as f32).ln()).max(LEAST_SPECIFICITY)
}

/// The open pairs that are likely enough, the most valuable first.
fn ranked(
    task: &Task,
    judged: &[Judged],
    relation: Relation,
    least: f32,
    worth: impl Fn(&Judged) -> f32,
) -> Vec<Decided> {
    let is_open = |(pair, judgement): &&Judged| judgement[Some(relation)] >= least && !task.trusted.contains_key(pair);
    let mut likely: Vec<_> = judged.iter().filter(is_open).map(|judged| (worth(judged), judged)).collect();
    likely.sort_by(|a, b| b.0.total_cmp(&a.0));
    likely.into_iter().map(|(_, &(pair, judgement))| (pair, relation, judgement[Some(relation)])).collect()
}

/// Selects over the whole task, the likeliest pair first, one partner for each class.
fn equivalences(task: &Task, judged: &[Judged], least: f32) -> (Vec<Decided>, Equals) {
    let (mut chosen, mut equals) =
        (ranked(task, judged, Relation::Equal, least, |judged| judged.1[Some(Relation::Equal)]), task.trusted_equals());
    chosen.retain(|&([a, b], ..)| {
        let are_free = equals[0][a].is_none() && equals[1][b].is_none();
        if are_free {
            (equals[0][a], equals[1][b]) = (Some(b), Some(a));
        }
        are_free
    });
    (chosen, equals)
}

/// Each class's equal, of those with at least this probability and the trusted ones.
pub fn equals_above(task: &Task, judged: &[Judged], least: f32) -> Equals {
    equivalences(task, judged, least).1
}

pub fn decide(task: &Task, judged: &[Judged], kinds: &[RelationKind], details: [Detail; 2]) -> Vec<Decided> {
    let (mut decided, equals) = equivalences(task, judged, LEAST_ANSWER);
    for &kind in kinds.iter().filter(|&&kind| kind != RelationKind::Equivalence) {
        decided.extend(
            (0..2).flat_map(|side| partners(task, judged, &equals, side, kind, kind.detail(kinds, details[side]))),
        );
    }
    // One relation for each pair.
    decided.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
    decided.dedup_by_key(|decided| decided.0);
    decided
}

/// Partners for the classes of a side that have no equal: one each, or several homes where none is under another.
fn partners(
    task: &Task,
    judged: &[Judged],
    equals: &Equals,
    side: usize,
    kind: RelationKind,
    detail: Detail,
) -> Vec<Decided> {
    const NEAR: usize = 64;
    let (relation, is_home) = (kind.relation(side), kind == RelationKind::Subsumption);
    let least = match detail {
        Detail::None => return Vec::new(),
        _ if kind == RelationKind::PartOf => LEAST_ANSWER,
        Detail::Sure => SURE,
        Detail::Every if is_home => LEAST_HOME,
        Detail::New | Detail::Every => LIKELY,
    };
    let [own, other] = [side, 1 - side].map(|side| task.sides[side].ontology);
    let is_under = |low, high| low == high || other.ancestors(low).take(NEAR).any(|ancestor| ancestor == high);
    let mut taken: Vec<Vec<(ClassId, f32)>> = vec![Vec::new(); own.classes().len()];
    let trusted = task.trusted.iter().filter(|(_, given)| **given == Some(relation));
    trusted.for_each(|(pair, _)| taken[pair[side]].push((pair[1 - side], 1.0)));
    // A partner that was nearly taken for an equal is the most specific home of all.
    let worth = |&(pair, judgement): &Judged| {
        (judgement[Some(relation)] + f32::from(is_home) * judgement[Some(Relation::Equal)])
            * specificity(task, pair, side)
    };
    let mut chosen = ranked(task, judged, relation, least, worth);
    chosen.retain(|&(pair, _, confidence)| {
        let (class, partner) = (pair[side], pair[1 - side]);
        let is_another = |&(home, first): &(ClassId, f32)| {
            is_home
                && confidence >= LIKELY.max(RUNNER_UP * first)
                && !is_under(home, partner)
                && !is_under(partner, home)
        };
        if equals[side][class].is_some() || !taken[class].iter().all(is_another) {
            return false;
        }
        taken[class].push((partner, confidence));
        let mut inherited = own.ancestors(class).take(NEAR).filter_map(|ancestor| equals[side][ancestor]);
        // That a class is under the other side's top is worth saying only if it is sure and new.
        let is_top = specificity(task, pair, side) <= LEAST_SPECIFICITY;
        (!is_top || confidence >= SURE)
            && (detail == Detail::Every && !is_top || !is_home || !inherited.any(|equal| is_under(equal, partner)))
    });
    chosen
}
