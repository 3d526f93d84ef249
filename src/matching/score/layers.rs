//! The network's two kinds of step, each with its gradient: dense layers, and messages along the graph.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use super::graph::{CHANNELS, Graph};
use crate::model::{View, add_scaled, dot, vectorized};

/// A dense layer, as its place in a flat vector of weights: a row for each input, and then the biases.
#[derive(Clone, Copy)]
pub struct Dense {
    start: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Dense {
    /// Takes the next places after `end`.
    pub fn new(end: &mut usize, inputs: usize, outputs: usize) -> Self {
        Self { start: std::mem::replace(end, *end + (inputs + 1) * outputs), inputs, outputs }
    }

    pub fn matrix(self) -> Range<usize> {
        self.start..self.start + self.inputs * self.outputs
    }

    pub fn biases(self) -> Range<usize> {
        self.matrix().end..self.matrix().end + self.outputs
    }

    pub fn forward(self, weights: &[f32], x: &[f32]) -> Vec<f32> {
        let mut y = weights[self.biases()].repeat(x.len() / self.inputs);
        View::new(x, self.inputs).add_product(View::new(&weights[self.matrix()], self.outputs), &mut y);
        y
    }

    /// The same, followed by ReLU.
    pub fn rectified(self, weights: &[f32], x: &[f32]) -> Vec<f32> {
        let mut y = self.forward(weights, x);
        y.iter_mut().for_each(|y| *y = y.max(0.0));
        y
    }

    /// Adds the gradient of the layer's own weights.
    pub fn learn(self, x: &[f32], dy: &[f32], gradient: &mut [f32]) {
        View::new(x, self.inputs).t().add_product(View::new(dy, self.outputs), &mut gradient[self.matrix()]);
        dy.chunks(self.outputs).for_each(|row| add_scaled(&mut gradient[self.biases()], 1.0, row));
    }

    /// The same, and returns the gradient of its inputs.
    pub fn backward(self, weights: &[f32], x: &[f32], dy: &[f32], gradient: &mut [f32]) -> Vec<f32> {
        self.learn(x, dy, gradient);
        View::new(dy, self.outputs).times(View::new(&weights[self.matrix()], self.outputs).t())
    }

    /// The same for inputs that came through ReLU, as the gradient before that.
    pub fn backward_rectified(self, weights: &[f32], x: &[f32], dy: &[f32], gradient: &mut [f32]) -> Vec<f32> {
        let mut dx = self.backward(weights, x, dy, gradient);
        dx.iter_mut().zip(x).for_each(|(dx, &x)| *dx = if x > 0.0 { *dx } else { 0.0 });
        dx
    }
}

/// How many states a row reads in a round: its own and its mirror's, those of the three pairs above it, the means
/// over both entities' pairs, and the means over the three kinds of pair below it.
pub const MESSAGES: usize = 10;
/// Bounds an attention logit, so that its exponential stays finite and clear of the slow subnormal range.
const LARGEST_LOGIT: f32 = 12.0;

/// Where one message comes from.
#[derive(Clone, Copy)]
enum Origin {
    State(usize),
    Pool { channel: usize, pool: usize },
}

#[inline(always)]
fn origins(graph: &Graph, row: usize) -> [Option<Origin>; MESSAGES] {
    let (mirror, pool) = (row ^ 1, |channel, group| Some(Origin::Pool { channel, pool: graph.pool(channel, group)? }));
    let (of_entity, above) =
        (|row| pool(0, graph.group(row, 0)?), |channel| graph.group(row, channel).map(Origin::State));
    [
        Some(Origin::State(row)),
        Some(Origin::State(mirror)),
        above(1),
        above(2),
        above(3),
        of_entity(row),
        of_entity(mirror),
        pool(1, row),
        pool(2, row),
        pool(3, row),
    ]
}

/// The attention-weighted mean of each group's states. An empty member of weight 1 is counted in, so a group
/// of unlikely pairs has a mean near zero.
pub struct Pools {
    width: usize,
    /// For each row and channel, the exponential of its logit.
    attention: Vec<f32>,
    totals: [Vec<f32>; CHANNELS],
    means: [Vec<f32>; CHANNELS],
}

/// Each row that has a pool in a channel, with that pool.
fn members(graph: &Graph, channel: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..graph.rows()).filter_map(move |row| Some((row, graph.pool(channel, graph.group(row, channel)?)?)))
}

