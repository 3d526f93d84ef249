//! Which pre-ranked candidates stay.

use crate::alignment::Relation::{Cohyponym, Equal, Narrower};
use crate::matching::features::Evidence;
use crate::matching::pairs::{Pair, Scored, Side};
use crate::matching::task::Task;
use crate::model::Probabilities;
use crate::sets::as_set;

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

fn fit(probabilities: Probabilities, side: Side) -> f32 {
    probabilities[Some(Equal)] + probabilities[Some(side.relation(Narrower))]
}

/// Whether a pair may stay, whatever its rivals are.
pub fn is_possible(task: &Task, evidence: &Evidence) -> bool {
    relatedness(evidence.probabilities) >= 0.0003 || task.given.contains_key(&evidence.pair)
}

/// The pairs that are given, or within a quota of either entity. Sorted.
pub fn kept(task: &Task, scored: &[Scored]) -> Vec<Pair> {
    let mut kept = Vec::from_iter(task.given.keys().copied());
    for side in Side::BOTH {
        let measures: [(&dyn Fn(Probabilities) -> f32, Quota); 2] =
            [(&relatedness, RELATED), (&|it| fit(it, side), PLACES)];
        for (measure, Quota { most, least }) in measures {
            let rated = scored.iter().map(|scored| (measure(scored.probabilities), scored.pair));
            let mut rated: Vec<_> = rated.filter(|&(value, _)| value >= least).collect();
            rated.sort_by(|a, b| a.1[side].cmp(&b.1[side]).then(b.0.total_cmp(&a.0)));
            for pairs in rated.chunk_by(|a, b| a.1[side] == b.1[side]) {
                let bar = BESIDE_SURE * pairs[0].0.powi(2);
                kept.extend(pairs.iter().take(most).filter(|pair| pair.0 >= bar).map(|pair| pair.1));
            }
        }
    }
    as_set(kept)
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
