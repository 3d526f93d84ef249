//! Population-based training (Jaderberg et al. 2017), over the search space of the TaSeR paper's
//! footnote 11.

use std::time::Instant;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::network::Method;
use super::progress::time_left;
use super::trainer::{Hyperparameters, Run, Trainer};
use super::{Example, Random, random_stream};
use crate::Result;

const BATCH_SIZES: [usize; 6] = [4, 8, 16, 32, 64, 128];
/// How many times the members are compared.
const ROUNDS: usize = 8;
/// The chance that a setting is drawn afresh, and not nudged from the donor's.
const RESAMPLING: f64 = 0.25;

pub struct Tuner<'a> {
    pub trainer: &'a Trainer<'a>,
    pub validation: &'a [Example],
    pub method: Method,
    pub seed: u64,
}

impl Tuner<'_> {
    /// The paper's rates are for whole weights. Low-rank factors need higher ones.
    fn rate_scale(&self) -> f32 {
        if self.method == Method::Full { 1.0 } else { 30.0 }
    }

    pub fn first_population(&self, members: usize) -> Vec<Run> {
        let mut random = random_stream(self.seed, 0);
        let member = |_| {
            self.trainer.start(Hyperparameters {
                learning_rate: 10_f32.powf(random.random_range(-6.0..-4.0)) * self.rate_scale(),
                weight_decay: 0.0,
                batch_size: BATCH_SIZES[random.random_range(0..BATCH_SIZES.len())],
                epochs: random.random_range(1..=10_u8).into(),
                seed: random.random_range(1..=40),
            })
        };
        (0..members).map(member).collect()
    }

    fn mutated(&self, settings: Hyperparameters, random: &mut Random) -> Hyperparameters {
        let mut mutate = |value: f32, low: f32, high: f32| match random.random_bool(RESAMPLING) {
            true => random.random_range(low..high),
            false => value * if random.random() { 1.2 } else { 0.8 },
        };
        Hyperparameters {
            learning_rate: mutate(settings.learning_rate, 1e-5 * self.rate_scale(), 5e-5 * self.rate_scale()),
            weight_decay: mutate(settings.weight_decay, 0.0, 0.3),
            batch_size: match (random.random_bool(RESAMPLING), random.random()) {
                (true, _) => BATCH_SIZES[random.random_range(0..BATCH_SIZES.len())],
                (false, true) => (settings.batch_size * 2).min(BATCH_SIZES[BATCH_SIZES.len() - 1]),
                (false, false) => (settings.batch_size / 2).max(BATCH_SIZES[0]),
            },
            ..settings
        }
    }

    /// Trains the population from a round onwards and returns its best member. After each round the
    /// worst quarter become mutated copies of the best quarter.
    pub fn tune(
        &self,
        first_round: usize,
        mut population: Vec<Run>,
        mut after_round: impl FnMut(usize, &[Run]) -> Result<()>,
    ) -> Result<Run> {
        let started = Instant::now();
        for round in first_round + 1..=ROUNDS {
            let mut ranked = Vec::new();
            for mut run in population {
                let until = (self.trainer.length(&run) * round).div_ceil(ROUNDS);
                self.trainer.advance(&mut run, until, |_, _| Ok(()))?;
                ranked.push((self.trainer.fit(&run, self.validation)?.loss, run));
            }
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            let left = started.elapsed().as_secs_f64() * (ROUNDS - round) as f64 / (round - first_round) as f64;
            let (best, median) = (ranked[0].0, ranked[ranked.len() / 2].0);
            log::info!(
                "round {round} of {ROUNDS}: validation loss {best:.3} at best, {median:.3} at the median, {}",
                time_left(left)
            );
            population = ranked.into_iter().map(|(_, run)| run).collect();
            if round < ROUNDS {
                let (quarter, random) = ((population.len() / 4).max(1), &mut random_stream(self.seed, round as u64));
                for loser in population.len() - quarter..population.len() {
                    let donor = population[..quarter].choose(random).unwrap_or(&population[0]).clone();
                    population[loser] = Run { hyperparameters: self.mutated(donor.hyperparameters, random), ..donor };
                }
                after_round(round, &population)?;
            }
        }
        Ok(population.swap_remove(0))
    }
}
