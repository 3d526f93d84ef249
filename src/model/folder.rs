//! Models by name, and model folders: relata's own, and the exported kind.

use std::path::Path;

use candle_core::{DType, Tensor};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::adapter::{Adapter, Merged};
use super::checkpoint::{CONFIG, Checkpoint, TOKENIZER};
use super::config::Family;
use super::tensors::{self, WEIGHTS, WeightSource, Weights};
use super::tokens::MOST_TOKENS;
use crate::alignment::{LABELS, label_symbol, parse_label};
use crate::{Error, Result, files};

/// The encoder that embeds English names, and that the English adapter was trained on.
pub const BASE_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
/// The same for other languages.
pub const MULTILINGUAL_BASE: &str =
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42";
/// Stands for the built-in model that suits the names, and for the English one where no names are known.
pub const DEFAULT_MODEL: &str = "default";
/// The name of the built-in model for English.
pub const ENGLISH_MODEL: &str = "english";
/// The name of the built-in model for other languages, and across languages.
pub const MULTILINGUAL_MODEL: &str = "multilingual";

const FORMAT: u32 = 2;
const MANIFEST: &str = "relata.json";
/// Lies in a model folder until its training is finished.
pub(crate) const CHECKPOINT: &str = "checkpoint.safetensors";
const ADAPTER: &str = "adapter.safetensors";
const EMBEDDER: &str = "embedder.safetensors";
static ENGLISH_EMBEDDER: &[u8] = include_bytes!("../../models/english/embedder.safetensors");
static MULTILINGUAL_EMBEDDER: &[u8] = include_bytes!("../../models/multilingual/embedder.safetensors");
static ENGLISH: (&str, &[u8]) =
    (include_str!("../../models/english/relata.json"), include_bytes!("../../models/english/adapter.safetensors"));
static MULTILINGUAL: (&str, &[u8]) = (
    include_str!("../../models/multilingual/relata.json"),
    include_bytes!("../../models/multilingual/adapter.safetensors"),
);
/// What `transformers` calls training with binary cross-entropy.
const MULTI_LABEL: &str = "multi_label_classification";

/// What a model was trained to minimise, which also says how its outputs become probabilities.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// One softmax over the seven outputs.
    #[default]
    CrossEntropy,
    /// A sigmoid on each output, as in the TaSeR paper.
    BinaryCrossEntropy,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    base: String,
    loss: Loss,
    reads_context: bool,
    /// Whether the folder has an adapter for the embedder. Format 1 never has.
    #[serde(default)]
    has_embedder: bool,
}

/// A pretrained encoder and whatever was trained on top of it.
#[derive(Clone)]
pub struct Model {
    pub(crate) base: Checkpoint,
    pub(crate) adapter: Adapter,
    /// The adapter of its embedder, unless it uses the built-in one.
    pub(crate) embedder: Option<Adapter>,
    pub(crate) loss: Loss,
    /// Whether it was trained on names followed by a parent's name.
    pub(crate) reads_context: bool,
}

