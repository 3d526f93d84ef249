use std::path::PathBuf;

use relata::alignment::Alignment;
use relata::matching::{Mapping, Refinement};
use relata::report::AlignmentPage;

use super::options::MatcherOptions;
use super::output::Output;
use super::report::{Review, title};

/// Retype another matcher's pairs, and drop the unrelated ones
#[derive(clap::Args)]
#[command(
    after_help = "The name of the result picks its format: .tsv is SSSOM, .ttl is OWL and SKOS, and any other is Alignment XML.

Examples:
  relata refine shop.owl catalogue.ttl logmap.rdf -o typed.rdf --report review.html
  relata refine shop.owl catalogue.ttl mappings.sssom.tsv --keep-all -o typed.sssom.tsv"
)]
pub struct Refine {
    /// An ontology or a taxonomy: RDF, OWL, OBO or a spreadsheet; FILE#SHEET names a workbook's sheet
    source: PathBuf,
    /// The other ontology
    target: PathBuf,
    /// Their pairs, as Alignment XML, SSSOM or statements
    alignment: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    review: Review,
    /// Drop nothing: every pair, even of unknown IRIs, gets the best of the six relations
    #[arg(long)]
    keep_all: bool,
    /// Judge each pair without the other pairs, and repair nothing
    #[arg(long)]
    isolated: bool,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Refine {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = [&self.source, &self.target];
        let read = inputs.into_iter().chain(self.matcher.files());
        self.output.check(read.clone())?;
        let reference = self.review.prepare(&self.output, read.chain([&self.alignment]))?;
        let given = Alignment::from_path(&self.alignment)?;
        self.output.check_replacing(&self.alignment, &given)?;
        let (ontologies, matchers) =
            rayon::join(|| self.matcher.reader()?.read_both(&self.source, &self.target), || self.matcher.load());
        let [source, target] = &ontologies?;
        let how = Refinement { keep_all: self.keep_all, isolated: self.isolated };
        let refined = matchers?.with([source, target], |matcher| matcher.refine(source, target, &given, how))?;
        if refined.correspondences().is_empty() && given.stated().next().is_some() {
            log::warn!("the alignment is empty: every pair was judged unrelated; --keep-all keeps them");
        }
        let page = AlignmentPage {
            names: inputs.map(|path| title(path)),
            ontologies: [source, target],
            alignment: &refined,
            decided: None,
            reference: reference.as_ref(),
        };
        self.review.deliver(&self.output, page, &Mapping::default())
    }
}
