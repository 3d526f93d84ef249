//! A checkpoint's tensors, each read from its file when it is asked for.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use candle_core::{DType, Device, Tensor};

use super::config::Config;
use crate::{Error, Result, files};

pub const WEIGHTS: &str = "model.safetensors";
pub const PICKLED_WEIGHTS: &str = "pytorch_model.bin";
/// The table of word embeddings, which is most of a multilingual model.
pub const WORDS: &str = "words";

/// Tensors under our names, which are the same for every family.
pub type Weights = BTreeMap<String, Tensor>;

/// Where an encoder gets its weights.
pub trait WeightSource: Sync {
    fn tensor(&self, name: &str) -> candle_core::Result<Option<Tensor>>;

    /// The file from which the word embeddings can be read row by row, if they are unchanged.
    fn word_file(&self) -> Option<Arc<Tensors>> {
        None
    }
}

impl WeightSource for Weights {
    fn tensor(&self, name: &str) -> candle_core::Result<Option<Tensor>> {
        Ok(self.get(name).cloned())
    }
}

#[derive(Clone)]
enum Part {
    Held(Tensor),
    InFile { start: usize, dtype: DType, shape: Vec<usize> },
}

pub struct Tensors {
    path: PathBuf,
    /// Read, not mapped: the system would map many neighbours of each row that is touched.
    file: Mutex<File>,
    /// Each of our tensors, as the checkpoint's that are stacked to make it.
    parts: BTreeMap<String, Vec<Part>>,
}

fn parts_of_safetensors(path: &Path) -> Result<Vec<(String, Part)>> {
    let (header, metadata) =
        safetensors::SafeTensors::read_metadata(&files::mapped(path)?).map_err(|error| damaged(path, error))?;
    let parts = metadata.tensors().into_iter().filter_map(|(name, info)| {
        let start = size_of::<u64>() + header + info.data_offsets.0;
        Some((name, Part::InFile { start, dtype: info.dtype.try_into().ok()?, shape: info.shape.clone() }))
    });
    Ok(parts.collect())
}

impl Tensors {
    pub fn open(folder: &Path, config: &Config) -> Result<Self> {
        let (safe, pickled) = (folder.join(WEIGHTS), folder.join(PICKLED_WEIGHTS));
        let (stored, path) = if pickled.is_file() && !safe.is_file() {
            let stored = candle_core::pickle::read_all(&pickled).map_err(|error| damaged(&pickled, error))?;
            (stored.into_iter().map(|(name, tensor)| (name, Part::Held(tensor))).collect(), pickled)
        } else {
            (parts_of_safetensors(&safe)?, safe)
        };
        // A bare encoder has no prefix, and old checkpoints call a norm's weights gamma and beta.
        let plain = |name: &str| {
            name.trim_start_matches(config.prefix()).replace(".gamma", ".weight").replace(".beta", ".bias")
        };
        let stored: HashMap<_, _> = stored.into_iter().map(|(name, part)| (plain(&name), part)).collect();
        let mut parts = BTreeMap::new();
        for naming in config.namings() {
            match naming.theirs.iter().map(|name| stored.get(&plain(name)).cloned()).collect() {
                Some(found) => drop(parts.insert(naming.ours, found)),
                None if naming.ours.starts_with("head.") => {}
                None => return Err(damaged(&path, format!("{} is missing", naming.theirs.join(" or ")))),
            }
        }
        Ok(Self { file: File::open(&path).map_err(Error::reading(&path))?.into(), path, parts })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }

    /// A tensor in single precision.
    pub fn get(&self, name: &str) -> candle_core::Result<Option<Tensor>> {
        let read = |part: &Part| match part {
            Part::Held(tensor) => Ok(tensor.clone()),
            Part::InFile { start, dtype, shape } => self.read([*start].into_iter(), *dtype, shape),
        };
        let stacked = |parts: &Vec<Part>| {
            Tensor::cat(&parts.iter().map(read).collect::<candle_core::Result<Vec<_>>>()?, 0)?.to_dtype(DType::F32)
        };
        self.parts.get(name).map(stacked).transpose()
    }

    /// Some rows of the word embeddings, in single precision.
    pub fn words(&self, ids: &[u32]) -> candle_core::Result<Tensor> {
        let rows = match self.parts.get(WORDS).map(Vec::as_slice) {
            Some([Part::Held(table)]) => table.index_select(&Tensor::new(ids, &Device::Cpu)?, 0),
            Some([Part::InFile { start, dtype, shape }])
                if let [count, width] = shape[..]
                    && ids.iter().all(|&id| (id as usize) < count) =>
            {
                let starts = ids.iter().map(|&id| start + id as usize * width * dtype.size_in_bytes());
                self.read(starts, *dtype, &[ids.len(), width])
            }
            _ => candle_core::bail!("its word embeddings do not fit its tokenizer"),
        };
        rows?.to_dtype(DType::F32)
    }

    /// A tensor whose bytes lie in pieces of one size.
    fn read(
        &self,
        starts: impl ExactSizeIterator<Item = usize>,
        dtype: DType,
        shape: &[usize],
    ) -> candle_core::Result<Tensor> {
        let mut bytes = vec![0; shape.iter().product::<usize>() * dtype.size_in_bytes()];
        let (size, mut file) =
            (bytes.len() / starts.len().max(1), self.file.lock().unwrap_or_else(PoisonError::into_inner));
        for (start, piece) in starts.zip(bytes.chunks_mut(size.max(1))) {
            let outcome = file.seek(SeekFrom::Start(start as u64)).and_then(|_| file.read_exact(piece));
            outcome.map_err(|error| candle_core::Error::from(error).with_path(&self.path))?;
        }
        drop(file);
        Tensor::from_raw_buffer(&bytes, dtype, shape, &Device::Cpu)
    }
}

fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::content(path, None, format!("these weights cannot be used ({reason}); delete the file and get it again"))
}

pub fn read_tensors(path: &Path) -> Result<Weights> {
    parse_tensors(&files::mapped(path)?).map_err(|error| damaged(path, error))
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
