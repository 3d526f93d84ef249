//! Whether an alignment is about what it is used with, and which way round.

use rustc_hash::FxHashSet;

use super::{Alignment, Correspondence};
use crate::ontology::Ontology;
use crate::ontology::identifiers::namespace;

impl Alignment {
    /// Turns the cells that were read from statements so that each has its source first, and leaves out those within
    /// one ontology. Any other alignment stays as it is.
    #[must_use]
    pub fn oriented(self, ontologies: [&Ontology; 2]) -> Self {
        if !self.is_undirected {
            return self;
        }
        let has = |side: usize, iri: &str| ontologies[side].entity(iri).is_some();
        let is_within =
            |cell: &Correspondence, side| cell.ends().iter().all(|iri| has(side, iri) && !has(1 - side, iri));
        let cells = self.correspondences.into_iter().filter(|cell| !is_within(cell, 0) && !is_within(cell, 1));
        turned(cells, |side, iri| has(side, iri).into())
    }

    /// The same where only another alignment shows the sides.
    #[must_use]
    pub fn oriented_like(self, other: &Self) -> Self {
        if !self.is_undirected {
            return self;
        }
        let iris = other.sides();
        let namespaces = iris.each_ref().map(|iris| FxHashSet::from_iter(iris.iter().map(|iri| namespace(iri))));
        turned(self.correspondences.into_iter(), |side, iri| {
            3 * usize::from(iris[side].contains(iri)) + usize::from(namespaces[side].contains(namespace(iri)))
        })
    }

    fn sides(&self) -> [FxHashSet<&str>; 2] {
        [0, 1].map(|side| self.correspondences().iter().map(|cell| cell.ends()[side]).collect())
    }

    /// A warning, if cells name IRIs that the ontologies lack, or have on the other side.
    pub fn misfit(&self, [source, target]: [&Ontology; 2]) -> Option<String> {
        let stranger = |cell: &Correspondence, [source, target]: [&Ontology; 2]| {
            [source.entity(&cell.source), target.entity(&cell.target)].iter().position(Option::is_none)
        };
        let cells = Vec::from_iter(self.correspondences().iter().filter(|cell| !cell.is_no_match()));
        let strange: Vec<_> =
            cells.iter().filter_map(|&cell| Some((cell, stranger(cell, [source, target])?))).collect();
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
        let sides = reference.sides();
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

/// Mirrors each cell that fits better the other way round. `fit` rates an IRI for a side.
fn turned(cells: impl Iterator<Item = Correspondence>, fit: impl Fn(usize, &str) -> usize) -> Alignment {
    let is_crossed = |[source, target]: [&str; 2]| fit(1, source) + fit(0, target) > fit(0, source) + fit(1, target);
    cells.map(|cell| if is_crossed(cell.ends()) { cell.mirrored() } else { cell }).collect()
}
