//! Protégé's catalog, which says where the imported ontologies are kept.

use std::path::{Path, PathBuf};

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use url::Url;

use crate::{Result, files, xml};

#[derive(Default)]
pub struct Catalog {
    places: FxHashMap<String, Url>,
    /// The start of an IRI, and what replaces it.
    rewrites: Vec<(String, Url)>,
}

impl Catalog {
    /// The catalog beside an ontology, or an empty one.
    pub fn beside(ontology: &Path) -> Result<Self> {
        let (path, mut catalog) = (ontology.with_file_name("catalog-v001.xml"), Self::default());
        let Some(url) = Url::from_file_path(&path).ok().filter(|_| path.is_file()) else { return Ok(catalog) };
        let mut bases = vec![url];
        xml::walk(&files::read_text(&path)?, &path, |event| {
            match event {
                Event::Start(entry) => {
                    let outer = &bases[bases.len() - 1];
                    let base = attribute(&entry, "xml:base").and_then(|base| outer.join(&base).ok());
                    let base = base.unwrap_or_else(|| outer.clone());
                    let pair = |from, to| attribute(&entry, from).zip(base.join(&attribute(&entry, to)?).ok());
                    if let Some((iri, place)) = pair("name", "uri") {
                        catalog.places.entry(iri).or_insert(place);
                    }
                    catalog.rewrites.extend(pair("uriStartString", "rewritePrefix"));
                    bases.push(base);
                }
                Event::End(_) => drop(bases.pop()),
                _ => {}
            }
            Ok(())
        })?;
        Ok(catalog)
    }

    /// The local file for an IRI. An entry that points to the network counts for nothing.
    pub fn find(&self, iri: &str) -> Option<PathBuf> {
        let rewritten = || {
            let fitting = self.rewrites.iter().filter(|(start, _)| iri.starts_with(start));
            let (start, prefix) = fitting.max_by_key(|(start, _)| start.len())?;
            Url::parse(&format!("{prefix}{}", &iri[start.len()..])).ok()
        };
        local_file(&self.places.get(iri).cloned().or_else(rewritten)?)
    }
}

/// A URL with a host is never local: on Windows it would be a network share.
pub fn local_file(url: &Url) -> Option<PathBuf> {
    url.to_file_path().ok().filter(|path| url.scheme() == "file" && !url.has_host() && path.is_file())
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.unescape_value().ok()?.into())
}
