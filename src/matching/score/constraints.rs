//! What the names imply, whatever a network makes of the rest. Such pairs are too rare in real references for
//! a fit to be relied on.

use crate::alignment::Relation::{self, Cohyponym, Equal, Narrower, PartOf};
use crate::alignment::label_index;
use crate::matching::features::{Evidence, Feature};
use crate::matching::pairs::Side;
use crate::matching::retrieve::Similarity;
use crate::matching::task::Task;

/// How surely an identifier must link a pair to overrule its names.
const SURE: f32 = 0.5;

impl Evidence {
    /// Moves the probability of each relation that the pair cannot have to the one that it has instead.
    pub fn constrain(&mut self) {
        for side in Side::BOTH {
            let features = &self.views[side];
            let mut replace = |ruled_out: Relation, instead: Relation| {
                let chances = &mut self.probabilities.0;
                chances[instead as usize] += std::mem::take(&mut chances[ruled_out as usize]);
            };
            let is_stated = [Feature::StatedMatch, Feature::SameIri].iter().any(|&link| features.get(link) > SURE);
            // Two dictionary words that only look alike, such as `desert` and `dessert`.
            let is_look_alike = features.get(Feature::DistinctWords) > 0.0
                && features.get(Feature::WordDistance) <= 0.5
                && [
                    Feature::SynonymWords,
                    Feature::SwappedWords,
                    Feature::WordnetSameWord,
                    Feature::WordnetSame,
                    Feature::SharedReference,
                ]
                .iter()
                .all(|&link| features.get(link) == 0.0);
            if (features.get(Feature::Contradicts) > 0.0 || is_look_alike) && !is_stated {
                replace(Equal, Cohyponym);
            }
            let is_kind = [Feature::WordnetKind, Feature::WordnetSame, Feature::Compound]
                .iter()
                .any(|&kind| features.get(kind) > 0.0);
            if features.get(Feature::WordnetPart) >= 1.0 && !is_kind {
                replace(side.relation(Narrower), side.relation(PartOf));
            }
        }
    }
}

/// A class contains nothing of the other side if it resembles nothing there. Where the two sides are unrelated as wholes,
/// it contains only what it resembles itself. A statement, an anchor, a confirmed pair or a look-up may say otherwise, and
/// between related sides so may the classifier.
/// The networks were fitted on related ontologies, in which the best candidate is usually right.
pub fn rule_out_strangers(evidence: &mut Evidence) {
    /// The highest values that the classes of unrelated fields reach, and that their sides reach on average.
    const UNRELATED: [(Similarity, f32); 2] = [(Similarity::Mean, 0.42), (Similarity::Overall, 0.6)];
    const STATED: [Feature; 3] = [Feature::StatedNarrower, Feature::InheritedAnchor, Feature::ConfirmedMembers];
    /// A look-up with more weight is of the whole name, in a common sense.
    const LOOSE_LOOK_UP: f32 = 0.8;
    let are_unrelated = evidence.views.iter().all(|view| view.get(Feature::SideSimilarity) < UNRELATED[0].1);
    for side in Side::BOTH {
        let (own, container) = (&evidence.views[side], &evidence.views[side.other()]);
        let likeness =
            |similarity| if are_unrelated { own.similarity(similarity) } else { container.highest(similarity) };
        let is_stranger = UNRELATED.iter().all(|&(similarity, most)| likeness(similarity) < most);
        // Across fields, homonyms mislead the classifier and a loose look-up: a heart is an organ, and so a musical instrument.
        let is_classified = !are_unrelated
            && own.get(Feature::Unclassified) == 0.0
            && own.get(Feature::ClassifierNarrower).max(own.get(Feature::ClassifierPart)) > 1.0;
        let is_looked_up = own.get(Feature::WordnetKind).max(own.get(Feature::WordnetPart))
            > if are_unrelated { LOOSE_LOOK_UP } else { 0.0 };
        if is_stranger && !is_classified && !is_looked_up && STATED.iter().all(|&feature| own.get(feature) == 0.0) {
            for relation in [Narrower, PartOf] {
                let chances = &mut evidence.probabilities.0;
                chances[label_index(None)] += std::mem::take(&mut chances[side.relation(relation) as usize]);
            }
        }
    }
}

/// A leaf under a class that is equivalent to its parent, and under none of that class's listed kinds, belongs to the
/// class's rest: `kiwis` to `other fruit`. `evidence` is sorted by pair.
pub fn prefer_residuals(task: &Task, evidence: &mut [Evidence]) {
    for (position, side) in (0..evidence.len()).flat_map(|position| Side::BOTH.map(|side| (position, side))) {
        let (view, narrower) = (task.view(evidence[position].pair, side), Some(side.relation(Narrower)));
        let is_inherited =
            view.own.descendants == 0 && evidence[position].views[side].get(Feature::InheritedAnchor) > 0.0;
        let rest = view.other.residual_child.filter(|_| is_inherited && !view.own.name().is_residual);
        let Some(Ok(rest)) =
            rest.map(|rest| evidence.binary_search_by_key(&side.pair(view.entity, rest), |found| found.pair))
        else {
            continue;
        };
        let [above, below] = [position, rest].map(|position| evidence[position].probabilities[narrower]);
        if above > below {
            evidence[position].probabilities.set(narrower, below);
            evidence[rest].probabilities.set(narrower, above);
        }
    }
}
