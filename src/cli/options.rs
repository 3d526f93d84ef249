//! Flags that several commands share.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clap::Args;
use relata::Result;
use relata::alignment::Alignment;
use relata::matching::{Combiner, Homes, Matcher, RelationKind};
use relata::model::{DEFAULT_MODEL, Device, Engine, MULTILINGUAL_MODEL, Model, Precision, is_english};
use relata::oaei::Inputs;
use relata::ontology::{Class, Ontology};
use relata::training::FineTuning;

#[derive(Args)]
pub struct EngineOptions {
    /// Which processor to use
    #[arg(long, env = "RELATA_DEVICE", value_enum, default_value_t)]
    device: Device,
    /// The number type of the large matrix products; on a GPU, int8 means half precision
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
    /// The typer: `english`, `multilingual`, `default` for the one that suits the names, a model folder, or a sequence classifier on the Hugging Face hub
    #[arg(long, env = "RELATA_MODEL", value_name = "NAME|DIR", default_value = DEFAULT_MODEL)]
    model: String,
    #[command(flatten)]
    pub engine: EngineOptions,
}

impl ModelOptions {
    pub fn load(&self) -> Result<Model> {
        Model::load(&self.model)
    }

    /// The model for names that are, or are not, all English.
    pub fn load_for(&self, is_english: impl FnOnce() -> bool) -> Result<Model> {
        if self.model == DEFAULT_MODEL && !is_english() { multilingual() } else { self.load() }
    }
}

fn multilingual() -> Result<Model> {
    log::info!("the names are not all English, so the multilingual model is used; `--model english` would not use it");
    Model::load(MULTILINGUAL_MODEL)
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
    /// A mediating ontology, whose synonyms and hierarchy link the two
    #[arg(long, env = "RELATA_BACKGROUND", value_name = "FILE")]
    background: Option<PathBuf>,
    /// Which classes get a broader class on the other side
    #[arg(long, env = "RELATA_HOMES", value_enum, default_value_t)]
    homes: Homes,
}

/// All that makes a matcher of a model.
struct Settings {
    engine: Engine,
    fine_tune: Option<FineTuning>,
    combiner: Option<Combiner>,
    background: Option<Arc<Ontology>>,
    homes: Homes,
}

enum Loaded {
    Shared(Box<Matcher>),
    ToFineTune(FineTuning, Box<Model>),
}

/// Gives each task its matcher.
pub struct Matchers {
    settings: Settings,
    first: Loaded,
    /// Unless the user chose a model or a combiner; loaded by the first task that needs it.
    multilingual: Option<OnceLock<Loaded>>,
}

impl MatcherOptions {
    /// The files that no result may replace.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.background.iter().chain(&self.combiner)
    }

    pub fn load(&self) -> Result<Matchers> {
        let settings = Settings {
            combiner: self.combiner.as_deref().map(Combiner::from_path).transpose()?,
            background: self.background.as_ref().map(Ontology::from_path).transpose()?.map(Arc::new),
            engine: self.model.engine.start()?,
            fine_tune: self.fine_tune,
            homes: self.homes,
        };
        let is_open = self.model.model == DEFAULT_MODEL && self.combiner.is_none();
        Ok(Matchers { first: settings.load(self.model.load()?)?, settings, multilingual: is_open.then(OnceLock::new) })
    }
}

impl Settings {
    fn load(&self, model: Model) -> Result<Loaded> {
        Ok(match self.fine_tune {
            None => Loaded::Shared(self.matcher(&model)?.into()),
            Some(mode) => Loaded::ToFineTune(mode, model.into()),
        })
    }

    fn matcher(&self, model: &Model) -> Result<Matcher> {
        let matcher = Matcher::new(model, &self.engine)?.with_homes(self.homes);
        let matcher = self.combiner.iter().cloned().fold(matcher, Matcher::with_combiner);
        Ok(self.background.iter().cloned().fold(matcher, Matcher::with_background))
    }
}

impl Matchers {
    pub fn align(&self, inputs: &Inputs) -> Result<Alignment> {
        self.with(inputs.ontologies.each_ref(), |matcher| inputs.align(matcher))
    }

    pub fn with<T>(&self, ontologies: [&Ontology; 2], work: impl FnOnce(&Matcher) -> Result<T>) -> Result<T> {
        let are_english = || ontologies.iter().all(|ontology| is_english(ontology.classes().iter().map(Class::name)));
        let loaded = match self.multilingual.as_ref().filter(|_| !are_english()).map(|cell| (cell, cell.get())) {
            None => &self.first,
            Some((_, Some(loaded))) => loaded,
            Some((cell, None)) => {
                let loaded = self.settings.load(multilingual()?)?;
                cell.get_or_init(|| loaded)
            }
        };
        match loaded {
            Loaded::Shared(matcher) => work(matcher),
            Loaded::ToFineTune(mode, model) => {
                work(&self.settings.matcher(&mode.apply(model, ontologies, &self.settings.engine)?)?)
            }
        }
    }
}
