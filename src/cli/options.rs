//! Flags that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use relata::Result;
use relata::matchers::{Matchers, Settings};
use relata::matching::{Combiner, Homes, RelationKind};
use relata::model::{DEFAULT_MODEL, Device, Engine, Precision};
use relata::ontology::Reader;
use relata::training::FineTuning;

use super::choice::one_of;
use super::sides::Columns;

#[derive(Args)]
pub struct EngineOptions {
    /// Which processor to use
    #[arg(long, env = "RELATA_DEVICE", value_parser = one_of::<Device>(), default_value = "auto")]
    device: Device,
    /// The number type of the large matrix products; on a GPU, int8 means half precision
    #[arg(long, env = "RELATA_PRECISION", value_parser = one_of::<Precision>(), default_value = "int8")]
    precision: Precision,
}

impl EngineOptions {
    pub fn start(&self) -> Result<Engine> {
        Engine::new(self.device, self.precision)
    }
}

#[derive(Args)]
pub struct ModelOptions {
    /// The model: `english`, `multilingual`, `default` for the one that suits the names, a model folder, or a sequence classifier on the Hugging Face hub
    #[arg(long, env = "RELATA_MODEL", value_name = "NAME|DIR", default_value = DEFAULT_MODEL)]
    pub model: String,
    #[command(flatten)]
    pub engine: EngineOptions,
}

#[derive(Args)]
pub struct Relations {
    /// Which relations to look for
    #[arg(long = "relations", env = "RELATA_RELATIONS", value_name = "LIST", value_parser = one_of::<RelationKind>(), value_delimiter = ',', default_value = "equivalence,subsumption,part-of")]
    pub kinds: Vec<RelationKind>,
}

#[derive(Args)]
pub struct NameProperties {
    /// A property that holds the preferred names, as an IRI or a CURIE; may be given several times
    #[arg(long = "name-property", env = "RELATA_NAME_PROPERTY", value_name = "IRI")]
    name_properties: Vec<String>,
}

impl NameProperties {
    pub fn reader(&self) -> Result<Reader> {
        self.name_properties.iter().try_fold(Reader::default(), |reader, property| reader.with_name_property(property))
    }
}

#[derive(Args)]
pub struct MatcherOptions {
    #[command(flatten)]
    model: ModelOptions,
    /// First train a copy of the relation classifier on the two ontologies' own statements
    #[arg(long, env = "RELATA_FINE_TUNE", value_parser = one_of::<FineTuning>(), value_name = "MODE")]
    fine_tune: Option<FineTuning>,
    /// Weigh the evidence as in this file from `relata model fit`
    #[arg(long, env = "RELATA_COMBINER", value_name = "FILE")]
    combiner: Option<PathBuf>,
    /// A mediating ontology, whose synonyms and hierarchy link the two
    #[arg(long, env = "RELATA_BACKGROUND", value_name = "FILE")]
    background: Option<PathBuf>,
    #[command(flatten)]
    names: NameProperties,
    #[command(flatten)]
    columns: Columns,
    /// Which classes get their most specific broader class on the other side [default: new; auto for serve, melt and evaluate]
    #[arg(long, env = "RELATA_HOMES", value_parser = one_of::<Homes>())]
    homes: Option<Homes>,
    /// Leave out the correspondences with a lower confidence
    #[arg(long, env = "RELATA_MIN_CONFIDENCE", value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or("it must be a number from 0 to 1, such as 0.8")
}

impl MatcherOptions {
    /// The files that no result may replace.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.background.iter().chain(&self.combiner)
    }

    pub fn reader(&self) -> Result<Reader> {
        Ok(self.columns.apply_to(self.names.reader()?))
    }

    pub fn load(&self) -> Result<Matchers> {
        self.load_with(Homes::default())
    }

    /// The same for the commands whose results are scored against a benchmark's reference.
    pub fn load_for_benchmark(&self) -> Result<Matchers> {
        self.load_with(Homes::Auto)
    }

    fn load_with(&self, usual_homes: Homes) -> Result<Matchers> {
        Matchers::new(Settings {
            combiner: self.combiner.as_deref().map(Combiner::from_path).transpose()?,
            background: self.background.as_ref().map(|path| self.reader()?.read(path)).transpose()?.map(Arc::new),
            engine: self.model.engine.start()?,
            model: self.model.model.clone(),
            fine_tuning: self.fine_tune,
            homes: self.homes.unwrap_or(usual_homes),
            min_confidence: self.min_confidence.unwrap_or_default(),
        })
    }
}
