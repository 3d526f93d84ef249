//! What each kind of evidence adds to the log odds of a relation.

use strum::VariantArray;

use super::Network;
use crate::alignment::{Ground, Reason, Relation};
use crate::matching::features::Evidence;

/// The least log odds that are worth a mention.
const NOTEWORTHY: f32 = 0.05;

impl Network {
    /// The reasons for a scored pair's relation, the strongest first.
    ///
    /// A kind's weight is the mean of what it adds to an average candidate and of what the pair loses without it.
    /// What the messages from other pairs changed counts as [`Ground::OtherPairs`].
    pub fn reasons(&self, evidence: &Evidence, relation: Relation) -> Vec<Reason> {
        let whole = self.inputs([evidence].into_iter());
        let grounds: Vec<_> = self.features.iter().map(|column| column.ground()).collect();
        let weighed: Vec<_> =
            Ground::VARIANTS.iter().copied().filter(|&ground| grounds.contains(&Some(ground))).collect();
        let mut inputs = whole.clone();
        let mut add = |is_kept: &dyn Fn(Ground) -> bool| {
            let columns = whole.iter().zip(grounds.iter().cycle());
            inputs.extend(columns.map(|(&input, ground)| if ground.is_none_or(is_kept) { input } else { 0.0 }));
        };
        add(&|_| false);
        for &ground in &weighed {
            add(&|other| other == ground);
            add(&|other| other != ground);
        }
        let odds: Vec<_> = self.local_logits(&inputs).iter().map(|logits| logits[relation as usize]).collect();
        let (all, none) = (odds[0], odds[1]);
        let [stated, unrelated] =
            [Some(relation), None].map(|label| evidence.probabilities[label].max(f32::MIN_POSITIVE).ln());
        let reasons = weighed.into_iter().zip(odds[2..].as_chunks().0).map(|(ground, [alone, without])| {
            let messages =
                if ground == Ground::OtherPairs && self.shape.rounds > 0 { stated - unrelated - all } else { 0.0 };
            let ground =
                if ground == Ground::Identifiers && evidence.by_background { Ground::Background } else { ground };
            Reason { ground, weight: (alone - none + all - without) / 2.0 + messages }
        });
        let mut reasons: Vec<_> = reasons.filter(|reason| reason.weight.abs() >= NOTEWORTHY).collect();
        reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        reasons
    }
}
