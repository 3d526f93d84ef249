//! The typer's opinion of each pair.

use super::{Evidence, Feature};
use crate::Result;
use crate::matching::task::{Pair, Task};
use crate::model::{Probabilities, Typer};

/// What the typer says of two names that are the same; asking it would only cost time.
const SAME_NAME: Probabilities = Probabilities([0.97, 0.005, 0.005, 0.005, 0.005, 0.005, 0.005]);

/// Which texts of a pair the typer reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readings {
    /// The names alone and the names with their parents, averaged.
    Both,
    /// The parents only where a name cannot stand alone.
    One,
}

/// The pairs of texts to ask about; `None` for a reading that needs no asking.
fn texts(task: &Task, pair: Pair, readings: Readings, reads_context: bool) -> Vec<Option<(String, String)>> {
    let [first, second] = task.closest_terms(pair);
    let is_settled = readings == Readings::One && first.is_same_as(second);
    let bare = (!is_settled).then(|| (first.text.clone(), second.text.clone()));
    let in_context =
        || Some((task.sides[0].in_context(pair[0], &first.text), task.sides[1].in_context(pair[1], &second.text)));
    let needs_context = |side: usize| {
        let profile = task.viewpoint(pair, side).own;
        profile.namesake.is_some() || !is_settled && profile.terms[0].stems.len() == 1
    };
    match readings {
        Readings::Both if reads_context => vec![bare, in_context()],
        Readings::One if reads_context && (0..2).any(needs_context) => vec![in_context()],
        _ => vec![bare],
    }
}

/// Adds the typer's features, and returns its probabilities.
pub fn add(task: &Task, typer: &Typer, readings: Readings, evidence: &mut [Evidence]) -> Result<Vec<Probabilities>> {
    let texts: Vec<_> =
        evidence.iter().map(|evidence| texts(task, evidence.pair, readings, typer.reads_context())).collect();
    let asked: Vec<_> = texts.iter().flatten().flatten().map(|(first, second)| (first, second)).collect();
    let mut answers = typer.classify(&asked)?.into_iter();
    let opinions = evidence.iter_mut().zip(&texts).map(|(evidence, texts)| {
        let opinions = texts.iter().map(|text| text.as_ref().and_then(|_| answers.next()).unwrap_or(SAME_NAME));
        let opinion = opinions.reduce(Probabilities::averaged_with).unwrap_or(SAME_NAME);
        for (features, opinion) in evidence.views.iter_mut().zip([opinion, opinion.mirrored()]) {
            features.set_odds(
                [Feature::TyperEqual, Feature::TyperNarrower, Feature::TyperPart, Feature::TyperSibling],
                opinion,
            );
        }
        opinion
    });
    Ok(opinions.collect())
}
