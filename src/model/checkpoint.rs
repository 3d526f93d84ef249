//! Pretrained models in the folder layout of Hugging Face `transformers`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::{DType, Device, Tensor};

use super::config::Config;
use super::hub::Snapshot;
use super::tokens::Tokenizer;
use crate::{Error, Result, files};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
const PICKLED_WEIGHTS: &str = "pytorch_model.bin";

/// Tensors under our names, which are the same for every family.
pub type Weights = BTreeMap<String, Tensor>;

#[derive(Clone)]
pub struct Checkpoint {
    /// A name that loads this checkpoint again: a pinned hub name or an absolute path.
    pub name: String,
    pub folder: PathBuf,
    pub config: Config,
    pub tokenizer: Arc<Tokenizer>,
    pub weights: Weights,
}

impl Checkpoint {
    /// Loads a folder, or else a hub name.
    pub fn load(name: &str) -> Result<Self> {
        let (name, folder) = locate(name)?;
        let config: Config = files::read_json(&folder.join(CONFIG))?;
        if let Some(reason) = config.unsupported() {
            return Err(Error::content(&folder.join(CONFIG), None, reason));
        }
        let (tokenizer, weights) =
            rayon::join(|| Tokenizer::from_path(&folder.join(TOKENIZER)), || read_weights(&folder, &config));
        Ok(Self { name, folder, config, tokenizer: Arc::new(tokenizer?), weights: weights? })
    }
}

fn locate(name: &str) -> Result<(String, PathBuf)> {
    let path = Path::new(name);
    if path.is_dir() {
        let folder = path.canonicalize().map_err(Error::reading(path))?;
        return Ok((folder.display().to_string(), folder));
    }
    let snapshot = Snapshot::new(name)?;
    for choices in [&[CONFIG][..], &[TOKENIZER], &[WEIGHTS, PICKLED_WEIGHTS]] {
        snapshot.fetch_any(choices)?;
    }
    Ok((snapshot.pinned_name(), snapshot.folder().into()))
}

fn read_weights(folder: &Path, config: &Config) -> Result<Weights> {
    let (safe, pickled) = (folder.join(WEIGHTS), folder.join(PICKLED_WEIGHTS));
    let (path, stored) = if pickled.is_file() && !safe.is_file() {
        let stored = candle_core::pickle::read_all(&pickled).map_err(|error| damaged(&pickled, error))?;
        (pickled, stored.into_iter().collect())
    } else {
        let stored = read_tensors(&safe)?;
        (safe, stored)
    };
    // A bare encoder has no prefix, and old checkpoints call a norm's weights gamma and beta.
    let plain =
        |name: &str| name.trim_start_matches(config.prefix()).replace(".gamma", ".weight").replace(".beta", ".bias");
    let stored: HashMap<_, _> = stored.into_iter().map(|(name, tensor)| (plain(&name), tensor)).collect();
    let mut weights = Weights::new();
    for naming in config.namings() {
        let parts: Option<Vec<_>> = naming.theirs.iter().map(|name| stored.get(&plain(name))).collect();
        match parts {
            Some(parts) => drop(weights.insert(naming.ours, Tensor::cat(&parts, 0)?.to_dtype(DType::F32)?)),
            None if naming.ours.starts_with("head.") => {}
            None => return Err(damaged(&path, format!("{} is missing", naming.theirs.join(" or ")))),
        }
    }
    Ok(weights)
}

fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::content(path, None, format!("these weights cannot be used ({reason}); delete the file and get it again"))
}

pub fn mapped(path: &Path) -> Result<memmap2::Mmap> {
    let file = std::fs::File::open(path).map_err(Error::reading(path))?;
    // SAFETY: relata and the hub's clients replace a model's file by renaming, and never write into it.
    #[expect(unsafe_code)]
    unsafe { memmap2::Mmap::map(&file) }.map_err(Error::reading(path))
}

pub fn read_tensors(path: &Path) -> Result<Weights> {
    parse_tensors(&mapped(path)?).map_err(|error| damaged(path, error))
}

pub fn parse_tensors(bytes: &[u8]) -> candle_core::Result<Weights> {
    Ok(candle_core::safetensors::load_buffer(bytes, &Device::Cpu)?.into_iter().collect())
}

pub fn write_tensors(path: &Path, tensors: &Weights) -> Result<()> {
    // `transformers` asks for this mark.
    let metadata = HashMap::from([("format".to_owned(), "pt".to_owned())]);
    let bytes = safetensors::serialize(tensors, Some(metadata)).map_err(candle_core::Error::from)?;
    files::write_atomically(path, &bytes)
}
