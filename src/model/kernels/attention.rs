use std::ops::Range;
use std::sync::Arc;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use super::simd::lanes::{add_scaled, dot};
use super::{shaped_like, slice, with_slices};

/// Self-attention within each of several short sequences, laid end to end without padding. An
/// input row is a token's queries, keys and values.
#[derive(Clone)]
pub struct Attention {
    /// The rows of each sequence.
    pub sequences: Arc<[Range<usize>]>,
    pub heads: usize,
    /// Whether to give only each sequence's first token, which is all that a classifier reads.
    pub first_only: bool,
}

/// Where the heads of one sequence lie.
#[derive(Clone, Copy)]
struct Sequence<I> {
    isa: I,
    tokens: usize,
    queries: usize,
    heads: usize,
    size: usize,
}

const QUERY: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;

impl<I: Isa> Sequence<I> {
    #[inline(always)]
    fn at(self, token: usize, part: usize, head: usize) -> Range<usize> {
        let start = ((token * 3 + part) * self.heads + head) * self.size;
        start..start + self.size
    }

    #[inline(always)]
    fn scale(self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// The attention weights, a row for each query and head.
    #[inline(always)]
    fn weigh(self, qkv: &[f32], weights: &mut Vec<f32>) {
        weights.resize(self.queries * self.heads * self.tokens, 0.0);
        for (index, row) in weights.chunks_mut(self.tokens).enumerate() {
            let (query, head) = (index / self.heads, index % self.heads);
            let query = &qkv[self.at(query, QUERY, head)];
            let mut highest = f32::MIN;
            for (token, weight) in row.iter_mut().enumerate() {
                *weight = dot(self.isa, query, &qkv[self.at(token, KEY, head)]) * self.scale();
                highest = if *weight > highest { *weight } else { highest };
            }
            // The floor keeps the weights out of the slow subnormal range.
            row.iter_mut().for_each(|weight| *weight = (*weight - highest).max(-30.0));
        }
        Exp {}.map_mut(weights);
        for row in weights.chunks_mut(self.tokens) {
            let factor = row.iter().sum::<f32>().recip();
            row.iter_mut().for_each(|weight| *weight *= factor);
        }
    }

    #[inline(always)]
    fn forward(self, qkv: &[f32], weights: &[f32], y: &mut [f32]) {
        for (index, (row, y)) in weights.chunks(self.tokens).zip(y.chunks_exact_mut(self.size)).enumerate() {
            for (token, &weight) in row.iter().enumerate() {
                add_scaled(self.isa, y, weight, &qkv[self.at(token, VALUE, index % self.heads)]);
            }
        }
    }

    #[inline(always)]
    fn backward(self, qkv: &[f32], weights: &[f32], y: &[f32], dy: &[f32], d_qkv: &mut [f32]) {
        let outputs = y.chunks_exact(self.size).zip(dy.chunks_exact(self.size));
        for (index, (row, (y, dy))) in weights.chunks(self.tokens).zip(outputs).enumerate() {
            let (query, head) = (index / self.heads, index % self.heads);
            let query = self.at(query, QUERY, head);
            let expected = dot(self.isa, dy, y);
            for (token, &weight) in row.iter().enumerate() {
                let (key, value) = (self.at(token, KEY, head), self.at(token, VALUE, head));
                let d_score = weight * (dot(self.isa, dy, &qkv[value.clone()]) - expected) * self.scale();
                add_scaled(self.isa, &mut d_qkv[value], weight, dy);
                add_scaled(self.isa, &mut d_qkv[query.clone()], d_score, &qkv[key.clone()]);
                add_scaled(self.isa, &mut d_qkv[key], d_score, &qkv[query.clone()]);
            }
        }
    }
}

/// One run over a batch, in either direction.
struct Pass<'a> {
    attention: &'a Attention,
    qkv: &'a [f32],
    width: usize,
    /// The output and its gradient, when going backward.
    backward: Option<(&'a [f32], &'a [f32])>,
}

impl Pass<'_> {
    #[inline(always)]
    fn run(self, isa: impl Isa, size: usize) -> Vec<f32> {
        let Attention { sequences, heads, first_only } = self.attention;
        let queries = |rows: &Range<usize>| if *first_only { 1 } else { rows.len() };
        let outputs = self.width * sequences.iter().map(queries).sum::<usize>();
        let mut result = vec![0.0; if self.backward.is_some() { self.qkv.len() } else { outputs }];
        let (mut weights, mut output) = (Vec::new(), 0..0);
        for rows in sequences.iter() {
            let sequence = Sequence { isa, tokens: rows.len(), queries: queries(rows), heads: *heads, size };
            let input = 3 * self.width * rows.start..3 * self.width * rows.end;
            output = output.end..output.end + sequence.queries * self.width;
            let qkv = &self.qkv[input.clone()];
            sequence.weigh(qkv, &mut weights);
            match self.backward {
                None => sequence.forward(qkv, &weights, &mut result[output.clone()]),
                Some((y, dy)) => {
                    sequence.backward(qkv, &weights, &y[output.clone()], &dy[output.clone()], &mut result[input])
                }
            }
        }
        result
    }
}

impl SimdOp for Pass<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        // A known size lets the compiler unroll the loops over a head.
        match self.width / self.attention.heads {
            32 => self.run(isa, 32),
            size => self.run(isa, size),
        }
    }
}

impl CustomOp1 for Attention {
    fn name(&self) -> &'static str {
        "attention"
    }

    fn cpu_fwd(&self, qkv: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (qkv, width) = (slice(qkv, layout)?, layout.dim(1)? / 3);
        let y = Pass { attention: self, qkv, width, backward: None }.dispatch();
        let shape = (y.len() / width, width).into();
        Ok((CpuStorage::F32(y), shape))
    }

    fn bwd(&self, qkv: &Tensor, y: &Tensor, dy: &Tensor) -> Result<Option<Tensor>> {
        let width = y.dim(1)?;
        let pass = |[qkv, y, dy]: [&[f32]; 3]| Pass { attention: self, qkv, width, backward: Some((y, dy)) }.dispatch();
        shaped_like(with_slices([qkv, y, dy], pass)?, qkv)
    }
}
