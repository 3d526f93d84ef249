//! The embedder's loss: each text must pick its partner out of the batch (InfoNCE, van den Oord et al. 2018).

use candle_core::{D, DType, Result, Tensor};

use super::Example;
use crate::model::tokens::Batch;

/// Scales cosines to logits.
const SHARPNESS: f64 = 20.0;

/// The summed loss and the number of right picks. `hidden` has a row for each token of a batch in which
/// each example's second text follows its first.
pub fn loss(examples: &[&Example], batch: &Batch, hidden: &Tensor) -> Result<[Tensor; 2]> {
    let (count, tokens, device) = (examples.len(), hidden.dim(0)?, hidden.device());
    let pooled = |first: usize| {
        let sequences = batch.sequences.iter().skip(first).step_by(2);
        let members = sequences.flat_map(|rows| (0..tokens).map(|row| f32::from(rows.contains(&row))));
        let sums =
            Tensor::from_iter(members, device)?.reshape((count, tokens))?.matmul(&hidden.to_dtype(DType::F32)?)?;
        sums.broadcast_div(&sums.sqr()?.sum_keepdim(1)?.sqrt()?)
    };
    // Examples that share a text are not each other's negatives.
    let overlap =
        |a: &Example, b: &Example| [&a.first, &a.second].iter().any(|text| [&b.first, &b.second].contains(text));
    let mask = (0..count * count).map(|cell| (cell / count, cell % count));
    let mask = mask.map(|(a, b)| if a != b && overlap(examples[a], examples[b]) { -1e4_f32 } else { 0.0 });
    let mask = Tensor::from_iter(mask, device)?.reshape((count, count))?;
    let logits = ((pooled(0)?.matmul(&pooled(1)?.t()?)? * SHARPNESS)? + mask)?;
    let wanted = Tensor::eye(count, DType::F32, device)?;
    let both_ways = (candle_nn::ops::log_softmax(&logits, 1)? + candle_nn::ops::log_softmax(&logits, 0)?)?;
    let right = wanted.gather(&logits.detach().argmax_keepdim(D::Minus1)?, 1)?;
    Ok([((both_ways * &wanted)?.sum_all()? * -0.5)?, right.sum_all()?])
}
