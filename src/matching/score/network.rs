//! A network from features to probabilities: a linear direct path, plus a pair's hidden state, which rounds of
//! messages between neighbouring pairs refine. Both views of a pair go through the same weights, so a swapped pair
//! gets the mirrored answer.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::{CHANNELS, Graph};
use super::layers::{Dense, MESSAGES, Pools};
use crate::alignment::{LABELS, Relation};
use crate::matching::features::{Column, Evidence};
use crate::matching::task::Task;
use crate::model::{Probabilities, add_scaled, vectorized};

pub const RELATIONS: usize = Relation::ALL.len();
/// The pairs in one matrix product, few enough for the core's cache.
const BLOCK: usize = 192;

/// The sizes of a network. With none, it is its direct path alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The width of the hidden layers.
    pub hidden: u16,
    /// The width of a row's state.
    pub state: u16,
    pub rounds: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    pub shape: Shape,
    pub features: Vec<Column>,
    /// Each input is its feature less the mean, times the scale.
    pub means: Vec<f32>,
    pub scales: Vec<f32>,
    /// The weights of each member of an ensemble, whose logits are averaged. The layers are in the order of [`Layout`].
    #[serde(with = "thousandths")]
    pub members: Vec<Vec<f32>>,
}

/// Weights are stored as whole thousandths, which halves the file.
mod thousandths {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(members: &[Vec<f32>], serializer: S) -> Result<S::Ok, S::Error> {
        let whole = |weights: &Vec<f32>| Vec::from_iter(weights.iter().map(|weight| (weight * 1e3).round() as i32));
        serializer.collect_seq(members.iter().map(whole))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<f32>>, D::Error> {
        let members = Vec::<Vec<i32>>::deserialize(deserializer)?;
        Ok(members.iter().map(|weights| weights.iter().map(|&weight| weight as f32 / 1e3).collect()).collect())
    }
}

/// Two dense layers with ReLU between them.
#[derive(Clone, Copy)]
pub struct Block {
    pub expand: Dense,
    pub contract: Dense,
}

#[derive(Clone, Copy)]
pub struct Round {
    pub attention: Dense,
    pub update: Block,
}

/// Where each layer's weights lie.
pub struct Layout {
    /// From a view's inputs to its scores for the six relations. That of `none` is zero.
    pub direct: Dense,
    /// From both views' inputs to a view's state.
    pub encoder: Block,
    /// From a state to scores.
    pub head: Dense,
    pub rounds: Vec<Round>,
    pub size: usize,
}

impl Block {
    fn new(end: &mut usize, inputs: usize, shape: Shape) -> Self {
        let (hidden, state) = (shape.hidden.into(), shape.state.into());
        Self { expand: Dense::new(end, inputs, hidden), contract: Dense::new(end, hidden, state) }
    }

    fn forward(self, weights: &[f32], x: &[f32]) -> Vec<f32> {
        self.contract.forward(weights, &self.expand.rectified(weights, x))
    }
}

impl Layout {
    pub fn new(inputs: usize, shape: Shape) -> Self {
        let (end, state) = (&mut 0, usize::from(shape.state));
        let (direct, encoder) = (Dense::new(end, inputs, RELATIONS), Block::new(end, 2 * inputs, shape));
        let head = Dense::new(end, state, if state == 0 { 0 } else { RELATIONS });
        let rounds = (0..shape.rounds).map(|_| Round {
            attention: Dense::new(end, state, CHANNELS),
            update: Block::new(end, MESSAGES * state, shape),
        });
        Self { direct, encoder, head, rounds: rounds.collect(), size: *end }
    }
}

/// Each row followed by its mirror.
pub fn with_mirrors(inputs: &[f32], width: usize) -> Vec<f32> {
    let mut both = Vec::with_capacity(2 * inputs.len());
    for pair in inputs.chunks(2 * width) {
        [pair, &pair[width..], &pair[..width]].into_iter().for_each(|part| both.extend_from_slice(part));
    }
    both
}

/// A pair's logits for the seven labels, from the scores of its two rows.
pub fn logits(scores: &[f32]) -> [f32; 7] {
    LABELS.map(|label| {
        label.map_or(0.0, |relation| scores[relation as usize] + scores[RELATIONS + relation.mirrored() as usize])
    })
}

impl Network {
    /// A direct path alone, with each feature's weights for the six relations.
    pub fn linear(table: impl IntoIterator<Item = (Column, [f32; RELATIONS])>) -> Self {
        let (features, mut rows): (Vec<_>, Vec<_>) = table.into_iter().unzip();
        rows.push([0.0; RELATIONS]);
        let (means, scales) = (vec![0.0; features.len()], vec![1.0; features.len()]);
        Self { shape: Shape::default(), features, means, scales, members: vec![rows.into_flattened()] }
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.features.len(), self.shape)
    }

