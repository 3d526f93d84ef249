//! The classifier or the embedder with its trainable weights: loss and gradients for a batch.

use candle_core::{D, Device, Tensor, Var};
use rand::Rng;

use super::{Example, Part, Random, Setup, contrastive};
use crate::Result;
use crate::alignment::LABELS;
use crate::model::adapter::{Adapter, DOWN, UP};
use crate::model::classifier::{Classifier, exit_name};
use crate::model::encoder::Encoder;
use crate::model::tensors::{WORDS, Weights};
use crate::model::tokens::{Batch, Tokenizer};
use crate::model::{Engine, Loss, Model, has_head};

/// Bounds the memory of a step, whatever the size of the batch.
const LARGEST_SHARD: usize = 32;
/// The embedder's negatives come from the same shard, so its size must not depend on the cores.
const EMBEDDER_SHARD: usize = 64;
const LARGEST_GPU_SHARD: usize = 1024;

/// Which weights to train. The word embeddings never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Method {
    /// Low-rank factors on every matrix (LoRA), the norms and the head.
    Adapter {
        /// The factors' inner size.
        rank: usize,
    },
    /// Every weight itself.
    Full,
}

enum Transformer {
    Classifier(Box<Classifier>),
    Embedder(Box<Encoder>),
}

pub struct Network {
    transformer: Transformer,
    tokenizer: std::sync::Arc<Tokenizer>,
    engine: Engine,
    loss: Loss,
    variables: Vec<(String, Var)>,
}

/// How well a model does on some examples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// The mean loss.
    pub loss: f32,
    /// The share of examples whose likeliest label is right.
    pub accuracy: f32,
}

/// Uniform weights that keep the scale of `inputs` unit inputs.
fn random_matrix(outputs: usize, inputs: usize, random: &mut Random) -> candle_core::Result<Tensor> {
    let bound = (inputs as f32).sqrt().recip();
    let numbers = (0..outputs * inputs).map(|_| random.random_range(-bound..bound));
    Tensor::from_iter(numbers, &Device::Cpu)?.reshape((outputs, inputs))
}

fn add_linear(weights: &mut Weights, name: &str, outputs: usize, inputs: usize, random: &mut Random) -> Result<()> {
    weights.insert(format!("{name}.weight"), random_matrix(outputs, inputs, random)?);
    weights.insert(format!("{name}.bias"), Tensor::from_vec(vec![0_f32; outputs], outputs, &Device::Cpu)?);
    Ok(())
}

impl Network {
    pub fn new(model: &Model, setup: &Setup, random: &mut Random) -> Result<Self> {
        let (&Setup { method, loss, exits, .. }, engine) = (setup, &setup.engine);
        let is_classifier = setup.part == Part::Classifier;
        let base = if is_classifier { model.base.clone() } else { model.embedder_base()? };
        let adapter = if is_classifier { &model.adapter } else { &Adapter::default() };
        let (mut weights, config) = (adapter.merged_into(&base.tensors)?.all()?, &base.config);
        weights.retain(|name, _| is_classifier || !name.starts_with("head."));
        if is_classifier && !has_head(&weights)? {
            add_linear(&mut weights, "head.pooler", config.hidden_size, config.hidden_size, random)?;
            add_linear(&mut weights, "head.classifier", LABELS.len(), config.hidden_size, random)?;
        }
        // One layer is too few to compare two names.
        for name in (1..config.num_hidden_layers - 1).map(exit_name).filter(|_| is_classifier && exits) {
            if !weights.contains_key(&format!("{name}.weight")) {
                add_linear(&mut weights, &name, LABELS.len(), config.hidden_size, random)?;
            }
        }
        let variable = |tensor: &Tensor| Var::from_tensor(&tensor.to_device(engine.device())?);
        let mut variables = Vec::new();
        for (name, tensor) in weights.iter().filter(|(name, _)| *name != WORDS) {
            let is_small = name.starts_with("head.") || name.ends_with(".norm") || name == "segments";
            match method {
                Method::Adapter { rank } if !is_small => {
                    if name.ends_with(".weight") {
                        let (outputs, inputs) = tensor.dims2()?;
                        // With one factor at zero, training starts from the base model itself.
                        variables.push((format!("{name}{DOWN}"), variable(&random_matrix(rank, inputs, random)?)?));
                        variables.push((
                            format!("{name}{UP}"),
                            Var::zeros((outputs, rank), tensor.dtype(), engine.device())?,
                        ));
                    }
                }
                _ => variables.push((name.clone(), variable(tensor)?)),
            }
        }
        weights.extend(variables.iter().map(|(name, variable)| (name.clone(), variable.as_tensor().clone())));
        let transformer = match setup.part {
            Part::Classifier => {
                Transformer::Classifier(Classifier::new(config, &weights, &engine.for_training())?.into())
            }
            Part::Embedder => Transformer::Embedder(Encoder::new(config, &weights, &engine.for_training())?.into()),
        };
        Ok(Self { transformer, tokenizer: base.tokenizer, engine: engine.clone(), loss, variables })
    }

    /// Each trainable tensor's name and number of elements, in the order of all flat vectors here.
    pub fn layout(&self) -> impl Iterator<Item = (&str, usize)> {
        self.variables.iter().map(|(name, variable)| (name.as_str(), variable.elem_count()))
    }

    pub fn parameters(&self) -> Result<Vec<f32>> {
        let parts = self.variables.iter().map(|(_, variable)| variable.flatten_all()?.to_vec1());
        Ok(parts.collect::<candle_core::Result<Vec<_>>>()?.concat())
    }