impl Pools {
    pub fn new(graph: &Graph, states: &[f32], width: usize, mut attention: Vec<f32>) -> Self {
        let mut totals = graph.pool_counts.map(|count| vec![1.0; count]);
        let mut means = graph.pool_counts.map(|count| vec![0.0; count * width]);
        attention.iter_mut().for_each(|logit| *logit = logit.clamp(-5.0 * LARGEST_LOGIT, LARGEST_LOGIT));
        Exp {}.map_mut(&mut attention);
        totals.par_iter_mut().zip(&mut means).enumerate().for_each(|(channel, (totals, means))| {
            members(graph, channel).for_each(|(row, pool)| totals[pool] += attention[row * CHANNELS + channel]);
            for (row, pool) in members(graph, channel) {
                let share = attention[row * CHANNELS + channel] / totals[pool];
                add_scaled(&mut means[pool * width..][..width], share, &states[row * width..][..width]);
            }
        });
        Self { width, attention, totals, means }
    }

    /// The messages to some rows, side by side.
    pub fn messages(&self, graph: &Graph, states: &[f32], rows: Range<usize>) -> Vec<f32> {
        let (width, mut messages) = (self.width, Vec::with_capacity(rows.len() * MESSAGES * self.width));
        for origin in rows.flat_map(|row| origins(graph, row)) {
            match origin {
                Some(Origin::State(row)) => messages.extend_from_slice(&states[row * width..][..width]),
                Some(Origin::Pool { channel, pool }) => {
                    messages.extend_from_slice(&self.means[channel][pool * width..][..width])
                }
                None => messages.resize(messages.len() + width, 0.0),
            }
        }
        messages
    }

    /// Adds the gradient of the states, given that of all rows' messages, and returns that of the logits.
    pub fn backward(&self, graph: &Graph, states: &[f32], d_messages: &[f32], d_states: &mut [f32]) -> Vec<f32> {
        let (width, mut d_logits) = (self.width, vec![0.0; self.attention.len()]);
        let mut d_means = self.means.each_ref().map(|means| vec![0.0; means.len()]);
        vectorized(
            #[inline(always)]
            || {
                for (row, d_messages) in d_messages.chunks(MESSAGES * width).enumerate() {
                    for (origin, d_message) in origins(graph, row).into_iter().zip(d_messages.chunks(width)) {
                        match origin {
                            Some(Origin::State(row)) => add_scaled(&mut d_states[row * width..], 1.0, d_message),
                            Some(Origin::Pool { channel, pool }) => {
                                add_scaled(&mut d_means[channel][pool * width..], 1.0, d_message)
                            }
                            None => {}
                        }
                    }
                }
            },
        );
        for (channel, (row, pool)) in
            (0..CHANNELS).flat_map(|channel| members(graph, channel).map(move |it| (channel, it)))
        {
            let (d_mean, mean) =
                (&d_means[channel][pool * width..][..width], &self.means[channel][pool * width..][..width]);
            let (state, attention) = (&states[row * width..][..width], self.attention[row * CHANNELS + channel]);
            let share = attention / self.totals[channel][pool];
            add_scaled(&mut d_states[row * width..], share, d_mean);
            if attention < 0.999 * LARGEST_LOGIT.exp() {
                d_logits[row * CHANNELS + channel] = share * (dot(d_mean, state) - dot(d_mean, mean));
            }
        }
        d_logits
    }
}
