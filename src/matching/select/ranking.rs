//! From probabilities to each entity's best targets, in one direction.

use std::collections::BTreeMap;

use super::LEAST_OVERLAP;
use super::broader::specificity;
use super::restriction::Targets;
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::alignment::{Predicate, Relation};
use crate::matching::features::Evidence;
use crate::matching::pairs::{EntityId, Side};
use crate::matching::task::Task;

/// Nothing fits where no target is this likely to be equal, broader or narrower.
const LEAST_FITTING: f32 = 0.08;
/// What a narrower target counts for, beside one that equals or contains the entity.
const NARROWER_TARGET: f32 = 0.02;

/// How far a first target can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray, serde::Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It very likely equals or contains the source, or the input alignment says so.
    Sure,
    /// A person should look at it.
    Check,
    /// Nothing fits.
    None,
}

impl Verdict {
    /// The confidence from which a first target is `sure`.
    pub const LEAST_SURE: f32 = 0.85;
}

/// A target, and how likely the entity is to relate to it in each way.
#[derive(Clone, Copy, Default)]
pub struct Choice<'a> {
    pub partner: EntityId,
    equal: f32,
    narrower: f32,
    broader: f32,
    overlap: f32,
    /// What it is ranked by.
    merit: f32,
    /// Its own, or that of the likeliest class below it that it stands for.
    pub evidence: Option<&'a Evidence>,
}

impl Choice<'_> {
    /// A target that was not scored.
    pub fn unscored(partner: EntityId) -> Self {
        Self { partner, ..Self::default() }
    }

    /// The probability that the target is the entity's place: its equivalent, or the most specific class that contains it.
    fn fit(&self) -> f32 {
        self.equal + self.narrower
    }

    /// The likeliest relation, of which an overlap has none, and the confidence.
    pub fn relation(&self) -> (Option<Relation>, f32) {
        let whole = if self.equal > self.narrower { Equal } else { Narrower };
        match () {
            () if self.overlap > self.fit().max(self.broader) && self.overlap >= LEAST_OVERLAP => (None, self.overlap),
            () if self.broader > self.fit() => (Some(Broader), self.broader),
            () => (Some(whole), self.fit().min(1.0)),
        }
    }

    pub fn predicate(&self) -> Predicate {
        self.relation().0.map_or_else(Predicate::overlap, Predicate::Known)
    }
}

/// One entity's targets, the best first, from the scored pairs of that entity.
pub fn rank<'a>(
    task: &Task,
    side: Side,
    pairs: impl Iterator<Item = &'a Evidence>,
    targets: &Targets,
) -> (Vec<Choice<'a>>, Verdict) {
    let (mut choices, mut likeliest) = (BTreeMap::<EntityId, Choice>::new(), 0.0_f32);
    let mut pairs: Vec<_> = pairs.collect();
    let chances =
        |evidence: &Evidence| [Equal, Narrower, Broader].map(|it| side.view(evidence.probabilities)[Some(it)]);
    let fit = |evidence: &Evidence| side.fit(evidence.probabilities);
    pairs.sort_by(|a, b| fit(b).total_cmp(&fit(a)));
    // An entity seldom has more than one place, but each pair was scored for itself.
    let scale = pairs.iter().map(|evidence| fit(evidence)).sum::<f32>().max(1.0).recip();
    for evidence in pairs {
        let ([equal, narrower, broader], partner) = (chances(evidence), evidence.pair[side.other()]);
        likeliest = likeliest.max(equal + narrower + broader);
        let Some(allowed) = targets.stand_in(partner) else { continue };
        let choice = choices.entry(allowed).or_insert(Choice { evidence: Some(evidence), ..Choice::unscored(allowed) });
        if allowed == partner {
            (choice.equal, choice.broader, choice.overlap) = (scale * equal, broader, evidence.overlap);
            choice.narrower += scale * narrower;
        } else {
            choice.narrower += scale * (equal + narrower);
        }
        let inexact = scale * narrower + NARROWER_TARGET * broader;
        choice.merit += scale * equal + inexact * specificity(&task.indexes[side.other()][partner]);
    }
    let mut choices: Vec<_> = choices.into_values().collect();
    choices.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let verdict = match choices.first().map(Choice::relation) {
        _ if likeliest < LEAST_FITTING => Verdict::None,
        Some((Some(Equal | Narrower), Verdict::LEAST_SURE..)) => Verdict::Sure,
        _ => Verdict::Check,
    };
    (choices, verdict)
}
