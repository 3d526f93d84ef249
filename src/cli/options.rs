//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use relata::Result;
use relata::alignment::Alignment;
use relata::matching::{Combiner, Matcher, RelationKind};
use relata::model::{DEFAULT_MODEL, Device, Engine, Model, Precision};
use relata::oaei::Inputs;
use relata::ontology::Ontology;
use relata::training::FineTuning;

#[derive(Args)]
pub struct EngineOptions {
    /// Which processor to use
    #[arg(long, env = "RELATA_DEVICE", value_enum, default_value_t)]
    device: Device,
    /// The number type of the large matrix products on the CPU
    #[arg(long, env = "RELATA_PRECISION", value_enum, default_value_t)]
    precision: Precision,
}

impl EngineOptions {
    pub fn start(&self) -> Result<Engine> {
        Engine::new(self.device, self.precision)
    }
}

#[derive(Args)]
pub struct ModelOptions {
    /// The typer: `default`, a model folder, or a sequence classifier on the Hugging Face hub
    #[arg(long, env = "RELATA_MODEL", value_name = "NAME|DIR", default_value = DEFAULT_MODEL)]
    model: String,
    #[command(flatten)]
    pub engine: EngineOptions,
}

impl ModelOptions {
    pub fn load(&self) -> Result<Model> {
        Model::load(&self.model)
    }
}

#[derive(Args)]
pub struct Relations {
    /// Which relations to look for
    #[arg(long = "relations", env = "RELATA_RELATIONS", value_name = "LIST", value_enum, value_delimiter = ',', default_values_t = RelationKind::DEFAULT)]
    pub kinds: Vec<RelationKind>,
}

#[derive(Args)]
pub struct MatcherOptions {
    #[command(flatten)]
    model: ModelOptions,
    /// First train a copy of the typer on the two ontologies' own statements
    #[arg(long, env = "RELATA_FINE_TUNE", value_enum, value_name = "MODE")]
    fine_tune: Option<FineTuning>,
    /// Weigh the evidence as in this file from `relata model fit`
    #[arg(long, env = "RELATA_COMBINER", value_name = "FILE")]
    combiner: Option<PathBuf>,
}

/// Gives each task its matcher.
pub enum Matchers {
    Shared(Box<Matcher>),
    FineTuned(FineTuning, Box<Model>, Engine, Combiner),
}

impl MatcherOptions {
    pub fn load(&self) -> Result<Matchers> {
        let combiner = self.combiner.as_deref().map_or_else(Combiner::built_in, Combiner::from_path)?;
        let (engine, model) = (self.model.engine.start()?, self.model.load()?);
        Ok(match self.fine_tune {
            None => Matchers::Shared(Matcher::new(&model, &engine)?.with_combiner(combiner).into()),
            Some(mode) => Matchers::FineTuned(mode, model.into(), engine, combiner),
        })
    }
}

impl Matchers {
    pub fn align(&self, Inputs { ontologies: [source, target], trusted, kinds }: &Inputs) -> Result<Alignment> {
        self.with([source, target], |matcher| matcher.extend(source, target, trusted, kinds))
    }

    pub fn with<T>(&self, ontologies: [&Ontology; 2], work: impl FnOnce(&Matcher) -> Result<T>) -> Result<T> {
        match self {
            Self::Shared(matcher) => work(matcher),
            Self::FineTuned(mode, model, engine, combiner) => {
                let model = mode.apply(model, ontologies, engine)?;
                work(&Matcher::new(&model, engine)?.with_combiner(combiner.clone()))
            }
        }
    }
}
