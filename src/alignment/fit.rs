//! Whether an alignment is about what it is used with.

use rustc_hash::FxHashSet;

use super::{Alignment, Correspondence};
use crate::ontology::Ontology;

impl Alignment {
    /// A warning, if cells name IRIs that the ontologies lack, or have on the other side.
    pub fn misfit(&self, [source, target]: [&Ontology; 2]) -> Option<String> {
        let stranger = |cell: &Correspondence, [source, target]: [&Ontology; 2]| {
            [source.entity(&cell.source), target.entity(&cell.target)].iter().position(Option::is_none)
        };
        let cells = self.correspondences();
        let strange: Vec<_> = cells.iter().filter_map(|cell| Some((cell, stranger(cell, [source, target])?))).collect();
        let &(example, side) = strange.first()?;
        let swapped = strange.iter().filter(|(cell, _)| stranger(cell, [target, source]).is_none()).count();
        Some(if 2 * swapped > strange.len() {
            format!(
                "source and target seem to be swapped: {swapped} of {} cells fit only the other way round",
                cells.len()
            )
        } else {
            format!(
                "{} of {} cells name an IRI that is no class or property of its ontology, such as {:?} in the {}",
                strange.len(),
                cells.len(),
                example.ends()[side],
                ["source", "target"][side]
            )
        })
    }

    /// The same for an alignment and its reference, where the ontologies are not at hand.
    pub fn misfit_with(&self, reference: &Self) -> Option<String> {
        let (own, other) = (self.correspondences().first()?, reference.correspondences().first()?);
        let sides: [FxHashSet<_>; 2] =
            [0, 1].map(|side| reference.correspondences().iter().map(|cell| cell.ends()[side]).collect());
        let [straight, crossed] = [[0, 1], [1, 0]].map(|order| {
            let ends = self.correspondences().iter().flat_map(|cell| cell.ends().into_iter().zip(order));
            ends.filter(|&(iri, side)| sides[side].contains(iri)).count()
        });
        if crossed > 2 * straight {
            return Some(
                "source and target seem to be swapped: its IRIs are on the other side of the reference".into(),
            );
        }
        (straight == 0).then(|| {
            format!(
                "it shares no IRI with the reference: it has {:?}, and the reference {:?}",
                own.source, other.source
            )
        })
    }
}
