//! Filtered link prediction, which shows whether an embedding has learnt anything.

use rayon::prelude::*;

use super::Training;
use super::arithmetic::dot;
use super::trainer::Table;
use crate::synonyms::graph::{Fact, NodeId};

/// How well the subjects and objects of held-out facts rank among all entities, other true answers aside.
#[derive(Clone, Copy, Debug)]
pub struct LinkPrediction {
    /// The mean of 1 / rank.
    pub mean_reciprocal_rank: f64,
    /// The share that rank first.
    pub hits_at_1: f64,
    /// The share that rank among the first ten.
    pub hits_at_10: f64,
}

impl LinkPrediction {
    pub(super) fn measure(training: &Training, tables: &[Table; 2], held_out: &[Fact], all: &[Fact]) -> Self {
        let mut known = all.to_vec();
        known.par_sort_unstable();
        let ranks =
            held_out.par_iter().flat_map_iter(|fact| [0, 2].map(|end| rank(training, tables, &known, fact, end)));
        let ranks: Vec<_> = ranks.collect();
        let mean = |of: fn(f64) -> f64| ranks.iter().copied().map(of).sum::<f64>() / ranks.len() as f64;
        Self {
            mean_reciprocal_rank: mean(f64::recip),
            hits_at_1: mean(|rank| f64::from(rank <= 1.0)),
            hits_at_10: mean(|rank| f64::from(rank <= 10.0)),
        }
    }
}

/// `end` is 0 for the subject and 2 for the object. Ties count against the true answer.
fn rank(training: &Training, [entities, properties]: &[Table; 2], known: &[Fact], fact: &Fact, end: usize) -> f64 {
    let mut scorer = training.model.scorer(training.dimensions);
    let mut rows = [entities.row(fact.subject), properties.row(fact.property), entities.row(fact.object)];
    // Where the score is linear in the entity, it is the entity times the gradient.
    let mut gradients = rows.map(|row| vec![0.0; row.len()]);
    scorer.add_gradient(rows, 1.0, gradients.each_mut().map(Vec::as_mut_slice));
    let mut score = |entity: NodeId| {
        rows[end] = entities.row(entity);
        if training.model.is_translation() { scorer.score(rows) } else { dot(rows[end], &gradients[end]) }
    };
    let with = |entity| if end == 0 { Fact { subject: entity, ..*fact } } else { Fact { object: entity, ..*fact } };
    let true_score = score(if end == 0 { fact.subject } else { fact.object });
    let all = 0..(entities.values.len() / entities.width) as NodeId;
    1.0 + all.filter(|&entity| score(entity) >= true_score && known.binary_search(&with(entity)).is_err()).count()
        as f64
}
