//! `x * weight^T + bias`, in three forms. Candle's own `matmul` would also compute the gradient
//! of frozen weights.

use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp1, CustomOp3, Layout, Result, Shape, Tensor};

use super::simd::add_scaled;
use super::{Gelu, Packed, Precision, View, shaped_like, slice, with_slices};

type Gradients = (Option<Tensor>, Option<Tensor>, Option<Tensor>);

pub enum Linear {
    Frozen(Frozen),
    /// A frozen matrix plus the trainable product `up * down` (LoRA).
    LowRank {
        base: Frozen,
        down: Tensor,
        up: Tensor,
    },
    Trainable {
        weight: Tensor,
        bias: Tensor,
    },
}

impl Linear {
    /// Trainable if the weight is a variable or has low-rank factors, else frozen.
    pub fn new(
        weight: &Tensor,
        bias: &Tensor,
        factors: Option<(&Tensor, &Tensor)>,
        precision: Precision,
    ) -> Result<Self> {
        Ok(match factors {
            _ if weight.is_variable() => Self::Trainable { weight: weight.clone(), bias: bias.clone() },
            None => Self::Frozen(Frozen::new(weight, bias, precision, false)?),
            Some((down, up)) => {
                Self::LowRank { base: Frozen::new(weight, bias, precision, true)?, down: down.clone(), up: up.clone() }
            }
        })
    }

    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        match self {
            Self::Frozen(frozen) => x.apply_op1(frozen.clone()),
            Self::LowRank { base, down, up } => {
                x.apply_op3(down, up, LowRank { base: base.clone(), reduced: OnceLock::new() })
            }
            Self::Trainable { weight, bias } => x.apply_op3(weight, bias, Trainable),
        }
    }
}

#[derive(Clone)]
pub struct Frozen(Arc<FrozenWeights>);

struct FrozenWeights {
    forward: Packed,
    /// The transposed weights, where a gradient has to pass through.
    backward: Option<Packed>,
    bias: Vec<f32>,
}

impl Frozen {
    fn new(weight: &Tensor, bias: &Tensor, precision: Precision, differentiable: bool) -> Result<Self> {
        let inputs = weight.dim(1)?;
        with_slices([weight, bias], |[weight, bias]| {
            let weight = View::new(weight, inputs);
            Self(Arc::new(FrozenWeights {
                forward: Packed::new(weight, precision),
                backward: differentiable.then(|| Packed::new(weight.t(), precision)),
                bias: bias.to_vec(),
            }))
        })
    }

    fn apply(&self, x: &[f32]) -> Vec<f32> {
        self.0.forward.apply(x, &self.0.bias)
    }
}

impl CustomOp1 for Frozen {
    fn name(&self) -> &'static str {
        "frozen-linear"
    }

    fn cpu_fwd(&self, x: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let shape = (layout.dim(0)?, self.0.forward.outputs());
        Ok((CpuStorage::F32(self.apply(slice(x, layout)?)), shape.into()))
    }
}

/// Two frozen layers with GELU between them. The wide rows in between never leave the cache.
pub struct FeedForward {
    pub expand: Frozen,
    pub gelu: Gelu,
    pub contract: Frozen,
}

impl CustomOp1 for FeedForward {
    fn name(&self) -> &'static str {
        "feed-forward"
    }

    fn cpu_fwd(&self, x: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (FrozenWeights { forward: expand, bias: inner_bias, .. }, FrozenWeights { forward: contract, bias, .. }) =
            (&*self.expand.0, &*self.contract.0);
        let (x, mut y) = (slice(x, layout)?, Vec::with_capacity(layout.shape().elem_count()));
        for block in expand.blocks(x) {
            let mut inner = contract.rows();
            expand.each_row(&expand.rows_of(block), inner_bias, |row| {
                if contract.is_int8() {
                    Gelu::apply_roughly(row)
                } else {
                    self.gelu.apply(row)
                }
                inner.push(row);
            });
            contract.each_row(&inner, bias, |row| y.extend_from_slice(row));
        }
        Ok((CpuStorage::F32(y), layout.shape().clone()))
    }
}

struct LowRank {
    base: Frozen,
    /// `x * down^T`, kept from the forward pass.
    reduced: OnceLock<Vec<f32>>,
}

impl CustomOp3 for LowRank {
    fn name(&self) -> &'static str {
        "low-rank-linear"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        x_layout: &Layout,
        down: &CpuStorage,
        down_layout: &Layout,
        up: &CpuStorage,
        up_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let ((rows, inputs), (outputs, rank)) = (x_layout.shape().dims2()?, up_layout.shape().dims2()?);
        let (x, down, up) = (slice(x, x_layout)?, slice(down, down_layout)?, slice(up, up_layout)?);
        let reduced = self.reduced.get_or_init(|| View::new(x, inputs).times(View::new(down, inputs).t()));
        let mut y = self.base.apply(x);
        View::new(reduced, rank).add_product(View::new(up, rank).t(), &mut y);
        Ok((CpuStorage::F32(y), (rows, outputs).into()))
    }

    fn bwd(&self, x: &Tensor, down: &Tensor, up: &Tensor, _: &Tensor, dy: &Tensor) -> Result<Gradients> {
        let (inputs, (outputs, rank)) = (x.dim(1)?, up.dims2()?);
        let (Some(reduced), Some(transposed)) = (self.reduced.get(), &self.base.0.backward) else {
            candle_core::bail!("the backward pass ran without a forward pass")
        };
        let (dx, d_down, d_up) = with_slices([x, down, up, dy], |[x, down, up, dy]| {
            let mut dx = transposed.apply(dy, &vec![0.0; inputs]);
            let dy = View::new(dy, outputs);
            let d_reduced = dy.times(View::new(up, rank));
            let d_reduced = View::new(&d_reduced, rank);
            d_reduced.add_product(View::new(down, inputs), &mut dx);
            // Transposing the thin matrix is cheaper than transposing `dy`.
            (dx, d_reduced.t().times(View::new(x, inputs)), View::new(reduced, rank).t().times(dy))
        })?;
        let d_up = Tensor::from_vec(d_up, (rank, outputs), up.device())?.t()?;
        Ok((shaped_like(dx, x)?, shaped_like(d_down, down)?, Some(d_up)))
    }
}

struct Trainable;

impl CustomOp3 for Trainable {
    fn name(&self) -> &'static str {
        "trainable-linear"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        x_layout: &Layout,
        weight: &CpuStorage,
        weight_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, (outputs, inputs)) = (x_layout.dim(0)?, weight_layout.shape().dims2()?);
        let mut y = slice(bias, bias_layout)?.repeat(rows);
        let weight = View::new(slice(weight, weight_layout)?, inputs);
        View::new(slice(x, x_layout)?, inputs).add_product(weight.t(), &mut y);
        Ok((CpuStorage::F32(y), (rows, outputs).into()))
    }

    fn bwd(&self, x: &Tensor, weight: &Tensor, bias: &Tensor, _: &Tensor, dy: &Tensor) -> Result<Gradients> {
        let (outputs, inputs) = weight.dims2()?;
        let (dx, d_weight, d_bias) = with_slices([x, weight, dy], |[x, weight, dy]| {
            let mut d_bias = vec![0.0; outputs];
            dy.chunks(outputs).for_each(|row| add_scaled(&mut d_bias, 1.0, row));
            let dy = View::new(dy, outputs);
            (dy.times(View::new(weight, inputs)), dy.t().times(View::new(x, inputs)), d_bias)
        })?;
        Ok((shaped_like(dx, x)?, shaped_like(d_weight, weight)?, shaped_like(d_bias, bias)?))
    }
}
