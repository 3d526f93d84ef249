//! The statements of a graph file, one at a time.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use oxrdf::{NamedNode, NamedOrBlankNode, Quad, Term};

use crate::Result;
use crate::files::Text;
use crate::ontology::syntax::Syntax;
use crate::synonyms::tsv;

/// A statement with everything that a faithful copy needs.
#[derive(Clone, Hash)]
pub enum Statement<'a> {
    Rdf(Quad),
    Row([&'a str; 3]),
}

/// A subject or an object.
#[derive(Hash)]
pub struct Node<'a> {
    pub text: Cow<'a, str>,
    pub sort: Sort<'a>,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Sort<'a> {
    Iri,
    Blank,
    /// The datatype is left out: sources that disagree on a property's name disagree on that too.
    Literal {
        language: &'a str,
    },
    /// A table does not say whether a cell is a name or a value.
    Cell,
}

/// The same number for the same value, in every run.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Statement<'a> {
    pub fn property(&self) -> Cow<'_, str> {
        match self {
            Self::Rdf(quad) => quad.predicate.as_str().into(),
            Self::Row([_, property, _]) => tsv::unquoted(property),
        }
    }

    /// The subject and the object.
    pub fn ends(&self) -> [Node<'_>; 2] {
        let quad = match self {
            Self::Rdf(quad) => quad,
            Self::Row([subject, _, object]) => {
                return [subject, object].map(|cell| Node { text: tsv::unquoted(cell), sort: Sort::Cell });
            }
        };
        let subject = match &quad.subject {
            NamedOrBlankNode::NamedNode(node) => (node.as_str(), Sort::Iri),
            NamedOrBlankNode::BlankNode(node) => (node.as_str(), Sort::Blank),
        };
        let object = match &quad.object {
            Term::NamedNode(node) => (node.as_str(), Sort::Iri),
            Term::BlankNode(node) => (node.as_str(), Sort::Blank),
            Term::Literal(value) => (value.value(), Sort::Literal { language: value.language().unwrap_or_default() }),
        };
        [subject, object].map(|(text, sort)| Node { text: text.into(), sort })
    }

    /// Whether this is the row of titles that some tables begin with.
    pub fn is_header(&self) -> bool {
        let is_among =
            |cell, titles: &[&str]| titles.iter().any(|title| tsv::unquoted(cell).eq_ignore_ascii_case(title));
        matches!(*self, Self::Row([subject, _, object])
            if is_among(subject, &["subject", "head", "s"]) && is_among(object, &["object", "tail", "o"]))
    }

    pub fn with_property(self, property: &'a str) -> Self {
        match self {
            Self::Rdf(quad) => Self::Rdf(Quad { predicate: NamedNode::new_unchecked(property), ..quad }),
            Self::Row([subject, _, object]) => Self::Row([subject, property, object]),
        }
    }

    /// With subject and object swapped, unless the object is a literal.
    pub fn reversed(self) -> Option<Self> {
        Some(match self {
            Self::Rdf(quad) => {
                Self::Rdf(Quad { subject: quad.object.try_into().ok()?, object: quad.subject.into(), ..quad })
            }
            Self::Row([subject, property, object]) => Self::Row([object, property, subject]),
        })
    }
}

/// An opened file of RDF or of three-column TSV.
pub struct Source {
    text: Text,
    syntax: Syntax,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let text = Text::open(path)?;
        Ok(Self { syntax: Syntax::of(&text), text })
    }

    pub fn is_table(&self) -> bool {
        self.syntax == Syntax::Table
    }

    pub fn for_each(self, mut visit: impl FnMut(Statement)) -> Result<()> {
        if !self.is_table() {
            return self.syntax.read(self.text, &mut |quad| visit(Statement::Rdf(quad)));
        }
        self.text.for_each_line(|line| {
            let mut cells = tsv::cells(line);
            match [(); 4].map(|()| cells.next()) {
                [Some(subject), Some(property), Some(object), None] if !subject.is_empty() && !property.is_empty() => {
                    visit(Statement::Row([subject, property, object]));
                }
                [None, ..] => {}
                _ if line.starts_with('#') => {}
                _ => {
                    let found = tsv::cells(line).filter(|cell| !cell.is_empty()).count();
                    return Err(format!(
                        "expected RDF, or a subject, a property and an object in three cells separated by tabs; found {found} filled"
                    ));
                }
            }
            Ok(())
        })
    }
}