impl Model {
    /// Loads a built-in model, a folder that `relata train` wrote, or a `transformers` model from a
    /// folder or the hub.
    pub fn load(name: &str) -> Result<Self> {
        let manifest = Path::new(name).join(MANIFEST);
        let built_in = match name {
            DEFAULT_MODEL => Some(ENGLISH),
            // A user's folder of one of these names comes first.
            _ if Self::is_in(Path::new(name)) => None,
            ENGLISH_MODEL => Some(ENGLISH),
            MULTILINGUAL_MODEL => Some(MULTILINGUAL),
            _ => None,
        };
        if let Some((text, adapter)) = built_in {
            let manifest = serde_json::from_str(text).map_err(|error| Error::content(&manifest, None, error))?;
            return Self::adapted(manifest, tensors::parse_tensors(adapter)?);
        }
        if manifest.is_file() {
            if manifest.with_file_name(CHECKPOINT).exists() {
                log::warn!(
                    "the training of {name} is unfinished, so its answers may be poor; the same `relata train` carries it on"
                );
            }
            let tensors = |file| tensors::read_tensors(&manifest.with_file_name(file));
            let manifest: Manifest = files::read_versioned(&manifest, FORMAT)?;
            let embedder = manifest.has_embedder.then(|| tensors(EMBEDDER).map(Adapter)).transpose()?;
            return Ok(Self { embedder, ..Self::adapted(manifest, tensors(ADAPTER)?)? });
        }
        if Path::new(name).join(CHECKPOINT).exists() {
            return Err(Error::Model(format!(
                "the training of {name} is unfinished; the same `relata train` carries it on"
            )));
        }
        let base = Checkpoint::load(name)?;
        let is_binary = base.config.problem_type.as_deref() == Some(MULTI_LABEL);
        Ok(Self {
            adapter: head_in_label_order(&base)?,
            embedder: None,
            loss: if is_binary { Loss::BinaryCrossEntropy } else { Loss::CrossEntropy },
            reads_context: base.config.relata_reads_context,
            base,
        })
    }

    /// The same, but [`DEFAULT_MODEL`] is the multilingual model unless the names are English.
    pub fn load_for(name: &str, are_english: impl FnOnce() -> bool) -> Result<Self> {
        if name != DEFAULT_MODEL || are_english() {
            return Self::load(name);
        }
        log::info!(
            "the names are not all English, so the multilingual model is used; `--model english` would not use it"
        );
        Self::load(MULTILINGUAL_MODEL)
    }

    fn adapted(manifest: Manifest, tensors: Weights) -> Result<Self> {
        Ok(Self {
            base: Checkpoint::load(&manifest.base)?,
            adapter: Adapter(tensors),
            embedder: None,
            loss: manifest.loss,
            reads_context: manifest.reads_context,
        })
    }

    /// The hub name or folder of the pretrained encoder.
    pub fn base_name(&self) -> &str {
        &self.base.name
    }

    /// Whether its base is [`MULTILINGUAL_BASE`], whose embeddings need a combiner of their own.
    pub fn is_multilingual(&self) -> bool {
        self.base.name == MULTILINGUAL_BASE
    }

    /// The encoder under its embedder: its own base where that is a built-in model's, else [`BASE_MODEL`].
    pub(crate) fn embedder_base(&self) -> Result<Checkpoint> {
        let is_built_in = self.base.name == BASE_MODEL || self.is_multilingual();
        if is_built_in { Ok(self.base.clone()) } else { Checkpoint::load(BASE_MODEL) }
    }

    /// Its own adapter for that encoder, or the built-in one.
    pub(crate) fn embedder_adapter(&self) -> Result<Adapter> {
        let built_in = if self.is_multilingual() { MULTILINGUAL_EMBEDDER } else { ENGLISH_EMBEDDER };
        Ok(self.embedder.clone().map_or_else(|| tensors::parse_tensors(built_in).map(Adapter), Ok)?)
    }

