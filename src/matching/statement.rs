//! From decisions to correspondences.

use super::combiner::Table;
use super::decision::Decided;
use super::evidence::Evidence;
use crate::alignment::{Correspondence, Ground, Reason, Relation};
use crate::ontology::Ontology;

/// The cells that repair left, each with the reasons that `table` had. `evidence` is sorted by pair.
pub fn stated(
    [source, target]: [&Ontology; 2],
    decided: &[Decided],
    repaired: Vec<Option<Relation>>,
    table: &Table,
    evidence: &[Evidence],
) -> Vec<Correspondence> {
    let cells = decided.iter().zip(repaired).filter_map(|(&(pair @ [a, b], relation, confidence), repaired)| {
        let mut reasons = table.reasons(&evidence[evidence.partition_point(|evidence| evidence.pair < pair)], relation);
        reasons.extend((repaired? != relation).then_some(Reason { ground: Ground::Repair, weight: 0.0 }));
        Some(Correspondence { reasons, ..Correspondence::new(&source[a].iri, &target[b].iri, repaired?, confidence) })
    });
    cells.collect()
}
