//! From selected pairs to correspondences.

use super::features::Evidence;
use super::pairs::{Pair, Selected, Side};
use super::score::Network;
use super::task::Task;
use crate::Result;
use crate::alignment::{Correspondence, Ground, Predicate, Reason, Relation};
use crate::model::cores;

/// The cell for a pair, without reasons.
pub fn cell(task: &Task, pair: Pair, predicate: Predicate, confidence: f32) -> Correspondence {
    let [source, target] = Side::BOTH.map(|side| task.ontologies()[side][pair[side]].iri.clone());
    Correspondence::stating(source, target, predicate, confidence)
}

/// Adds to a cell why `network` gave a pair a relation, and which of its names met.
pub fn explained(
    cell: Correspondence,
    task: &Task,
    network: &Network,
    evidence: &Evidence,
    relation: Relation,
) -> Correspondence {
    let labels = || {
        Side::BOTH.map(|side| {
            let (class, term) =
                (&task.ontologies()[side][evidence.pair[side]], task.terms(evidence.pair, evidence.names)[side]);
            class.names.iter().find(|name| *name.text == *term.text).map_or(&*term.text, |name| &name.label).to_owned()
        })
    };
    let names = (evidence.names != [0, 0]).then(|| labels().into());
    Correspondence { reasons: network.reasons(evidence, relation), names, ..cell }
}

/// Each cell with the reasons that `network` had. `selected` has the relations from before repair; it and
/// `evidence` are sorted by pair.
pub fn stated(
    task: &Task,
    repaired: &[Selected],
    selected: &[Selected],
    network: &Network,
    evidence: &[Evidence],
) -> Result<Vec<Correspondence>> {
    cores::map(repaired, |&Selected { pair, relation, confidence }| {
        let first = selected[selected.partition_point(|cell| cell.pair < pair)].relation;
        let evidence = &evidence[evidence.partition_point(|evidence| evidence.pair < pair)];
        let mut cell =
            explained(cell(task, pair, Predicate::Known(relation), confidence), task, network, evidence, first);
        cell.reasons.extend((relation != first).then_some(Reason { ground: Ground::Repair, weight: 0.0 }));
        Ok(cell)
    })
}

/// A cell of the input alignment, as a result has it.
pub fn trusted(cell: &Correspondence) -> Correspondence {
    Correspondence { reasons: vec![Reason { ground: Ground::Trusted, weight: 0.0 }], ..cell.clone() }
}