    /// Whether its sizes agree and its numbers are finite, as they may not be in a file.
    pub fn is_sound(&self) -> bool {
        let Shape { hidden, state, .. } = self.shape;
        (hidden > 0 && state > 0 || self.shape == Shape::default())
            && !self.features.is_empty()
            && [self.means.len(), self.scales.len()] == [self.features.len(); 2]
            && !self.members.is_empty()
            && self.members.iter().all(|weights| weights.len() == self.layout().size)
            && self.means.iter().chain(&self.scales).all(|number| number.is_finite())
    }

    /// Two rows of inputs for each pair.
    pub fn inputs<'a>(&self, evidence: impl ExactSizeIterator<Item = &'a Evidence>) -> Vec<f32> {
        // Neighbouring columns are converted together, which vectorizes.
        let runs = self.features.chunk_by(|a, b| a.position() + 1 == b.position());
        let runs: Vec<_> = runs.map(|run| run[0].position()..run[0].position() + run.len()).collect();
        let mut inputs = vec![0.0; 2 * evidence.len() * self.features.len()];
        vectorized(
            #[inline(always)]
            || {
                for (row, features) in inputs.chunks_mut(self.features.len()).zip(evidence.flat_map(|it| &it.views)) {
                    let mut start = 0;
                    for run in &runs {
                        row[start..]
                            .iter_mut()
                            .zip(&features.0[run.clone()])
                            .for_each(|(input, value)| *input = value.get());
                        start += run.len();
                    }
                    for ((input, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
                        *input = (*input - mean) * scale;
                    }
                }
            },
        );
        inputs
    }

    /// The direct path's scores and the first states.
    fn encode(&self, layout: &Layout, weights: &[f32], inputs: &[f32]) -> [Vec<f32>; 2] {
        let states =
            (self.shape.state > 0).then(|| layout.encoder.forward(weights, &with_mirrors(inputs, self.features.len())));
        [layout.direct.forward(weights, inputs), states.unwrap_or_default()]
    }

    /// The mean over the members of their logits, given each one's direct scores and last states.
    fn decode(&self, layout: &Layout, mut run: impl FnMut(&[f32]) -> [Vec<f32>; 2]) -> Vec<[f32; 7]> {
        let (mut mean, share) = (Vec::new(), (self.members.len() as f32).recip());
        for weights in &self.members {
            let [scores, states] = run(weights);
            mean.resize(scores.len(), 0.0);
            add_scaled(&mut mean, share, &scores);
            if self.shape.state > 0 {
                add_scaled(&mut mean, share, &layout.head.forward(weights, &states));
            }
        }
        mean.chunks(2 * RELATIONS).map(logits).collect()
    }

    /// Each pair's logits before any messages.
    pub fn local_logits(&self, inputs: &[f32]) -> Vec<[f32; 7]> {
        let layout = self.layout();
        self.decode(&layout, |weights| self.encode(&layout, weights, inputs))
    }

    /// Sets the probabilities of some pairs, each on its own.
    pub fn score_each(&self, evidence: &mut [Evidence]) {
        let logits = self.local_logits(&self.inputs(evidence.iter()));
        set_probabilities(evidence, logits);
    }

    /// Sets the probabilities of all of a task's pairs.
    pub fn score(&self, task: &Task, evidence: &mut [Evidence]) {
        if evidence.is_empty() {
            return;
        }
        let (layout, width) = (self.layout(), usize::from(self.shape.state));
        let pairs = evidence.iter().map(|evidence| evidence.pair).filter(|_| self.shape.rounds > 0);
        let graph = Graph::new(task, &Vec::from_iter(pairs));
        let mut next = Vec::new();
        let logits = self.decode(&layout, |weights| {
            let [mut scores, mut states] = [RELATIONS, width].map(|width| vec![0.0; 2 * evidence.len() * width]);
            let rooms = states.chunks_mut(2 * BLOCK * width.max(1)).chain(std::iter::repeat_with(Default::default));
            let rooms = Vec::from_iter(scores.chunks_mut(2 * BLOCK * RELATIONS).zip(rooms));
            evidence.par_chunks(BLOCK).zip(rooms).for_each(|(block, (scores, states))| {
                let encoded = self.encode(&layout, weights, &self.inputs(block.iter()));
                scores.copy_from_slice(&encoded[0]);
                states.copy_from_slice(&encoded[1]);
            });
            for Round { attention, update } in &layout.rounds {
                let pools = Pools::new(&graph, &states, width, attention.forward(weights, &states));
                next.resize(states.len(), 0.0);
                next.par_chunks_mut(2 * BLOCK * width).enumerate().for_each(|(block, next)| {
                    let rows = 2 * BLOCK * block..2 * BLOCK * block + next.len() / width;
                    next.copy_from_slice(&states[rows.start * width..rows.end * width]);
                    add_scaled(next, 1.0, &update.forward(weights, &pools.messages(&graph, &states, rows)));
                });
                std::mem::swap(&mut states, &mut next);
            }
            [scores, states]
        });
        set_probabilities(evidence, logits);
    }
}

fn set_probabilities(evidence: &mut [Evidence], logits: Vec<[f32; 7]>) {
    evidence
        .iter_mut()
        .zip(logits)
        .for_each(|(evidence, logits)| evidence.probabilities = Probabilities::softmax(logits));
}
