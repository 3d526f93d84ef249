//! Making statements, for the syntaxes that are not RDF.

use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Quad, Term};

use super::Sink;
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

/// The class of all that has `property` to some member of `class`.
pub fn some(property: NamedNode, class: NamedNode, sink: Sink) -> Term {
    let restriction = BlankNode::default();
    sink(statement(restriction.clone(), owl("onProperty"), property));
    sink(statement(restriction.clone(), owl("someValuesFrom"), class));
    restriction.into()
}

/// States that `subject` has a list of `members`.
pub fn list(subject: NamedOrBlankNode, predicate: NamedNode, members: impl IntoIterator<Item = Term>, sink: Sink) {
    let (mut subject, mut predicate) = (subject, predicate);
    for member in members {
        let cell = BlankNode::default();
        sink(statement(subject, predicate, cell.clone()));
        sink(statement(cell.clone(), rdf::FIRST, member));
        (subject, predicate) = (cell.into(), rdf::REST.into());
    }
    sink(statement(subject, predicate, rdf::NIL));
}

/// States that a class is the `unionOf` or the `intersectionOf` some others, if there are any.
pub fn define(class: &NamedNode, operator: &str, members: Vec<Term>, sink: Sink) {
    if !members.is_empty() {
        let expression = BlankNode::default();
        sink(statement(class.clone(), owl("equivalentClass"), expression.clone()));
        list(expression.into(), owl(operator), members, sink);
    }
}

/// Whether an IRI opens with a scheme.
pub fn is_absolute(iri: &str) -> bool {
    let scheme = iri.split_once(':').map_or("", |(scheme, _)| scheme);
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}
