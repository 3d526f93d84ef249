//! What training changed in a base model.

use candle_core::{DType, Result, Tensor, bail};
use rayon::prelude::*;

use super::checkpoint::Weights;
use super::kernels::{View, with_slices};

/// The suffixes of a weight's two low-rank factors.
pub const DOWN: &str = ".down";
pub const UP: &str = ".up";

/// Tensors that replace the base's, and pairs of factors whose product is added to a weight.
#[derive(Clone, Default)]
pub struct Adapter(pub Weights);

impl Adapter {
    /// The base's weights with the adapter worked in.
    pub fn merged_into(&self, base: &Weights) -> Result<Weights> {
        let mut weights = base.clone();
        let whole = self.0.iter().filter(|(name, _)| !name.ends_with(DOWN) && !name.ends_with(UP));
        weights.extend(whole.map(|(name, tensor)| (name.clone(), tensor.clone())));
        let factored = self.0.par_iter().filter_map(|(name, down)| Some((name.strip_suffix(DOWN)?, down)));
        let sums = factored.map(|(name, down)| match (weights.get(name), self.0.get(&format!("{name}{UP}"))) {
            (Some(weight), Some(up)) => Ok((name.to_owned(), add_product(weight, up, down)?)),
            _ => bail!("the adapter's {name} does not fit the base model"),
        });
        let sums: Vec<_> = sums.collect::<Result<_>>()?;
        weights.extend(sums);
        Ok(weights)
    }

    /// One adapter that does the work of this one and of `later`, which was trained on top of it.
    pub fn followed_by(&self, later: &Self) -> Result<Self> {
        let mut tensors = self.0.clone();
        for (name, tensor) in &later.0 {
            let joined = match tensors.get(name) {
                Some(down) if name.ends_with(DOWN) => Tensor::cat(&[down, tensor], 0)?,
                Some(up) if name.ends_with(UP) => Tensor::cat(&[up, tensor], 1)?,
                _ => tensor.clone(),
            };
            // A weight that was trained whole already holds the earlier factors' product.
            tensors.remove(&format!("{name}{DOWN}"));
            tensors.remove(&format!("{name}{UP}"));
            tensors.insert(name.clone(), joined);
        }
        Ok(Self(tensors))
    }

    /// The same with each product of factors scaled.
    pub fn scaled(mut self, factor: f64) -> Result<Self> {
        for (_, up) in self.0.iter_mut().filter(|(name, _)| name.ends_with(UP)) {
            *up = (&*up * factor)?;
        }
        Ok(self)
    }

    pub fn to_dtype(&self, dtype: DType) -> Result<Self> {
        self.0.iter().map(|(name, tensor)| Ok((name.clone(), tensor.to_dtype(dtype)?))).collect::<Result<_>>().map(Self)
    }
}

fn add_product(weight: &Tensor, up: &Tensor, down: &Tensor) -> Result<Tensor> {
    let ((outputs, inputs), rank) = (weight.dims2()?, down.dim(0)?);
    if rank == 0 || up.dims() != [outputs, rank] || down.dims() != [rank, inputs] {
        bail!("the adapter's shapes do not fit the base model");
    }
    let sum = with_slices([weight, up, down], |[weight, up, down]| {
        let mut sum = weight.to_vec();
        View::new(up, rank).add_product(View::new(down, inputs), &mut sum);
        sum
    })?;
    Tensor::from_vec(sum, weight.shape(), weight.device())
}
