//! From files to statements, and from those to ontologies.

mod axioms;
mod catalog;
mod imports;
mod limits;
mod markup;
mod obo;
mod owl;
mod rdf;
mod table;
mod terms;

use std::path::Path;

use oxrdf::Quad;

use super::Ontology;
use super::statements::Statements;
use super::syntax::Syntax;
use crate::files::{self, Text};
use crate::{Error, Result};
use imports::Imports;
use markup::Markup;

/// Takes statements as they are read.
type Sink<'a> = &'a mut dyn FnMut(Quad);

impl Syntax {
    /// Feeds the statements of a text to `sink`. XML and the Turtle family are streamed, at any size.
    pub fn read(self, text: Text, sink: Sink) -> Result<()> {
        if text.ahead().trim_start().is_empty() && text.is_all_ahead() {
            return Err(Error::content(text.name(), None, "the file is empty"));
        }
        match self {
            Self::Xml => match Markup::open(text)? {
                markup if markup.is_owl() => owl::read_xml(markup, sink),
                markup => rdf::read_xml(markup, sink),
            },
            Self::JsonLd => rdf::read_json_ld(text, sink),
            Self::Turtle => rdf::read_turtle(text, sink),
            Self::Functional => owl::read_functional(text, sink),
            Self::Manchester => owl::read_manchester(text, sink),
            Self::Obo => owl::read_obo(text, sink),
            Self::Table => table::read(text, sink),
        }
    }
}

impl Ontology {
    /// Reads RDF, OWL, OBO or a table, gzipped or not, with the imports that are on this machine.
    /// The content tells the syntax. The path may be a `file:` URL, or `-` for standard input.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), Imports::Local { except: None })
    }

    /// Reads a source and a target side by side. Neither takes in the other as an import.
    pub fn from_paths(source: &Path, target: &Path) -> Result<[Self; 2]> {
        Self::read_both(source, target, |other| Imports::Local { except: Some(other) })
    }

    /// The same for files from a stranger: no other file is opened, whatever they import.
    pub fn from_untrusted_paths(source: &Path, target: &Path) -> Result<[Self; 2]> {
        Self::read_both(source, target, |_| Imports::LeftOut)
    }

    fn read_both(source: &Path, target: &Path, imports: fn(&Path) -> Imports) -> Result<[Self; 2]> {
        if files::is_standard_input(source) && files::is_standard_input(target) {
            return Err(Error::input_taken());
        }
        let (source, target) =
            rayon::join(|| Self::read(source, imports(target)), || Self::read(target, imports(source)));
        Ok([source?, target?])
    }

    fn read(path: &Path, imports: Imports) -> Result<Self> {
        let mut statements = Statements::default();
        imports.read(path, &mut |quad| statements.extend([quad]))?;
        let ontology = statements.into_ontology();
        if let Some(class) = ontology.classes().iter().find(|class| !terms::is_absolute(&class.iri)) {
            let (path, iri) = (path.display(), &class.iri);
            log::warn!("{path} declares no base, so IRIs such as {iri:?} stay relative; add xml:base or @base");
        }
        let unnamed: Vec<_> = ontology.classes().iter().filter(|class| class.is_unnamed).collect();
        if 2 * unnamed.len() > ontology.classes().len() {
            let (path, count, id) = (path.display(), unnamed.len(), unnamed[0].label());
            log::warn!(
                "{path}: {count} classes have no label, only an id such as `{id}`; ids are not compared as names"
            );
        }
        Ok(ontology)
    }
}
