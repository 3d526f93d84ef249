//! OBO's ids to the IRIs of its OWL release, by section 5.9 of the OBO 1.4 specification.

use oxrdf::NamedNode;
use rustc_hash::FxHashMap;

use crate::curies::{self, LONGEST_NAMESPACE, OBO};

/// The vocabularies that OBO files use without declaring them.
const BUILT_IN: [&str; 9] = ["owl", "rdf", "rdfs", "xsd", "skos", "oboInOwl", "dcterms", "dce", "foaf"];

#[derive(Default)]
pub struct Iris {
    /// The namespace of the ids without a prefix.
    own: String,
    idspaces: FxHashMap<String, String>,
    /// The id that each relation's short name stands for.
    shorthands: FxHashMap<String, NamedNode>,
}

pub fn is_url(id: &str) -> bool {
    ["http:", "https:", "ftp:", "urn:", "file:"].iter().any(|scheme| id.starts_with(scheme))
}

impl Iris {
    /// Takes the ontology's id, and its prefixes with their namespaces.
    pub fn new(ontology: &str, idspaces: impl Iterator<Item = (String, String)>) -> Result<Self, String> {
        let own = if is_url(ontology) { format!("{ontology}#") } else { format!("{OBO}{ontology}#") };
        let built_in = BUILT_IN.into_iter().filter_map(|prefix| Some((prefix.into(), curies::namespace(prefix)?)));
        let idspaces: FxHashMap<_, _> = built_in.chain(idspaces).collect();
        if idspaces.values().chain([&own]).any(|namespace| namespace.len() > LONGEST_NAMESPACE) {
            return Err(format!("a namespace is over the limit of {LONGEST_NAMESPACE} bytes"));
        }
        Ok(Self { own, idspaces, shorthands: FxHashMap::default() })
    }

    /// A relation without a prefix takes the IRI of a cross-reference: BFO's or RO's, or else one with a declared prefix.
    pub fn add_relation(&mut self, id: &str, references: impl Iterator<Item = String>) {
        let rank = |reference: &String| {
            let prefix = reference.split(':').next().unwrap_or_default();
            (!matches!(prefix, "BFO" | "RO"), !self.idspaces.contains_key(prefix))
        };
        let references = references
            .filter(|reference| !id.contains(':') && reference.contains(':') && reference.len() <= LONGEST_NAMESPACE);
        if let Some(reference) = references.min_by_key(rank) {
            self.shorthands.insert(id.into(), self.of(&reference));
        }
    }

    pub fn of_relation(&self, id: &str) -> NamedNode {
        self.shorthands.get(id).cloned().unwrap_or_else(|| self.of(id))
    }

    pub fn of(&self, id: &str) -> NamedNode {
        NamedNode::new_unchecked(match id.split_once(':') {
            _ if is_url(id) => id.into(),
            Some((prefix, local)) if let Some(namespace) = self.idspaces.get(prefix) => format!("{namespace}{local}"),
            Some((prefix, local)) if local.contains('_') => format!("{OBO}{prefix}#_{local}"),
            Some((prefix, local)) => format!("{OBO}{prefix}_{local}"),
            None => format!("{}{id}", self.own),
        })
    }
}
