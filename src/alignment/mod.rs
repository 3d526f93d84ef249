//! Alignments and their file format.

mod reason;
mod relation;
mod xml;

use std::path::Path;

pub use reason::{Ground, Reason};
pub use relation::{LABELS, Label, Relation, label_symbol};
pub(crate) use relation::{label_index, parse_label};

use crate::{Result, files};

/// What a correspondence says. Files from other tools may hold relations that relata does not predict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Predicate {
    /// One of the six relations.
    Known(Relation),
    /// Any other, as it was written.
    Other(String),
}

impl Predicate {
    /// The relation, if it is one of the six.
    pub fn known(&self) -> Option<Relation> {
        match self {
            Self::Known(relation) => Some(*relation),
            Self::Other(_) => None,
        }
    }

    /// The text of the `relation` element.
    pub fn symbol(&self) -> &str {
        match self {
            Self::Known(relation) => relation.symbol(),
            Self::Other(symbol) => symbol,
        }
    }
}

/// One cell of an alignment.
#[derive(Clone, Debug, PartialEq)]
pub struct Correspondence {
    /// The IRI on the source side.
    pub source: String,
    /// The IRI on the target side.
    pub target: String,
    /// How the source entity relates to the target entity.
    pub predicate: Predicate,
    /// From 0 to 1.
    pub confidence: f32,
    /// The evidence that decided it, the strongest first. Empty if it was read from a file.
    pub reasons: Vec<Reason>,
}

impl Correspondence {
    /// A correspondence with one of the six relations.
    pub fn new(source: &str, target: &str, relation: Relation, confidence: f32) -> Self {
        Self {
            source: source.into(),
            target: target.into(),
            predicate: Predicate::Known(relation),
            confidence,
            reasons: Vec::new(),
        }
    }

    /// The same statement with the sides swapped. A relation that relata does not know stays as it is.
    pub(crate) fn mirrored(self) -> Self {
        let predicate = self.predicate.known().map(Relation::mirrored).map_or(self.predicate, Predicate::Known);
        Self { source: self.target, target: self.source, predicate, ..self }
    }

    fn identity(&self) -> (&str, &str, &Predicate) {
        (&self.source, &self.target, &self.predicate)
    }
}

/// A set of correspondences, sorted by source, target and relation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    correspondences: Vec<Correspondence>,
}

impl Alignment {
    /// Reads a file in the Alignment format.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        xml::parse(&files::read_text(path)?, path)
    }

    /// The alignment in the Alignment format, as MELT reads it.
    pub fn to_xml(&self) -> String {
        xml::write(self)
    }

    /// The correspondences, in order.
    pub fn correspondences(&self) -> &[Correspondence] {
        &self.correspondences
    }
}

impl FromIterator<Correspondence> for Alignment {
    /// Of cells that say the same, the most confident stays.
    fn from_iter<I: IntoIterator<Item = Correspondence>>(cells: I) -> Self {
        let mut correspondences = Vec::from_iter(cells);
        correspondences.sort_by(|a, b| a.identity().cmp(&b.identity()).then(b.confidence.total_cmp(&a.confidence)));
        correspondences.dedup_by(|a, b| a.identity() == b.identity());
        Self { correspondences }
    }
}
