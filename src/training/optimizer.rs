//! AdamW (Loshchilov and Hutter 2019) over one flat vector, so that its state can be copied and saved.

use rayon::prelude::*;

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.99;
const EPSILON: f32 = 1e-8;
const LARGEST_GRADIENT_NORM: f32 = 1.0;
const CHUNK: usize = 1 << 15;

/// The share of the peak learning rate at a point of a run, from 0 to 1. It rises briefly and then falls to zero.
pub fn schedule(progress: f32) -> f32 {
    const WARM_UP: f32 = 0.04;
    (progress / WARM_UP).min((1.0 - progress) / (1.0 - WARM_UP))
}

#[derive(Clone)]
pub struct AdamW {
    pub parameters: Vec<f32>,
    pub first_moments: Vec<f32>,
    pub second_moments: Vec<f32>,
    pub steps: usize,
}

impl AdamW {
    pub fn new(parameters: Vec<f32>) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self { parameters, first_moments: zeros.clone(), second_moments: zeros, steps: 0 }
    }

    /// `decayed` marks the parameters that weight decay applies to.
    pub fn step(&mut self, gradient: &[f32], learning_rate: f32, weight_decay: f32, decayed: &[bool]) {
        self.steps += 1;
        let squares = gradient.par_chunks(CHUNK).map(|chunk| chunk.iter().map(|x| x * x).sum::<f32>());
        let clip = (LARGEST_GRADIENT_NORM / squares.collect::<Vec<_>>().iter().sum::<f32>().sqrt()).min(1.0);
        let [first_scale, second_scale] =
            [FIRST_DECAY, SECOND_DECAY].map(|decay| (1.0 - decay.powf(self.steps as f32)).recip());
        let chunks = (
            self.parameters.par_chunks_mut(CHUNK),
            self.first_moments.par_chunks_mut(CHUNK),
            self.second_moments.par_chunks_mut(CHUNK),
            gradient.par_chunks(CHUNK),
            decayed.par_chunks(CHUNK),
        );
        chunks.into_par_iter().for_each(|(parameters, firsts, seconds, gradient, decayed)| {
            let state = parameters.iter_mut().zip(firsts).zip(seconds);
            for (((parameter, first), second), (gradient, &decayed)) in state.zip(gradient.iter().zip(decayed)) {
                let gradient = gradient * clip;
                *first += (1.0 - FIRST_DECAY) * (gradient - *first);
                *second += (1.0 - SECOND_DECAY) * (gradient * gradient - *second);
                let direction = *first * first_scale / ((*second * second_scale).sqrt() + EPSILON);
                *parameter -= learning_rate * (direction + f32::from(decayed) * weight_decay * *parameter);
            }
        });
    }
}
