//! Pretrained models in the folder layout of Hugging Face `transformers`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::hub::Snapshot;
use super::tensors::{PICKLED_WEIGHTS, Tensors, WEIGHTS};
use super::tokens::Tokenizer;
use crate::{Error, Result, files};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";

#[derive(Clone)]
pub struct Checkpoint {
    /// A name that loads this checkpoint again: a pinned hub name or an absolute path.
    pub name: String,
    pub folder: PathBuf,
    pub config: Config,
    pub tokenizer: Arc<Tokenizer>,
    pub tensors: Arc<Tensors>,
}

impl Checkpoint {
    /// Loads a folder, or else a hub name.
    pub fn load(name: &str) -> Result<Self> {
        let (name, folder) = locate(name)?;
        let config: Config = files::read_json(&folder.join(CONFIG))?;
        if let Some(reason) = config.unsupported() {
            return Err(Error::content(&folder.join(CONFIG), None, reason));
        }
        let (tokenizer, tensors) = (Tokenizer::from_path(&folder.join(TOKENIZER))?, Tensors::open(&folder, &config)?);
        Ok(Self { name, folder, config, tokenizer: tokenizer.into(), tensors: tensors.into() })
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