    /// The merged weights, if they have a head with the seven outputs.
    pub(crate) fn typer_weights(&self) -> Result<Merged<'_>> {
        let weights = self.adapter.merged_into(&self.base.tensors)?;
        has_head(&weights)?.then_some(weights).ok_or_else(|| {
            Error::Model(format!(
                "{} is not a classifier with relata's seven outputs; make one with `relata train --base`",
                self.base.name
            ))
        })
    }

    /// Writes the adapters, in half precision, and the name of its base.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::create_folder(folder)?;
        tensors::write_tensors(&folder.join(ADAPTER), &self.adapter.to_dtype(DType::F16)?.0)?;
        if let Some(embedder) = &self.embedder {
            tensors::write_tensors(&folder.join(EMBEDDER), &embedder.to_dtype(DType::F16)?.0)?;
        }
        let manifest = Manifest {
            has_embedder: self.embedder.is_some(),
            format: FORMAT,
            base: self.base.name.clone(),
            loss: self.loss,
            reads_context: self.reads_context,
        };
        files::write_json(&folder.join(MANIFEST), &manifest)
    }

    /// Whether a folder holds a model of either kind.
    pub fn is_in(folder: &Path) -> bool {
        [MANIFEST, CONFIG].iter().any(|file| folder.join(file).exists())
    }

    /// Writes a whole model that Python's `AutoModelForSequenceClassification` loads.
    pub fn export(&self, folder: &Path) -> Result<()> {
        if Self::is_in(folder) {
            return Err(Error::Invalid(format!("{} already holds a model; export to a new folder", folder.display())));
        }
        let ours = self.typer_weights()?.all()?;
        let mut theirs = Weights::new();
        for naming in self.base.config.namings() {
            let parts = ours[&naming.ours].chunk(naming.theirs.len(), 0)?;
            theirs.extend(naming.theirs.into_iter().zip(parts));
        }
        files::create_folder(folder)?;
        tensors::write_tensors(&folder.join(WEIGHTS), &theirs)?;
        let mut tokenizer: serde_json::Map<_, _> = files::read_json(&self.base.folder.join(TOKENIZER))?;
        tokenizer.insert("padding".into(), json!(null));
        files::write_json(&folder.join(TOKENIZER), &tokenizer)?;
        files::write_json(&folder.join("tokenizer_config.json"), &self.tokenizer_config())?;
        let mut config: serde_json::Map<_, _> = files::read_json(&self.base.folder.join(CONFIG))?;
        config.retain(|key, _| !["architectures", "_name_or_path", "torch_dtype", "dtype"].contains(&key.as_str()));
        let symbols = LABELS.map(label_symbol).into_iter().enumerate();
        let problem = if self.loss == Loss::BinaryCrossEntropy { MULTI_LABEL } else { "single_label_classification" };
        config.insert("id2label".into(), symbols.clone().map(|(id, symbol)| (id.to_string(), symbol)).collect());
        config.insert("label2id".into(), symbols.map(|(id, symbol)| (symbol, id)).collect());
        config.insert("problem_type".into(), json!(problem));
        config.insert("relata_reads_context".into(), json!(self.reads_context));
        files::write_json(&folder.join(CONFIG), &config)
    }

    /// Has Python tokenize as we do. Its own class for ALBERT would leave the segments out.
    fn tokenizer_config(&self) -> serde_json::Value {
        let segments = matches!(self.base.config.family, Family::Bert | Family::Albert).then_some("token_type_ids");
        json!({
            "tokenizer_class": "PreTrainedTokenizerFast",
            "model_input_names": Vec::from_iter(["input_ids", "attention_mask"].into_iter().chain(segments)),
            "model_max_length": MOST_TOKENS,
            "pad_token": self.base.tokenizer.token(self.base.config.pad_token_id.unwrap_or(0)),
        })
    }
}

pub(crate) fn has_head(weights: &dyn WeightSource) -> Result<bool> {
    Ok(weights.tensor("head.pooler.bias")?.is_some()
        && weights.tensor("head.classifier.bias")?.is_some_and(|bias| bias.dims() == [LABELS.len()]))
}

/// A classifier that names its outputs by our symbols may have them in any order. Unnamed outputs
/// are taken in the paper's order, which is ours.
fn head_in_label_order(base: &Checkpoint) -> Result<Adapter> {
    let output_of = |label| base.config.id2label.iter().find(|(_, symbol)| parse_label(symbol) == Some(label));
    let order: Option<Vec<_>> = LABELS.iter().map(|&label| Some(*output_of(label)?.0 as u32)).collect();
    let mut adapter = Adapter::default();
    if let Some(order) = order {
        for name in ["head.classifier.weight", "head.classifier.bias"] {
            let Some(tensor) = base.tensors.get(name)? else { continue };
            adapter.0.insert(name.into(), tensor.index_select(&Tensor::new(&order[..], tensor.device())?, 0)?);
        }
    }
    Ok(adapter)
}
