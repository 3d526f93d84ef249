//! A row's class, and its IRI.

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNode, NamedNodeRef};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::super::Sink;
use super::super::terms::{annotation, is_absolute, owl, statement};
use super::rows::Row;
use crate::ontology::{AnnotationKind, plain_letters};

/// Neither the file's name nor a row's number is part of an IRI, so saved alignments outlive both.
pub const NAMESPACE: &str = "urn:relata:category";
const SYNONYM: NamedNodeRef = NamedNodeRef::new_unchecked("http://www.w3.org/2004/02/skos/core#altLabel");

#[derive(Default)]
pub struct Category<'a> {
    pub iri: String,
    pub label: &'a str,
    /// Cells, each of which may list several.
    pub synonyms: Vec<&'a str>,
    pub id: &'a str,
    pub descriptions: Vec<&'a str>,
    pub parents: Vec<String>,
}

/// The categories of a sheet.
pub struct Categories<'a> {
    pub all: Vec<Category<'a>>,
    /// Each row that names a category, with that one's position.
    pub of_rows: Vec<(&'a Row, usize)>,
}

impl Category<'_> {
    pub fn state(self, sink: Sink) {
        let class = NamedNode::new_unchecked(self.iri);
        sink(statement(class.clone(), rdf::TYPE, owl("Class")));
        // A category such as `obsolete stock` is in use.
        sink(statement(class.clone(), owl("deprecated"), Literal::from(false)));
        sink(statement(class.clone(), rdfs::LABEL, Literal::from(self.label)));
        for synonym in self.synonyms.iter().flat_map(|cell| cell.split(['|', ';', ','])) {
            sink(statement(class.clone(), SYNONYM, Literal::from(synonym)));
        }
        sink(annotation(class.clone(), AnnotationKind::Notation, self.id));
        for description in self.descriptions {
            sink(annotation(class.clone(), AnnotationKind::Definition, description));
        }
        for parent in self.parents {
            sink(statement(class.clone(), rdfs::SUB_CLASS_OF, NamedNode::new_unchecked(parent)));
        }
    }
}

/// What the spellings of one label have in common.
pub fn label_key(label: &str) -> String {
    plain_letters(label).trim_end_matches('.').to_lowercase()
}

fn segment(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b' ');
    utf8_percent_encode(text, ESCAPED).to_string().replace(' ', "_")
}

/// The IRI of a category without an id, from that of its path so far.
pub fn iri_below(above: &str, label: &str) -> String {
    format!("{above}/{}", segment(label))
}

/// The label is part of it because two sheets number different things alike.
pub fn iri_of(id: &str, label: &str) -> String {
    match id {
        _ if is_absolute(id) && (id.contains("://") || id.starts_with("urn:")) => id.into(),
        _ if id.is_empty() || label.is_empty() || id == label => iri_below(NAMESPACE, id.max(label)),
        _ => format!("{NAMESPACE}/{}~{}", segment(id), segment(label)),
    }
}
