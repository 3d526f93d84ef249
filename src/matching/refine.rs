//! Retyping the pairs that another matcher found.

use super::Matcher;
use super::matcher::is_swapped;
use super::pairs::{Pair, Selected};
use super::pipeline;
use super::repair::repair;
use super::score::Question;
use super::statement::stated;
use super::task::locate;
use crate::Result;
use crate::alignment::{Alignment, Correspondence};
use crate::ontology::Ontology;
use crate::sets::as_set;

/// Losing a true pair is worse than keeping a doubtful one, whose confidence shows the doubt. So a
/// pair goes only when being unrelated is this many times likelier than its best relation.
const UNRELATED_ODDS: f32 = 4.0;

/// How to refine an alignment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refinement {
    /// Drop and repair nothing: every pair, even of unknown IRIs, gets the best of the six relations.
    pub keep_all: bool,
    /// Judge each pair without the other pairs, and repair nothing.
    pub isolated: bool,
}

impl Matcher {
    /// Gives each pair its relation, drops the unrelated ones and repairs the rest. The relations and confidences that
    /// came in are not read. A cell between things that are no classes here, such as properties, stays
    /// as it is, and so does one with a relation such as `~`. Rejected cells are dropped.
    pub fn refine(
        &self,
        source: &Ontology,
        target: &Ontology,
        alignment: &Alignment,
        how: Refinement,
    ) -> Result<Alignment> {
        let alignment = &alignment.clone().oriented([source, target]);
        let (foreign, cells): (Vec<_>, Vec<_>) =
            alignment.stated().partition(|cell| cell.predicate.is_foreign() && !how.keep_all);
        log::info!("{} correspondences to refine", cells.len());
        if let Some(example) = foreign.first() {
            log::info!(
                "{} with other relations, such as `{}`, stay as they are",
                foreign.len(),
                example.predicate.symbol()
            );
        }
        let unknown: Vec<_> = cells.iter().copied().filter(|cell| locate(cell, [source, target]).is_none()).collect();
        if !unknown.is_empty() {
            let fate = if how.keep_all { "are typed by the names in their IRIs" } else { "stay as they are" };
            let is_swapped = unknown.iter().any(|cell| locate(cell, [target, source]).is_some());
            let hint = if is_swapped { "; source and target seem to be swapped" } else { "" };
            log::warn!(
                "{} of {} cells are not between classes of these ontologies, and {fate}{hint}",
                unknown.len(),
                cells.len()
            );
        }
        let extended = (how.keep_all && !unknown.is_empty()).then(|| {
            (
                source.with_classes(unknown.iter().map(|cell| &*cell.source)),
                target.with_classes(unknown.iter().map(|cell| &*cell.target)),
            )
        });
        let (source, target) = extended.as_ref().map_or((source, target), |(source, target)| (source, target));
        let pairs = cells.iter().filter_map(|cell| locate(cell, [source, target]));
        let typed = if is_swapped([source, target]) {
            let typed = self.retype([target, source], pairs.map(|[source, target]| [target, source]).collect(), how)?;
            typed.into_iter().map(Correspondence::mirrored).collect()
        } else {
            self.retype([source, target], pairs.collect(), how)?
        };
        let typed = typed.into_iter().map(|cell| {
            let provenance = alignment.find(&cell).map(|given| given.provenance.clone()).unwrap_or_default();
            Correspondence { provenance, ..cell }
        });
        let untouched = unknown.into_iter().filter(|_| !how.keep_all).chain(foreign).cloned();
        Ok(typed.filter(|cell| cell.confidence >= self.min_confidence).chain(untouched).collect())
    }

    fn retype(&self, ontologies: [&Ontology; 2], pairs: Vec<Pair>, how: Refinement) -> Result<Vec<Correspondence>> {
        let (pairs, question) = (as_set(pairs), if how.isolated { Question::Isolated } else { Question::Refine });
        let task = self.task(ontologies, &Alignment::default(), Some(&pairs))?;
        let mut evidence = pipeline::measure_given(&task, self.typer()?, &pairs)?;
        // A classifier of labels alone, like the paper's, answers isolated pairs alone, so that its figures compare.
        if !how.isolated || self.typer()?.reads_context() {
            pipeline::judge(&[&task], std::slice::from_mut(&mut evidence), question, &mut &self.combiner)?;
        }
        let selected = evidence.iter().filter_map(|evidence| {
            let best = evidence.scored().selected(evidence.probabilities.best_relation());
            (how.keep_all || evidence.probabilities[None] <= UNRELATED_ODDS * best.confidence).then_some(best)
        });
        let selected: Vec<Selected> = selected.collect();
        let repaired = if how.keep_all || how.isolated {
            selected.clone()
        } else {
            repair(ontologies, std::iter::empty(), &selected)
        };
        stated(&task, &repaired, &selected, self.combiner.network(question), &evidence)
    }
}
