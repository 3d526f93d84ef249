//! Fitting one network by gradient descent.

use rand::seq::IndexedRandom;
use rand::{Rng, RngCore, SeedableRng};
use rayon::prelude::*;
use strum::VariantArray;

use super::gradient::gradient;
use super::pieces::{self, Piece};
use super::{Kind, Lesson};
use crate::alignment::Ground;
use crate::matching::features::{Column, Evidence, Features};
use crate::matching::score::network::Layout;
use crate::matching::score::{Network, Question, Shape};
use crate::model::{add_scaled, cores};
use crate::training::Random;
use crate::training::optimizer::{AdamW, schedule};
use crate::{Error, Result, progress};

/// A feature with less spread is not scaled up further, or a rare one would swamp the rest.
const LEAST_SPREAD: f32 = 0.1;
/// The pairs of each case from which the features' means and spreads are taken.
const SAMPLED_PAIRS: usize = 200;
/// A feature that is nonzero for a smaller share of the pairs, such as a negation, is never hidden: nothing stands in for it.
const RARE: f32 = 0.03;
/// A small fit stops when it has seen each piece about this often.
const MOST_EPOCHS: usize = 40;

const LEARNING_RATE: f32 = 0.004;
/// There are few crosswalks, and a longer or freer fit learns them by heart.
const WEIGHT_DECAY: f32 = 1.0;
/// A feature that is the same for a whole task is shifted this much more, or the network would tell the cases apart by it.
const TASK_SHIFT: f32 = 0.7;

pub struct Recipe {
    pub question: Question,
    without: Option<Ground>,
    pub shape: Shape,
    /// The most pairs that a piece teaches.
    pub piece_size: usize,
    steps: usize,
    members: usize,
    /// For each kind of lesson, its pieces in a step, and how much they count together.
    mix: [(usize, f32); 3],
    /// The share of the inputs that are hidden in each step.
    dropout: f32,
    /// The most that a feature is shifted for a whole piece, in units of its spread, as it is from field to field.
    shift: f32,
}

impl Recipe {
    pub fn new(question: Question, without: Option<Ground>) -> Self {
        let shape = |hidden, state, rounds| Shape { hidden, state, rounds };
        let search = Self {
            question,
            without,
            shape: shape(64, 32, 3),
            piece_size: 400,
            steps: 800,
            members: 3,
            // The excerpts' loose names would make an alignment's equivalences loose.
            mix: [(4, 0.5), (8, 0.5), (0, 0.0)],
            dropout: 0.1,
            shift: 0.4,
        };
        match question {
            Question::Screen => Self {
                shape: shape(48, 16, 0),
                mix: [(4, 0.6), (6, 0.4), (2, 0.2)],
                piece_size: 300,
                steps: 1500,
                members: 1,
                ..search
            },
            Question::Typed => Self { shape: shape(48, 24, 1), steps: 300, members: 1, ..search },
            Question::Search => search,
            Question::Place => Self { mix: [(6, 0.8), (3, 0.2), (4, 0.45)], steps: 1000, ..search },
            Question::List => {
                Self { shape: shape(48, 24, 2), mix: [(4, 0.6), (6, 0.4), (0, 0.0)], steps: 900, members: 2, ..search }
            }
            Question::Overlap => Self {
                shape: shape(24, 8, 0),
                piece_size: 200,
                members: 1,
                mix: [(8, 0.9), (4, 0.1), (0, 0.0)],
                shift: 0.2,
                ..search
            },
            Question::Isolated | Question::Refine => Self {
                shape: shape(32, 16, 0),
                piece_size: 100,
                steps: 1000,
                members: 1,
                mix: [(4, 0.1), (6, 0.9), (0, 0.0)],
                dropout: 0.0,
                shift: 0.8,
                ..search
            },
        }
    }

    pub fn takes(&self, Lesson { reference, kind, .. }: &Lesson) -> bool {
        let is_related = !reference.true_pairs().is_empty();
        let suits = match self.question {
            // Fitted on unrelated sides, these would doubt every small task. `rule_out_strangers` covers such sides.
            Question::Typed | Question::Search => is_related,
            // A crosswalk without any overlap may just not list them.
            Question::Overlap => reference.has_overlaps() || *kind == Kind::Complete && is_related,
            _ => true,
        };
        suits && self.mix[*kind as usize].0 > 0
    }

    pub fn is_search(&self) -> bool {
        !matches!(self.question, Question::Isolated | Question::Refine)
    }
}

/// A network without members, over the features that vary in a sample.
fn untrained(recipe: &Recipe, sample: &[&Features]) -> Network {
    let (mut features, mut means, mut scales) = (Vec::new(), Vec::new(), Vec::new());
    for column in Column::all().filter(|column| recipe.without.is_none() || column.ground() != recipe.without) {
        let values = sample.iter().map(|features| f64::from(features.at(column)));
        let mean = values.clone().sum::<f64>() / sample.len() as f64;
        let spread = (values.map(|value| (value - mean).powi(2)).sum::<f64>() / sample.len() as f64).sqrt() as f32;
        if spread > 0.0 {
            features.push(column);
            means.push(mean as f32);
            scales.push(spread.max(LEAST_SPREAD).recip());
        }
    }
    Network { shape: recipe.shape, features, means, scales, members: Vec::new() }
}

