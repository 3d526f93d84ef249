//! Evidence from the other pairs: a class with many likely partners is probably the broader one,
//! a class has one equal at most, and the pairs should agree with both hierarchies.

use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::alignment::LABELS;
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::matching::task::{Pair, Task, Viewpoint, pair_from};
use crate::model::Probabilities;
use crate::ontology::ClassId;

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

/// Totals over one class's pairs. They are summed in double precision, so that the order of the
/// pairs does not show.
#[derive(Clone, Default)]
struct Totals {
    partners: f64,
    homes: f64,
    guests: f64,
    equal: TopTwo,
    narrower: TopTwo,
}

/// Adds what the hierarchy below each class shows.
pub fn add_generality(task: &Task, evidence: &mut [Evidence]) {
    for Evidence { pair, views, .. } in evidence {
        for (side, features) in views.iter_mut().enumerate() {
            let descendants = task.viewpoint(*pair, side).own.descendants;
            features.set([
                (Feature::IsLeaf, f32::from(descendants == 0)),
                (Feature::Descendants, (descendants as f32).ln_1p()),
            ]);
        }
    }
}

/// `judgements` are those of each pair on its own.
pub fn add(task: &Task, judgements: &[Probabilities], evidence: &mut [Evidence]) {
    let pairs: Vec<Pair> = evidence.iter().map(|evidence| evidence.pair).collect();
    let views = |side: usize| {
        let seen = pairs.iter().zip(judgements);
        seen.map(move |(&pair, &judgement)| {
            (task.viewpoint(pair, side), if side == 0 { judgement } else { judgement.mirrored() })
        })
    };
    let mut totals = [0, 1].map(|side| vec![Totals::default(); task.sides[side].profiles.len()]);
    for (view, judgement) in (0..2).flat_map(views) {
        let totals = &mut totals[view.side][view.class];
        totals.partners += f64::from(1.0 - judgement[None]);
        totals.homes += f64::from(judgement[Some(Narrower)]).powi(2) + f64::from(judgement[Some(Equal)]).powi(2);
        totals.equal.add(judgement[Some(Equal)]);
        totals.narrower.add(judgement[Some(Narrower)]);
    }
    // Each class has one vote for its home, shared among its likely broader partners.
    let vote = |view: Viewpoint, judgement: Probabilities, totals: &[Vec<Totals>; 2]| {
        f64::from(judgement[Some(Broader)]).powi(2) / totals[1 - view.side][view.partner].homes.max(1.0)
    };
    for (view, judgement) in (0..2).flat_map(views) {
        totals[view.side][view.class].guests += vote(view, judgement, &totals);
    }
    let by_pair: FxHashMap<_, _> = pairs.iter().copied().zip(judgements).collect();
    for side in 0..2 {
        let related = |class, partner| {
            by_pair.get(&pair_from(side, class, partner)).map_or(0.0, |judgement| 1.0 - judgement[None])
        };
        let finer = finer_homes(views(side));
        for ((view, judgement), evidence) in views(side).zip(evidence.iter_mut()) {
            let own = &totals[side][view.class];
            let partners = (own.partners - f64::from(1.0 - judgement[None])).max(0.0) as f32;
            let (equal, narrower) = (judgement[Some(Equal)], judgement[Some(Narrower)]);
            let paired_with =
                |partner| view.own.path.iter().map(|&ancestor| related(ancestor, partner)).fold(0.0, f32::max);
            evidence.views[side].set([
                (Feature::HasPartners, partners.min(1.0)),
                (Feature::Partners, partners.ln_1p()),
                (Feature::HomeOfOthers, ((own.guests - vote(view, judgement, &totals)).max(0.0) as f32).ln_1p()),
                (Feature::RivalEqual, own.equal.besides(equal)),
                (Feature::BetterEqual, (own.equal.besides(equal) - equal).max(0.0)),
                (Feature::BetterHome, (own.narrower.besides(narrower) - narrower).max(0.0)),
                (Feature::FinerHome, finer.get(&(view.class, view.partner)).copied().unwrap_or(0.0)),
                (Feature::AncestorPaired, paired_with(view.partner)),
                (
                    Feature::AncestorsPaired,
                    view.other.path.iter().map(|&ancestor| paired_with(ancestor)).fold(0.0, f32::max),
                ),
            ]);
        }
    }
}

/// For a class and a class on the other side, how likely the first is under a descendant of the second.
fn finer_homes<'a>(views: impl Iterator<Item = (Viewpoint<'a>, Probabilities)>) -> FxHashMap<(ClassId, ClassId), f32> {
    let mut finer = FxHashMap::<_, f32>::default();
    for (view, judgement) in views {
        for &ancestor in &view.other.path {
            let likelihood = finer.entry((view.class, ancestor)).or_default();
            *likelihood = likelihood.max(judgement[Some(Narrower)] + judgement[Some(Equal)]);
        }
    }
    finer
}

/// Estimates the task's own mix of labels by expectation maximisation (Saerens et al. 2002), adds
/// it as evidence, and returns the judgements under it. `usual` is the mix that they assume.
pub fn add_prior(judgements: &[Probabilities], usual: Probabilities, evidence: &mut [Evidence]) -> Vec<Probabilities> {
    const ROUNDS: usize = 20;
    /// As many pairs of the usual mix are counted in, which keeps a short alignment near it.
    const CAUTION: f64 = 8.0;
    let under = |prior: Probabilities| {
        let shifted = move |judgement: &Probabilities| {
            Probabilities::normalized(LABELS.map(|label| judgement[label] * prior[label] / usual[label]))
        };
        judgements.iter().map(shifted)
    };
    let prior = (0..ROUNDS).fold(usual, |prior, _| {
        let start = usual.0.map(|share| CAUTION * f64::from(share));
        let counts = under(prior).fold(start, |counts, judgement| {
            std::array::from_fn(|label| counts[label] + f64::from(judgement.0[label]))
        });
        Probabilities::normalized(counts.map(|count| count as f32))
    });
    for evidence in evidence {
        for (features, prior) in evidence.views.iter_mut().zip([prior, prior.mirrored()]) {
            features.set_odds(
                [Feature::PriorEqual, Feature::PriorNarrower, Feature::PriorPart, Feature::PriorSibling],
                prior,
            );
        }
    }
    under(prior).collect()
}