    pub fn to_adapter(&self, mut parameters: &[f32]) -> Result<Adapter> {
        let mut adapter = Adapter::default();
        for (name, variable) in &self.variables {
            let numbers;
            (numbers, parameters) = parameters.split_at(variable.elem_count());
            adapter.0.insert(name.clone(), Tensor::from_slice(numbers, variable.shape(), &Device::Cpu)?);
        }
        Ok(adapter)
    }

    pub fn set_parameters(&self, parameters: &[f32]) -> Result<()> {
        // One copy to a GPU, not one for each tensor.
        let (all, mut start) = (Tensor::from_slice(parameters, parameters.len(), self.engine.device())?, 0);
        for (_, variable) in &self.variables {
            variable.set(&all.narrow(0, start, variable.elem_count())?.reshape(variable.shape())?)?;
            start += variable.elem_count();
        }
        Ok(self.engine.device().synchronize()?)
    }

    /// The summed loss, the number of right answers, and the exits' summed loss.
    fn forward(&self, examples: &[&Example], batch: &Batch) -> Result<[Tensor; 3]> {
        let (logits, early) = match &self.transformer {
            Transformer::Classifier(classifier) => classifier.all_logits(batch)?,
            Transformer::Embedder(encoder) => {
                let [loss, right] = contrastive::loss(examples, batch, &encoder.forward(batch, false)?)?;
                return Ok([loss.clone(), right, loss.zeros_like()?]);
            }
        };
        let one_hot = examples.iter().flat_map(|example| LABELS.map(|label| f32::from(label == example.label)));
        let wanted = Tensor::from_iter(one_hot, logits.device())?.reshape(logits.shape())?;
        let losses = match self.loss {
            Loss::CrossEntropy => (candle_nn::ops::log_softmax(&logits, D::Minus1)? * &wanted)?.neg()?,
            // The form that cannot overflow.
            Loss::BinaryCrossEntropy => {
                ((logits.relu()? - (&logits * &wanted)?)? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?
            }
        };
        let right = logits.detach().argmax_keepdim(D::Minus1)?;
        // An exit learns to foretell the last layer's answer, so it is sure only where that will be the same.
        let foretold = candle_nn::ops::softmax_last_dim(&logits.detach())?;
        let exits = early.iter().try_fold(Tensor::new(0_f32, logits.device())?, |total, exit| {
            total - (candle_nn::ops::log_softmax(exit, D::Minus1)? * &foretold)?.sum_all()?
        })?;
        Ok([losses.sum_all()?, wanted.gather(&right, 1)?.sum_all()?, (exits / early.len().max(1) as f64)?])
    }

    fn shards<'a, 'b>(&self, examples: &'a [&'b Example]) -> Vec<&'a [&'b Example]> {
        let for_cores = examples.len().div_ceil(rayon::current_num_threads()).clamp(1, LARGEST_SHARD);
        let size = match self.transformer {
            Transformer::Embedder(_) => EMBEDDER_SHARD,
            Transformer::Classifier(_) if self.engine.is_gpu() => LARGEST_GPU_SHARD,
            Transformer::Classifier(_) => for_cores,
        };
        examples.chunks(size).collect()
    }

    fn run<T: Send>(
        &self,
        shards: &[&[&Example]],
        run: impl Fn(&[&Example], &Batch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let tokenize = |Example { first, second, .. }: &Example| match self.transformer {
            Transformer::Classifier(_) => Ok(vec![self.tokenizer.pair(first, second)?]),
            Transformer::Embedder(_) => Ok(vec![self.tokenizer.single(first)?, self.tokenizer.single(second)?]),
        };
        self.engine.run(shards, |example| tokenize(example), run)
    }

    /// The mean loss of a batch, and its gradient.
    pub fn gradient(&self, examples: &[&Example]) -> Result<(f32, Vec<f32>)> {
        let (mut loss, mut total) = (0.0, Vec::<f32>::new());
        for shards in self.shards(examples).chunks(rayon::current_num_threads()) {
            for (shard_loss, gradient) in
                self.run(shards, |shard, batch| self.shard_gradient(shard, batch, examples.len()))?
            {
                loss += shard_loss;
                if total.is_empty() {
                    total = gradient;
                } else {
                    total.iter_mut().zip(gradient).for_each(|(total, gradient)| *total += gradient);
                }
            }
        }
        Ok((loss, total))
    }

    fn shard_gradient(&self, shard: &[&Example], batch: &Batch, batch_size: usize) -> Result<(f32, Vec<f32>)> {
        let [loss, _, exits] = self.forward(shard, batch)?.map(|sum| sum / batch_size as f64);
        let loss = loss?;
        let gradients = (&loss + exits?)?.backward()?;
        let gradients = self.variables.iter().map(|(name, variable)| match gradients.get(variable) {
            Some(gradient) => gradient.flatten_all(),
            // Some Candle operations drop the gradient without a word.
            None => candle_core::bail!("{name} gets no gradient"),
        });
        let gradient = Tensor::cat(&gradients.collect::<candle_core::Result<Vec<_>>>()?, 0)?;
        Ok((loss.to_scalar()?, gradient.to_vec1()?))
    }

    pub fn fit(&self, examples: &[Example]) -> Result<Fit> {
        let examples: Vec<_> = examples.iter().collect();
        let shards = self.run(&self.shards(&examples), |shard, batch| {
            let [loss, right, _] = self.forward(shard, batch)?;
            Ok((loss.to_scalar::<f32>()?, right.to_scalar::<f32>()?))
        })?;
        let mean = |part: fn(&(f32, f32)) -> f32| shards.iter().map(part).sum::<f32>() / examples.len().max(1) as f32;
        Ok(Fit { loss: mean(|shard| shard.0), accuracy: mean(|shard| shard.1) })
    }
}
