//! A knowledge graph as numbers: its properties and their facts.

mod builder;
mod faithful;
mod form;
mod rewrite;
pub(super) mod statement;

use std::ops::{Index, Range};
use std::path::Path;

pub(super) use form::{FORMS, Form};
pub use rewrite::Rewrite;

use crate::{Error, Result};

/// A property's position in its [`Graph`]. Properties are sorted by IRI.
pub type PropertyId = u32;
/// A subject or an object, literals included.
pub(super) type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fact {
    pub property: PropertyId,
    pub subject: NodeId,
    pub object: NodeId,
}

/// A predicate of the graph.
#[derive(Debug)]
pub struct Property {
    /// The IRI, or the cell of a table, as read.
    pub iri: String,
    /// Its `rdfs:label`, in English where there is a choice.
    pub label: Option<String>,
    /// A subject and an object, shortened, from each of a few of its facts.
    pub examples: Vec<[String; 2]>,
    facts: Range<usize>,
}

impl Property {
    /// How many distinct facts it has.
    pub fn fact_count(&self) -> usize {
        self.facts.len()
    }
}

/// The distinct facts of a graph. Subjects and objects are kept as numbers only.
pub struct Graph {
    properties: Vec<Property>,
    /// Sorted.
    facts: Vec<Fact>,
    /// For each node, its form if it is a literal.
    forms: Vec<Option<Form>>,
}

impl Graph {
    /// Streams RDF in any syntax, or three-column TSV, gzipped or not.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut builder = builder::Builder::default();
        statement::Source::open(path)?.for_each(|statement| builder.add(&statement))?;
        let graph = builder.finish().map_err(|message| Error::content(path, None, message))?;
        log::info!("{} facts, {} properties", graph.facts.len(), graph.properties.len());
        Ok(graph)
    }

    /// Every property.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// The property of this IRI.
    pub fn find(&self, iri: &str) -> Option<PropertyId> {
        self.properties.binary_search_by(|property| property.iri.as_str().cmp(iri)).ok().map(|id| id as PropertyId)
    }

    pub(super) fn require(&self, iri: &str) -> Result<PropertyId, String> {
        self.find(iri).ok_or_else(|| format!("the graph has no property `{iri}`"))
    }

    pub(super) fn ids(&self) -> Range<PropertyId> {
        0..self.properties.len() as PropertyId
    }

    pub(super) fn facts(&self) -> &[Fact] {
        &self.facts
    }

    pub(super) fn facts_of(&self, property: PropertyId) -> &[Fact] {
        &self.facts[self[property].facts.clone()]
    }

    pub(super) fn node_count(&self) -> usize {
        self.forms.len()
    }

    pub(super) fn form(&self, node: NodeId) -> Option<Form> {
        self.forms[node as usize]
    }
}

impl Index<PropertyId> for Graph {
    type Output = Property;

    fn index(&self, id: PropertyId) -> &Property {
        &self.properties[id as usize]
    }
}
