//! Properties, and the kinds of entity.

use super::{ClassId, Name};

/// What an IRI stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum EntityKind {
    /// An OWL or RDFS class.
    #[default]
    Class,
    /// A SKOS concept that is not a class too.
    Concept,
    /// A property between individuals.
    ObjectProperty,
    /// A property whose values are literals.
    DataProperty,
    /// A property that is declared as neither.
    RdfProperty,
}

impl EntityKind {
    /// Whether it is one of the three kinds of property.
    pub fn is_property(self) -> bool {
        self > Self::Concept
    }
}

/// A named property.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Property {
    /// The IRI, exactly as read.
    pub iri: String,
    /// One of the kinds of property.
    pub kind: EntityKind,
    /// Whether its values are literals. Absent if it may have values of either kind.
    pub takes_literals: Option<bool>,
    /// Its labels and synonyms, the preferred one first. Never empty.
    pub names: Vec<Name>,
    /// The properties asserted to be directly broader, as positions in [`Ontology::properties`](super::Ontology::properties).
    pub parents: Vec<usize>,
    /// The properties asserted to be its inverses.
    pub inverses: Vec<usize>,
    /// The classes of its subjects. A union gives each of its members.
    pub domains: Vec<ClassId>,
    /// The classes of its objects.
    pub ranges: Vec<ClassId>,
}

impl Property {
    /// The preferred name.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", |name| &name.text)
    }

    /// The preferred name as it was written.
    pub fn label(&self) -> &str {
        self.names.first().map_or("", |name| &name.label)
    }
}
