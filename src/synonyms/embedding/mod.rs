//! The method of Kalo, Ehler and Balke (2019): synonyms are outliers among the distances between
//! the properties' representations in a knowledge graph embedding.

mod arithmetic;
mod holographic;
mod models;
mod outliers;
mod prediction;
mod sample;
mod trainer;
mod vectors;

use rand::SeedableRng;
use rand::seq::SliceRandom;

pub use models::EmbeddingModel;
pub use outliers::Distance;
pub use prediction::LinkPrediction;
use trainer::Table;
pub use vectors::Vectors;

use super::graph::{Fact, Graph, NodeId};
use crate::sets::as_set;
use crate::training::Random;
use crate::{Error, Result};

/// 8 GiB.
const MOST_PARAMETERS: usize = 1 << 31;

/// How to train an embedding. On one thread, a seed always gives the same vectors.
#[derive(Clone, Debug)]
pub struct Training {
    /// Which embedding.
    pub model: EmbeddingModel,
    /// Of an entity's vector. ComplEx's are complex, and ANALOGY adds half as many complex ones.
    pub dimensions: usize,
    /// Passes over the facts.
    pub epochs: usize,
    /// Corrupted facts for each true one.
    pub negatives: usize,
    /// Adagrad's.
    pub learning_rate: f32,
    /// Train on about this many facts at most, drawn so that every property has some.
    pub sample: Option<usize>,
    /// Keep this many facts out of the training, to measure link prediction on.
    pub held_out: usize,
    /// Of every random choice.
    pub seed: u64,
}

impl Training {
    /// Trains on the facts between entities. A property with only literal objects gets no vector.
    pub fn run(&self, graph: &Graph) -> Result<(Vectors, Option<LinkPrediction>)> {
        let refuse = |message: &str| Err(Error::Invalid(message.into()));
        if self.dimensions.min(self.epochs).min(self.negatives) == 0
            || !(f32::MIN_POSITIVE..=10.0).contains(&self.learning_rate)
        {
            return refuse(
                "dimensions, epochs and negatives must be above 0, and the learning rate above 0 and at most 10",
            );
        }
        let mut random = Random::seed_from_u64(self.seed);
        let mut facts: Vec<_> =
            graph.facts().iter().filter(|fact| graph.form(fact.object).is_none()).copied().collect();
        if let Some(most) = self.sample {
            facts = sample::sample(facts, graph.properties().len(), most.max(1), &mut random);
        }
        if facts.is_empty() {
            return refuse(
                "an embedding needs facts between entities, and these objects are all literals; use the default method",
            );
        } else if facts.len() <= self.held_out {
            return refuse("holding out that many facts leaves none to train on");
        }
        let heights = [renumber_entities(&mut facts, graph.node_count()), graph.properties().len()];
        let widths = self.model.widths(self.dimensions.min(1 << 16));
        if self.dimensions > 1 << 16 || heights[0] * widths[0] + heights[1] * widths[1] > MOST_PARAMETERS {
            return refuse("this embedding is over the limit of 8 GiB; give it fewer dimensions, or a sample");
        }
        let mut tables = [0, 1].map(|table| Table::random(heights[table], widths[table], &mut random));
        facts.shuffle(&mut random);
        trainer::train(self, &mut facts[self.held_out..], &mut tables, &mut random);
        if !tables.iter().flat_map(|table| &table.values).all(|value| value.is_finite()) {
            return refuse("the training diverged; lower the learning rate");
        }
        let (held_out, trained) = facts.split_at(self.held_out);
        let prediction = (self.held_out > 0).then(|| LinkPrediction::measure(self, &tables, held_out, &facts));
        let ids = as_set(trained.iter().map(|fact| fact.property).collect());
        Ok((Vectors(ids.into_iter().map(|id| (id, tables[1].row(id).to_vec())).collect()), prediction))
    }
}

/// Leaves no gaps for literals, or for nodes outside a sample, and returns the number of entities.
fn renumber_entities(facts: &mut [Fact], node_count: usize) -> usize {
    let (mut numbers, mut count) = (vec![None; node_count], 0 as NodeId);
    for node in facts.iter_mut().flat_map(|fact| [&mut fact.subject, &mut fact.object]) {
        *node = *numbers[*node as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}
