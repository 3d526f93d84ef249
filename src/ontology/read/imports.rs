//! `owl:imports`, from files on this machine and never from the network.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, NamedOrBlankNode, Quad, Term};
use rustc_hash::FxHashSet;
use url::Url;

use super::Sink;
use super::catalog::{Catalog, local_file};
use crate::Result;
use crate::files::{self, Text};
use crate::ontology::local_name;
use crate::ontology::syntax::Syntax;

const EXTENSIONS: [&str; 8] = ["", ".owl", ".rdf", ".ttl", ".owx", ".ofn", ".omn", ".obo"];
const MOST_NAMED: usize = 20;

/// Which imports are read.
#[derive(Clone, Copy)]
pub enum Imports<'a> {
    LeftOut,
    /// Those on this machine. The other side of a match is left out, or it would be matched to itself.
    Local {
        except: Option<&'a Path>,
    },
}

/// What a document says of itself.
#[derive(Default)]
struct Header {
    names: Vec<String>,
    imports: BTreeSet<String>,
    /// OBO imports a file by its name, not an ontology by its IRI.
    is_obo: bool,
}

impl Header {
    fn read(text: Text, sink: Sink) -> Result<Self> {
        let syntax = Syntax::of(&text);
        let mut header = Self { is_obo: syntax == Syntax::Obo, ..Self::default() };
        syntax.read(text.limited(files::LARGEST_TEXT)?, &mut |quad| {
            header.note(&quad);
            sink(quad);
        })?;
        Ok(header)
    }

    fn note(&mut self, quad: &Quad) {
        let Term::NamedNode(object) = &quad.object else { return };
        match (&quad.subject, quad.predicate.as_str(), object.as_str()) {
            (_, "http://www.w3.org/2002/07/owl#imports", iri) => drop(self.imports.insert(iri.into())),
            (_, "http://www.w3.org/2002/07/owl#versionIRI", iri) => self.names.push(bare(iri).into()),
            (NamedOrBlankNode::NamedNode(iri), _, "http://www.w3.org/2002/07/owl#Ontology")
                if quad.predicate == rdf::TYPE =>
            {
                self.names.push(bare(iri.as_str()).into());
            }
            _ => {}
        }
    }
}

fn bare(iri: &str) -> &str {
    iri.trim_end_matches(['#', '/'])
}

impl Imports<'_> {
    /// Feeds a file and its imports to `sink`, and says which imports were left out.
    pub fn read(self, path: &Path, text: Text, sink: Sink) -> Result<()> {
        let name = text.name().display().to_string();
        let header = Header::read(text, sink)?;
        if header.imports.is_empty() {
            return Ok(());
        }
        let (left_out, remedy) = match (self, place_of(path)) {
            (Self::Local { except }, Some(place)) => (
                Closure::new(&place, except.and_then(place_of))?.follow(place, header, sink)?,
                "put each file beside it, or name it in catalog-v001.xml",
            ),
            _ => (header.imports, "merge them into the file"),
        };
        if !left_out.is_empty() {
            let named: Vec<_> = left_out.iter().take(MOST_NAMED).map(|iri| iri.escape_debug().to_string()).collect();
            let more = if left_out.len() > MOST_NAMED {
                format!(" and {} more", left_out.len() - MOST_NAMED)
            } else {
                String::new()
            };
            log::warn!("{name}: imports left out: {}{more}; to have them read, {remedy}", named.join(", "));
        }
        Ok(())
    }
}

/// Where a regular file really is.
fn place_of(path: &Path) -> Option<PathBuf> {
    let place = files::local_path(path).ok()?.canonicalize().ok();
    place.filter(|place| place.is_file() && !files::is_standard_input(path))
}

/// The search for all that one file imports, directly or not.
struct Closure {
    catalog: Catalog,
    other_side: Option<PathBuf>,
    places_read: FxHashSet<PathBuf>,
    places_guessed: FxHashSet<PathBuf>,
    /// The IRIs of the ontologies read.
    names: FxHashSet<String>,
    pending: Vec<(PathBuf, Header)>,
}

impl Closure {
    fn new(root: &Path, other_side: Option<PathBuf>) -> Result<Self> {
        Ok(Self {
            catalog: Catalog::beside(root)?,
            other_side,
            places_read: FxHashSet::default(),
            places_guessed: FxHashSet::default(),
            names: FxHashSet::default(),
            pending: Vec::new(),
        })
    }

    /// Returns the imports that were not found.
    fn follow(mut self, root: PathBuf, header: Header, sink: Sink) -> Result<BTreeSet<String>> {
        self.record(root, header);
        let mut wanted = BTreeSet::new();
        while let Some((importer, header)) = self.pending.pop() {
            for iri in header.imports {
                if !self.names.contains(bare(&iri)) && !self.import(&iri, &importer, header.is_obo, sink)? {
                    wanted.insert(iri);
                }
            }
        }
        wanted.retain(|iri| !self.names.contains(bare(iri)));
        Ok(wanted)
    }

    fn record(&mut self, place: PathBuf, header: Header) {
        self.names.extend(header.names.iter().cloned());
        self.places_read.insert(place.clone());
        self.pending.push((place, header));
    }

    fn import(&mut self, iri: &str, importer: &Path, by_name: bool, sink: Sink) -> Result<bool> {
        let linked = || local_file(&Url::from_file_path(importer).ok()?.join(iri).ok()?);
        if let Some(place) = self.catalog.find(iri).or_else(linked).and_then(|path| place_of(&path)) {
            return self.take_in(place, None, sink);
        }
        // A file beside the importer may have the right name by chance, so it must bear the IRI too.
        let proof = Some(iri).filter(|_| !by_name && !iri.starts_with("file:"));
        let name = local_name(iri);
        let Some(name) = Path::new(&name).file_name().map(|name| name.to_string_lossy()) else { return Ok(false) };
        for place in EXTENSIONS.iter().filter_map(|end| place_of(&importer.with_file_name(format!("{name}{end}")))) {
            let is_new = !self.places_read.contains(&place) && self.places_guessed.insert(place.clone());
            if is_new && self.take_in(place, proof, sink)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells whether the file is the ontology that was wanted.
    fn take_in(&mut self, place: PathBuf, proof: Option<&str>, sink: Sink) -> Result<bool> {
        if self.places_read.contains(&place) {
            return Ok(true);
        }
        if self.other_side.as_ref() == Some(&place) {
            log::info!("{} is imported by the other side, and is read as its own side only", place.display());
            return Ok(true);
        }
        let mut quads = Vec::new();
        let header = Text::open(&place).and_then(|text| match Syntax::of(&text) {
            Syntax::Table => Ok(None),
            _ => Header::read(text, &mut |quad| quads.push(quad)).map(Some),
        });
        let header = match proof {
            Some(iri) => header.ok().flatten().filter(|header| header.names.iter().any(|name| name == bare(iri))),
            None => header?,
        };
        let Some(header) = header else { return Ok(false) };
        log::info!("imported {}", place.display());
        quads.into_iter().for_each(|quad| sink(scoped(quad, self.places_read.len())));
        self.record(place, header);
        Ok(true)
    }
}

/// A blank node's label holds within its own file only.
fn scoped(mut quad: Quad, file: usize) -> Quad {
    let rename = |node: &mut BlankNode| *node = BlankNode::new_unchecked(format!("{file} {}", node.as_str()));
    if let NamedOrBlankNode::BlankNode(node) = &mut quad.subject {
        rename(node);
    }
    if let Term::BlankNode(node) = &mut quad.object {
        rename(node);
    }
    quad
}
