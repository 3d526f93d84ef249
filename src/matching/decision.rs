//! From judged candidates to an alignment: one-to-one equivalences, then the best broader class
//! for each class that is left.

use super::task::{Pair, Task};
use crate::alignment::Relation;
use crate::model::Probabilities;
use crate::ontology::ClassId;

/// Keeping an answer raises the expected F1 when its probability is above half of that F1.
const LEAST_EQUAL: f32 = 0.45;
const LEAST_OTHER: f32 = 0.35;
/// A side with this many times fewer classes is much coarser than the other.
const MUCH_COARSER: usize = 3;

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

/// A candidate with the probability that it belongs in the alignment under each relation.
pub type Judged = (Pair, Probabilities);
pub type Decided = (Pair, Relation, f32);

/// Whether to state a class's broader class even when that follows from an ancestor's equivalent.
/// It is the answer where the other side is much coarser, and noise where both are alike in grain.
pub fn states_implied(task: &Task, side: usize) -> bool {
    task.sides[side].profiles.len() >= MUCH_COARSER * task.sides[1 - side].profiles.len()
}

pub fn decide(task: &Task, judged: &[Judged], kinds: &[RelationKind]) -> Vec<Decided> {
    let mut equals = [0, 1].map(|side| vec![None::<ClassId>; task.sides[side].profiles.len()]);
    let mut decided = Vec::new();
    for ([a, b], relation, confidence) in likeliest_first(judged, Relation::Equal, LEAST_EQUAL) {
        if equals[0][a].is_none() && equals[1][b].is_none() {
            (equals[0][a], equals[1][b]) = (Some(b), Some(a));
            decided.extend(kinds.contains(&RelationKind::Equivalence).then_some(([a, b], relation, confidence)));
        }
    }
    for &kind in kinds.iter().filter(|&&kind| kind != RelationKind::Equivalence) {
        for (side, equals) in equals.iter().enumerate() {
            let mut is_placed: Vec<_> = equals.iter().map(Option::is_some).collect();
            for (pair, relation, confidence) in likeliest_first(judged, kind.relation(side), LEAST_OTHER) {
                let view = task.viewpoint(pair, side);
                let reaches_partner = |equal: ClassId| {
                    equal == view.partner || task.sides[1 - side].profiles[equal].path.contains(&view.partner)
                };
                let is_implied = view.own.path.iter().filter_map(|&ancestor| equals[ancestor]).any(reaches_partner);
                let is_noise = kind == RelationKind::Subsumption && is_implied && !states_implied(task, side);
                if !std::mem::replace(&mut is_placed[view.class], true) && !is_noise {
                    decided.push((pair, relation, confidence));
                }
            }
        }
    }
    // One relation for each pair.
    decided.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
    decided.dedup_by_key(|decided| decided.0);
    decided
}

fn likeliest_first(judged: &[Judged], relation: Relation, least: f32) -> Vec<Decided> {
    let all = judged.iter().map(|&(pair, judgement)| (pair, relation, judgement[Some(relation)]));
    let mut likely: Vec<_> = all.filter(|&(_, _, confidence)| confidence >= least).collect();
    likely.sort_by(|a, b| b.2.total_cmp(&a.2));
    likely
}
