//! One transformer encoder (Devlin et al. 2019) for every family, for inference and for training.
//! A weight is trained if it is a Candle variable.

use std::ops::Range;
use std::sync::Arc;

use candle_core::{Result, Tensor, bail};
use rayon::prelude::*;

use super::adapter::{DOWN, UP};
use super::config::{Config, Family};
use super::engine::{Attention, Engine, Linear};
use super::kernels::AddNorm;
use super::tensors::{Tensors, WORDS, WeightSource};
use super::tokens::Batch;

pub struct Encoder {
    config: Config,
    engine: Engine,
    words: Words,
    positions: Tensor,
    segments: Option<Tensor>,
    embedding_norm: Tensor,
    projection: Option<Linear>,
    layers: Vec<Layer>,
}

enum Words {
    Held(Tensor),
    InFile(Arc<Tensors>),
}

struct Layer {
    qkv: Linear,
    mix: Linear,
    attention_norm: Tensor,
    expand: Linear,
    contract: Linear,
    output_norm: Tensor,
}

/// A batch on its way through the layers.
pub(super) struct State {
    /// A row for each token.
    pub x: Tensor,
    pub sequences: Arc<[Range<usize>]>,
    /// The first row of each sequence.
    pub firsts: Tensor,
    attention: Attention,
}

/// Hands out weights only in the expected shape, which the fused operations rely on.
pub(super) struct Loader<'a> {
    pub weights: &'a dyn WeightSource,
    pub engine: &'a Engine,
}

impl Loader<'_> {
    fn any(&self, name: &str) -> Result<Tensor> {
        match self.weights.tensor(name)? {
            Some(tensor) if tensor.elem_count() > 0 => Ok(tensor),
            _ => bail!("it has no {name}"),
        }
    }

    fn shaped(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        self.checked(name, &self.any(name)?, shape)
    }

    fn checked(&self, name: &str, tensor: &Tensor, shape: &[usize]) -> Result<Tensor> {
        if tensor.dims() != shape {
            bail!("its {name} has the shape {:?}, not {shape:?}", tensor.dims());
        }
        tensor.to_device(self.engine.device())
    }

    fn table(&self, name: &str, width: usize) -> Result<Tensor> {
        let table = self.any(name)?;
        self.checked(name, &table, &[table.dim(0)?, width])
    }

    pub fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let weight = self.shaped(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = self.shaped(&format!("{name}.bias"), &[outputs])?;
        let factor = |suffix| self.weights.tensor(&format!("{name}.weight{suffix}"));
        self.engine.linear(weight, bias, factor(DOWN)?.as_ref().zip(factor(UP)?.as_ref()))
    }

    /// Waits for this thread's copies to a GPU, which another thread's work would not.
    pub fn loaded<T>(&self, weights: T) -> Result<T> {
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
    pub fn new(config: &Config, weights: &dyn WeightSource, engine: &Engine) -> Result<Self> {
        let loader = Loader { weights, engine };
        // A GPU has room for all word embeddings, and would wait for the file.
        let (file, hidden) = (weights.word_file().filter(|_| !engine.is_gpu()), config.hidden_size);
        let first = file.as_ref().map_or_else(|| loader.any(WORDS), |file| file.words(&[0]))?;
        let width = if config.family == Family::Albert { first.dims2()?.1 } else { hidden };
        let first = loader.checked(WORDS, &first, &[first.dim(0)?, width])?;
        loader.loaded(Self {
            config: config.clone(),
            engine: engine.clone(),
            words: file.map_or(Words::Held(first), Words::InFile),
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
        let mut state = self.start(batch)?;
        for depth in 0..self.depth() - 1 {
            state.x = self.finish(depth, &state, &self.project(depth, &state)?, false)?;
        }
        self.finish(self.depth() - 1, &state, &self.project(self.depth() - 1, &state)?, first_only)
    }

    /// For each layer, the mean queries, keys and values of the start tokens in a batch.
    pub(super) fn usual_opening(&self, batch: &Batch) -> Result<Vec<Arc<[f32]>>> {
        let mut state = self.start(batch)?;
        let layers = (0..self.depth()).map(|depth| {
            let qkv = self.project(depth, &state)?;
            state.x = self.finish(depth, &state, &qkv, false)?;
            Ok(qkv.index_select(&state.firsts, 0)?.mean(0)?.to_vec1()?.into())
        });
        layers.collect()
    }

    /// The last hidden states of a batch that lacks its start tokens, for which `opening` stands in.
    pub(super) fn forward_after(&self, opening: &[Arc<[f32]>], batch: &Batch) -> Result<Tensor> {
        let mut state = self.start(batch)?;
        for (depth, opening) in opening.iter().enumerate() {
            state.attention.open_with(opening);
            state.x = self.finish(depth, &state, &self.project(depth, &state)?, false)?;
        }
        Ok(state.x)
    }

    pub(super) fn depth(&self) -> usize {
        self.config.num_hidden_layers
    }

    pub(super) fn start(&self, batch: &Batch) -> Result<State> {
        self.state(self.embed(batch)?, batch.sequences.clone())
    }

    pub(super) fn state(&self, x: Tensor, sequences: Arc<[Range<usize>]>) -> Result<State> {
        Ok(State {
            firsts: Tensor::from_iter(sequences.iter().map(|rows| rows.start as u32), x.device())?,
            attention: self.engine.attention(&sequences, x.dim(0)?, self.config.num_attention_heads)?,
            sequences,
            x,
        })
    }

    /// The first half of a layer: every token's queries, keys and values.
    pub(super) fn project(&self, depth: usize, state: &State) -> Result<Tensor> {
        self.layers[depth % self.layers.len()].qkv.forward(&state.x)
    }

    /// The second half, which has most of the work unless it is only for each sequence's first token.
    pub(super) fn finish(&self, depth: usize, state: &State, qkv: &Tensor, first_only: bool) -> Result<Tensor> {
        let (layer, firsts) = (&self.layers[depth % self.layers.len()], first_only.then_some(&state.firsts));
        let attended = layer.mix.forward(&state.attention.forward(qkv, firsts)?)?;
        let x = firsts.map_or(Ok(state.x.clone()), |firsts| state.x.index_select(firsts, 0))?;
        let x = self.add_norm(&attended, &x, &layer.attention_norm)?;
        let fed = self.engine.feed_forward(&layer.expand, self.config.hidden_act, &layer.contract, &x)?;
        self.add_norm(&fed, &x, &layer.output_norm)
    }

    fn embed(&self, batch: &Batch) -> Result<Tensor> {
        let (engine, first) = (&self.engine, self.config.first_position());
        let mut places = engine.rows(&self.positions, batch.positions.iter().map(|position| first + position))?;
        if let Some(segments) = &self.segments {
            // RoBERTa has one segment only.
            let last = segments.dim(0)? as u32 - 1;
            places = (places + engine.rows(segments, batch.segments.iter().map(|&segment| segment.min(last)))?)?;
        }
        let words = match &self.words {
            Words::Held(table) => engine.rows(table, batch.ids.iter().copied())?,
            Words::InFile(file) => file.words(&batch.ids)?,
        };
        let x = self.add_norm(&words, &places, &self.embedding_norm)?;
        self.projection.as_ref().map_or(Ok(x.clone()), |projection| projection.forward(&x))
    }

    fn add_norm(&self, x: &Tensor, residual: &Tensor, affine: &Tensor) -> Result<Tensor> {
        self.engine.add_norm(AddNorm { epsilon: self.config.layer_norm_eps.unwrap_or(1e-12) }, x, residual, affine)
    }
}
