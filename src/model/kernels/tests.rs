//! Each fused operation against plain Candle operations, and its gradient against finite differences.

use candle_core::{Device, Result, Tensor, Var};
use rand::SeedableRng;

use super::*;
use crate::model::tests::{largest_difference, random_tensor};
use crate::training::Random;

/// Checks the gradient of every element of every input.
fn check_gradients(shapes: &[&[usize]], operation: impl Fn(&[Tensor]) -> Result<Tensor>) -> Result<()> {
    const STEP: f32 = 0.01;
    let random = &mut Random::seed_from_u64(7);
    let variables: Vec<_> =
        shapes.iter().map(|shape| Var::from_tensor(&random_tensor(shape, 1.0, random))).collect::<Result<_>>()?;
    let inputs: Vec<_> = variables.iter().map(|variable| variable.as_tensor().clone()).collect();
    let projection = random_tensor(operation(&inputs)?.dims(), 1.0, random);
    let loss = || (operation(&inputs)? * &projection)?.sum_all();
    let gradients = loss()?.backward()?;
    for (input, variable) in variables.iter().enumerate() {
        let analytic = gradients.get(variable).expect("every input gets a gradient").flatten_all()?.to_vec1::<f32>()?;
        let values = variable.flatten_all()?.to_vec1::<f32>()?;
        for (element, analytic) in analytic.into_iter().enumerate() {
            let loss_at = |shift: f32| {
                let mut values = values.clone();
                values[element] += shift;
                variable.set(&Tensor::from_vec(values, variable.shape(), &Device::Cpu)?)?;
                loss()?.to_scalar::<f32>()
            };
            let numeric = (loss_at(STEP)? - loss_at(-STEP)?) / (2.0 * STEP);
            loss_at(0.0)?;
            let tolerance = 3e-3 * (1.0 + numeric.abs());
            assert!(
                (analytic - numeric).abs() < tolerance,
                "input {input}, element {element}: {analytic} is not {numeric}"
            );
        }
    }
    Ok(())
}

#[test]
fn gelu_has_the_right_gradient() -> Result<()> {
    [Gelu::Exact, Gelu::Tanh]
        .into_iter()
        .try_for_each(|gelu| check_gradients(&[&[3, 19]], |x| (&x[0] * 3.0)?.apply_op1(gelu)))
}

#[test]
fn gelu_equals_candles() -> Result<()> {
    let x = random_tensor(&[4, 21], 5.0, &mut Random::seed_from_u64(1));
    assert!(largest_difference(&x.apply_op1(Gelu::Exact)?, &x.gelu_erf()?) < 1e-5);
    assert!(largest_difference(&x.apply_op1(Gelu::Tanh)?, &x.gelu()?) < 1e-5);
    let (x, mut rough) = (Tensor::arange_step(-40_f32, 40.0, 0.01, &Device::Cpu)?, Vec::new());
    rough.extend(x.to_vec1::<f32>()?);
    Gelu::apply_roughly(&mut rough);
    let rough = Tensor::new(rough, &Device::Cpu)?;
    assert!([x.gelu_erf()?, x.gelu()?].iter().all(|exact| largest_difference(&rough, exact) < 0.002));
    Ok(())
}

#[test]
fn add_norm_has_the_right_gradient() -> Result<()> {
    check_gradients(&[&[3, 19], &[3, 19], &[38]], |x| x[0].apply_op3(&x[1], &x[2], AddNorm { epsilon: 1e-5 }))
}

#[test]
fn attention_has_the_right_gradient() -> Result<()> {
    // The unrolled head size, and one that leaves a remainder in every vector width.
    for (size, first_only) in [(32, false), (32, true), (19, false), (19, true)] {
        let attention = Attention { sequences: [0..3, 3..4, 4..6].into(), heads: 2, first_only, opening: None };
        check_gradients(&[&[6, 3 * 2 * size]], |x| x[0].apply_op1(attention.clone()))?;
    }
    Ok(())
}

#[test]
fn a_trainable_linear_has_the_right_gradient() -> Result<()> {
    check_gradients(&[&[5, 7], &[9, 7], &[9]], |x| Linear::new(&x[1], &x[2], None, Precision::F32)?.forward(&x[0]))
}

fn frozen_weights(outputs: usize, inputs: usize) -> (Tensor, Tensor) {
    let random = &mut Random::seed_from_u64(3);
    (random_tensor(&[outputs, inputs], 1.0, random), random_tensor(&[outputs], 1.0, random))
}

#[test]
fn a_low_rank_linear_has_the_right_gradient() -> Result<()> {
    let (weight, bias) = frozen_weights(9, 7);
    check_gradients(&[&[5, 7], &[2, 7], &[9, 2]], |x| {
        Linear::new(&weight, &bias, Some((&x[1], &x[2])), Precision::F32)?.forward(&x[0])
    })
}

#[test]
fn int8_stays_close_to_f32_forward_and_backward() -> Result<()> {
    let random = &mut Random::seed_from_u64(5);
    let (weight, bias) = frozen_weights(70, 1100);
    let x = Var::from_tensor(&random_tensor(&[13, 1100], 1.0, random))?;
    let [down, up, projection] = [[2, 1100], [70, 2], [13, 70]].map(|shape| random_tensor(&shape, 0.1, random));
    let run = |precision| {
        let y = Linear::new(&weight, &bias, Some((&down, &up)), precision)?.forward(&x)?;
        let gradient = (&y * &projection)?.sum_all()?.backward()?.remove(&x).expect("x is a variable");
        Result::Ok([y, gradient])
    };
    for (fast, exact) in run(Precision::Int8)?.iter().zip(run(Precision::F32)?) {
        assert!(largest_difference(fast, &exact) < 0.02 * largest_difference(&exact, &exact.zeros_like()?));
    }
    Ok(())
}

#[test]
fn int8_does_not_overflow_on_the_largest_bytes() {
    let matrix = Packed::new(View::new(&[1.0; 64], 64), Precision::Int8);
    for x in [1.0, -1.0, 0.0] {
        assert!((matrix.apply(&[x; 64], &[0.0])[0] - 64.0 * x).abs() < 1e-3);
    }
}
