//! The transformer: checkpoints, the encoder and its kernels, the relation classifier and the embedder.

pub(crate) mod adapter;
pub(crate) mod checkpoint;
pub(crate) mod classifier;
mod config;
pub(crate) mod cores;
mod embedder;
mod embedding;
pub(crate) mod encoder;
mod engine;
mod folder;
mod gpu;
mod hub;
mod kernels;
mod language;
mod neighbours;
pub(crate) mod tensors;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tokens;
mod typer;
mod unigram;

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(crate) use embedder::{Embedder, shortened};
pub(crate) use embedding::{Centre, Embedding, StoredEmbeddings};
pub use engine::{Device, Engine};
pub use folder::{BASE_MODEL, DEFAULT_MODEL, ENGLISH_MODEL, Loss, MULTILINGUAL_BASE, MULTILINGUAL_MODEL, Model};
pub(crate) use folder::{CHECKPOINT, has_head};
pub use hub::{cache as hub_cache, cached_repositories, distrust_cache};
pub use kernels::Precision;
pub(crate) use kernels::{View, add_scaled, dot, vectorized};
pub(crate) use language::are_english;
pub use language::is_english;
pub(crate) use neighbours::{Neighbours, nearest, nearest_exactly};
pub(crate) use typer::CONTEXT_MARK;
pub use typer::{Probabilities, Typer};

use crate::Result;

/// Maps `inputs` in order, handing each distinct one to `run` only once.
fn once_each<Input: Copy + Eq + Hash, Output: Clone>(
    inputs: impl IntoIterator<Item = Input>,
    run: impl FnOnce(&[Input]) -> Result<Vec<Output>>,
) -> Result<Vec<Output>> {
    let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
    let position_of = |input| {
        *known.entry(input).or_insert_with(|| {
            distinct.push(input);
            distinct.len() - 1
        })
    };
    let positions: Vec<_> = inputs.into_iter().map(position_of).collect();
    let outputs = run(&distinct)?;
    Ok(positions.into_iter().map(|position| outputs[position].clone()).collect())
}
