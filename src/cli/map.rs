use std::num::NonZeroUsize;
use std::path::PathBuf;

use relata::alignment::Format;
use relata::matchers::Matchers;
use relata::matching::{MapOptions, Mapping, Restriction, Verdict};
use relata::ontology::{LongList, Ontology, Source};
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
    /// The taxonomy, classification or ontology to map to, or its index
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
        let options = MapOptions {
            top: self.top.into(),
            restriction: Restriction { leaves: self.leaves, depth: self.depth, branches: self.branches.clone() },
            explains: self.report.is_wanted() || format == TableFormat::Alignment(Format::Sssom),
        };
        // The other formats, the page and the decisions need all terms at once.
        let may_stream = format.is_csv() && !self.report.is_wanted() && self.decisions.paths.is_empty();
        let read = || match may_stream {
            true => reader.read_in_parts(&self.source, &self.target),
            false => reader.read_with_rows(&self.source, &self.target).map(|(source, target)| (source, None, target)),
        };
        let (sides, matchers) = rayon::join(read, || self.matcher.load());
        let (source, target) = &match sides? {
            (first, Some(rest), target) => return self.stream(&matchers?, first, rest, &target, &options, format),
            (source, None, target) => (source, target),
        };
        anyhow::ensure!(!source.rows.is_empty(), "nothing to map: {} has no classes", self.source.display());
        format.check_size(source.rows.len() * usize::from(self.top))?;
        log::info!("{} rows to map to {} classes", source.rows.len(), target.classes().len());
        let trusted = self.decisions.read(source, target, &self.output)?.with_close_matches_as_overlaps();
        let ontologies = [&source.ontology, target];
        let mapping = &matchers?.with(ontologies, |matcher| matcher.map(source, target, &trusted, &options))?;
        let written = self.output.write_bytes(&MappingTable { source, target, mapping }.to_bytes(format)?);
        Tally::default().add(source, mapping).tell();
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

    fn stream(
        &self,
        matchers: &Matchers,
        first: Source,
        rest: LongList,
        target: &Ontology,
        options: &MapOptions,
        format: TableFormat,
    ) -> anyhow::Result<()> {
        log::info!("{} classes to map to", target.classes().len());
        let (length, mut opening, mut tally) = (rest.length, Some(format), Tally::default());
        let parts = std::iter::once(Ok(first.clone())).chain(rest);
        matchers.with([&first.ontology, target], |matcher| {
            self.output.write_in_parts(|write| {
                matcher.map_in_parts(parts, length, target, options, |source, mapping| {
                    tally.add(source, mapping);
                    let table = MappingTable { source, target, mapping };
                    write(&opening.take().map_or_else(|| table.to_further_csv(), |format| table.to_bytes(format))?)
                })
            })
        })?;
        tally.tell();
        Ok(())
    }
}

/// The number of rows with each verdict.
#[derive(Default)]
struct Tally([usize; Verdict::VARIANTS.len()]);

impl Tally {
    fn add(&mut self, source: &Source, mapping: &Mapping) -> &Self {
        source.rows.iter().for_each(|row| self.0[mapping.answers[row.class].verdict as usize] += 1);
        self
    }

    fn tell(&self) {
        let counts =
            self.0.iter().zip(Verdict::VARIANTS).map(|(count, verdict)| format!("{count} {}", <&str>::from(verdict)));
        log::info!("{}", Vec::from_iter(counts).join(", "));
    }
}
