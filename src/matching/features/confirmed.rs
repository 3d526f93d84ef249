//! Features from what the input alignment says of an entity's relatives, and of the entities that are worded like it.

use strum::{EnumCount, VariantArray};

use super::columns::Whereabouts;
use super::{Column, Feature, Features};
use crate::matching::retrieve::{Confirmed, Decision, Kin};
use crate::matching::task::{Task, View};

const MOST_MEMBERS: usize = 64;
/// Added to the weight of a group, so that one of few or unlike members counts for less.
const DOUBT: f32 = 0.15;

pub fn add(features: &mut Features, task: &Task, confirmed: &Confirmed, view: View) {
    let View { side, entity, partner, other, other_index, .. } = view;
    let cosine = |decision: &Decision| confirmed.centred[entity].cosine(&confirmed.centred[decision.entity]);
    for &kin in Kin::VARIANTS {
        let (mut sums, mut total) = ([0.0; Whereabouts::COUNT], DOUBT);
        for decision in confirmed.of(task, side, entity, kin) {
            let went = &other_index[decision.partner];
            let place = match decision.partner == partner {
                true if !decision.is_equal => Some(Whereabouts::Narrower),
                is_same if is_same || went.ancestors.contains(&partner) => Some(Whereabouts::Inside),
                _ if other.ancestors.contains(&decision.partner) => Some(Whereabouts::Above),
                _ => (went.parent().is_some() && went.parent() == other.parent()).then_some(Whereabouts::Beside),
            };
            let weight = if kin == Kin::Alike { cosine(decision).max(0.0).powi(4) } else { 0.25 };
            place.into_iter().for_each(|place| sums[place as usize] += weight);
            total += weight;
        }
        for &place in Whereabouts::VARIANTS {
            let value = if place == Whereabouts::Count { (total / DOUBT).ln() } else { sums[place as usize] / total };
            features.put(Column::Confirmed(kin, place), value);
        }
    }
    let (decided, all) = (&confirmed.own[entity], &confirmed.members[partner]);
    let decision = decided.iter().find(|decision| decision.partner == partner);
    let members = all.iter().step_by(all.len() / MOST_MEMBERS + 1).filter(|member| member.entity != entity);
    let words = |id: usize| &task.tfidf.vectors[side][id].names[0].words;
    let closest = members.clone().map(cosine).fold(0.0, f32::max);
    let closest_of_all = confirmed.of(task, side, entity, Kin::Alike).map(cosine).fold(closest, f32::max);
    features.set([
        (Feature::ConfirmedShare, confirmed.share.sqrt()),
        (Feature::ConfirmedEqual, f32::from(decision.is_some_and(|decision| decision.is_equal))),
        (Feature::ConfirmedNarrower, f32::from(decision.is_some_and(|decision| !decision.is_equal))),
        (Feature::ConfirmedElsewhere, f32::from(decision.is_none() && !decided.is_empty())),
        (Feature::ConfirmedMembers, (members.clone().count() as f32).ln_1p()),
        (Feature::MemberCosine, closest),
        (Feature::MemberGap, closest_of_all - closest),
        (Feature::MemberWords, members.map(|member| words(entity).cosine(words(member.entity))).fold(0.0, f32::max)),
    ]);
}
