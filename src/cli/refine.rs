use std::path::PathBuf;

use relata::alignment::Alignment;
use relata::matching::Refinement;
use relata::ontology::Ontology;

use super::options::MatcherOptions;
use super::output::Output;

/// Retype another matcher's pairs, and drop the unrelated ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relata refine shop.owl catalogue.ttl logmap.rdf -o typed.rdf")]
pub struct Refine {
    /// An ontology in any RDF syntax
    source: PathBuf,
    /// The other ontology
    target: PathBuf,
    /// Their pairs, in the Alignment format
    alignment: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Drop nothing: every pair, even of unknown IRIs, gets the best of the six relations
    #[arg(long)]
    keep_all: bool,
    /// Judge each pair by its two classes and their ancestors alone, not by the other pairs
    #[arg(long)]
    isolated: bool,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Refine {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.check_alignment(&[&self.source, &self.target])?;
        let given = Alignment::from_path(&self.alignment)?;
        let (ontologies, matchers) =
            rayon::join(|| Ontology::from_paths(&self.source, &self.target), || self.matcher.load());
        let [source, target] = &ontologies?;
        log::info!("{} correspondences to refine", given.correspondences().len());
        let how = Refinement { keep_all: self.keep_all, isolated: self.isolated };
        let refined = matchers?.with([source, target], |matcher| matcher.refine(source, target, &given, how))?;
        if refined.correspondences().is_empty() && !given.correspondences().is_empty() {
            log::warn!("the alignment is empty: every pair was judged unrelated; --keep-all keeps them");
        }
        self.output.write_alignment(&refined)
    }
}
