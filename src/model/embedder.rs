//! Names as unit vectors.

use std::sync::Arc;

use candle_core::{DType, Device};

use super::adapter::Adapter;
use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::kernels::{add_scaled, range, round_to_byte, vectorized, with_slices};
use super::tokens::{Batch, Tokenizer};
use super::{BASE_MODEL, Engine, MULTILINGUAL_BASE, Model};
use crate::{Result, progress};

/// A sentence embedder with mean pooling.
pub struct Embedder {
    encoder: Encoder,
    engine: Engine,
    tokenizer: Arc<Tokenizer>,
    is_multilingual: bool,
}

/// A unit vector, held as bytes and their scale. The default is empty, and its cosine with anything is zero.
#[derive(Clone, Debug, Default)]
pub struct Embedding {
    bytes: Arc<[i8]>,
    scale: f32,
}

fn byte_product(a: &[i8], b: &[i8]) -> f32 {
    vectorized(
        #[inline(always)]
        || a.iter().zip(b).map(|(&a, &b)| i32::from(i16::from(a) * i16::from(b))).sum::<i32>() as f32,
    )
}

impl Embedding {
    /// The direction of a vector; empty if it has none.
    pub(super) fn of(vector: &[f32]) -> Self {
        let (low, high) = range(vector);
        if low == high {
            return Self::default();
        }
        let factor = f32::from(i8::MAX) / high.max(-low);
        let bytes: Arc<[i8]> = vector.iter().map(|x| round_to_byte(x * factor) as i8).collect();
        Self { scale: byte_product(&bytes, &bytes).sqrt().recip(), bytes }
    }

    /// The direction of a weighted sum.
    pub fn blend<'a>(terms: impl IntoIterator<Item = (f32, &'a Self)>) -> Self {
        let terms: Vec<_> = terms.into_iter().filter(|(_, term)| !term.is_empty()).collect();
        if let [(_, only)] = terms[..] {
            return only.clone();
        }
        let mut sum = vec![0.0; terms.first().map_or(0, |(_, term)| term.bytes.len())];
        for (weight, term) in terms {
            sum.iter_mut().zip(term.numbers()).for_each(|(sum, x)| *sum += weight * x);
        }
        Self::of(&sum)
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(super) fn numbers(&self) -> impl ExactSizeIterator<Item = f32> {
        self.bytes.iter().map(|&byte| f32::from(byte) * self.scale)
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        byte_product(&self.bytes, &other.bytes) * (self.scale * other.scale)
    }
}

/// The start of a text, cut between words at `length` bytes or fewer.
pub fn shortened(text: &str, length: usize) -> &str {
    let start = &text[..text.floor_char_boundary(length)];
    if start.len() == text.len() { text } else { start.rsplit_once(' ').map_or(start, |(words, _)| words) }
}

impl Embedder {
    /// A model's embedder, which is tuned for the names of classes.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        Self::adapted(model.embedder_base()?, &model.embedder_adapter()?, engine)
    }

    /// [`BASE_MODEL`] as it was published.
    pub fn published(engine: &Engine) -> Result<Self> {
        Self::adapted(Checkpoint::load(BASE_MODEL)?, &Adapter::default(), engine)
    }

    fn adapted(base: Checkpoint, adapter: &Adapter, engine: &Engine) -> Result<Self> {
        Ok(Self {
            encoder: Encoder::new(&base.config, &adapter.merged_into(&base.weights)?, engine)?,
            engine: engine.clone(),
            is_multilingual: base.name == MULTILINGUAL_BASE,
            tokenizer: base.tokenizer,
        })
    }

    pub fn is_multilingual(&self) -> bool {
        self.is_multilingual
    }

    /// The number of tokens in a text, without those that open and close it.
    pub fn pieces(&self, text: &str) -> Result<usize> {
        Ok(self.tokenizer.single(text)?.ids.len().saturating_sub(2))
    }

    pub fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<Embedding>> {
        super::once_each(texts, |distinct| {
            let bar = progress::start("embedding", distinct.len());
            let batches: Vec<_> = distinct.chunks(self.engine.pairs_per_batch()).collect();
            Ok(self
                .engine
                .run(
                    &batches,
                    |text| self.tokenizer.single(text).map(Some),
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
            let pooled = states.map(|states| {
                let mut sum = vec![0.0; width];
                states.chunks(width).for_each(|state| add_scaled(&mut sum, 1.0, state));
                Embedding::of(&sum)
            });
            pooled.collect()
        })?)
    }
}
