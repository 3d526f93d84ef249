//! Features from WordNet, or from the mediating ontology where that links a pair.

use super::{Feature, Features};
use crate::matching::task::View;
use crate::wordnet::Senses;

/// How surely a first name means a second, or is a kind or a part of it.
#[derive(Default, PartialEq)]
pub struct Links {
    pub same: f32,
    pub kind: f32,
    part: f32,
}

impl Links {
    pub fn new(own: &Senses, other: &Senses) -> Self {
        // The senses of a name are few, and its hypernyms many.
        let [same, kind, part] = [&own.meant, &own.above, &own.wholes].map(|linked| other.meant.meets(linked));
        Self { same, kind, part }
    }
}

fn are_linked(first: &Senses, second: &Senses) -> bool {
    [Links::new(first, second), Links::new(second, first)] != <[Links; 2]>::default()
}

pub fn is_in_background(view: View) -> bool {
    are_linked(&view.own.background, &view.other.background)
}

pub fn add(features: &mut Features, view: View, by_background: bool) {
    let [own, other] =
        [view.own, view.other].map(|entity| if by_background { &entity.background } else { &entity.senses });
    features.set([(Feature::Polysemy, (view.own.senses.meant.entries().len() as f32).ln_1p())]);
    if features.get(Feature::SameName) > 0.0 {
        return;
    }
    let Links { same, kind, part } = Links::new(own, other);
    let are_known = [own, other].iter().all(|senses| !senses.meant.entries().is_empty());
    features.set([
        (Feature::WordnetSame, if own.is_list == other.is_list { same } else { 0.0 }),
        (Feature::WordnetKind, if other.is_list && !own.is_list { kind.max(same) } else { kind }),
        (Feature::WordnetPart, part),
        (Feature::WordnetSibling, (own.parents.meets(&other.parents) - same).max(0.0)),
        (Feature::WordnetUnrelated, f32::from(are_known && !are_linked(own, other))),
    ]);
}
