//! A whole training, from a corpus to a model folder.

use std::path::Path;
use std::time::{Duration, Instant};

use super::corpus::Corpus;
use super::network::Fit;
use super::progress::Progress;
use super::resume::CheckpointFile;
use super::trainer::{Hyperparameters, Part, Run, Setup, Trainer};
use super::tuning::Tuner;
use crate::model::Model;
use crate::{Error, Result, files};

/// How the hyperparameters are come by.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub enum Plan {
    /// One run with these.
    Fixed(Hyperparameters),
    /// Population-based training.
    Tuned {
        /// The size of the population, at least 2.
        members: usize,
    },
}

/// A training that can be stopped and run again.
pub struct Job<'a> {
    /// The model to start from.
    pub base: &'a Model,
    /// The pairs.
    pub corpus: &'a Corpus,
    /// What to train.
    pub setup: Setup,
    /// With which hyperparameters.
    pub plan: Plan,
    /// The longest stretch of work that a kill may lose. Tuning saves after each round.
    pub checkpoint_every: Duration,
}

impl Job<'_> {
    /// Trains, carrying on from the folder's checkpoint if it has one, and leaves the model there.
    /// Returns the fit on the validation pairs, if there are any.
    pub fn run(&self, folder: &Path) -> Result<Option<Fit>> {
        let Corpus { training, validation, .. } = &*self.corpus.for_part(self.setup.part);
        let Setup { part, method, loss, exits, seed, .. } = self.setup;
        let settings = serde_json::json!([self.base.base_name(), method, loss, seed, self.plan]);
        let settings = if exits { serde_json::json!([settings, "exits"]) } else { settings };
        let settings = if part == Part::Embedder { serde_json::json!([settings, "embedder"]) } else { settings };
        let checkpoint = CheckpointFile::new(folder, &settings, training);
        if Model::is_in(folder) && !checkpoint.exists() {
            return Err(Error::Invalid(format!(
                "{} already holds a model; delete it or choose another folder",
                folder.display()
            )));
        }
        files::prepare_folder(folder)?;
        let trainer = Trainer::new(self.base, self.setup.clone(), training)?;
        let saved = checkpoint.load(trainer.size())?;
        if let Some((_, runs)) = &saved {
            log::info!("resuming from the checkpoint, after {} pairs", runs[0].seen);
        }
        let run = match self.plan {
            Plan::Fixed(settings) => {
                let run = saved.and_then(|(_, mut runs)| runs.pop()).unwrap_or_else(|| trainer.start(settings));
                self.train(&trainer, run, &checkpoint, folder)?
            }
            Plan::Tuned { members } if validation.is_empty() || members < 2 => {
                return Err(Error::Invalid("tuning needs validation pairs and at least 2 members".into()));
            }
            Plan::Tuned { members } => {
                let tuner = Tuner { trainer: &trainer, validation, method, seed };
                let (round, population) = saved.unwrap_or_else(|| (0, tuner.first_population(members)));
                let best = tuner.tune(round, population, |round, population| checkpoint.save(round, population))?;
                log::info!("the best member ended with {}", serde_json::json!(best.hyperparameters));
                best
            }
        };
        trainer.model(&run)?.save(folder)?;
        checkpoint.remove()?;
        (!validation.is_empty()).then(|| trainer.fit(&run, validation)).transpose()
    }

    fn train(&self, trainer: &Trainer, mut run: Run, checkpoint: &CheckpointFile, folder: &Path) -> Result<Run> {
        let (length, mut progress, mut saved) = (trainer.length(&run), Progress::new(run.seen), Instant::now());
        trainer.advance(&mut run, length, |run, loss| {
            progress.step(run.seen, length, loss);
            if saved.elapsed() >= self.checkpoint_every {
                checkpoint.save(0, std::slice::from_ref(run))?;
                // The folder can be tried with `--model` while the training goes on.
                trainer.model(run)?.save(folder)?;
                saved = Instant::now();
            }
            Ok(())
        })?;
        Ok(run)
    }
}
