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
    /// An input row that every sequence attends to besides its own. It gets no gradient and has no output.
    pub opening: Option<Arc<[f32]>>,
}

/// Where the heads of one sequence lie.
#[derive(Clone, Copy)]
struct Sequence<'a, I> {
    isa: I,
    opening: Option<&'a [f32]>,
    /// Its own, and the opening.
    tokens: usize,
    queries: usize,
    heads: usize,
    size: usize,
}

const QUERY: usize = 0;
const KEY: usize = 1;
const VALUE: usize = 2;

impl<'a, I: Isa> Sequence<'a, I> {
    /// Where all heads of a token's queries, keys or values lie.
    #[inline(always)]
    fn part(self, token: usize, part: usize) -> Range<usize> {
        let start = (token * 3 + part) * self.heads * self.size;
        start..start + self.heads * self.size
    }

    #[inline(always)]
    fn at(self, token: usize, part: usize, head: usize) -> Range<usize> {
        let start = self.part(token, part).start + head * self.size;
        start..start + self.size
    }

    /// The keys or values of a token that is attended to. The opening comes last.
    #[inline(always)]
    fn attended(self, qkv: &'a [f32], token: usize, part: usize) -> &'a [f32] {
        match self.opening {
            Some(opening) if token + 1 == self.tokens => &opening[self.part(0, part)],
            _ => &qkv[self.part(token, part)],
        }
    }

    #[inline(always)]
    fn scale(self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// The attention weights, by query, key and head. With the heads innermost, the softmax needs no sum across a vector.
    #[inline(always)]
    fn weigh(self, qkv: &'a [f32], weights: &mut Vec<f32>, of_heads: &mut [f32]) {
        let (Self { isa, tokens, queries, heads, size, .. }, scale) = (self, self.scale());
        weights.resize(queries * tokens * heads, 0.0);
        for (query, weights) in weights.chunks_exact_mut(tokens * heads).enumerate() {
            let query = &qkv[self.part(query, QUERY)];
            of_heads.fill(f32::MIN);
            for (token, row) in weights.chunks_exact_mut(heads).enumerate() {
                let pairs = query.chunks_exact(size).zip(self.attended(qkv, token, KEY).chunks_exact(size));
                for ((weight, highest), (query, key)) in row.iter_mut().zip(&mut *of_heads).zip(pairs) {
                    *weight = dot(isa, query, key);
                    *highest = if *weight > *highest { *weight } else { *highest };
                }
            }
            for row in weights.chunks_exact_mut(heads) {
                for (weight, highest) in row.iter_mut().zip(&*of_heads) {
                    // The floor keeps the weights out of the slow subnormal range.
                    *weight = ((*weight - highest) * scale).max(-30.0);
                }
            }
        }
        Exp {}.map_mut(weights);
        for weights in weights.chunks_exact_mut(tokens * heads) {
            of_heads.fill(0.0);
            for row in weights.chunks_exact(heads) {
                of_heads.iter_mut().zip(row).for_each(|(total, weight)| *total += weight);
            }
            of_heads.iter_mut().for_each(|total| *total = total.recip());
            for row in weights.chunks_exact_mut(heads) {
                row.iter_mut().zip(&*of_heads).for_each(|(weight, factor)| *weight *= factor);
            }
        }
    }

    #[inline(always)]
    fn forward(self, qkv: &'a [f32], weights: &[f32], y: &mut [f32]) {
        let Self { isa, tokens, heads, size, .. } = self;
        for (weights, y) in weights.chunks_exact(tokens * heads).zip(y.chunks_exact_mut(heads * size)) {
            for (token, row) in weights.chunks_exact(heads).enumerate() {
                let values = self.attended(qkv, token, VALUE).chunks_exact(size);
                for ((y, value), &weight) in y.chunks_exact_mut(size).zip(values).zip(row) {
                    add_scaled(isa, y, weight, value);
                }
            }
        }
    }

    #[inline(always)]
    fn backward(self, qkv: &[f32], weights: &[f32], y: &[f32], dy: &[f32], d_qkv: &mut [f32]) {
        for (index, (y, dy)) in y.chunks_exact(self.size).zip(dy.chunks_exact(self.size)).enumerate() {
            let (query, head) = (index / self.heads, index % self.heads);
            let row = weights[query * self.tokens * self.heads + head..].iter().step_by(self.heads).take(self.tokens);
            let query = self.at(query, QUERY, head);
            let expected = dot(self.isa, dy, y);
            for (token, &weight) in row.enumerate() {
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
        let Attention { sequences, heads, first_only, opening } = self.attention;
        let queries = |rows: &Range<usize>| if *first_only { 1 } else { rows.len() };
        let outputs = self.width * sequences.iter().map(queries).sum::<usize>();
        let mut result = vec![0.0; if self.backward.is_some() { self.qkv.len() } else { outputs }];
        let (mut weights, mut of_heads, mut output) = (Vec::new(), vec![0.0; *heads], 0..0);
        for rows in sequences.iter() {
            let (opening, tokens) = (opening.as_deref(), rows.len() + usize::from(opening.is_some()));
            let sequence = Sequence { isa, opening, tokens, queries: queries(rows), heads: *heads, size };
            let input = 3 * self.width * rows.start..3 * self.width * rows.end;
            output = output.end..output.end + sequence.queries * self.width;
            let qkv = &self.qkv[input.clone()];
            sequence.weigh(qkv, &mut weights, &mut of_heads);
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
