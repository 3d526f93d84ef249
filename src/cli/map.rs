use std::num::NonZeroUsize;
use std::path::PathBuf;

use relata::alignment::Format;
use relata::matching::{MapOptions, Restriction, Verdict};
use relata::report::{AlignmentPage, Candidates};
use relata::table::{MappingTable, TableFormat};
use strum::VariantArray;

use super::options::MatcherOptions;
use super::output::Output;
use super::report::{Report, title};
use super::sides::Decisions;

/// Give each row, term or class of a source its best places in a target
#[derive(clap::Args)]
#[command(
    mut_arg("homes", |flag| flag.hide(true)),
    mut_arg("min_confidence", |flag| flag.help("Say that nothing fits where the first candidate has a lower confidence")),
    after_help = "The result has a row for each candidate: CSV, or a workbook for .xlsx. With .tsv (SSSOM), .ttl or .rdf it has each first candidate.
Its verdict is `sure`, `check` or `none` (nothing fits). Put `yes` or `no` there, and give the table back with --input-alignment.

Examples:
  relata map shop.xlsx taxonomy.txt -o mapped.xlsx --report review.html
  relata map 'shop.xlsx#Categories' taxonomy.txt --source-column id=Ref --source-column label=Title --leaves
  relata map terms.txt anatomy.obo --top 1 --input-alignment mapped.xlsx"
)]
pub struct Map {
    /// A spreadsheet, a list with a term on each line, or an ontology; FILE#SHEET names a workbook's sheet
    source: PathBuf,
    /// The taxonomy, classification or ontology to map to
    target: PathBuf,
    #[command(flatten)]
    output: Output,
    /// The number of candidates for each row
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=100))]
    top: u8,
    /// Allow only the targets that have no narrower class; with --depth, none down to that level
    #[arg(long)]
    leaves: bool,
    /// Allow only the targets down to this level, of which the roots are the first
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Allow only this class of the target and those below it; may be given several times
    #[arg(long = "branch", value_name = "ID|LABEL|PATH")]
    branches: Vec<String>,
    #[command(flatten)]
    decisions: Decisions,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Map {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = [&self.source, &self.target];
        let read = inputs.into_iter().chain(self.matcher.files()).chain(&self.decisions.paths);
        self.output.check(read.clone())?;
        self.report.check(&self.output, read)?;
        let format = self.output.path().map(TableFormat::of_path).transpose()?.unwrap_or_default();
        let reader = self.matcher.reader()?.with_lists();
        let (sides, matchers) =
            rayon::join(|| reader.read_with_rows(&self.source, &self.target), || self.matcher.load());
        let (source, target) = &sides?;
        anyhow::ensure!(!source.rows.is_empty(), "nothing to map: {} has no classes", self.source.display());
        format.check_size(source.rows.len() * usize::from(self.top))?;
        log::info!("{} rows to map to {} classes", source.rows.len(), target.classes().len());
        let trusted = self.decisions.read(source, target, &self.output)?.with_close_matches_as_overlaps();
        let options = MapOptions {
            top: self.top.into(),
            restriction: Restriction { leaves: self.leaves, depth: self.depth, branches: self.branches },
            explains: self.report.is_wanted() || format == TableFormat::Alignment(Format::Sssom),
        };
        let ontologies = [&source.ontology, target];
        let mapping = &matchers?.with(ontologies, |matcher| matcher.map(source, target, &trusted, &options))?;
        let written = self.output.write_bytes(&MappingTable { source, target, mapping }.to_bytes(format)?);
        let counts = Verdict::VARIANTS.iter().map(|&verdict| {
            let rows = source.rows.iter().filter(|row| mapping.answers[row.class].verdict == verdict);
            format!("{} {}", rows.count(), <&str>::from(verdict))
        });
        log::info!("{}", Vec::from_iter(counts).join(", "));
        let page = || {
            let page = AlignmentPage {
                names: inputs.map(|path| title(path)),
                ontologies,
                alignment: &mapping.alignment(source),
                decided: Some(&trusted),
                reference: None,
            };
            page.to_html_with(Candidates { mapping, rows: Some(&source.rows) })
        };
        self.report.write(page).and(written)
    }
}
