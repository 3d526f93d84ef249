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
    Row([Cow<'a, str>; 3]),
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

impl Statement<'_> {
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
        matches!(self, Self::Row(cells) if titles(cells) == Some([0, 1, 2]))
    }

    pub fn with_property(self, iri: &str) -> Self {
        match self {
            Self::Rdf(quad) => Self::Rdf(Quad { predicate: NamedNode::new_unchecked(iri), ..quad }),
            Self::Row([subject, old, object]) => {
                let property = if old.starts_with('<') { format!("<{iri}>") } else { iri.into() };
                Self::Row([subject, property.into(), object])
            }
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

/// Which part of a fact each cell names, if all are titles.
fn titles(cells: &[Cow<str>; 3]) -> Option<[usize; 3]> {
    const TITLES: [&[&str]; 3] = [&["subject", "head"], &["predicate", "property", "relation"], &["object", "tail"]];
    let part = |cell| TITLES.iter().position(|words| words.contains(&&*tsv::unquoted(cell).to_lowercase()));
    Some([part(&cells[0])?, part(&cells[1])?, part(&cells[2])?])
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
        let mut is_first = true;
        self.text.for_each_line(|line| {
            let mut cells = tsv::cells(line);
            match [(); 4].map(|()| cells.next()) {
                [Some(subject), Some(property), Some(object), None] if !subject.is_empty() && !property.is_empty() => {
let cells = [subject, property, object].map(Cow::from);
if std::mem::take(&mut is_first) && titles(&cells).is_some_and(|parts| parts != [0, 1, 2]) {
return Err("put the columns in the order subject, property, object".into());
}
visit(Statement::Row(cells));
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
