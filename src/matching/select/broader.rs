//! The order in which an entity's broader classes are considered.

use rustc_hash::FxHashSet;

use super::LIKELY;
use crate::alignment::Relation;
use crate::matching::index::Entity;
use crate::matching::pairs::{Scored, Selected, Side};
use crate::matching::task::Task;

/// The subsumptions in which the entity of `side` is the narrower with at least this probability, the best first.
/// Those that follow from a likely one are left out.
pub fn ranked(task: &Task, scored: &[Scored], side: Side, least: f32) -> Vec<Selected> {
    let relation = side.relation(Relation::Narrower);
    let likely = scored
        .iter()
        .filter(|scored| scored.probability(relation) >= LIKELY)
        .map(|scored| task.view(scored.pair, side));
    let implied = likely.flat_map(|view| view.other.ancestors.iter().map(move |&above| (view, above)));
    // In a cycle each class is above the others.
    let implied = implied.filter(|(view, above)| !view.other_index[*above].ancestors.contains(&view.partner));
    let implied: FxHashSet<_> = implied.map(|(view, above)| side.pair(view.entity, above)).collect();
    let open = scored.iter().filter(|scored| scored.probability(relation) >= least && !implied.contains(&scored.pair));
    // A partner that was nearly taken for an equivalent is the closest of all.
    let likelihood = |scored: &Scored| scored.probability(relation) + scored.probability(Relation::Equal) / 2.0;
    let mut open: Vec<_> =
        open.map(|scored| (likelihood(scored) * specificity(task.view(scored.pair, side).other), scored)).collect();
    open.sort_by(|a, b| b.0.total_cmp(&a.0));
    open.into_iter().map(|(_, scored)| scored.selected(relation)).collect()
}

/// From 1 for a leaf to 0.25 for a class with hundreds of descendants. In a field that it was not fitted on, the
/// network falls back on general classes too readily.
pub fn specificity(partner: &Entity) -> f32 {
    (1.0 + (partner.descendants as f32).ln_1p()).powf(-0.75)
}
