//! One trainer for every model: Adagrad on the few rows that a fact touches, on all cores at once.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::Training;
use super::arithmetic::{add_scaled, dot};
use super::models::Scorer;
use crate::progress;
use crate::synonyms::graph::Fact;
use crate::training::Random;

const FACTS_PER_JOB: usize = 4096;
/// By which a fact should outscore a corrupted one, in a translation.
const MARGIN: f32 = 4.0;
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
        let jobs = facts.par_chunks(FACTS_PER_JOB).enumerate().map_init(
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
                facts.iter().map(|fact| worker.learn(fact, &mut random)).sum::<f32>()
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
    /// Takes one step, and returns the loss before it.
    fn learn(&mut self, fact: &Fact, random: &mut Random) -> f32 {
        let Self { training, scorer, entities, properties, rows, gradients } = self;
        let is_translation = training.model.is_translation();
        let shared =
            [&entities[fact.subject as usize], &properties[fact.property as usize], &entities[fact.object as usize]];
        for (copy, row) in rows.iter_mut().zip(shared) {
            copy.copy_from_slice(lock(row).values);
        }
        let ([s, p, o, stranger], [to_s, to_p, to_o, to_stranger]) = (rows, gradients);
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
                lock(row).step(to_stranger, training, true);
            }
        }
        if true_slope > 0.0 || !is_translation {
            scorer.add_gradient([s, p, o], -true_slope, [to_s, to_p, to_o]);
            for ((row, gradient), is_entity) in shared.into_iter().zip([to_s, to_p, to_o]).zip([true, false, true]) {
                if !is_translation {
                    add_scaled(gradient, DECAY, lock(row).values);
                }
                lock(row).step(gradient, training, is_entity);
            }
        }
        loss
    }
}

impl Row<'_> {
    /// Descends, and clears the gradient.
    fn step(&mut self, gradient: &mut [f32], training: &Training, is_entity: bool) {
        self.squares += dot(gradient, gradient) / gradient.len() as f32;
        add_scaled(self.values, -training.learning_rate / (self.squares.sqrt() + 1e-8), gradient);
        gradient.fill(0.0);
        // A translation could meet any margin by pushing its entities outwards.
        if is_entity && training.model.is_translation() {
            let factor = dot(self.values, self.values).sqrt().max(1.0).recip();
            self.values.iter_mut().for_each(|value| *value *= factor);
        }
    }
}

/// The value and the slope.
fn hinge(x: f32) -> (f32, f32) {
    if x > 0.0 { (x, 1.0) } else { (0.0, 0.0) }
}

/// The value and the slope. Far below zero both are zero, since subnormal numbers are slow.
fn softplus(x: f32) -> (f32, f32) {
    match x {
        ..-10.0 => (0.0, 0.0),
        10.0.. => (x, 1.0),
        _ => ((1.0 + x.exp()).ln(), 1.0 / (1.0 + (-x).exp())),
    }
}
