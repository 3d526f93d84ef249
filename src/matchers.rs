//! The choice of a model for each task, and its fine-tuning.

use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::alignment::Alignment;
use crate::matching::{Combiner, Homes, Matcher};
use crate::model::{DEFAULT_MODEL, Engine, MULTILINGUAL_MODEL, Model, are_english};
use crate::oaei::Inputs;
use crate::once::get_or_try;
use crate::ontology::Ontology;
use crate::training::FineTuning;
use crate::wordnet::{Lexicon, WordNet};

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
    /// Whether the names choose between the built-in models.
    fn is_open(&self) -> bool {
        self.model == DEFAULT_MODEL && self.combiner.is_none()
    }

    fn load(&self, model: Model) -> Result<Loaded> {
        Ok(match self.fine_tuning {
            None => Loaded::Shared(self.matcher(&model)?.into()),
            Some(mode) => Loaded::ToFineTune(mode, model.into()),
        })
    }

    fn matcher(&self, model: &Model) -> Result<Matcher> {
        let mut matcher =
            Matcher::new(model, &self.engine)?.with_homes(self.homes).with_min_confidence(self.min_confidence);
        // The user did not ask for this model, and could not know that an index would meet another language.
        matcher.renews_indexes = self.is_open() && model.is_multilingual();
        let matcher = self.combiner.iter().cloned().fold(matcher, Matcher::with_combiner);
        Ok(self.background.iter().cloned().fold(matcher, Matcher::with_background))
    }
}

/// Gives each task its matcher, as the program does.
pub struct Matchers {
    settings: Settings,
    /// The model that was asked for, or else the English one. Each is loaded by the first task that needs it.
    first: OnceLock<Loaded>,
    multilingual: OnceLock<Loaded>,
}

impl Matchers {
    /// Loads the model, unless the names are to choose it.
    pub fn new(settings: Settings) -> Result<Self> {
        let matchers = Self { settings, first: OnceLock::new(), multilingual: OnceLock::new() };
        // WordNet is unpacked now, while the caller may still be reading.
        let (loaded, _) = rayon::join(
            || (!matchers.settings.is_open()).then(|| matchers.first().map(drop)),
            || rayon::join(WordNet::built_in, Lexicon::built_in),
        );
        loaded.transpose().map(|_| matchers)
    }

    /// Matches what MELT sent.
    pub fn align(&self, inputs: &Inputs) -> Result<Alignment> {
        self.with(inputs.ontologies.each_ref(), |matcher| inputs.align(matcher))
    }

    /// Loads the model, or the English one if the choice is open, before a task needs it.
    pub fn load_first(&self) -> Result<()> {
        self.first()?.make_ready()
    }

    /// Loads the multilingual model before a task needs it.
    pub fn load_multilingual(&self) -> Result<()> {
        get_or_try(&self.multilingual, || self.settings.load(Model::load(MULTILINGUAL_MODEL)?))?.make_ready()?;
        log::info!("the multilingual model is loaded");
        Ok(())
    }

    /// Whether the multilingual model has been loaded beside the first one.
    pub fn has_multilingual(&self) -> bool {
        self.multilingual.get().is_some()
    }

    fn first(&self) -> Result<&Loaded> {
        get_or_try(&self.first, || self.settings.load(Model::load(&self.settings.model)?))
    }

    /// Runs `work` with the matcher for two ontologies.
    pub fn with<T>(&self, ontologies: [&Ontology; 2], work: impl FnOnce(&Matcher) -> Result<T>) -> Result<T> {
        let loaded = if !self.settings.is_open() || are_english(ontologies) {
            self.first()?
        } else {
            get_or_try(&self.multilingual, || self.settings.load(Model::load_for(DEFAULT_MODEL, || false)?))?
        };
        match loaded {
            Loaded::Shared(matcher) => work(matcher),
            Loaded::ToFineTune(mode, model) => {
                work(&self.settings.matcher(&mode.apply(model, ontologies, &self.settings.engine)?)?)
            }
        }
    }
}

impl Loaded {
    fn make_ready(&self) -> Result<()> {
        if let Self::Shared(matcher) = self { matcher.typer().map(drop) } else { Ok(()) }
    }
}
