//! One transformer encoder (Devlin et al. 2019) for every family, for inference and for training.
//! A weight is trained if it is a Candle variable.

use candle_core::{Result, Tensor, bail};
use rayon::prelude::*;

use super::adapter::{DOWN, UP};
use super::checkpoint::Weights;
use super::config::{Config, Family};
use super::engine::{Engine, Linear};
use super::kernels::AddNorm;
use super::tokens::Batch;
use crate::alignment::LABELS;

pub struct Encoder {
    config: Config,
    engine: Engine,
    words: Tensor,
    positions: Tensor,
    segments: Option<Tensor>,
    embedding_norm: Tensor,
    projection: Option<Linear>,
    layers: Vec<Layer>,
}

struct Layer {
    qkv: Linear,
    mix: Linear,
    attention_norm: Tensor,
    expand: Linear,
    contract: Linear,
    output_norm: Tensor,
}

/// Hands out weights only in the expected shape, which the fused operations rely on.
struct Loader<'a> {
    weights: &'a Weights,
    engine: &'a Engine,
}

impl Loader<'_> {
    fn any(&self, name: &str) -> Result<&Tensor> {
        match self.weights.get(name) {
            Some(tensor) if tensor.elem_count() > 0 => Ok(tensor),
            _ => bail!("it has no {name}"),
        }
    }

    fn shaped(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        match self.any(name)? {
            tensor if tensor.dims() == shape => tensor.to_device(self.engine.device()),
            tensor => bail!("its {name} has the shape {:?}, not {shape:?}", tensor.dims()),
        }
    }

    fn table(&self, name: &str, width: usize) -> Result<Tensor> {
        self.shaped(name, &[self.any(name)?.dim(0)?, width])
    }

    fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let weight = self.shaped(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = self.shaped(&format!("{name}.bias"), &[outputs])?;
        let factor = |suffix| self.weights.get(&format!("{name}.weight{suffix}"));
        self.engine.linear(weight, bias, factor(DOWN).zip(factor(UP)))
    }

    /// Waits for this thread's copies to a GPU, which another thread's work would not.
    fn loaded<T>(&self, weights: T) -> Result<T> {
        self.engine.device().synchronize().map(|()| weights)
    }

    fn layer(&self, index: usize, width: usize) -> Result<Layer> {
        let name = |part| format!("layer.{index}.{part}");
        let inner = self.any(&name("expand.bias"))?.dim(0)?;
        self.loaded(Layer {
            qkv: self.linear(&name("qkv"), width, 3 * width)?,
            mix: self.linear(&name("mix"), width, width)?,
            attention_norm: self.shaped(&name("attention.norm"), &[2 * width])?,
            expand: self.linear(&name("expand"), width, inner)?,
            contract: self.linear(&name("contract"), inner, width)?,
            output_norm: self.shaped(&name("output.norm"), &[2 * width])?,
        })
    }
}

impl Encoder {
    pub fn new(config: &Config, weights: &Weights, engine: &Engine) -> Result<Self> {
        let loader = Loader { weights, engine };
        let (words, hidden) = (loader.any("words")?.clone(), config.hidden_size);
        let width = if config.family == Family::Albert { words.dims2()?.1 } else { hidden };
        loader.loaded(Self {
            config: config.clone(),
            engine: engine.clone(),
            words: loader.table("words", width)?,
            positions: loader.table("positions", width)?,
            segments: (config.family != Family::DistilBert).then(|| loader.table("segments", width)).transpose()?,
            embedding_norm: loader.shaped("embeddings.norm", &[2 * width])?,
            projection: (config.family == Family::Albert)
                .then(|| loader.linear("projection", width, hidden))
                .transpose()?,
            layers: (0..config.distinct_layers())
                .into_par_iter()
                .map(|index| loader.layer(index, hidden))
                .collect::<Result<_>>()?,
        })
    }

    /// The last hidden state of every token, or only of each sequence's first.
    pub fn forward(&self, batch: &Batch, first_only: bool) -> Result<Tensor> {
        let mut x = self.embed(batch)?;
        let (depth, attention) =
            (self.config.num_hidden_layers, self.engine.attention(batch, self.config.num_attention_heads)?);
        let firsts = Tensor::from_iter(batch.sequences.iter().map(|rows| rows.start as u32), x.device())?;
        for (index, layer) in self.layers.iter().cycle().take(depth).enumerate() {
            let firsts = (first_only && index + 1 == depth).then_some(&firsts);
            let attended = layer.mix.forward(&attention.forward(&layer.qkv.forward(&x)?, firsts)?)?;
            if let Some(firsts) = firsts {
                x = x.index_select(firsts, 0)?;
            }
            x = self.add_norm(&attended, &x, &layer.attention_norm)?;
            let expanded = self.engine.gelu(self.config.hidden_act, &layer.expand.forward(&x)?)?;
            x = self.add_norm(&layer.contract.forward(&expanded)?, &x, &layer.output_norm)?;
        }
        Ok(x)
    }

    fn embed(&self, batch: &Batch) -> Result<Tensor> {
        let (engine, first) = (&self.engine, self.config.first_position());
        let mut places = engine.rows(&self.positions, batch.positions.iter().map(|position| first + position))?;
        if let Some(segments) = &self.segments {
            // RoBERTa has one segment only.
            let last = segments.dim(0)? as u32 - 1;
            places = (places + engine.rows(segments, batch.segments.iter().map(|&segment| segment.min(last)))?)?;
        }
        let x = self.add_norm(&engine.rows(&self.words, batch.ids.iter().copied())?, &places, &self.embedding_norm)?;
        self.projection.as_ref().map_or(Ok(x.clone()), |projection| projection.forward(&x))
    }

    fn add_norm(&self, x: &Tensor, residual: &Tensor, affine: &Tensor) -> Result<Tensor> {
        self.engine.add_norm(AddNorm { epsilon: self.config.layer_norm_eps.unwrap_or(1e-12) }, x, residual, affine)
    }
}

/// The encoder under a head with one output for each label.
pub struct Classifier {
    encoder: Encoder,
    pooler: Linear,
    output: Linear,
}

impl Classifier {
    pub fn new(config: &Config, weights: &Weights, engine: &Engine) -> Result<Self> {
        // The head is too small for int8 to save time.
        let head = Loader { weights, engine: &engine.exact() };
        head.loaded(Self {
            encoder: Encoder::new(config, weights, engine)?,
            pooler: head.linear("head.pooler", config.hidden_size, config.hidden_size)?,
            output: head.linear("head.classifier", config.hidden_size, LABELS.len())?,
        })
    }

    pub fn logits(&self, batch: &Batch) -> Result<Tensor> {
        let pooled = self.pooler.forward(&self.encoder.forward(batch, true)?)?;
        let pooled = if self.encoder.config.family == Family::DistilBert { pooled.relu()? } else { pooled.tanh()? };
        self.output.forward(&pooled)
    }
}
