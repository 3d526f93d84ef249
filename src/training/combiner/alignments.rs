//! Alignments as people and other matchers hand them to `refine`, drawn from the references.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Lesson;
use super::reference::{Reference, TruePair};
use crate::Result;
use crate::alignment::Relation;
use crate::matching::features::Evidence;
use crate::matching::pairs::{Pair, Side};
use crate::matching::pipeline::measure_given;
use crate::model::Typer;
use crate::sets::as_set;
use crate::training::Random;

const ALIGNMENTS_PER_CASE: usize = 6;
/// Bounds the time that the classifier takes on one reference.
const MOST_PAIRS: usize = 1200;

/// Several alignments of each case, measured.
pub fn drawn<'a>(
    lessons: &[Lesson<'a>],
    typer: &Typer,
    random: &mut Random,
) -> Result<Vec<(Lesson<'a>, Vec<Evidence>)>> {
    let mut alignments = Vec::new();
    for &lesson in lessons {
        let stated = lesson.reference.true_pairs().iter().filter(|(_, cell)| cell.measure > 0.0);
        // In the order of the source, so that a cut keeps each class with all its pairs.
        let mut pairs = as_set(stated.map(|(&pair, _)| pair).collect());
        pairs.truncate(MOST_PAIRS);
        if let Reference::Crosswalk { .. } = lesson.reference {
            // A reference without subsumptions would only teach that every pair is equivalent.
            if pairs.iter().any(|&pair| lesson.reference.label(pair) != Some(Relation::Equal)) {
                alignments.push((lesson, measure_given(lesson.task, typer, &pairs)?));
            }
            continue;
        }
        pairs.extend(wrong_pairs(lesson, &pairs, random));
        let evidence = measure_given(lesson.task, typer, &as_set(pairs))?;
        alignments.extend((0..ALIGNMENTS_PER_CASE).map(|_| (lesson, alignment(&evidence, lesson.reference, random))));
    }
    Ok(alignments)
}

/// About as many pairs as an alignment would state, none of them true: random pairings, and near misses
/// that replace one class of a true pair by a relative.
fn wrong_pairs(lesson: Lesson, pairs: &[Pair], random: &mut Random) -> Vec<Pair> {
    let true_pairs = lesson.reference.true_pairs();
    let pairs: Vec<_> = pairs.iter().copied().filter(|pair| true_pairs[pair].measure == 1.0).collect();
    let mut draw = |mut pair: Pair| {
        let side = *Side::BOTH.choose(random)?;
        let ontology = lesson.task.indexes[side].ontology;
        pair[side] = match random.random_range(0..4) {
            0 => *ontology[ontology.ancestors(pair[side]).take(2).last()?].children.choose(random)?,
            1 => random.random_range(ontology.ids()),
            _ => pairs.choose(random)?[side],
        };
        (!true_pairs.contains_key(&pair)).then_some(pair)
    };
    pairs.iter().filter_map(|&pair| (0..4).find_map(|_| draw(pair))).collect()
}

/// Clean or with wrong pairs mixed in, and with all of the reference's subsumptions or only some.
fn alignment(evidence: &[Evidence], reference: &Reference, random: &mut Random) -> Vec<Evidence> {
    let mut one_of = |choices: &[f64]| choices[random.random_range(0..choices.len())];
    let (wrong, unequal, farther) =
        (one_of(&[0.0, 0.0, 0.2, 1.0]), one_of(&[0.05, 0.2, 0.6, 1.0, 1.0]), one_of(&[0.0, 0.0, 0.1, 0.5]));
    let keeps = |evidence: &Evidence| match reference.true_pairs().get(&evidence.pair) {
        Some(TruePair { relation: Relation::Equal, .. }) => 1.0,
        Some(TruePair { measure: 1.0, .. }) => unequal,
        Some(_) => unequal * farther,
        None => wrong * unequal.sqrt(),
    };
    evidence.iter().filter(|evidence| random.random_bool(keeps(evidence))).cloned().collect()
}
