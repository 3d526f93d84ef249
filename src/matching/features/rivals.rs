//! Features from the other pairs' probabilities: a class with many likely partners is probably the broader one,
//! a class has one equivalent at most, and the pairs should agree with both hierarchies.

use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::alignment::LABELS;
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::matching::pairs::{EntityId, Side};
use crate::matching::task::{Task, View};
use crate::model::{Probabilities, add_scaled};

/// The two highest of a class's values, so that the best *other* one is known for each of its pairs.
#[derive(Clone, Copy, Default)]
struct TopTwo([f32; 2]);

impl TopTwo {
    fn add(&mut self, value: f32) {
        self.0 = [self.0[0].max(value), self.0[1].max(value.min(self.0[0]))];
    }

    fn besides(self, value: f32) -> f32 {
        if value == self.0[0] { self.0[1] } else { self.0[0] }
    }
}

/// Totals over one entity's pairs.
#[derive(Clone, Default)]
struct Totals {
    partners: f32,
    /// The squared probabilities of its broader classes and equivalents.
    broader: f32,
    /// How many entities of the other side have it as their likeliest broader class.
    votes: f32,
    equal: TopTwo,
    narrower: TopTwo,
}

pub fn add(task: &Task, evidence: &mut [Evidence]) {
    let scored: Vec<_> = evidence.iter().map(Evidence::scored).collect();
    let views =
        |side: Side| scored.iter().map(move |scored| (task.view(scored.pair, side), side.view(scored.probabilities)));
    let mut totals = task.per_entity(Totals::default());
    for (view, chances) in Side::BOTH.into_iter().flat_map(views) {
        let totals = &mut totals[view.side][view.entity];
        totals.partners += 1.0 - chances[None];
        totals.broader += chances[Some(Narrower)].powi(2) + chances[Some(Equal)].powi(2);
        totals.equal.add(chances[Some(Equal)]);
        totals.narrower.add(chances[Some(Narrower)]);
    }
    // Each entity has one vote, shared among its likely broader classes.
    let vote = |view: View, chances: Probabilities, totals: &[Vec<Totals>; 2]| {
        chances[Some(Broader)].powi(2) / totals[view.side.other()][view.partner].broader.max(1.0)
    };
    for (view, chances) in Side::BOTH.into_iter().flat_map(views) {
        totals[view.side][view.entity].votes += vote(view, chances, &totals);
    }
    let related: FxHashMap<_, _> =
        scored.iter().map(|scored| (scored.pair, 1.0 - scored.probabilities[None])).collect();
    for side in Side::BOTH {
        let finer = under_descendants(views(side));
        for ((view, chances), evidence) in views(side).zip(evidence.iter_mut()) {
            let own = &totals[side][view.entity];
            let partners = (own.partners - (1.0 - chances[None])).max(0.0);
            let (equal, narrower) = (chances[Some(Equal)], chances[Some(Narrower)]);
            let paired_with = |partner| {
                view.own
                    .path()
                    .iter()
                    .filter_map(|&above| related.get(&side.pair(above, partner)).copied())
                    .fold(0.0, f32::max)
            };
            evidence.views[side].set([
                (Feature::HasPartners, partners.min(1.0)),
                (Feature::Partners, partners.ln_1p()),
                (Feature::BroaderOfOthers, (own.votes - vote(view, chances, &totals)).max(0.0).ln_1p()),
                (Feature::RivalEqual, own.equal.besides(equal)),
                (Feature::BetterEqual, (own.equal.besides(equal) - equal).max(0.0)),
                (Feature::BetterBroader, (own.narrower.besides(narrower) - narrower).max(0.0)),
                (Feature::FinerBroader, finer.get(&[view.entity, view.partner]).copied().unwrap_or(0.0)),
                (Feature::AncestorPaired, paired_with(view.partner)),
                (
                    Feature::AncestorsPaired,
                    view.other.path().iter().map(|&above| paired_with(above)).fold(0.0, f32::max),
                ),
            ]);
        }
    }
}

/// For an entity and one of the other side, how likely the first is under a descendant of the second.
fn under_descendants<'a>(views: impl Iterator<Item = (View<'a>, Probabilities)>) -> FxHashMap<[EntityId; 2], f32> {
    let mut finer = FxHashMap::<_, f32>::default();
    for (view, chances) in views {
        for &ancestor in view.other.path() {
            let likelihood = finer.entry([view.entity, ancestor]).or_default();
            *likelihood = likelihood.max(chances[Some(Narrower)] + chances[Some(Equal)]);
        }
    }
    finer
}

/// Estimates the task's own mix of labels by expectation maximisation (Saerens et al. 2002), adds it as
/// features, and shifts the probabilities to it. `usual` is the mix that they assume.
pub fn add_prior(usual: Probabilities, evidence: &mut [Evidence]) {
    const ROUNDS: usize = 20;
    /// As many pairs of the usual mix are counted in, which keeps a short alignment near it.
    const CAUTION: f32 = 8.0;
    const FEATURES: [Feature; 4] =
        [Feature::PriorEqual, Feature::PriorNarrower, Feature::PriorPart, Feature::PriorSibling];
    let shifted = |chances: Probabilities, prior: Probabilities| {
        Probabilities::normalized(LABELS.map(|label| chances[label] * prior[label] / usual[label]))
    };
    let prior = (0..ROUNDS).fold(usual, |prior, _| {
        let mut counts = usual.0.map(|share| CAUTION * share);
        evidence.iter().for_each(|evidence| add_scaled(&mut counts, 1.0, &shifted(evidence.probabilities, prior).0));
        Probabilities::normalized(counts)
    });
    for evidence in evidence {
        Side::BOTH.into_iter().for_each(|side| evidence.views[side].set_odds(FEATURES, side.view(prior)));
        evidence.probabilities = shifted(evidence.probabilities, prior);
    }
}
