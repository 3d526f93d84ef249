use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use relata::model::{BASE_MODEL, DEFAULT_MODEL, Loss, Model};
use relata::training::corpus::Corpus;
use relata::training::{Hyperparameters, Job, Method, Part, Plan, Setup};

use super::choice::one_of;
use super::options::EngineOptions;

/// Train a relation classifier or an embedder, for use with --model
///
/// If it is stopped, the same command carries on from the last checkpoint.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relata train corpus -o my-model\n  relata train pairs.tsv --base default -o my-model"
)]
pub struct Train {
    /// A folder from `relata corpus`, or a file of first name, second name and relation, separated by tabs
    corpus: PathBuf,
    /// The model folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The model to start from: BERT, DistilBERT, RoBERTa or ALBERT, or anything that --model takes
    /// [default: the English model's base; with --embedder, the English model]
    #[arg(long, value_name = "NAME|DIR")]
    base: Option<String>,
    /// Tune the embedder on synonyms, definitions and parents, and keep the base's relation classifier
    #[arg(long, conflicts_with_all = ["exits", "loss", "tune"])]
    embedder: bool,
    /// Train every weight but the word embeddings, not an adapter
    #[arg(long, conflicts_with = "rank")]
    full: bool,
    /// The adapter's rank
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..=1024))]
    rank: u16,
    /// Add early exits, which answer easy pairs after fewer layers
    #[arg(long)]
    exits: bool,
    /// What to minimise [default: that of the corpus's preset]
    #[arg(long, value_parser = one_of::<Loss>())]
    loss: Option<Loss>,
    /// Passes over the corpus
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    epochs: f32,
    /// The peak learning rate [default: 0.0015; 0.0001 with --full; 0.0005 with --embedder]
    #[arg(long, value_name = "RATE", value_parser = positive)]
    learning_rate: Option<f32>,
    /// Pairs in each step [default: 8 to 64, or to 1024 on a GPU, by the size of the corpus; 128 with --embedder]
    #[arg(long, value_name = "N")]
    batch_size: Option<NonZeroUsize>,
    /// Search the hyperparameters by population-based training, with this many members (the paper has 10)
    #[arg(long, value_name = "MEMBERS", conflicts_with_all = ["epochs", "learning_rate", "batch_size"])]
    tune: Option<usize>,
    #[command(flatten)]
    engine: EngineOptions,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    checkpoint_every: u64,
    /// Seeds the new weights and the order of the pairs
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_normal() && *number > 0.0).ok_or("it must be a number above 0")
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let corpus = Corpus::load(&self.corpus)?;
        let method = if self.full { Method::Full } else { Method::Adapter { rank: self.rank.into() } };
        let suggested = Hyperparameters::suggested(method, corpus.training.len(), self.seed);
        let engine = self.engine.start()?;
        let suggested = if engine.is_gpu() { suggested.for_gpu(corpus.training.len()) } else { suggested };
        let (part, base, suggested) = match self.embedder {
            true => (Part::Embedder, DEFAULT_MODEL, Hyperparameters::for_embedder(self.seed)),
            false => (Part::Classifier, BASE_MODEL, suggested),
        };
        let fixed = Hyperparameters {
            learning_rate: self.learning_rate.unwrap_or(suggested.learning_rate),
            batch_size: self.batch_size.map_or(suggested.batch_size, NonZeroUsize::get),
            epochs: self.epochs,
            ..suggested
        };
        let job = Job {
            base: &Model::load(self.base.as_deref().unwrap_or(base))?,
            corpus: &corpus,
            setup: Setup {
                part,
                method,
                loss: self.loss.unwrap_or(corpus.preset.loss()),
                exits: self.exits,
                engine,
                seed: self.seed,
            },
            plan: self.tune.map_or(Plan::Fixed(fixed), |members| Plan::Tuned { members }),
            checkpoint_every: Duration::from_secs(self.checkpoint_every),
        };
        if let Some(fit) = job.run(&self.output)? {
            log::info!("validation loss {:.3}, accuracy {:.3}", fit.loss, fit.accuracy);
        }
        log::info!("the model is in {}", self.output.display());
        Ok(())
    }
}
