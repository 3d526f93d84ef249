//! Making statements, for the syntaxes that are not RDF.

use oxrdf::{GraphName, Literal, NamedNode, NamedOrBlankNode, Quad, Term};

use crate::ontology::{AnnotationKind, vocabulary};

pub fn annotation(subject: impl Into<NamedOrBlankNode>, kind: AnnotationKind, text: &str) -> Quad {
    statement(subject, NamedNode::new_unchecked(vocabulary::predicate(kind)), Literal::from(text))
}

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
