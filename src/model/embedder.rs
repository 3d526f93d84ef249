//! Names as unit vectors, and their nearest neighbours.

use std::sync::Arc;

use candle_core::{DType, Device};

use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::kernels::{Packed, View, add_scaled, dot, with_slices};
use super::tokens::{Batch, Tokenizer};
use super::{BASE_MODEL, Engine, Model, Precision, cores};
use crate::Result;

/// The base encoder as it was published: a sentence embedder with mean pooling.
pub struct Embedder {
    encoder: Encoder,
    engine: Engine,
    tokenizer: Arc<Tokenizer>,
}

/// A unit vector. The default is empty, and its cosine with anything is zero.
#[derive(Clone, Debug, Default)]
pub struct Embedding(Arc<[f32]>);

impl Embedding {
    /// The direction of a weighted sum.
    fn of_sum<'a>(terms: impl Iterator<Item = (f32, &'a [f32])>) -> Self {
        let mut sum = Vec::new();
        for (weight, term) in terms {
            sum.resize(term.len().max(sum.len()), 0.0);
            add_scaled(&mut sum, weight, term);
        }
        let length = dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
        Self(sum.iter().map(|x| x / length).collect())
    }

    pub fn blend<'a>(terms: impl IntoIterator<Item = (f32, &'a Self)>) -> Self {
        Self::of_sum(terms.into_iter().map(|(weight, term)| (weight, &*term.0)))
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

impl Embedder {
    /// Retrieval always uses [`BASE_MODEL`]; it is shared with the typer where that has the same base.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        let base = if model.base.name == BASE_MODEL { model.base.clone() } else { Checkpoint::load(BASE_MODEL)? };
        Ok(Self {
            encoder: Encoder::new(&base.config, &base.weights, engine)?,
            engine: engine.clone(),
            tokenizer: base.tokenizer,
        })
    }

    pub fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<Embedding>> {
        super::once_each(texts, |distinct| {
            let batches: Vec<_> = distinct.chunks(2 * self.engine.pairs_per_batch()).collect();
            Ok(self
                .engine
                .run(&batches, |text| self.tokenizer.single(text), |_, batch| self.embed_batch(batch))?
                .concat())
        })
    }

    fn embed_batch(&self, batch: &Batch) -> Result<Vec<Embedding>> {
        let hidden = self.encoder.forward(batch, false)?.to_dtype(DType::F32)?.to_device(&Device::Cpu)?;
        let width = hidden.dim(1)?;
        Ok(with_slices([&hidden], |[hidden]| {
            let states = batch.sequences.iter().map(|rows| &hidden[rows.start * width..rows.end * width]);
            states.map(|states| Embedding::of_sum(states.chunks(width).map(|state| (1.0, state)))).collect()
        })?)
    }
}

/// For each query, the positions of its `count` nearest keys, nearest first.
pub fn nearest(queries: &[Embedding], keys: &[Embedding], count: usize) -> Result<Vec<Vec<usize>>> {
    const QUERIES_PER_BATCH: usize = 96;
    let Some(width) = keys.first().map(|key| key.0.len()) else { return Ok(vec![Vec::new(); queries.len()]) };
    let flat = |vectors: &[Embedding]| vectors.iter().flat_map(|vector| vector.0.iter().copied()).collect::<Vec<_>>();
    let (matrix, no_bias) = (Packed::new(View::new(&flat(keys), width), Precision::Int8), vec![0.0; keys.len()]);
    let batches: Vec<_> = queries.chunks(QUERIES_PER_BATCH).collect();
    let found = cores::map(&batches, |queries| {
        let cosines = matrix.apply(&flat(queries), &no_bias);
        Ok(cosines.chunks(keys.len()).map(|row| highest(row, count)).collect::<Vec<_>>())
    })?;
    Ok(found.concat())
}

fn highest(scores: &[f32], count: usize) -> Vec<usize> {
    let mut best = Vec::with_capacity(count + 1);
    let mut bar = f32::MIN;
    for (position, &score) in scores.iter().enumerate() {
        if score > bar {
            best.insert(best.partition_point(|&other| scores[other] >= score), position);
            best.truncate(count);
            if best.len() == count {
                bar = best.last().map_or(f32::MAX, |&last| scores[last]);
            }
        }
    }
    best
}
