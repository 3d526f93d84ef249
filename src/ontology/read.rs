//! From files to ontologies.

use std::path::Path;

use super::statements::Statements;
use super::{Ontology, syntax};
use crate::{Result, files};

impl Ontology {
    /// Reads RDF in any syntax, gzipped or not. The content tells the syntax, not the file's name.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let statements: Statements = syntax::parse(&files::read_text(path)?, path)?;
        Ok(statements.into_ontology())
    }

    /// Reads a source and a target side by side.
    pub fn from_paths(source: &Path, target: &Path) -> Result<[Self; 2]> {
        let (source, target) = rayon::join(|| Self::from_path(source), || Self::from_path(target));
        Ok([source?, target?])
    }
}
