//! From files to statements, and from those to ontologies.

mod catalog;
mod imports;
mod limits;
mod markup;
mod obo;
mod obographs;
#[cfg(feature = "owl")]
mod owl;
mod rdf;
pub(crate) mod table;
mod terms;

use std::path::Path;

use oxrdf::Quad;

use super::index_file::IndexFile;
use super::statements::Statements;
use super::syntax::Syntax;
use super::{Column, Ontology, Source};
use crate::files::{self, Text};
use crate::{Error, Result, curies};
use imports::Imports;
use markup::Markup;
pub use table::{LongList, read_pairs};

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
                #[cfg(feature = "owl")]
                markup if markup.is_owl() => owl::read_xml(markup, sink),
                #[cfg(not(feature = "owl"))]
                markup if markup.is_owl() => Err(without_owl(markup.text())),
                markup => rdf::read_xml(markup, sink),
            },
            Self::JsonLd => rdf::read_json_ld(text, sink),
            Self::Turtle => rdf::read_turtle(text, sink),
            #[cfg(feature = "owl")]
            Self::Functional => owl::read_functional(text, sink),
            #[cfg(feature = "owl")]
            Self::Manchester => owl::read_manchester(text, sink),
            #[cfg(not(feature = "owl"))]
            Self::Functional | Self::Manchester => Err(without_owl(&text)),
            Self::Obo => obo::read(text, sink),
            Self::OboGraphs => obographs::read(text, sink),
            Self::Table => table::read(text, &[], false, sink).map(drop),
        }
    }
}

#[cfg(not(feature = "owl"))]
fn without_owl(text: &Text) -> Error {
    Error::content(
        text.name(),
        None,
        "this relata was built without its feature `owl`; save the file as RDF/XML or Turtle",
    )
}

impl Ontology {
    /// Reads RDF, OWL, OBO or a table, gzipped or not, with the imports that are on this machine; or an index file.
    /// The content tells the syntax. The path may be a `file:` URL, or `-` for standard input.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Reader::default().read(path.as_ref())
    }

    /// Reads a source and a target side by side. Neither takes in the other as an import.
    pub fn from_paths(source: &Path, target: &Path) -> Result<[Self; 2]> {
        Reader::default().read_both(source, target)
    }
}

/// How to read ontologies.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    name_properties: Vec<String>,
    is_untrusted: bool,
    /// For the source and for the target.
    columns: [Vec<Column>; 2],
    takes_lists: bool,
}

impl Reader {
    /// Takes the preferred names from a property too, given as an IRI or as a CURIE with a known prefix.
    pub fn with_name_property(mut self, property: &str) -> Result<Self> {
        let property = property.trim().trim_start_matches('<').trim_end_matches('>');
        let is_iri = property.contains("://") || property.starts_with("urn:");
        let iri = if is_iri { Some(property.into()) } else { curies::expand(property) };
        let refusal =
            || Error::Invalid(format!("the name property `{property}` has no known prefix; give its whole IRI"));
        self.name_properties.push(iri.ok_or_else(refusal)?);
        Ok(self)
    }

    /// Reads only these columns of the source's table and of the target's, whatever their titles say.
    #[must_use]
    pub fn with_columns(self, columns: [Vec<Column>; 2]) -> Self {
        Self { columns, ..self }
    }

    /// Takes a text with a term on each line too.
    #[must_use]
    pub fn with_lists(self) -> Self {
        Self { takes_lists: true, ..self }
    }

    /// For files from a stranger: no other file is opened, whatever they import.
    #[must_use]
    pub fn untrusted(self) -> Self {
        Self { is_untrusted: true, ..self }
    }

    /// As [`Ontology::from_path`].
    pub fn read(&self, path: &Path) -> Result<Ontology> {
        self.read_beside(path, None, &[], None).map(|source| source.ontology)
    }

    /// The same with its rows, and by the columns that are named for a source.
    pub fn read_source(&self, path: &Path) -> Result<Source> {
        self.read_beside(path, None, &self.columns[0], None)
    }

