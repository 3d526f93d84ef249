//! Choosing the candidates that the typer reads, which is where the time goes.

use super::combiner::Table;
use super::decision::{RelationKind, may_be_finer, specificity};
use super::evidence::{Evidence, Feature};
use super::task::Task;
use crate::alignment::Relation;

/// The typer reads this many pairs, and one more for each class that needs a partner.
const FIRST_PAIRS: usize = 2000;
const LEAST_PROMISE: f32 = 0.01;
/// Names and structure show an equivalence well, so the typer seldom raises one from lower than this.
const LEAST_EQUAL: f32 = 0.03;
/// A missed equivalence also loses all that follows from it.
const WORTH_OF_EQUAL: f32 = 4.0;

/// The most promising candidates, in their order.
pub fn screen(task: &Task, table: &Table, kinds: &[RelationKind], candidates: Vec<Evidence>) -> Vec<Evidence> {
    let promise = |evidence: &Evidence| {
        let judgement = table.judge(evidence);
        let sought =
            (0..2).flat_map(|side| kinds.iter().map(move |&kind| (side, kind))).filter(|&(side, kind)| match kind {
                RelationKind::Equivalence => false,
                RelationKind::Subsumption => {
                    evidence.views[side][Feature::InheritedAnchor] == 0.0 || may_be_finer(task, side)
                }
                RelationKind::PartOf | RelationKind::Cohyponym => true,
            });
        // Equivalences are always sought, since they tell which classes need no other partner.
        WORTH_OF_EQUAL * judgement[Some(Relation::Equal)]
            + sought
                .map(|(side, kind)| judgement[Some(kind.relation(side))] * specificity(task, evidence.pair, side))
                .sum::<f32>()
    };
    let least = if kinds == [RelationKind::Equivalence] { WORTH_OF_EQUAL * LEAST_EQUAL } else { LEAST_PROMISE };
    let mut ranked: Vec<_> = candidates
        .into_iter()
        .map(|evidence| (promise(&evidence), evidence))
        .filter(|ranked| ranked.0 >= least)
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let sizes = [0, 1].map(|side| task.sides[side].profiles.len());
    let fine_side = (0..2).find(|&side| may_be_finer(task, side));
    ranked.truncate(FIRST_PAIRS + fine_side.map_or(sizes[0].min(sizes[1]), |side| sizes[side]));
    ranked.sort_by_key(|(_, evidence)| evidence.pair);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}
