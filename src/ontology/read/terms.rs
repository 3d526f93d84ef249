//! Making statements, for the syntaxes that are not RDF.

use oxrdf::{GraphName, NamedNode, NamedOrBlankNode, Quad, Term};

pub fn owl(name: &str) -> NamedNode {
    NamedNode::new_unchecked(["http://www.w3.org/2002/07/owl#", name].concat())
}

pub fn statement(
    subject: impl Into<NamedOrBlankNode>,
    predicate: impl Into<NamedNode>,
    object: impl Into<Term>,
) -> Quad {
    Quad::new(subject, predicate, object, GraphName::DefaultGraph)
}

/// Whether an IRI opens with a scheme.
pub fn is_absolute(iri: &str) -> bool {
    let scheme = iri.split_once(':').map_or("", |(scheme, _)| scheme);
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}
