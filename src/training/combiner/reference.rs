//! What a case's reference teaches of each pair.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::alignment::Relation::{self, Equal, HasPart, Narrower, PartOf};
use crate::alignment::{Alignment, LABELS, Label};
use crate::evaluation::{Crosswalk, Judge};
use crate::matching::features::{Evidence, Feature};
use crate::matching::index::key;
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::matching::task::locate;
use crate::ontology::Ontology;

/// The percentage of the pairs with different names that count as not equivalent where a partial reference is silent.
const WRONG_PERCENT: u64 = 50;

/// For each of the seven labels, whether it may be a pair's.
pub type Permitted = [bool; 7];

/// A pair that a reference lists.
#[derive(Clone, Copy)]
pub struct TruePair {
    pub relation: Relation,
    pub measure: f32,
}

pub enum Reference {
    /// It has every true pair.
    Complete {
        pairs: FxHashMap<Pair, TruePair>,
        /// The subsumptions that follow from another pair of the narrower class and the other side's hierarchy.
        implied: FxHashSet<Pair>,
        has_equivalent: FxHashSet<(Side, EntityId)>,
    },
    Crosswalk {
        pairs: FxHashMap<Pair, TruePair>,
        judge: Box<Judge<EntityId>>,
        /// The pairs that only overlap.
        overlaps: FxHashSet<Pair>,
        /// Whether either ontology has parts, so that its pairs may well be parts too.
        has_parts: bool,
    },
}

impl Reference {
    /// A reference that is no crosswalk's has every true pair.
    pub fn new(reference: &Alignment, ontologies: [&Ontology; 2], crosswalk: Option<Crosswalk>) -> Self {
        let cells = || reference.stated().filter_map(|cell| Some((locate(cell, ontologies)?, cell)));
        let known = cells().filter_map(|(pair, cell)| {
            Some((pair, TruePair { relation: cell.predicate.known()?, measure: cell.confidence }))
        });
        let pairs: FxHashMap<_, _> = known.collect();
        if let Some(crosswalk) = crosswalk {
            let judge =
                Judge::new(cells().map(|(pair, cell)| (pair, cell.predicate.known())), crosswalk.complete).into();
            let has_parts =
                ontologies.iter().flat_map(|ontology| ontology.classes()).any(|class| !class.wholes.is_empty());
            let overlaps = cells().filter(|(_, cell)| cell.predicate.is_overlap()).map(|(pair, _)| pair).collect();
            return Self::Crosswalk { pairs, judge, overlaps, has_parts };
        }
        let (mut implied, mut has_equivalent) = (FxHashSet::default(), FxHashSet::default());
        for ((pair, cell), side) in pairs.iter().flat_map(|cell| Side::BOTH.map(|side| (cell, side))) {
            has_equivalent.extend((cell.relation == Equal).then_some((side, pair[side])));
            if [Equal, side.relation(Narrower)].contains(&cell.relation) {
                let above =
                    ontologies[side.other()].ancestors(pair[side.other()]).map(|above| side.pair(pair[side], above));
                implied.extend(
                    above.filter(|pair| pairs.get(pair).is_some_and(|cell| cell.relation == side.relation(Narrower))),
                );
            }
        }
        Self::Complete { pairs, implied, has_equivalent }
    }

    pub fn true_pairs(&self) -> &FxHashMap<Pair, TruePair> {
        let (Self::Complete { pairs, .. } | Self::Crosswalk { pairs, .. }) = self;
        pairs
    }

    pub fn has_overlaps(&self) -> bool {
        matches!(self, Self::Crosswalk { overlaps, .. } if !overlaps.is_empty())
    }

    /// Whether a pair only overlaps, as [`Question::Overlap`](crate::matching::score::Question) puts it.
    pub fn overlap(&self, pair: Pair) -> Permitted {
        match self {
            Self::Crosswalk { overlaps, .. } if overlaps.contains(&pair) => only(Some(Relation::Cohyponym)),
            Self::Crosswalk { judge, .. } if judge.verdict(pair, Equal).is_none() => [true; 7],
            _ => only(None),
        }
    }

    /// The relation of a given pair.
    pub fn label(&self, pair: Pair) -> Label {
        self.true_pairs().get(&pair).map(|cell| cell.relation)
    }

    /// What a search may say of a candidate. It looks for the most specific broader classes only, and not for those
    /// of a class that has an equivalent.
    pub fn permitted(&self, evidence: &Evidence) -> Permitted {
        let (pair, label) = (evidence.pair, self.label(evidence.pair));
        match self {
            Self::Complete { implied, .. } if implied.contains(&pair) => only(None),
            Self::Complete { has_equivalent, .. } => {
                let is_unsought = |&side: &Side| {
                    label == Some(side.relation(Narrower)) && has_equivalent.contains(&(side, pair[side]))
                };
                LABELS.map(|other| other == label || other.is_none() && Side::BOTH.iter().any(is_unsought))
            }
            Self::Crosswalk { .. } if label.is_some() => only(label),
            Self::Crosswalk { judge, has_parts, .. } => LABELS.map(|other| match other {
                Some(PartOf | HasPart) => *has_parts,
                // Two classes that a partial reference leaves out, and that share no name, are seldom equivalent. Unless
                // some count as wrong, the network learns that a class's best candidate is always right.
                Some(Equal)
                    if evidence.views[0].get(Feature::SameName) == 0.0
                        && !judge.lists(pair)
                        && key(&pair) % 100 < WRONG_PERCENT =>
                {
                    false
                }
                Some(relation) => judge.verdict(pair, relation).is_none(),
                None => true,
            }),
        }
    }
}

pub fn only(label: Label) -> Permitted {
    LABELS.map(|other| other == label)
}
