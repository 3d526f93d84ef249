//! A network's loss on one piece, and its gradient.

use super::reference::Permitted;
use crate::alignment::Relation;
use crate::matching::score::Network;
use crate::matching::score::graph::Graph;
use crate::matching::score::layers::Pools;
use crate::matching::score::network::{RELATIONS, Round, logits, with_mirrors};
use crate::model::{Probabilities, add_scaled};

/// How much the answer before any messages counts. It is what a cell's reasons explain.
const LOCAL_WEIGHT: f32 = 0.3;

/// The negative log probability of each pair's permitted labels, and its gradient by the rows' scores.
fn loss(scores: &[f32], permitted: &[Permitted], weight: f32) -> (f32, Vec<f32>) {
    let (mut total, mut d_scores) = (0.0, vec![0.0; scores.len()]);
    for ((scores, d_scores), permitted) in
        scores.chunks(2 * RELATIONS).zip(d_scores.chunks_mut(2 * RELATIONS)).zip(permitted)
    {
        let logits = logits(scores);
        let (all, wanted) = (
            Probabilities::softmax(logits),
            std::array::from_fn(|label| if permitted[label] { logits[label] } else { f32::MIN }),
        );
        let wanted = Probabilities::softmax(wanted);
        total -= weight
            * all
                .0
                .iter()
                .zip(permitted)
                .map(|(chance, &is_permitted)| chance * f32::from(is_permitted))
                .sum::<f32>()
                .max(1e-12)
                .ln();
        for relation in Relation::ALL {
            let error = weight * (all[Some(relation)] - wanted[Some(relation)]);
            d_scores[relation as usize] += error;
            d_scores[RELATIONS + relation.mirrored() as usize] += error;
        }
    }
    (total, d_scores)
}

/// What a round's backward pass needs of its forward pass.
struct Trace {
    states: Vec<f32>,
    pools: Pools,
    messages: Vec<f32>,
    hidden: Vec<f32>,
}

/// The loss of the final answers, and the gradient of that and of the local ones'.
pub fn gradient(
    network: &Network,
    weights: &[f32],
    inputs: &[f32],
    graph: &Graph,
    permitted: &[Permitted],
    weight: f32,
) -> (f32, Vec<f32>) {
    let (layout, width) = (network.layout(), usize::from(network.shape.state));
    let (mut gradient, direct) = (vec![0.0; weights.len()], layout.direct.forward(weights, inputs));
    if width == 0 {
        let (total, d_scores) = loss(&direct, permitted, weight);
        layout.direct.learn(inputs, &d_scores, &mut gradient);
        return (total, gradient);
    }
    let mut d_direct = vec![0.0; direct.len()];
    let mut answer = |states: &[f32], weight: f32, gradient: &mut [f32]| {
        let mut scores = layout.head.forward(weights, states);
        add_scaled(&mut scores, 1.0, &direct);
        let (total, d_scores) = loss(&scores, permitted, weight);
        add_scaled(&mut d_direct, 1.0, &d_scores);
        (total, layout.head.backward(weights, states, &d_scores, gradient))
    };

    let both_views = with_mirrors(inputs, network.features.len());
    let encoded = layout.encoder.expand.rectified(weights, &both_views);
    let (mut states, mut traces) = (layout.encoder.contract.forward(weights, &encoded), Vec::new());
    for Round { attention, update } in &layout.rounds {
        let pools = Pools::new(graph, &states, width, attention.forward(weights, &states));
        let messages = pools.messages(graph, &states, 0..graph.rows());
        let hidden = update.expand.rectified(weights, &messages);
        let mut next = update.contract.forward(weights, &hidden);
        add_scaled(&mut next, 1.0, &states);
        traces.push(Trace { states: std::mem::replace(&mut states, next), pools, messages, hidden });
    }

    let (total, mut d_states) = answer(&states, weight, &mut gradient);
    for (Round { attention, update }, trace) in layout.rounds.iter().zip(&traces).rev() {
        let d_hidden = update.contract.backward_rectified(weights, &trace.hidden, &d_states, &mut gradient);
        let d_messages = update.expand.backward(weights, &trace.messages, &d_hidden, &mut gradient);
        let d_logits = trace.pools.backward(graph, &trace.states, &d_messages, &mut d_states);
        add_scaled(&mut d_states, 1.0, &attention.backward(weights, &trace.states, &d_logits, &mut gradient));
    }
    if let Some(first) = traces.first() {
        add_scaled(&mut d_states, 1.0, &answer(&first.states, LOCAL_WEIGHT * weight, &mut gradient).1);
    }
    let d_encoded = layout.encoder.contract.backward_rectified(weights, &encoded, &d_states, &mut gradient);
    layout.encoder.expand.learn(&both_views, &d_encoded, &mut gradient);
    layout.direct.learn(inputs, &d_direct, &mut gradient);
    (total, gradient)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::matching::features::Column;
    use crate::matching::score::Shape;
    use crate::training::Random;

    #[test]
    fn every_weight_has_the_gradient_that_finite_differences_give() {
        const PAIRS: usize = 6;
        let (random, features) = (&mut Random::seed_from_u64(1), Vec::from_iter(Column::all().take(3)));
        let shape = Shape { hidden: 5, state: 3, rounds: 2 };
        let network = Network { shape, features, means: Vec::new(), scales: Vec::new(), members: Vec::new() };
        let mut numbers = |count: usize| Vec::from_iter((0..count).map(|_| random.random_range(-0.5..0.5_f32)));
        let inputs = numbers(2 * PAIRS * 3);
        let weights = numbers(network.layout().size);
        let above = |row: u32, step: u32| row.checked_sub(2 * step);
        let groups = (0..2 * PAIRS as u32).map(|row| [Some(row % 4), above(row, 1), above(row, 2), above(row, 3)]);
        let graph = Graph::of_groups(groups);
        let permitted: Vec<Permitted> =
            (0..PAIRS).map(|pair| std::array::from_fn(|label| label == pair || label == 2 * pair)).collect();
        let objective = |weights: &[f32]| {
            let local = Network { shape: Shape { rounds: 0, ..shape }, ..network.clone() };
            gradient(&network, weights, &inputs, &graph, &permitted, 1.0).0
                + gradient(&local, weights, &inputs, &graph, &permitted, LOCAL_WEIGHT).0
        };
        for (place, found) in gradient(&network, &weights, &inputs, &graph, &permitted, 1.0).1.into_iter().enumerate() {
            let [lower, higher] = [-1e-3, 1e-3].map(|step| {
                let mut moved = weights.clone();
                moved[place] += step;
                objective(&moved)
            });
            let expected = (higher - lower) / 2e-3;
            assert!((found - expected).abs() < 0.01 + 0.02 * expected.abs(), "weight {place}: {found} for {expected}");
        }
    }
}
