//! One trainer for every model: Adagrad on the few rows that a fact touches, on all cores at once.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::Training;
use super::arithmetic::{add_scaled, dot, vectorized};
use super::models::Scorer;
use crate::progress;
use crate::synonyms::graph::Fact;
use crate::training::Random;

const FACTS_PER_JOB: usize = 4096;
/// A property takes one step for up to this many facts, since its row is the one that cores contend for.
const BATCH: usize = 16;
/// By which a fact should outscore a corrupted one, in a translation.
const MARGIN: f32 = 2.0;
/// The other models' weight decay.
const DECAY: f32 = 1e-3;

/// A row of numbers for each entity, or for each property.
pub struct Table {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Table {
    /// Rows of about unit length.
    pub fn random(height: usize, width: usize, random: &mut Random) -> Self {
        let bound = (3.0 / width as f32).sqrt();
        Self { width, values: (0..height * width).map(|_| random.random_range(-bound..bound)).collect() }
    }

    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.width..][..self.width]
    }

    fn share(&mut self) -> Vec<Mutex<Row<'_>>> {
        self.values.chunks_mut(self.width).map(|values| Mutex::new(Row { values, squares: 0.0 })).collect()
    }
}

struct Row<'a> {
    values: &'a mut [f32],
    /// Adagrad's sum of mean squared gradients. One for the whole row halves the memory.
    squares: f32,
}

fn lock<'a, 'b>(row: &'a Mutex<Row<'b>>) -> MutexGuard<'a, Row<'b>> {
    row.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn train(training: &Training, facts: &mut [Fact], [entities, properties]: &mut [Table; 2], random: &mut Random) {
    let widths = [entities.width, properties.width, entities.width, entities.width];
    let (entities, properties) = (entities.share(), properties.share());
    let (bar, started) = (progress::start("training", training.epochs), Instant::now());
    let mut loss = 0.0;
    for _ in 0..training.epochs {
        facts.shuffle(random);
        let seed = random.random();
        let jobs = facts.par_chunks_mut(FACTS_PER_JOB).enumerate().map_init(
            || Worker {
                training,
                scorer: training.model.scorer(training.dimensions),
                entities: &entities,
                properties: &properties,
                rows: widths.map(|width| vec![0.0; width]),
                gradients: widths.map(|width| vec![0.0; width]),
            },
            |worker, (job, facts)| {
                let mut random = Random::seed_from_u64(seed);
                random.set_stream(job as u64);
                facts.sort_by_key(|fact| fact.property);
                let batches = facts.chunk_by(|a, b| a.property == b.property).flat_map(|run| run.chunks(BATCH));
                batches
                    .map(|batch| {
                        vectorized(
                            #[inline(always)]
                            || worker.learn_batch(batch, &mut random),
                        )
                    })
                    .sum::<f32>()
            },
        );
        loss = jobs.sum::<f32>() / facts.len() as f32;
        bar.advance(1);
    }
    let seconds = started.elapsed().as_secs_f64() / training.epochs as f64;
    log::info!("trained on {} facts: {seconds:.3} s an epoch, last loss {loss:.3}", facts.len());
}

/// Works on copies, and holds a row's lock only to read it or to update it.
struct Worker<'a, 'b> {
    training: &'a Training,
    scorer: Box<dyn Scorer>,
    entities: &'a [Mutex<Row<'b>>],
    properties: &'a [Mutex<Row<'b>>],
    /// The subject, the property, the object, and the entity that corrupts the fact.
    rows: [Vec<f32>; 4],
    gradients: [Vec<f32>; 4],
}

impl Worker<'_, '_> {
    /// Learns facts of one property, and returns their loss.
    #[inline(always)]
    fn learn_batch(&mut self, batch: &[Fact], random: &mut Random) -> f32 {
        let row = &self.properties[batch[0].property as usize];
        self.rows[1].copy_from_slice(lock(row).values);
        let mut loss = 0.0;
        for fact in batch {
            loss += self.learn(fact, random);
        }
        lock(row).step(&mut self.gradients[1], self.training, batch.len() as f32);
        loss
    }

    /// Moves the entities, adds to the property's gradient, and returns the loss.
    #[inline(always)]
    fn learn(&mut self, fact: &Fact, random: &mut Random) -> f32 {
        let Self { training, scorer, entities, rows: [s, p, o, stranger], gradients, .. } = self;
        let [to_s, to_p, to_o, to_stranger] = gradients;
        let is_translation = training.model.is_translation();
        let (subject, object) = (&entities[fact.subject as usize], &entities[fact.object as usize]);
        s.copy_from_slice(lock(subject).values);
        o.copy_from_slice(lock(object).values);
        let true_score = scorer.score([s, p, o]);
        let (mut loss, mut true_slope) = if is_translation { (0.0, 0.0) } else { softplus(-true_score) };
        let share = 1.0 / training.negatives as f32;
        for _ in 0..training.negatives {
            let row = &entities[random.random_range(0..entities.len())];
            stranger.copy_from_slice(lock(row).values);
            let (rows, gradients): ([&[f32]; 3], [&mut [f32]; 3]) = match random.random() {
                true => ([stranger, p, o], [to_stranger, to_p, to_o]),
                false => ([s, p, stranger], [to_s, to_p, to_stranger]),
            };
            let score = scorer.score(rows);
            let (cost, slope) = if is_translation { hinge(MARGIN + score - true_score) } else { softplus(score) };
            loss += share * cost;
            if slope > 0.0 {
                true_slope += if is_translation { share } else { 0.0 };
                scorer.add_gradient(rows, share * slope, gradients);
                lock(row).step_entity(to_stranger, training, 0.0);
            }
        }
        if true_slope > 0.0 {
            scorer.add_gradient([s, p, o], -true_slope, [to_s, to_p, to_o]);
        }
        if loss > 0.0 {
            lock(subject).step_entity(to_s, training, 1.0);
            lock(object).step_entity(to_o, training, 1.0);
        }
        loss
    }
}

impl Row<'_> {
    /// Descends, with the decay that is due for some true facts, and clears the gradient.
    #[inline(always)]
    fn step(&mut self, gradient: &mut [f32], training: &Training, facts: f32) {
        if facts > 0.0 && !training.model.is_translation() {
            add_scaled(gradient, DECAY * facts, self.values);
        }
        self.squares += dot(gradient, gradient) / gradient.len() as f32;
        let rate = training.learning_rate / (self.squares.sqrt() + 1e-8);
        for (value, slope) in self.values.iter_mut().zip(gradient) {
            *value -= rate * std::mem::take(slope);
        }
    }

    /// A translation could meet any margin by pushing its entities outwards, so they stay within the unit ball.
    #[inline(always)]
    fn step_entity(&mut self, gradient: &mut [f32], training: &Training, facts: f32) {
        self.step(gradient, training, facts);
        if training.model.is_translation() {
            let factor = dot(self.values, self.values).sqrt().max(1.0).recip();
            self.values.iter_mut().for_each(|value| *value *= factor);
        }
    }
}

/// The value and the slope.
fn hinge(x: f32) -> (f32, f32) {
    if x > 0.0 { (x, 1.0) } else { (0.0, 0.0) }
}

/// The value and the slope. Far below zero both count as zero, which saves most updates late in training.
fn softplus(x: f32) -> (f32, f32) {
    match x {
        ..-6.0 => (0.0, 0.0),
        10.0.. => (x, 1.0),
        _ => ((1.0 + x.exp()).ln(), 1.0 / (1.0 + (-x).exp())),
    }
}
