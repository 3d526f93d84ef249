use std::path::PathBuf;

use relata::matching::{Mapping, RelationKind};
use relata::report::AlignmentPage;

use super::options::{MatcherOptions, Relations};
use super::output::Output;
use super::report::{Review, title};
use super::sides::Decisions;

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
    /// An ontology or a taxonomy: RDF, OWL, OBO, a spreadsheet or a list; FILE#SHEET names a workbook's sheet
    source: PathBuf,
    /// The other ontology
    target: PathBuf,
    #[command(flatten)]
    decisions: Decisions,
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
        let reference = self.review.prepare(&self.output, read.chain(&self.decisions.paths))?;
        let reader = self.matcher.reader()?.with_lists();
        let (sides, matchers) =
            rayon::join(|| reader.read_with_rows(&self.source, &self.target), || self.matcher.load());
        let (rows, target) = &sides?;
        let source = &rows.ontology;
        log::info!("{} source and {} target classes", source.classes().len(), target.classes().len());
        let (trusted, kinds) = (self.decisions.read(rows, target, &self.output)?, &self.relations.kinds);
        let (alignment, mapping) = matchers?.with([source, target], |matcher| match self.review.is_wanted() {
            true => matcher.extend_with_candidates([source, target], &trusted, kinds),
            false => Ok((matcher.extend(source, target, &trusted, kinds)?, Mapping::default())),
        })?;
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
        self.review.deliver(&self.output, page, &mapping)
    }
}
