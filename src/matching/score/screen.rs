//! Which pre-ranked candidates stay.

use rayon::prelude::*;

use crate::alignment::Relation::Cohyponym;
use crate::matching::features::Evidence;
use crate::matching::pairs::{Scored, Side};
use crate::matching::task::Task;
use crate::model::Probabilities;

/// How many of an entity's pairs stay, and how likely they must be.
#[derive(Clone, Copy)]
struct Quota {
    most: usize,
    least: f32,
}

/// By the probability of any relation.
const RELATED: Quota = Quota { most: 6, least: 0.01 };
/// By the probability that the partner is the entity's equivalent or its broader class. The pre-ranking sees little of
/// the hierarchies, and so underrates many a broader class.
const PLACES: Quota = Quota { most: 12, least: 0.001 };
/// How likely an entity's other pairs must be where one is sure.
const BESIDE_SURE: f32 = 0.01;

/// Siblings are many and seldom wanted, so they count for less.
fn relatedness(probabilities: Probabilities) -> f32 {
    1.0 - probabilities[None] - 0.95 * probabilities[Some(Cohyponym)]
}

/// The most pairs that stay in all: about eight for each entity of a task with a thousand, and one where there are 200,000.
fn budget(task: &Task) -> usize {
    const FOR_MAPPING: f32 = 3.0;
    let entities = task.indexes.iter().map(|index| index.entities.len()).sum::<usize>() as f32;
    (120.0 * entities.powf(0.61) * if task.is_mapping { FOR_MAPPING } else { 1.0 }) as usize
}

fn is_given(task: &Task, scored: &Scored) -> bool {
    task.given.contains_key(&scored.pair)
}

/// Keeps the given pairs, those that may well be stated, and the likeliest others up to about `count` in all.
fn cut(task: &Task, scored: &mut Vec<Scored>, count: usize) {
    const PROMISING: f32 = 0.15;
    let others = scored.iter().filter(|scored| !is_given(task, scored));
    let mut values = Vec::from_iter(others.map(|scored| relatedness(scored.probabilities)));
    if values.len() > count {
        let bar = values.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1.min(PROMISING);
        scored.retain(|scored| relatedness(scored.probabilities) >= bar || is_given(task, scored));
    }
}

/// Adds those of some more pairs that may stay. Of a huge task, a few times the budget is held until all have come.
pub fn add(task: &Task, scored: &mut Vec<Scored>, more: impl Iterator<Item = Scored>) {
    const SPARE: usize = 3;
    scored.extend(more.filter(|scored| relatedness(scored.probabilities) >= PLACES.least || is_given(task, scored)));
    cut(task, scored, SPARE * budget(task));
}

/// Keeps the pairs that are given, and the likeliest of those within a quota of either entity.
pub fn keep(task: &Task, scored: &mut Vec<Scored>) {
    let mut is_kept = Vec::from_iter(scored.iter().map(|scored| is_given(task, scored)));
    for side in Side::BOTH {
        let measures: [(&(dyn Fn(Probabilities) -> f32 + Sync), Quota); 2] =
            [(&relatedness, RELATED), (&|it| side.fit(it), PLACES)];
        for (measure, Quota { most, least }) in measures {
            let rated =
                scored.iter().zip(0_u32..).map(|(it, place)| (it.pair[side] as u32, measure(it.probabilities), place));
            let mut rated: Vec<_> = rated.filter(|&(_, value, _)| value >= least).collect();
            rated.par_sort_unstable_by_key(|&(entity, value, place)| (entity, !value.to_bits(), place));
            for pairs in rated.chunk_by(|a, b| a.0 == b.0) {
                let bar = BESIDE_SURE * pairs[0].1.powi(2);
                pairs.iter().take(most).filter(|pair| pair.1 >= bar).for_each(|pair| is_kept[pair.2 as usize] = true);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    scored.retain(|_| is_kept.next() == Some(true));
    cut(task, scored, budget(task));
    scored.shrink_to_fit();
}

/// Keeps the likeliest pairs of each term of a list. `evidence` is sorted by pair.
pub fn keep_likeliest_of_terms(evidence: &mut Vec<Evidence>) {
    let terms = evidence.chunk_by(|a, b| a.pair[Side::Source] == b.pair[Side::Source]);
    let bars = terms.flat_map(|term| {
        let mut values = Vec::from_iter(term.iter().map(|evidence| relatedness(evidence.probabilities)));
        values.sort_by(|a, b| b.total_cmp(a));
        std::iter::repeat_n(values[PLACES.most.min(values.len()) - 1], term.len())
    });
    let mut bars = Vec::from_iter(bars).into_iter();
    evidence.retain(|evidence| Some(relatedness(evidence.probabilities)) >= bars.next());
}
