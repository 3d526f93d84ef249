//! The relation classifier's opinion of a pair.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::Result;
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::matching::pairs::{Pair, Side};
use crate::matching::task::Task;
use crate::model::{CONTEXT_MARK, Probabilities, Typer};

const FEATURES: [Feature; 4] =
    [Feature::ClassifierEqual, Feature::ClassifierNarrower, Feature::ClassifierPart, Feature::ClassifierSibling];
/// The pre-ranking's opinion of a surer pair stands.
const LEAST_DOUBT: f32 = 0.03;
/// The classifier was trained on short names. This is the most bytes of the two together.
const LONGEST_NAMES: usize = 120;
/// A wrong equivalence also loses all that follows from it.
const WEIGHT_OF_EQUAL: f32 = 3.0;

/// The classifier's answers for one task, so that scoring it again costs nothing.
#[derive(Default)]
pub struct Opinions(Mutex<FxHashMap<Pair, Probabilities>>);

fn names(task: &Task, evidence: &Evidence) -> (String, String) {
    task.terms(evidence.pair, evidence.names).map(|term| term.text.to_string()).into()
}

/// Each name followed by that of its entity's parent, as the classifier was trained to read it.
fn in_context(task: &Task, evidence: &Evidence) -> (String, String) {
    let texts = Side::BOTH.map(|side| {
        let (view, name) = (task.view(evidence.pair, side), &task.terms(evidence.pair, evidence.names)[side].text);
        let mut parents = view.own.path().iter().map(|&above| &view.own_index[above].name().text);
        parents
            .find(|&parent| parent != name && !parent.is_empty())
            .map_or_else(|| name.to_string(), |parent| format!("{name}{CONTEXT_MARK}{parent}"))
    });
    texts.into()
}

fn set(evidence: &mut Evidence, opinion: Probabilities) {
    Side::BOTH.into_iter().for_each(|side| evidence.views[side].set_odds(FEATURES, side.view(opinion)));
}

/// How many of a search's pairs are classified. The classifier changes few answers where many names are the same on both
/// sides, and takes three times as long without early exits.
fn budget(task: &Task, typer: &Typer, any: &Evidence) -> usize {
    const USUAL: usize = 1500;
    const WITHOUT_EXITS: usize = 700;
    let [first, second] = task.indexes.each_ref().map(|index| index.entities.len());
    let anchored = any.views.iter().map(|view| view.get(Feature::AnchoredShare)).fold(0.0, f32::max);
    let count = (USUAL + first.min(second) / 8) as f32 * (1.0 - 2.0 * anchored).max(0.3);
    let most = if typer.has_exits() { usize::MAX } else { WITHOUT_EXITS + first.min(second) / 8 };
    (count as usize).min(most).min(100 + 2 * (first + second))
}

/// Classifies the candidates whose pre-ranking is most in doubt. For the others, the pre-ranking stands in.
pub fn add_to_candidates(task: &Task, typer: &Typer, opinions: &Opinions, evidence: &mut [Evidence]) -> Result<()> {
    let doubt = |evidence: &Evidence| {
        let variance =
            |relation| evidence.probabilities[Some(relation)] * (1.0 - evidence.probabilities[Some(relation)]);
        WEIGHT_OF_EQUAL * variance(Equal) + variance(Narrower) + variance(Broader)
    };
    let is_readable = |evidence: &Evidence| {
        let lengths = task.terms(evidence.pair, evidence.names).map(|term| term.text.len());
        !lengths.contains(&0) && lengths[0] + lengths[1] <= LONGEST_NAMES
    };
    let mut doubtful: Vec<_> = evidence.par_iter().filter(|evidence| is_readable(evidence)).collect();
    doubtful.par_sort_by_cached_key(|evidence| std::cmp::Reverse(doubt(evidence).max(0.0).to_bits()));
    doubtful.truncate(evidence.first().map_or(0, |any| budget(task, typer, any)));
    doubtful.retain(|evidence| doubt(evidence) >= LEAST_DOUBT);
    let chosen = crate::sets::as_set(doubtful.iter().map(|evidence| evidence.pair).collect());
    let mut opinions = opinions.0.lock().unwrap_or_else(PoisonError::into_inner);
    doubtful.retain(|evidence| !opinions.contains_key(&evidence.pair));
    let texts = doubtful.iter().map(|evidence| {
        // Only their parents tell two of one name apart, or say what a single word means.
        let is_ambiguous = |side| {
            task.view(evidence.pair, side).own.namesake.is_some()
                || task.terms(evidence.pair, evidence.names)[side].stems.len() == 1
        };
        let needs_context = evidence.views[0].get(Feature::SameName) > 0.0 || Side::BOTH.into_iter().any(is_ambiguous);
        if typer.reads_context() && needs_context { in_context(task, evidence) } else { names(task, evidence) }
    });
    let answers = typer.classify(&texts.collect::<Vec<_>>())?;
    opinions.extend(doubtful.iter().map(|evidence| evidence.pair).zip(answers));
    let opinions = &*opinions;
    evidence.par_iter_mut().for_each(|evidence| {
        let is_classified = chosen.binary_search(&evidence.pair).is_ok();
        set(evidence, if is_classified { opinions[&evidence.pair] } else { evidence.probabilities });
        evidence
            .views
            .iter_mut()
            .for_each(|features| features.set([(Feature::Unclassified, f32::from(!is_classified))]));
    });
    Ok(())
}

/// Classifies every pair, with and without the parents' names, and leaves the mean as its probabilities.
pub fn add_to_given(task: &Task, typer: &Typer, evidence: &mut [Evidence]) -> Result<()> {
    let second_reading = if typer.reads_context() { in_context } else { names };
    let texts: Vec<_> =
        evidence.iter().flat_map(|evidence| [names(task, evidence), second_reading(task, evidence)]).collect();
    for (evidence, [bare, in_context]) in evidence.iter_mut().zip(typer.classify(&texts)?.as_chunks().0) {
        evidence.probabilities = bare.averaged_with(*in_context);
        set(evidence, evidence.probabilities);
    }
    Ok(())
}
