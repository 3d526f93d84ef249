//! Names as unit vectors.

use std::sync::Arc;

use candle_core::{DType, Device};

use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::kernels::{add_scaled, dot, with_slices};
use super::tokens::{Batch, Tokenizer};
use super::{BASE_MODEL, Engine, Model};
use crate::{Result, progress};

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
    pub(super) fn of_sum<'a>(terms: impl Iterator<Item = (f32, &'a [f32])>) -> Self {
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

    pub(super) fn numbers(&self) -> &[f32] {
        &self.0
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

impl Embedder {
    /// Retrieval uses a built-in model's base: the typer's own where that is one, else [`BASE_MODEL`].
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        let base = if model.base.name == BASE_MODEL || model.is_multilingual() {
            model.base.clone()
        } else {
            Checkpoint::load(BASE_MODEL)?
        };
        Ok(Self {
            encoder: Encoder::new(&base.config, &base.weights, engine)?,
            engine: engine.clone(),
            tokenizer: base.tokenizer,
        })
    }

    pub fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<Embedding>> {
        super::once_each(texts, |distinct| {
            let bar = progress::start("embedding", distinct.len());
            let batches: Vec<_> = distinct.chunks(self.engine.pairs_per_batch()).collect();
            Ok(self
                .engine
                .run(
                    &batches,
                    |text| self.tokenizer.single(text),
                    |texts, batch| {
                        bar.advance(texts.len());
                        self.embed_batch(batch)
                    },
                )?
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
