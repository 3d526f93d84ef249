//! The flags that say how to read a source, a target and what is decided of them.

use std::path::PathBuf;

use relata::alignment::Alignment;
use relata::ontology::{Column, Ontology, Reader, Source};
use relata::table::read_decisions;

use super::output::Output;
use super::report::warn_of_misfit;

#[derive(clap::Args)]
pub struct Columns {
    /// Read only the named columns of the source's table, such as label=Title; the roles are id, label, parent, path, level, depth, description and synonyms. May be given several times
    #[arg(long = "source-column", value_name = "ROLE=TITLE")]
    source_columns: Vec<Column>,
    /// The same for the target's table
    #[arg(long = "target-column", value_name = "ROLE=TITLE")]
    target_columns: Vec<Column>,
}

impl Columns {
    pub fn apply_to(&self, reader: Reader) -> Reader {
        reader.with_columns([self.source_columns.clone(), self.target_columns.clone()])
    }
}

#[derive(clap::Args)]
pub struct Decisions {
    /// Decided pairs, as a saved review, an edited table from `map`, SSSOM, Alignment XML or statements: they guide the search and stay in the result. Rejected ones stay out. May be given several times
    #[arg(long = "input-alignment", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

impl Decisions {
    pub fn read(&self, source: &Source, target: &Ontology, output: &Output) -> anyhow::Result<Alignment> {
        let mut cells = Vec::new();
        for path in &self.paths {
            let alignment = read_decisions(path, source, target)?;
            output.check_replacing(path, &alignment)?;
            warn_of_misfit(path, &alignment, [&source.ontology, target]);
            cells.extend_from_slice(alignment.correspondences());
        }
        Ok(cells.into_iter().collect())
    }
}
