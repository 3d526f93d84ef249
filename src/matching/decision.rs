//! From judged candidates to an alignment: one-to-one equivalences, then the best broader class
//! for each class that is left.

use super::task::{MOST_COUNTED_DESCENDANTS, Pair, Task};
use crate::alignment::Relation;
use crate::model::Probabilities;
use crate::ontology::ClassId;

/// An answer raises the expected F1 when its probability is above half of that F1.
const LEAST_EQUAL: f32 = 0.45;
const LEAST_HOME: f32 = 0.3;
/// Anything but the main answer must be more likely than not.
const LEAST_OTHER: f32 = 0.5;
/// A side whose classes are home to this many others, on average, is much the coarser one.
const GUESTS_OF_THE_COARSE: usize = 2;
/// A class above most of a small ontology, or above 90 classes of a large one, says too little to be a partner.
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

/// Whether a side is large enough to be much finer than the other.
pub fn may_be_finer(task: &Task, side: usize) -> bool {
    task.sides[side].profiles.len() >= GUESTS_OF_THE_COARSE * task.sides[1 - side].profiles.len()
}

/// How much it says of the pair's class on `side` that the other is above it: the information
/// content of Seco et al. (2004), from 0 for a root of all to 1 for a leaf.
pub fn specificity(task: &Task, pair: Pair, side: usize) -> f32 {
    let classes = task.sides[1 - side].profiles.len().clamp(2, MOST_COUNTED_DESCENDANTS + 1);
    1.0 - (task.viewpoint(pair, side).other.descendants as f32).ln_1p() / (classes as f32).ln()
}

struct Decision<'a> {
    task: &'a Task<'a>,
    judged: &'a [Judged],
    /// Each class's equal on the other side.
    equals: [Vec<Option<ClassId>>; 2],
}

pub fn decide(task: &Task, judged: &[Judged], kinds: &[RelationKind]) -> Vec<Decided> {
    let mut decision = Decision { task, judged, equals: task.trusted_equals() };
    let equivalences = decision.choose_equivalences();
    let mut decided = Vec::new();
    for &kind in kinds {
        match kind {
            RelationKind::Equivalence => decided.extend(&equivalences),
            RelationKind::Subsumption => decided.extend((0..2).flat_map(|side| decision.homes(side))),
            _ => decided.extend((0..2).flat_map(|side| decision.best_partners(side, kind, LEAST_OTHER))),
        }
    }
    // One relation for each pair.
    decided.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
    decided.dedup_by_key(|decided| decided.0);
    decided
}

impl Decision<'_> {
    /// The pairs that are likely enough, the most valuable first.
    fn ranked(&self, relation: Relation, least: f32, worth: impl Fn(Pair) -> f32) -> Vec<Decided> {
        let open = self.judged.iter().filter(|(pair, _)| !self.task.trusted.contains_key(pair));
        let all = open.map(|&(pair, judgement)| (pair, relation, judgement[Some(relation)]));
        let mut likely: Vec<_> =
            all.filter(|&(pair, _, confidence)| confidence >= least && worth(pair) >= LEAST_SPECIFICITY).collect();
        likely.sort_by(|a, b| (b.2 * worth(b.0)).total_cmp(&(a.2 * worth(a.0))));
        likely
    }

    fn choose_equivalences(&mut self) -> Vec<Decided> {
        let mut chosen = self.ranked(Relation::Equal, LEAST_EQUAL, |_| 1.0);
        chosen.retain(|&([a, b], ..)| {
            let are_free = self.equals[0][a].is_none() && self.equals[1][b].is_none();
            if are_free {
                (self.equals[0][a], self.equals[1][b]) = (Some(b), Some(a));
            }
            are_free
        });
        chosen
    }

    /// One partner at most for each class of a side that has no equal.
    fn best_partners(&self, side: usize, kind: RelationKind, least: f32) -> Vec<Decided> {
        let mut is_placed: Vec<_> = self.equals[side].iter().map(Option::is_some).collect();
        let trusted = self.task.trusted.iter().filter(|(_, relation)| **relation == Some(kind.relation(side)));
        trusted.for_each(|(pair, _)| is_placed[pair[side]] = true);
        let mut chosen = self.ranked(kind.relation(side), least, |pair| specificity(self.task, pair, side));
        chosen.retain(|(pair, ..)| !std::mem::replace(&mut is_placed[pair[side]], true));
        chosen
    }

    /// Where the other side is much coarser, the homes are the answer. Where both are alike in
    /// grain, those that merely follow from an ancestor's equal are noise.
    fn homes(&self, side: usize) -> Vec<Decided> {
        let other = &self.task.sides[1 - side].profiles;
        let mut homes = self.best_partners(side, RelationKind::Subsumption, LEAST_HOME);
        if homes.len() < GUESTS_OF_THE_COARSE * other.len() {
            homes.retain(|&(pair, _, confidence)| {
                let view = self.task.viewpoint(pair, side);
                let mut inherited = view.own.path.iter().filter_map(|&ancestor| self.equals[side][ancestor]);
                confidence >= LEAST_OTHER
                    && !inherited.any(|equal| equal == view.partner || other[equal].path.contains(&view.partner))
            });
        }
        homes
    }
}
