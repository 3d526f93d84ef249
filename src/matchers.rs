//! The choice of a model for each task, and its fine-tuning.

use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::alignment::Alignment;
use crate::matching::{Combiner, Homes, Matcher};
use crate::model::{DEFAULT_MODEL, Engine, MULTILINGUAL_MODEL, Model, are_english};
use crate::oaei::Inputs;
use crate::ontology::Ontology;
use crate::training::FineTuning;

/// All that makes a [`Matcher`].
#[derive(Clone)]
pub struct Settings {
    /// Anything that [`Model::load`] takes. [`DEFAULT_MODEL`] is the built-in one that suits each task's names,
    /// unless there is a combiner.
    pub model: String,
    /// Where the model runs.
    pub engine: Engine,
    /// Whether to train a copy of the relation classifier on each task's ontologies first.
    pub fine_tuning: Option<FineTuning>,
    /// Takes the place of the built-in combiner.
    pub combiner: Option<Combiner>,
    /// A mediating ontology.
    pub background: Option<Arc<Ontology>>,
    /// Which classes are given a broader class.
    pub homes: Homes,
    /// The least confidence of a correspondence.
    pub min_confidence: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: DEFAULT_MODEL.into(),
            engine: Engine::default(),
            fine_tuning: None,
            combiner: None,
            background: None,
            homes: Homes::default(),
            min_confidence: 0.0,
        }
    }
}

enum Loaded {
    Shared(Box<Matcher>),
    ToFineTune(FineTuning, Box<Model>),
}

impl Settings {
    fn load(&self, model: Model) -> Result<Loaded> {
        Ok(match self.fine_tuning {
            None => Loaded::Shared(self.matcher(&model)?.into()),
            Some(mode) => Loaded::ToFineTune(mode, model.into()),
        })
    }

    fn matcher(&self, model: &Model) -> Result<Matcher> {
        let matcher =
            Matcher::new(model, &self.engine)?.with_homes(self.homes).with_min_confidence(self.min_confidence);
        let matcher = self.combiner.iter().cloned().fold(matcher, Matcher::with_combiner);
        Ok(self.background.iter().cloned().fold(matcher, Matcher::with_background))
    }
}

/// Gives each task its matcher, as the program does.
pub struct Matchers {
    settings: Settings,
    first: Loaded,
    /// Loaded by the first task that needs it.
    multilingual: OnceLock<Loaded>,
}

impl Matchers {
    /// Loads the model, or the English one if the choice is open.
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self { first: settings.load(Model::load(&settings.model)?)?, settings, multilingual: OnceLock::new() })
    }

    /// Matches what MELT sent.
    pub fn align(&self, inputs: &Inputs) -> Result<Alignment> {
        self.with(inputs.ontologies.each_ref(), |matcher| inputs.align(matcher))
    }

    /// Loads the multilingual model before a task needs it.
    pub fn load_multilingual(&self) -> Result<()> {
        self.multilingual_by(|| Model::load(MULTILINGUAL_MODEL)).map(|_| log::info!("the multilingual model is loaded"))
    }

    /// Whether the multilingual model has been loaded beside the first one.
    pub fn has_multilingual(&self) -> bool {
        self.multilingual.get().is_some()
    }

    fn multilingual_by(&self, model: impl FnOnce() -> Result<Model>) -> Result<&Loaded> {
        if let Some(loaded) = self.multilingual.get() {
            return Ok(loaded);
        }
        let loaded = self.settings.load(model()?)?;
        Ok(self.multilingual.get_or_init(|| loaded))
    }

    /// Runs `work` with the matcher for two ontologies.
    pub fn with<T>(&self, ontologies: [&Ontology; 2], work: impl FnOnce(&Matcher) -> Result<T>) -> Result<T> {
        let is_open = self.settings.model == DEFAULT_MODEL && self.settings.combiner.is_none();
        let loaded = if !is_open || are_english(ontologies) {
            &self.first
        } else {
            self.multilingual_by(|| Model::load_for(DEFAULT_MODEL, || false))?
        };
        match loaded {
            Loaded::Shared(matcher) => work(matcher),
            Loaded::ToFineTune(mode, model) => {
                work(&self.settings.matcher(&mode.apply(model, ontologies, &self.settings.engine)?)?)
            }
        }
    }
}
