use std::path::PathBuf;

use relata::alignment::Alignment;
use relata::matching::RelationKind;
use relata::report::AlignmentPage;

use super::options::{MatcherOptions, Relations};
use super::output::Output;
use super::report::{Review, title, warn_of_misfit};

/// Find the related classes of two ontologies, and say how they relate
#[derive(clap::Args)]
#[command(
    after_help = "The name of the result picks its format: .tsv is SSSOM, .ttl is OWL and SKOS, and any other is Alignment XML.

Examples:
  relata match shop.owl catalogue.ttl -o alignment.rdf --report review.html
  relata match shop.owl catalogue.ttl --input-alignment review.sssom.tsv -o alignment.ttl
  relata match mouse.owl human.owl --relations equivalence"
)]
pub struct Match {
    /// An ontology or a taxonomy: RDF, OWL, OBO, CSV or TSV
    source: PathBuf,
    /// The other ontology
    target: PathBuf,
    /// Trusted pairs, as Alignment XML, SSSOM or statements: they guide the search and stay in the result. Rejected ones stay out
    #[arg(long, value_name = "FILE")]
    input_alignment: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    review: Review,
    #[command(flatten)]
    relations: Relations,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Match {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = [&self.source, &self.target];
        let read = inputs.into_iter().chain(self.matcher.files());
        self.output.check(read.clone())?;
        let reference = self.review.prepare(&self.output, read.chain(&self.input_alignment))?;
        let trusted = self.input_alignment.as_ref().map(Alignment::from_path).transpose()?.unwrap_or_default();
        if let Some(path) = &self.input_alignment {
            self.output.check_replacing(path, &trusted)?;
        }
        let (ontologies, matchers) =
            rayon::join(|| self.matcher.reader()?.read_both(&self.source, &self.target), || self.matcher.load());
        let [source, target] = &ontologies?;
        let trusted = trusted.oriented([source, target]);
        log::info!("{} source and {} target classes", source.classes().len(), target.classes().len());
        if let Some(path) = &self.input_alignment {
            warn_of_misfit(path, &trusted, [source, target]);
        }
        let alignment = matchers?
            .with([source, target], |matcher| matcher.extend(source, target, &trusted, &self.relations.kinds))?;
        let empty = [(source, &self.source), (target, &self.target)]
            .into_iter()
            .find(|(ontology, _)| ontology.classes().is_empty() && alignment.stated().next().is_none());
        if let Some((_, path)) = empty {
            log::warn!("nothing to match: {} has no classes or SKOS concepts", path.display());
        } else if alignment.stated().next().is_none() {
            let is_limited = RelationKind::DEFAULT.iter().any(|kind| !self.relations.kinds.contains(kind));
            let within = if is_limited { " in the ways that --relations allows" } else { "" };
            log::warn!("the alignment is empty: no pair of classes is likely enough to be related{within}");
        }
        let page = AlignmentPage {
            names: inputs.map(|path| title(path)),
            ontologies: [source, target],
            alignment: &alignment,
            decided: Some(&trusted),
            reference: reference.as_ref(),
        };
        self.review.deliver(&self.output, page)
    }
}
