//! From files to statements, and from those to ontologies.

mod markup;
mod nesting;
mod rdf;

use std::path::Path;

use oxrdf::Quad;

use super::Ontology;
use super::statements::Statements;
use super::syntax::Syntax;
use crate::files::{self, Text};
use crate::{Error, Result};

/// Takes statements as they are read.
type Sink<'a> = &'a mut dyn FnMut(Quad);

impl Syntax {
    /// Feeds the statements of a text to `sink`. XML and the Turtle family are streamed, at any size.
    pub fn read(self, text: Text, sink: Sink) -> Result<()> {
        if text.ahead().trim_start().is_empty() && text.is_all_ahead() {
            return Err(Error::content(text.name(), None, "the file is empty"));
        }
        match self {
            Self::Xml => {
                let markup = markup::Markup::open(text)?;
                if markup.is_owl() {
                    return Err(markup.text().fault("this is OWL/XML; save the ontology as RDF/XML or Turtle"));
                }
                rdf::read_xml(markup, sink)
            }
            Self::JsonLd => rdf::read_json_ld(text, sink),
            _ => rdf::read_turtle(text, sink),
        }
    }
}

impl Ontology {
    /// Reads RDF in any syntax, gzipped or not. The content tells the syntax, not the file's name.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let (text, mut statements) = (Text::open(path.as_ref())?.limited()?, Statements::default());
        Syntax::of(&text).read(text, &mut |quad| statements.extend([quad]))?;
        Ok(statements.into_ontology())
    }

    /// Reads a source and a target side by side.
    pub fn from_paths(source: &Path, target: &Path) -> Result<[Self; 2]> {
        if files::is_standard_input(source) && files::is_standard_input(target) {
            return Err(Error::input_taken());
        }
        let (source, target) = rayon::join(|| Self::from_path(source), || Self::from_path(target));
        Ok([source?, target?])
    }
}
