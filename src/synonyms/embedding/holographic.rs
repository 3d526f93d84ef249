//! HolE, whose circular correlations are products of Fourier transforms.

use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use super::models::{Gradients, Rows, Scorer};

pub struct HolE {
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
    /// The spectra of the subject, the property and the object, end to end.
    spectra: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl HolE {
    pub fn new(dimensions: usize) -> Self {
        let mut planner = FftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(dimensions), planner.plan_fft_inverse(dimensions));
        let scratch = vec![Complex32::ZERO; forward.get_inplace_scratch_len().max(inverse.get_inplace_scratch_len())];
        Self { forward, inverse, spectra: Vec::new(), scratch }
    }

    /// The subject's, the property's and the object's part of each frequency.
    fn transform(&mut self, rows: Rows) -> impl Iterator<Item = ((&mut Complex32, &mut Complex32), &mut Complex32)> {
        self.spectra.clear();
        rows.iter().for_each(|row| self.spectra.extend(row.iter().map(Complex32::from)));
        self.forward.process_with_scratch(&mut self.spectra, &mut self.scratch);
        let (s, rest) = self.spectra.split_at_mut(rows[0].len());
        let (p, o) = rest.split_at_mut(rows[0].len());
        s.iter_mut().zip(p).zip(o)
    }
}

impl Scorer for HolE {
    fn score(&mut self, rows: Rows) -> f32 {
        // By Parseval's theorem, the dot product needs no transform back.
        self.transform(rows).map(|((s, p), o)| (*s * *p * o.conj()).re).sum::<f32>() / rows[0].len() as f32
    }

    fn add_gradient(&mut self, rows: Rows, weight: f32, gradients: Gradients) {
        for ((s, p), o) in self.transform(rows) {
            (*s, *p, *o) = (p.conj() * *o, s.conj() * *o, *s * *p);
        }
        self.inverse.process_with_scratch(&mut self.spectra, &mut self.scratch);
        let factor = weight / rows[0].len() as f32;
        for (gradient, values) in gradients.into_iter().zip(self.spectra.chunks_exact(rows[0].len())) {
            gradient.iter_mut().zip(values).for_each(|(gradient, value)| *gradient += factor * value.re);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_the_property_times_the_circular_correlation() {
        let (s, p, o) = ([1.0, -2.0, 0.5], [0.3, 2.0, -1.0], [4.0, 1.0, -3.0]);
        let direct: f32 = (0..9).map(|n| p[n / 3] * s[n % 3] * o[(n / 3 + n % 3) % 3]).sum();
        assert!((HolE::new(3).score([&s, &p, &o]) - direct).abs() < 1e-4);
    }
}
