//! From names to embeddings.

use std::sync::Arc;

use candle_core::{DType, Device};

use super::adapter::Adapter;
use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::kernels::{add_scaled, with_slices};
use super::tokens::{Batch, Tokenizer};
use super::{BASE_MODEL, Embedding, Engine, MULTILINGUAL_BASE, Model, Precision};
use crate::{Result, progress};

/// Any few short texts would do.
const SAMPLE: [&str; 6] =
    ["garden tools", "kidney", "wholesale of fruit", "red blood cell", "hotel", "software engineering"];

/// A sentence embedder with mean pooling.
pub struct Embedder {
    encoder: Encoder,
    engine: Engine,
    tokenizer: Arc<Tokenizer>,
    base_name: String,
    adapter: Adapter,
    /// Stands in for each text's start token, if that is left out.
    opening: Option<Vec<Arc<[f32]>>>,
}

/// The start of a text, cut between words at `length` bytes or fewer.
pub fn shortened(text: &str, length: usize) -> &str {
    let start = &text[..text.floor_char_boundary(length)];
    if start.len() == text.len() { text } else { start.rsplit_once(' ').map_or(start, |(words, _)| words) }
}

impl Embedder {
    /// A model's embedder, which is tuned for the names of classes.
    ///
    /// The start token is a sixth of a name's tokens, and what the others read of it hardly depends on the text. So in
    /// int8 on the CPU it is worked out once.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        let mut embedder = Self::adapted(model.embedder_base()?, model.embedder_adapter()?, engine)?;
        if engine.precision() == Precision::Int8 && !engine.is_gpu() {
            let sample = SAMPLE.iter().map(|text| embedder.tokenizer.single(text)).collect::<Result<Vec<_>>>()?;
            embedder.opening = Some(embedder.encoder.usual_opening(&engine.batch(&sample))?);
        }
        Ok(embedder)
    }

    /// [`BASE_MODEL`] as it was published.
    pub fn published(engine: &Engine) -> Result<Self> {
        Self::adapted(Checkpoint::load(BASE_MODEL)?, Adapter::default(), engine)
    }

    fn adapted(base: Checkpoint, adapter: Adapter, engine: &Engine) -> Result<Self> {
        Ok(Self {
            encoder: Encoder::new(&base.config, &adapter.merged_into(&base.tensors)?, engine)?,
            engine: engine.clone(),
            base_name: base.name,
            adapter,
            opening: None,
            tokenizer: base.tokenizer,
        })
    }

    pub fn is_multilingual(&self) -> bool {
        self.base_name == MULTILINGUAL_BASE
    }

    /// Names all that decides its embeddings, for people and for comparing.
    pub fn description(&self) -> Result<String> {
        let model = if self.is_multilingual() { "multilingual" } else { "English" };
        let precision = <&str>::from(self.engine.precision());
        Ok(format!(
            "the {model} embedder {:08x} in {precision}",
            self.adapter.checksum()? ^ crc32fast::hash(self.base_name.as_bytes())
        ))
    }

    /// Each text's embedding, and its number of tokens without the two that open and close it.
    pub fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<(Embedding, usize)>> {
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
                        let pieces = batch.sequences.iter().map(|rows| rows.len().saturating_sub(2));
                        Ok(Vec::from_iter(self.embed_batch(batch)?.into_iter().zip(pieces)))
                    },
                )?
                .concat())
        })
    }

    fn embed_batch(&self, batch: &Batch) -> Result<Vec<Embedding>> {
        let (sequences, hidden) = match &self.opening {
            Some(opening) => {
                let rest = batch.without_starts();
                (rest.sequences.clone(), self.encoder.forward_after(opening, &rest)?)
            }
            None => (batch.sequences.clone(), self.encoder.forward(batch, false)?),
        };
        let hidden = hidden.to_dtype(DType::F32)?.to_device(&Device::Cpu)?;
        let width = hidden.dim(1)?;
        Ok(with_slices([&hidden], |[hidden]| {
            let mut sums = vec![0.0; sequences.len() * width];
            for (rows, sum) in sequences.iter().zip(sums.chunks_mut(width)) {
                hidden[rows.start * width..rows.end * width]
                    .chunks(width)
                    .for_each(|state| add_scaled(sum, 1.0, state));
            }
            Embedding::of_rows(&sums, width).collect()
        })?)
    }
}