    /// As [`Ontology::from_paths`].
    pub fn read_both(&self, source: &Path, target: &Path) -> Result<[Ontology; 2]> {
        self.read_with_rows(source, target).map(|(source, target)| [source.ontology, target])
    }

    /// The same, with the source's rows.
    pub fn read_with_rows(&self, source: &Path, target: &Path) -> Result<(Source, Ontology)> {
        self.read_sides(source, target, None)
    }

    /// The same, but of a long plain list the source is only the first part. The other parts follow.
    pub fn read_in_parts(&self, source: &Path, target: &Path) -> Result<(Source, Option<LongList>, Ontology)> {
        let mut rest = None;
        self.read_sides(source, target, Some(&mut rest)).map(|(first, target)| (first, rest, target))
    }

    fn read_sides(
        &self,
        source: &Path,
        target: &Path,
        rest: Option<&mut Option<LongList>>,
    ) -> Result<(Source, Ontology)> {
        if files::is_standard_input(source) && files::is_standard_input(target) {
            return Err(Error::input_taken());
        }
        let (source, target) = rayon::join(
            || self.read_beside(source, Some(target), &self.columns[0], rest),
            || self.read_beside(target, Some(source), &self.columns[1], None),
        );
        Ok((source?, target?.ontology))
    }

    fn read_beside(
        &self,
        path: &Path,
        other_side: Option<&Path>,
        columns: &[Column],
        rest: Option<&mut Option<LongList>>,
    ) -> Result<Source> {
        if let Some(file) = IndexFile::open(path)? {
            let refusal = || {
                Error::content(path, None, "columns are named for it, but it is an index; name them to `relata index`")
            };
            return if columns.is_empty() { file.into_source() } else { Err(refusal()) };
        }
        let mut text = Text::open(path)?;
        if let Some(rest) =
            rest.filter(|_| self.takes_lists && columns.is_empty() && Syntax::of(&text) == Syntax::Table)
            && let Some(first) = LongList::first_part(&mut text)?
        {
            *rest = Some(LongList::new(text, path, first.rows.len())?);
            return Ok(first);
        }
        let imports = if self.is_untrusted { Imports::LeftOut } else { Imports::Local { except: other_side } };
        let mut statements = Statements::new(&self.name_properties);
        let sink = &mut |quad| statements.add(quad);
        let table = match Syntax::of(&text) {
            Syntax::Table => Some(table::read(text, columns, self.takes_lists, sink)?),
            _ if columns.is_empty() => imports.read(path, text, sink).map(|()| None)?,
            _ => return Err(Error::content(path, None, "columns are named for it, but it is no table")),
        };
        let table = match table {
            Some(list) if list.is_list => return Ok(Source::of_list(list)),
            table => table,
        };
        statements.complete();
        let ontology = statements.to_ontology();
        if ontology.classes().is_empty() && ontology.properties().is_empty() {
            return Err(Error::content(
                path,
                None,
                format!("no class or property was found: {}", statements.why_empty()),
            ));
        }
        tell_of_losses(&path.display().to_string(), &statements, &ontology);
        Ok(match table {
            Some(table) => Source::of_table(ontology, table),
            None => ontology.into(),
        })
    }
}

fn tell_of_losses(path: &str, statements: &Statements, ontology: &Ontology) {
    if let count @ 1.. = statements.obsolete_classes() {
        log::info!("{path}: {count} obsolete classes are left out");
    }
    if let Some(class) = ontology.classes().iter().find(|class| !terms::is_absolute(&class.iri)) {
        log::warn!("{path} declares no base, so IRIs such as {:?} stay relative; add xml:base or @base", class.iri);
    }
    let unnamed: Vec<_> = ontology.classes().iter().filter(|class| class.is_unnamed).collect();
    if 2 * unnamed.len() > ontology.classes().len() {
        let (count, id) = (unnamed.len(), unnamed[0].label());
        let advice = statements
            .likely_name_property(ontology)
            .map(|iri| format!(". Try --name-property {}", iri.escape_debug()));
        log::warn!(
            "{path}: {count} classes have no label, only an id such as `{id}`; ids are not compared as names{}",
            advice.unwrap_or_default()
        );
    }
}
