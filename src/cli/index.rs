use std::path::PathBuf;

use relata::matchers::{Matchers, Settings};
use relata::ontology::Column;

use super::options::{ModelOptions, NameProperties};
use super::output::check_place;

/// Read and embed an ontology once, for the other commands to use in its place
#[derive(clap::Args)]
#[command(
    after_help = "An index gives the same results as its ontology. It is a copy, so make it again when the ontology changes.

Examples:
  relata index anatomy.obo -o anatomy.relata
  relata map terms.txt anatomy.relata"
)]
pub struct Index {
    /// An ontology or a taxonomy: RDF, OWL, OBO, a spreadsheet or a list; FILE#SHEET names a workbook's sheet
    ontology: PathBuf,
    /// The index file to write
    #[arg(short, long, value_name = "FILE.relata")]
    output: PathBuf,
    /// Read only the named columns of a table, such as label=Title; the roles are those of --source-column. May be given several times
    #[arg(long = "column", aliases = ["source-column", "target-column"], value_name = "ROLE=TITLE")]
    columns: Vec<Column>,
    #[command(flatten)]
    names: NameProperties,
    #[command(flatten)]
    model: ModelOptions,
}

impl Index {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.output != *"-", "an index is read from a file; name one with -o");
        check_place(&self.output, [&self.ontology])?;
        let reader = self.names.reader()?.with_lists().with_columns([self.columns, Vec::new()]);
        let settings = Settings { engine: self.model.engine.start()?, model: self.model.model, ..Settings::default() };
        let (source, matchers) = rayon::join(|| reader.read_source(&self.ontology), || Matchers::new(settings));
        let source = source?;
        matchers?.with([&source.ontology; 2], |matcher| matcher.write_index(&source, &self.ontology, &self.output))?;
        log::info!("{} classes are indexed in {}", source.ontology.classes().len(), self.output.display());
        Ok(())
    }
}
