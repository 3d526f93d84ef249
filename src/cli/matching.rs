use std::path::PathBuf;

use relata::alignment::Alignment;
use relata::matching::RelationKind;
use relata::ontology::Ontology;

use super::options::{MatcherOptions, Relations};
use super::output::Output;

/// Find the related classes of two ontologies, and say how they relate
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relata match shop.owl catalogue.ttl -o alignment.rdf\n  relata match mouse.owl human.owl --relations equivalence"
)]
pub struct Match {
    /// An ontology in any RDF syntax
    source: PathBuf,
    /// The other ontology
    target: PathBuf,
    /// Trusted pairs, in the Alignment format: they guide the search and stay in the result
    #[arg(long, value_name = "FILE")]
    input_alignment: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    relations: Relations,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Match {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.check_alignment(&[&self.source, &self.target])?;
        let trusted = self.input_alignment.as_ref().map(Alignment::from_path).transpose()?.unwrap_or_default();
        let (ontologies, matchers) =
            rayon::join(|| Ontology::from_paths(&self.source, &self.target), || self.matcher.load());
        let [source, target] = &ontologies?;
        log::info!("{} source and {} target classes", source.classes().len(), target.classes().len());
        let alignment = matchers?
            .with([source, target], |matcher| matcher.extend(source, target, &trusted, &self.relations.kinds))?;
        let empty = [(source, &self.source), (target, &self.target)]
            .into_iter()
            .find(|(ontology, _)| ontology.classes().is_empty());
        if let Some((_, path)) = empty {
            log::warn!("nothing to match: {} has no classes or SKOS concepts", path.display());
        } else if alignment.correspondences().is_empty() {
            let is_limited = RelationKind::DEFAULT.iter().any(|kind| !self.relations.kinds.contains(kind));
            let within = if is_limited { " in the ways that --relations allows" } else { "" };
            log::warn!("the alignment is empty: no pair of classes is likely enough to be related{within}");
        }
        self.output.write_alignment(&alignment)
    }
}
