//! What training changed in a base model.

use std::sync::Arc;

use candle_core::{DType, Result, Tensor, bail};
use rayon::prelude::*;

use super::kernels::{View, with_slices};
use super::tensors::{Tensors, WORDS, WeightSource, Weights};
use crate::sets::as_set;

/// The suffixes of a weight's two low-rank factors.
pub const DOWN: &str = ".down";
pub const UP: &str = ".up";

/// Tensors that replace the base's, and pairs of factors whose product is added to a weight.
#[derive(Clone, Default)]
pub struct Adapter(pub Weights);

/// A base's weights with an adapter worked into each when it is asked for.
pub struct Merged<'a> {
    base: &'a Arc<Tensors>,
    adapter: &'a Weights,
}

fn is_factor(name: &str) -> bool {
    name.ends_with(DOWN) || name.ends_with(UP)
}

impl WeightSource for Merged<'_> {
    fn tensor(&self, name: &str) -> Result<Option<Tensor>> {
        let single = |name: &str| self.adapter.get(name).map(|tensor| tensor.to_dtype(DType::F32)).transpose();
        let weight = match self.adapter.contains_key(name) && !is_factor(name) {
            true => single(name)?,
            false => self.base.get(name)?,
        };
        match (weight, single(&format!("{name}{UP}"))?, single(&format!("{name}{DOWN}"))?) {
            (Some(weight), Some(up), Some(down)) => add_product(&weight, &up, &down).map(Some),
            (weight, ..) => Ok(weight),
        }
    }

    fn word_file(&self) -> Option<Arc<Tensors>> {
        self.adapter.keys().all(|name| !name.starts_with(WORDS)).then(|| self.base.clone())
    }
}

impl Merged<'_> {
    fn names(&self) -> Vec<&str> {
        let names = self.base.names().chain(self.adapter.keys());
        as_set(names.map(String::as_str).filter(|name| !is_factor(name)).collect())
    }

    pub fn all(&self) -> Result<Weights> {
        let named = |name: &str| Some(self.tensor(name).transpose()?.map(|tensor| (name.to_owned(), tensor)));
        self.names().into_par_iter().filter_map(named).collect()
    }
}

impl Adapter {
    pub fn merged_into<'a>(&'a self, base: &'a Arc<Tensors>) -> Result<Merged<'a>> {
        let merged = Merged { base, adapter: &self.0 };
        let names = merged.names();
        for name in self.0.keys().filter_map(|name| name.strip_suffix(DOWN)) {
            if !names.contains(&name) || !self.0.contains_key(&format!("{name}{UP}")) {
                bail!("the adapter's {name} does not fit the base model");
            }
        }
        Ok(merged)
    }

    /// Tells one adapter from another.
    pub fn checksum(&self) -> Result<u32> {
        Ok(crc32fast::hash(&safetensors::serialize(&self.to_dtype(DType::F16)?.0, None)?))
    }

    /// One adapter that does the work of this one and of `later`, which was trained on top of it.
    pub fn followed_by(&self, later: &Self) -> Result<Self> {
        let mut tensors = self.to_dtype(DType::F32)?.0;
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
