//! The encoder under a head with one output for each label, and with early exits (Xin et al. 2020) that
//! answer the easy pairs after fewer layers.

use candle_core::{D, Result, Tensor};

use super::config::{Config, Family};
use super::encoder::{Encoder, Loader, State};
use super::engine::{Engine, Linear};
use super::tensors::WeightSource;
use super::tokens::Batch;
use crate::alignment::LABELS;

/// An exit answers when it gives one label this probability.
const SURE: f32 = 0.9;

/// The name of the exit after a layer.
pub fn exit_name(depth: usize) -> String {
    format!("head.exit.{depth}")
}

pub struct Classifier {
    encoder: Encoder,
    family: Family,
    /// For each layer but the last.
    exits: Vec<Option<Linear>>,
    pooler: Linear,
    output: Linear,
}

impl Classifier {
    pub fn new(config: &Config, weights: &dyn WeightSource, engine: &Engine) -> Result<Self> {
        // The head is too small for int8 to save time.
        let (head, width) = (Loader { weights, engine: &engine.exact() }, config.hidden_size);
        let exits = (0..config.num_hidden_layers - 1).map(exit_name).map(|name| {
            weights.tensor(&format!("{name}.weight"))?.map(|_| head.linear(&name, width, LABELS.len())).transpose()
        });
        head.loaded(Self {
            encoder: Encoder::new(config, weights, engine)?,
            family: config.family,
            exits: exits.collect::<Result<_>>()?,
            pooler: head.linear("head.pooler", width, width)?,
            output: head.linear("head.classifier", width, LABELS.len())?,
        })
    }

    pub fn has_exits(&self) -> bool {
        self.exits.iter().any(Option::is_some)
    }

    fn last_logits(&self, state: &State) -> Result<Tensor> {
        let last = self.encoder.depth() - 1;
        let pooled =
            self.pooler.forward(&self.encoder.finish(last, state, &self.encoder.project(last, state)?, true)?)?;
        self.output.forward(&if self.family == Family::DistilBert { pooled.relu()? } else { pooled.tanh()? })
    }

    /// The logits after all layers, and those of each exit.
    pub fn all_logits(&self, batch: &Batch) -> Result<(Tensor, Vec<Tensor>)> {
        let (mut state, mut early) = (self.encoder.start(batch)?, Vec::new());
        for (depth, exit) in self.exits.iter().enumerate() {
            state.x = self.encoder.finish(depth, &state, &self.encoder.project(depth, &state)?, false)?;
            if let Some(exit) = exit {
                early.push(exit.forward(&state.x.index_select(&state.firsts, 0)?)?);
            }
        }
        Ok((self.last_logits(&state)?, early))
    }

    /// The same answers as [`Classifier::early_logits`], for a device on which a smaller batch saves no time.
    pub fn first_sure_logits(&self, batch: &Batch) -> Result<Vec<[f32; 7]>> {
        let (last, early) = self.all_logits(batch)?;
        let mut answers = rows(&last)?;
        for logits in early.iter().rev() {
            let exits = answers.iter_mut().zip(rows(logits)?).zip(are_sure(logits)?);
            exits.filter(|exit| exit.1).for_each(|((answer, logits), _)| *answer = logits);
        }
        Ok(answers)
    }

    /// Each sequence's logits from the first exit that is sure of it. It then leaves the batch.
    pub fn early_logits(&self, batch: &Batch) -> Result<Vec<[f32; 7]>> {
        let mut state = self.encoder.start(batch)?;
        let (mut answers, mut open) = (vec![[0.0; 7]; batch.sequences.len()], Vec::from_iter(0..batch.sequences.len()));
        for (depth, exit) in self.exits.iter().enumerate() {
            let mut qkv = self.encoder.project(depth, &state)?;
            if let Some(exit) = exit {
                let logits = exit.forward(&self.encoder.finish(depth, &state, &qkv, true)?)?;
                let (mut kept, mut sequences, mut still_open) = (Vec::new(), Vec::new(), Vec::new());
                for (((&place, tokens), logits), is_sure) in
                    open.iter().zip(&*state.sequences).zip(rows(&logits)?).zip(are_sure(&logits)?)
                {
                    answers[place] = logits;
                    if !is_sure {
                        still_open.push(place);
                        sequences.push(kept.len()..kept.len() + tokens.len());
                        kept.extend(tokens.clone().map(|row| row as u32));
                    }
                }
                if kept.is_empty() {
                    return Ok(answers);
                }
                let kept = Tensor::new(kept, qkv.device())?;
                (qkv, open) = (qkv.index_select(&kept, 0)?, still_open);
                state = self.encoder.state(state.x.index_select(&kept, 0)?, sequences.into())?;
            }
            state.x = self.encoder.finish(depth, &state, &qkv, false)?;
        }
        open.into_iter().zip(rows(&self.last_logits(&state)?)?).for_each(|(place, logits)| answers[place] = logits);
        Ok(answers)
    }
}

fn rows(logits: &Tensor) -> Result<Vec<[f32; 7]>> {
    Ok(logits.flatten_all()?.to_vec1()?.as_chunks().0.to_vec())
}

fn are_sure(logits: &Tensor) -> Result<impl Iterator<Item = bool> + use<>> {
    Ok(candle_nn::ops::softmax_last_dim(logits)?.max(D::Minus1)?.to_vec1::<f32>()?.into_iter().map(|best| best >= SURE))
}
