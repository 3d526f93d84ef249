//! Retyping the pairs that another matcher found.

use super::Matcher;
use super::repair::repair;
use super::statement::stated;
use super::task::locate;
use crate::Result;
use crate::alignment::Alignment;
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
    /// Judge each pair by its two classes and their ancestors alone, not by the other pairs, and repair nothing.
    pub isolated: bool,
}

impl Matcher {
    /// Gives each pair its relation, drops the unrelated ones and repairs the rest. The relations and confidences that
    /// came in are not read. A cell between things that are no classes here, such as properties, stays
    /// as it is.
    pub fn refine(
        &self,
        source: &Ontology,
        target: &Ontology,
        alignment: &Alignment,
        how: Refinement,
    ) -> Result<Alignment> {
        let cells = alignment.correspondences();
        let unknown: Vec<_> = cells.iter().filter(|cell| locate(cell, [source, target]).is_none()).collect();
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
        let pairs = as_set(cells.iter().filter_map(|cell| locate(cell, [source, target])).collect());
        let (evidence, judgements) = self.judge([source, target], &pairs, how.isolated)?;
        let kept = pairs.iter().zip(judgements).filter(|(_, judgement)| {
            how.keep_all || judgement[None] <= UNRELATED_ODDS * judgement[Some(judgement.best_relation())]
        });
        let decided: Vec<_> = kept
            .map(|(&pair, judgement)| (pair, judgement.best_relation(), judgement[Some(judgement.best_relation())]))
            .collect();
        let repaired = match how.keep_all || how.isolated {
            true => decided.iter().map(|cell| Some(cell.1)).collect(),
            false => repair([source, target], std::iter::empty(), &decided),
        };
        let table = if how.isolated { &self.combiner.isolated } else { &self.combiner.refine };
        let typed = stated([source, target], &decided, repaired, table, &evidence).into_iter();
        Ok(typed.chain(unknown.into_iter().filter(|_| !how.keep_all).cloned()).collect())
    }
}
