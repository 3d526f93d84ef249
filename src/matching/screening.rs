//! Choosing the candidates that the typer reads, which is where the time goes.

use super::combiner::Table;
use super::decision::{Judged, RelationKind, specificity};
use super::evidence::{Evidence, Feature};
use super::grain::{self, Detail, Homes};
use super::task::Task;
use crate::alignment::Relation;

/// The typer reads this many pairs, and more for each class that needs a partner.
const FIRST_PAIRS: usize = 2000;
const PAIRS_PER_HOME: usize = 2;
const LEAST_PROMISE: f32 = 0.01;
/// Names and structure show an equivalence well, so the typer seldom raises one from lower than this.
const LEAST_EQUAL: f32 = 0.05;
/// So few take no time worth saving.
const CHEAP_PAIRS: usize = 300;
/// A missed equivalence also loses all that follows from it.
const WORTH_OF_EQUAL: f32 = 4.0;

/// The most promising candidates, in their order, and how much is to be said of each side.
pub fn screen(
    task: &Task,
    table: &Table,
    kinds: &[RelationKind],
    homes: Homes,
    candidates: Vec<Evidence>,
) -> (Vec<Evidence>, [Detail; 2]) {
    let judged = table.judge_pairs(&candidates);
    let details = grain::details(task, homes, &judged);
    let others = kinds.iter().filter(|&&kind| kind != RelationKind::Equivalence);
    let sought =
        (0..2).flat_map(|side| others.clone().map(move |&kind| (side, kind, kind.detail(kinds, details[side]))));
    let sought: Vec<_> = sought.filter(|sought| sought.2 != Detail::None).collect();
    let promise = |evidence: &Evidence, &(pair, judgement): &Judged| {
        let is_new = |side: usize| evidence.views[side][Feature::InheritedAnchor] == 0.0;
        let open = sought.iter().filter(|&&(side, _, detail)| detail == Detail::Every || is_new(side));
        // Equivalences are always sought, since they tell which classes need no other partner.
        WORTH_OF_EQUAL * judgement[Some(Relation::Equal)]
            + open
                .map(|&(side, kind, _)| judgement[Some(kind.relation(side))] * specificity(task, pair, side))
                .sum::<f32>()
    };
    let ranked = candidates.iter().zip(&judged).map(|(evidence, judged)| promise(evidence, judged)).zip(0..);
    let mut ranked: Vec<(f32, usize)> = ranked.filter(|ranked| ranked.0 >= LEAST_PROMISE).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    if sought.is_empty() {
        ranked.truncate(ranked.partition_point(|ranked| ranked.0 >= WORTH_OF_EQUAL * LEAST_EQUAL).max(CHEAP_PAIRS));
    }
    let sizes = [0, 1].map(|side| task.sides[side].profiles.len());
    let homeless: usize =
        (0..2).filter(|&side| sought.iter().any(|sought| sought.0 == side)).map(|side| sizes[side]).sum();
    ranked.truncate(FIRST_PAIRS + sizes[0].min(sizes[1]) + PAIRS_PER_HOME * homeless);
    ranked.sort_by_key(|&(_, position)| position);
    (ranked.into_iter().map(|(_, position)| candidates[position].clone()).collect(), details)
}
