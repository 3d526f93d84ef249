//! The training loop.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::example::RUN;
use super::network::{Fit, Method, Network};
use super::optimizer::{AdamW, schedule};
use super::{Example, Random, random_stream};
use crate::model::{CONTEXT_MARK, Engine, Loss, Model};
use crate::{Error, Result};

/// The share of its learnt change that the embedder's matrices keep. With all of it, the embedder forgets the fields
/// that its corpus lacks (Wortsman et al. 2022).
const EMBEDDER_SHARE: f64 = 0.5;

/// Which of a model's two transformers to train.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    /// The relation classifier, onwards from what it has learnt.
    #[default]
    Classifier,
    /// The embedder, anew from its base encoder.
    Embedder,
}

/// What stays the same throughout a training.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Which transformer to train.
    pub part: Part,
    /// Which of its weights to train.
    pub method: Method,
    /// What the classifier minimises.
    pub loss: Loss,
    /// Whether to add early exits, which answer easy pairs after fewer layers. A model that has them keeps them.
    pub exits: bool,
    /// Where to train. Its precision applies to the products with frozen weights.
    pub engine: Engine,
    /// Seeds the new weights.
    pub seed: u64,
}

/// The settings that tuning searches over.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Hyperparameters {
    /// The peak of the learning rate.
    pub learning_rate: f32,
    /// AdamW's weight decay, on the matrices only.
    pub weight_decay: f32,
    /// Examples in each step.
    pub batch_size: usize,
    /// Passes over the examples.
    pub epochs: f32,
    /// Seeds the order of the examples.
    pub seed: u64,
}

impl Hyperparameters {
    /// Settings that suit a method and a number of examples.
    pub fn suggested(method: Method, examples: usize, seed: u64) -> Self {
        const ENOUGH_STEPS: usize = 100;
        Self {
            learning_rate: if method == Method::Full { 1e-4 } else { 1.5e-3 },
            weight_decay: 0.01,
            // Memory does not limit a batch, since it is worked off in shards. Past 64, or past
            // what leaves enough steps, a larger one only learns less from the same pairs.
            batch_size: (examples / ENOUGH_STEPS).next_power_of_two().clamp(8, 64),
            epochs: 1.0,
            seed,
        }
    }

    /// Settings for tuning the embedder. A larger batch gives each text more negatives.
    pub fn for_embedder(seed: u64) -> Self {
        Self { learning_rate: 5e-4, weight_decay: 0.01, batch_size: 128, epochs: 1.0, seed }
    }

    /// These settings with batches that keep a GPU busy, as far as the examples leave enough steps.
    #[must_use]
    pub fn for_gpu(self, examples: usize) -> Self {
        const ENOUGH_STEPS: usize = 4000;
        Self { batch_size: (examples / ENOUGH_STEPS).next_power_of_two().clamp(self.batch_size, 1024), ..self }
    }
}

/// One model in training. A copy carries on exactly as the original would.
#[derive(Clone)]
pub struct Run {
    pub hyperparameters: Hyperparameters,
    pub optimizer: AdamW,
    /// How many examples it has been shown.
    pub seen: usize,
}

pub struct Trainer<'a> {
    start: &'a Model,
    setup: Setup,
    examples: &'a [Example],
    network: Network,
    first_parameters: Vec<f32>,
    decayed: Vec<bool>,
}

impl<'a> Trainer<'a> {
    pub fn new(start: &'a Model, setup: Setup, examples: &'a [Example]) -> Result<Self> {
        if examples.is_empty() {
            return Err(Error::Invalid("there are no pairs to train on".into()));
        }
        let network = Network::new(start, &setup, &mut Random::seed_from_u64(setup.seed))?;
        let decayed =
            network.layout().flat_map(|(name, size)| std::iter::repeat_n(name.contains(".weight"), size)).collect();
        Ok(Self { start, setup, examples, first_parameters: network.parameters()?, decayed, network })
    }

    pub fn start(&self, hyperparameters: Hyperparameters) -> Run {
        Run { hyperparameters, optimizer: AdamW::new(self.first_parameters.clone()), seen: 0 }
    }

    /// The number of trainable parameters.
    pub fn size(&self) -> usize {
        self.first_parameters.len()
    }

    /// How many examples the run is to be shown in all.
    pub fn length(&self, run: &Run) -> usize {
        (f64::from(run.hyperparameters.epochs) * self.examples.len() as f64).ceil() as usize
    }

    /// The examples from a position in the run onwards, shuffled anew for each epoch.
    fn stream(&self, seed: u64, from: usize) -> impl Iterator<Item = &'a Example> {
        let (examples, run) = (self.examples, if self.setup.part == Part::Embedder { RUN } else { 1 });
        let epochs = (from / examples.len()..).flat_map(move |epoch| {
            let mut order: Vec<_> = examples.chunks(run).collect();
            order.shuffle(&mut random_stream(seed, epoch as u64));
            order.into_iter().flatten()
        });
        epochs.skip(from % examples.len())
    }

    /// Trains until the run has seen `until` examples or is at its end. `after_step` gets the
    /// batch's loss.
    pub fn advance(
        &self,
        run: &mut Run,
        until: usize,
        mut after_step: impl FnMut(&Run, f32) -> Result<()>,
    ) -> Result<()> {
        let (settings, length) = (run.hyperparameters, self.length(run));
        let mut stream = self.stream(settings.seed, run.seen);
        while run.seen < until.min(length) {
            let batch: Vec<_> = stream.by_ref().take(settings.batch_size.min(length - run.seen)).collect();
            self.network.set_parameters(&run.optimizer.parameters)?;
            let (loss, gradient) = self.network.gradient(&batch)?;
            if !loss.is_finite() {
                return Err(Error::Invalid("the training diverged; try a lower learning rate".into()));
            }
            let progress = (run.seen as f32 + batch.len() as f32 / 2.0) / length as f32;
            run.optimizer.step(
                &gradient,
                settings.learning_rate * schedule(progress),
                settings.weight_decay,
                &self.decayed,
            );
            run.seen += batch.len();
            after_step(run, loss)?;
        }
        Ok(())
    }

    pub fn fit(&self, run: &Run, examples: &[Example]) -> Result<Fit> {
        self.network.set_parameters(&run.optimizer.parameters)?;
        self.network.fit(examples)
    }

    /// The starting model with what the run has learnt.
    pub fn model(&self, run: &Run) -> Result<Model> {
        let learnt = self.network.to_adapter(&run.optimizer.parameters)?;
        if self.setup.part == Part::Embedder {
            return Ok(Model { embedder: Some(learnt.scaled(EMBEDDER_SHARE)?), ..self.start.clone() });
        }
        let has_context = self.examples.iter().any(|example| example.first.contains(CONTEXT_MARK));
        Ok(Model {
            base: self.start.base.clone(),
            adapter: self.start.adapter.followed_by(&learnt)?,
            embedder: self.start.embedder.clone(),
            loss: self.setup.loss,
            reads_context: self.start.reads_context || has_context,
        })
    }
}
