//! What a serializer must be given, so that its output reads back as the same statements. It trusts its
//! terms to be valid, and real ones are not.

use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, GraphName, NamedNode, NamedOrBlankNode, Quad, Term};
use oxrdfio::RdfFormat;

use crate::files::escapes::escaped_iri;
use crate::files::hexadecimal;
use crate::xml::can_hold;

/// The statement with its IRIs escaped and its blank nodes renamed as far as a format needs, or why it cannot hold it.
pub fn prepared(mut quad: Quad, format: RdfFormat) -> Result<Quad, String> {
    if let Some(fault) = (format == RdfFormat::RdfXml).then(|| unfit_for_xml(&quad)).flatten() {
        return Err(format!("RDF/XML cannot hold {fault}; name the copy .nt or .ttl"));
    }
    let escapes_itself = matches!(format, RdfFormat::RdfXml | RdfFormat::JsonLd { .. });
    let named =
        |node: NamedNode| if escapes_itself { node } else { NamedNode::new_unchecked(escaped_iri(node.into_string())) };
    let blank = |node: BlankNode| {
        let is_valid = if format == RdfFormat::RdfXml {
            xml_name(node.as_str()) == node.as_str()
        } else {
            BlankNode::new(node.as_str()).is_ok()
        };
        if is_valid { node } else { BlankNode::new_unchecked(format!("hex-{}", hexadecimal(node.as_str().as_bytes()))) }
    };
    quad.predicate = named(quad.predicate);
    quad.subject = match quad.subject {
        NamedOrBlankNode::NamedNode(node) => named(node).into(),
        NamedOrBlankNode::BlankNode(node) => blank(node).into(),
    };
    quad.object = match quad.object {
        Term::NamedNode(node) => named(node).into(),
        Term::BlankNode(node) => blank(node).into(),
        Term::Literal(value) if value.language().is_some() => value.into(),
        Term::Literal(value) => oxrdf::Literal::new_typed_literal(value.value(), named(value.datatype().into())).into(),
    };
    quad.graph_name = match quad.graph_name {
        GraphName::NamedNode(node) => named(node).into(),
        GraphName::BlankNode(node) => blank(node).into(),
        GraphName::DefaultGraph => GraphName::DefaultGraph,
    };
    Ok(quad)
}

/// The longest end of a text that every XML parser takes for a name.
fn xml_name(text: &str) -> &str {
    let is_first =
        |c: char| c.is_ascii_alphabetic() || c == '_' || c.is_alphabetic() && ('\u{c0}'..='\u{d7a3}').contains(&c);
    let start = text.trim_end_matches(|c: char| is_first(c) || c.is_ascii_digit() || matches!(c, '-' | '.')).len();
    text[start..].trim_start_matches(|c| !is_first(c))
}

fn unfit_for_xml(quad: &Quad) -> Option<String> {
    let (object, text) = match &quad.object {
        Term::NamedNode(node) => (node.as_str(), ""),
        Term::Literal(value) => (value.datatype().as_str(), value.value()),
        Term::BlankNode(_) => ("", ""),
    };
    let subject = if let NamedOrBlankNode::NamedNode(node) = &quad.subject { node.as_str() } else { "" };
    // A property, and a type, become the name of an element.
    let mut elements = [quad.predicate.as_str()]
        .into_iter()
        .chain((quad.predicate == rdf::TYPE && quad.object.is_named_node()).then_some(object));
    if let Some(iri) = elements.find(|iri| xml_name(iri).is_empty()) {
        return Some(format!("{iri:?} as a property or a type, since it does not end in an XML name"));
    }
    // Parsers fold line ends in text and white space in attributes, and skip a text of white space alone.
    let is_altered = text.contains('\r') || !text.is_empty() && text.trim_ascii().is_empty();
    let mut iris = [subject, quad.predicate.as_str(), object].into_iter();
    let unfit = iris
        .find(|iri| !can_hold(iri) || iri.contains(['\t', '\n', '\r']))
        .or((is_altered || !can_hold(text)).then_some(text));
    unfit.map(|text| format!("the control characters or white space of {:?}", &text[..text.floor_char_boundary(80)]))
}
