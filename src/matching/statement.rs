//! From selected pairs to correspondences.

use super::features::Evidence;
use super::pairs::Selected;
use super::score::Network;
use crate::Result;
use crate::alignment::{Correspondence, Ground, Reason};
use crate::model::cores;
use crate::ontology::Ontology;

/// Each cell with the reasons that `network` had. `selected` has the relations from before repair; it and
/// `evidence` are sorted by pair.
pub fn stated(
    [source, target]: [&Ontology; 2],
    repaired: &[Selected],
    selected: &[Selected],
    network: &Network,
    evidence: &[Evidence],
) -> Result<Vec<Correspondence>> {
    cores::map(repaired, |&Selected { pair, relation, confidence }| {
        let first = selected[selected.partition_point(|cell| cell.pair < pair)].relation;
        let mut reasons = network.reasons(&evidence[evidence.partition_point(|evidence| evidence.pair < pair)], first);
        reasons.extend((relation != first).then_some(Reason { ground: Ground::Repair, weight: 0.0 }));
        Ok(Correspondence {
            reasons,
            ..Correspondence::new(&source[pair[0]].iri, &target[pair[1]].iri, relation, confidence)
        })
    })
}
