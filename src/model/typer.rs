//! The cross-encoder that says how two names relate.

use std::ops::Index;
use std::sync::Arc;

use super::classifier::Classifier;
use super::tokens::Tokenizer;
use super::{Engine, Loss, Model};
use crate::alignment::{LABELS, Label, Relation, label_index};
use crate::{Result, progress};

/// What stands between a name and its parent's name in the classifier's input.
pub(crate) const CONTEXT_MARK: &str = " | ";

/// A probability for each of the seven labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probabilities(pub [f32; 7]);

impl Probabilities {
    pub(crate) const UNRELATED: Self = Self([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);

    /// Gives one label a probability, and scales the others to fill the rest.
    pub(crate) fn set(&mut self, label: Label, probability: f32) {
        let others =
            Self::normalized(LABELS.map(|other| if other == label { 0.0 } else { self[other].max(f32::EPSILON) }));
        self.0 = LABELS.map(|other| if other == label { probability } else { others[other] * (1.0 - probability) });
    }

    pub(crate) fn certain(label: Label) -> Self {
        Self(LABELS.map(|other| f32::from(other == label)))
    }

    /// Scales weights that are not negative so that they add up to one.
    pub(crate) fn normalized(weights: [f32; 7]) -> Self {
        // Summed in mirror pairs, so that rounding treats a pair and its mirror alike.
        let [equal, narrower, broader, part, whole, sibling, none] = weights;
        let total = (equal + (narrower + broader) + (part + whole) + sibling + none).max(f32::MIN_POSITIVE);
        Self(weights.map(|weight| weight / total))
    }

    pub(crate) fn softmax(logits: [f32; 7]) -> Self {
        let highest = logits.into_iter().fold(f32::MIN, f32::max);
        Self::normalized(logits.map(|logit| (logit - highest).exp()))
    }

    pub(crate) fn from_logits(logits: [f32; 7], loss: Loss) -> Self {
        match loss {
            Loss::CrossEntropy => Self::softmax(logits),
            Loss::BinaryCrossEntropy => Self::normalized(logits.map(|logit| 1.0 / (1.0 + (-logit).exp()))),
        }
    }

    /// The same judgement, of the pair the other way round.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self(LABELS.map(|label| self[label.map(Relation::mirrored)]))
    }

    pub(crate) fn averaged_with(self, other: Self) -> Self {
        Self(LABELS.map(|label| (self[label] + other[label]) / 2.0))
    }

    /// The likeliest label and its probability.
    pub fn best(self) -> (Label, f32) {
        let relation = self.best_relation();
        if self[None] > self[Some(relation)] { (None, self[None]) } else { (Some(relation), self[Some(relation)]) }
    }

    /// The likeliest of the six relations.
    pub fn best_relation(self) -> Relation {
        // A relation that ties with its mirror says nothing of the direction.
        let is_decided = |&relation: &Relation| {
            relation == relation.mirrored() || self[Some(relation)] != self[Some(relation.mirrored())]
        };
        let decided = Relation::ALL.into_iter().rev().filter(is_decided);
        decided.max_by(|&a, &b| self[Some(a)].total_cmp(&self[Some(b)])).unwrap_or(Relation::Equal)
    }
}

impl Index<Label> for Probabilities {
    type Output = f32;

    fn index(&self, label: Label) -> &f32 {
        &self.0[label_index(label)]
    }
}

/// The relation classifier: types pairs of texts.
pub struct Typer {
    classifier: Classifier,
    tokenizer: Arc<Tokenizer>,
    engine: Engine,
    loss: Loss,
    reads_context: bool,
}

impl Typer {
    /// Lays the model's weights out for inference.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        Ok(Self {
            classifier: Classifier::new(&model.base.config, &model.typer_weights()?, engine)?,
            engine: engine.clone(),
            tokenizer: model.base.tokenizer.clone(),
            loss: model.loss,
            reads_context: model.reads_context,
        })
    }

    pub(crate) fn has_exits(&self) -> bool {
        self.classifier.has_exits()
    }

    pub(crate) fn reads_context(&self) -> bool {
        self.reads_context
    }

    /// Judges each distinct pair once, in a fixed order of its two texts, so that swapping them
    /// gives exactly the mirrored answer.
    pub fn classify(&self, pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Vec<Probabilities>> {
        let pairs = pairs.iter().map(|(first, second)| (first.as_ref(), second.as_ref()));
        let ordered = pairs.clone().map(|(first, second)| (first.max(second), first.min(second)));
        let logits = super::once_each(ordered, |distinct| self.logits(distinct))?;
        let answers = pairs.zip(logits).map(|((first, second), logits)| {
            let answer = Probabilities::from_logits(logits, self.loss);
            match first.cmp(second) {
                std::cmp::Ordering::Greater => answer,
                std::cmp::Ordering::Less => answer.mirrored(),
                std::cmp::Ordering::Equal => answer.averaged_with(answer.mirrored()),
            }
        });
        Ok(answers.collect())
    }

    /// The model's raw outputs for pairs exactly as given.
    pub fn logits(&self, pairs: &[(&str, &str)]) -> Result<Vec<[f32; 7]>> {
        let batches: Vec<_> = pairs.chunks(self.engine.pairs_per_batch()).collect();
        let bar = progress::start("typing", pairs.len());
        let tokenize = |&(first, second): &(&str, &str)| self.tokenizer.pair(first, second).map(Some);
        let logits = self.engine.run(&batches, tokenize, |_, batch| {
            bar.advance(batch.sequences.len());
            let classifier = &self.classifier;
            Ok(if self.engine.is_gpu() {
                classifier.first_sure_logits(batch)?
            } else {
                classifier.early_logits(batch)?
            })
        })?;
        Ok(logits.concat())
    }
}
