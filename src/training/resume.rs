//! The checkpoint that lets a training carry on after it was stopped.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Example;
use super::optimizer::AdamW;
use super::trainer::{Hyperparameters, Run};
use crate::alignment::label_symbol;
use crate::model::CHECKPOINT;
use crate::model::tensors::parse_tensors;
use crate::{Error, Result, files};

const FORMAT: u32 = 1;
const HEADER_KEY: &str = "relata";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    fingerprint: String,
    round: usize,
    runs: Vec<RunHeader>,
}

#[derive(Serialize, Deserialize)]
struct RunHeader {
    hyperparameters: Hyperparameters,
    steps: usize,
    seen: usize,
}

/// A checkpoint's place, and the training that it belongs to.
pub struct CheckpointFile {
    path: PathBuf,
    fingerprint: String,
}

impl CheckpointFile {
    pub fn new(folder: &Path, settings: &serde_json::Value, examples: &[Example]) -> Self {
        let mut hash = Sha256::new_with_prefix(settings.to_string());
        for Example { first, second, label } in examples {
            hash.update(format!("{first}\t{second}\t{}\n", label_symbol(*label)));
        }
        Self { path: folder.join(CHECKPOINT), fingerprint: files::hexadecimal(&hash.finalize()) }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Saves the runs, one for a plain training and a population for tuning, in one atomic write.
    pub fn save(&self, round: usize, runs: &[Run]) -> Result<()> {
        let mut tensors = Vec::new();
        for (index, Run { optimizer, .. }) in runs.iter().enumerate() {
            let rows = [&optimizer.parameters[..], &optimizer.first_moments, &optimizer.second_moments];
            tensors.push((index.to_string(), Tensor::from_vec(rows.concat(), (3, rows[0].len()), &Device::Cpu)?));
        }
        let runs = runs.iter().map(|run| RunHeader {
            hyperparameters: run.hyperparameters,
            steps: run.optimizer.steps,
            seen: run.seen,
        });
        let header = Header { format: FORMAT, fingerprint: self.fingerprint.clone(), round, runs: runs.collect() };
        let metadata = HashMap::from([(HEADER_KEY.to_owned(), serde_json::json!(header).to_string())]);
        files::write_atomically(
            &self.path,
            &safetensors::serialize(tensors, Some(metadata)).map_err(candle_core::Error::from)?,
        )
    }

    /// The round and the runs that were saved, if any were. `size` is a run's number of parameters.
    pub fn load(&self, size: usize) -> Result<Option<(usize, Vec<Run>)>> {
        if !self.exists() {
            return Ok(None);
        }
        let refusal =
            |reason: &str| Error::content(&self.path, None, format!("{reason}; delete it or choose another folder"));
        let bytes = std::fs::read(&self.path).map_err(Error::reading(&self.path))?;
        let header = read_header(&bytes).ok_or_else(|| refusal("this checkpoint is damaged"))?;
        if header.format > FORMAT {
            return Err(refusal("this checkpoint is from a newer relata"));
        }
        if header.fingerprint != self.fingerprint {
            return Err(refusal("this checkpoint is of a training with other pairs or settings"));
        }
        let tensors = parse_tensors(&bytes)?;
        let runs = header.runs.iter().enumerate().map(|(index, run)| {
            let rows = tensors.get(&index.to_string()).filter(|rows| rows.dims() == [3, size])?;
            let [parameters, first_moments, second_moments] = rows.to_vec2().ok()?.try_into().ok()?;
            let optimizer = AdamW { parameters, first_moments, second_moments, steps: run.steps };
            Some(Run { hyperparameters: run.hyperparameters, optimizer, seen: run.seen })
        });
        let runs = runs.collect::<Option<Vec<_>>>().filter(|runs| !runs.is_empty());
        Ok(Some((header.round, runs.ok_or_else(|| refusal("this checkpoint does not fit the base model"))?)))
    }

    pub fn remove(&self) -> Result<()> {
        if self.exists() {
            std::fs::remove_file(&self.path).map_err(Error::writing(&self.path))?;
        }
        Ok(())
    }
}

fn read_header(bytes: &[u8]) -> Option<Header> {
    let (_, metadata) = safetensors::SafeTensors::read_metadata(bytes).ok()?;
    serde_json::from_str(metadata.metadata().as_ref()?.get(HEADER_KEY)?).ok()
}