fn random_weights(layout: &Layout, recipe: &Recipe, random: &mut Random) -> Vec<f32> {
    let mut weights = vec![0.0; layout.size];
    // Each round starts near the identity, and each relation as unlikely.
    let rounds = layout
        .rounds
        .iter()
        .flat_map(|round| [(round.attention, 0.5), (round.update.expand, 1.5), (round.update.contract, 0.3)]);
    for (layer, gain) in
        [(layout.encoder.expand, 1.5), (layout.encoder.contract, 1.5), (layout.head, 0.5)].into_iter().chain(rounds)
    {
        let bound = gain / (layer.inputs as f32).sqrt();
        weights[layer.matrix()].iter_mut().for_each(|weight| *weight = random.random_range(-bound..bound));
    }
    weights[layout.direct.biases()].fill(if recipe.is_search() { -1.5 } else { 0.0 });
    weights
}

/// The piece's inputs, shifted, and with some of the `common` features hidden.
fn disturbed(network: &Network, piece: &Piece, common: &[bool], recipe: &Recipe, random: &mut Random) -> Vec<f32> {
    let (mut inputs, width) = (network.inputs(piece.evidence.iter().copied()), network.features.len());
    let mut shifts = Vec::from_iter((0..width).map(|_| recipe.shift * random.random_range(-1.0..1.0))).repeat(2);
    for (shift, _) in
        shifts.iter_mut().zip(network.features.iter().cycle()).filter(|(_, column)| column.ground().is_none())
    {
        *shift += TASK_SHIFT * random.random_range(-1.0..1.0);
    }
    let (mut draws, hidden) = (vec![0; inputs.len()], (recipe.dropout * 256.0) as u8);
    random.fill_bytes(&mut draws);
    for (row, draws) in inputs.chunks_mut(width).zip(draws.chunks(width)) {
        for ((input, &draw), &is_common) in row.iter_mut().zip(draws).zip(common) {
            *input *= if is_common { f32::from(draw >= hidden) / (1.0 - recipe.dropout) } else { 1.0 };
        }
    }
    inputs.chunks_mut(2 * width).for_each(|pair| add_scaled(pair, 1.0, &shifts));
    inputs
}

pub fn fit(recipe: &Recipe, material: &[(Lesson, &[Evidence])], random: &mut Random) -> Result<Network> {
    let cases: Vec<_> =
        material.par_iter().map(|&(lesson, evidence)| (lesson, pieces::cut(lesson, evidence, recipe))).collect();
    let of_kind = |&kind: &Kind| {
        let of_kind = cases.iter().filter(|(lesson, pieces)| lesson.kind == kind && !pieces.is_empty());
        Vec::from_iter(of_kind.map(|(_, pieces)| pieces))
    };
    let kinds = Vec::from_iter(Kind::VARIANTS.iter().map(of_kind));
    let sample = cases.iter().flat_map(|(_, pieces)| {
        let all = pieces.iter().flat_map(|piece| &piece.evidence);
        all.clone().step_by(all.count() / SAMPLED_PAIRS + 1).flat_map(|evidence| &evidence.views)
    });
    let sample: Vec<_> = sample.collect();
    let mut network = untrained(recipe, &sample);
    let is_common = |column: &Column| {
        sample.iter().filter(|features| features.at(*column) != 0.0).count() as f32 >= RARE * sample.len() as f32
    };
    let common: Vec<_> = network.features.iter().map(is_common).collect();
    if network.features.is_empty() {
        return Err(Error::Invalid("the cases have too few pairs to fit on".into()));
    }
    let count: usize = cases.iter().map(|(_, pieces)| pieces.len()).sum();
    let steps = recipe.steps.min(100 + MOST_EPOCHS * count / recipe.mix.iter().map(|kind| kind.0).sum::<usize>());
    let bar = progress::start("fitting", recipe.members * steps);
    for _ in 0..recipe.members {
        let mut optimizer = AdamW::new(random_weights(&network.layout(), recipe, random));
        let decayed = vec![true; optimizer.parameters.len()];
        for step in 0..steps {
            let mut batch = Vec::new();
            for (cases, (count, share)) in kinds.iter().zip(recipe.mix) {
                let mut draw =
                    |_| Some((cases.choose(random)?.choose(random)?, share / count as f32, random.random::<u64>()));
                batch.extend((0..count).filter_map(&mut draw));
            }
            let gradients = cores::map(&batch, |&(piece, share, seed)| {
                let inputs = disturbed(&network, piece, &common, recipe, &mut Random::seed_from_u64(seed));
                let Piece { graph, permitted, weight, .. } = piece;
                Ok(gradient(&network, &optimizer.parameters, &inputs, graph, permitted, share * weight).1)
            })?;
            let mut total = vec![0.0; decayed.len()];
            gradients.iter().for_each(|gradient| add_scaled(&mut total, 1.0, gradient));
            optimizer.step(
                &total,
                LEARNING_RATE * schedule((step as f32 + 0.5) / steps as f32),
                WEIGHT_DECAY,
                &decayed,
            );
            bar.advance(1);
        }
        // Rounded as in a file, so that the later networks are fitted on what this one will say.
        network.members.push(optimizer.parameters.iter().map(|weight| (weight * 1e3).round() / 1e3).collect());
    }
    log::info!("fitted `{}` on {} cases", recipe.question, kinds.iter().map(Vec::len).sum::<usize>());
    Ok(network)
}
