//! Features from the equivalences around a pair.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Feature, Features};
use crate::matching::index::Index;
use crate::matching::pairs::{EntityId, Equivalents, Side};
use crate::matching::task::{Task, View};
use crate::sets::as_set;

const NEAR_ANCESTORS: usize = 8;
const NEAR_DESCENDANTS: usize = 24;

/// What lies around one entity.
struct Neighbourhood {
    /// Its near ancestors, descendants and wholes, sorted.
    relatives: Vec<EntityId>,
    /// The equivalents of those that have one.
    equivalents: Vec<EntityId>,
    /// How many of its children have an equivalent.
    matched_children: usize,
    /// How many of those equivalents are under each entity of the other side.
    containers: FxHashMap<EntityId, usize>,
}

impl Neighbourhood {
    fn new(id: EntityId, [own, other]: [&Index; 2], equivalents: &[Option<EntityId>]) -> Self {
        let above = own[id].ancestors.iter().take(NEAR_ANCESTORS).copied().chain([id]);
        let wholes = above.clone().flat_map(|above| own.ontology[above].wholes.iter().take(NEAR_ANCESTORS).copied());
        let relatives = above.chain(wholes).chain(own.ontology.descendants(id).take(NEAR_DESCENDANTS));
        let relatives = as_set(relatives.filter(|&relative| relative != id).collect());
        let matched = own.ontology[id].children.iter().filter_map(|&child| equivalents[child]);
        let mut containers = FxHashMap::default();
        matched
            .clone()
            .flat_map(|child| other[child].path())
            .for_each(|&above| *containers.entry(above).or_default() += 1);
        let equivalents = relatives.iter().filter_map(|&relative| equivalents[relative]).collect();
        Self { relatives, equivalents, matched_children: matched.count(), containers }
    }

    fn children_under(&self, container: EntityId) -> usize {
        self.containers.get(&container).copied().unwrap_or(0)
    }
}

pub struct Neighbourhoods<'a> {
    task: &'a Task<'a>,
    equivalents: Equivalents,
    all: [Vec<Neighbourhood>; 2],
}

impl<'a> Neighbourhoods<'a> {
    pub fn new(task: &'a Task, equivalents: &Equivalents) -> Self {
        let all = Side::BOTH.map(|side| {
            let indexes = [&*task.indexes[side], &task.indexes[side.other()]];
            indexes[0].ids().into_par_iter().map(|id| Neighbourhood::new(id, indexes, &equivalents[side])).collect()
        });
        Self { task, equivalents: equivalents.clone(), all }
    }

    pub fn add(&self, features: &mut Features, View { side, entity, partner, own, other, other_index, .. }: View) {
        let (equivalents, around) = (&self.equivalents[side], &self.all[side][entity]);
        let relatives = &self.all[side.other()][partner].relatives;
        let agreeing = around.equivalents.iter().filter(|equivalent| relatives.binary_search(equivalent).is_ok());
        let inherited = own.path().iter().find_map(|&ancestor| equivalents[ancestor]);
        let is_below = inherited.is_some_and(|equivalent| other.path().contains(&equivalent));
        // Each share has one more in its denominator, so that few members count for less.
        let share = |part: usize, whole: usize| part as f32 / (whole + 1) as f32;
        features.set([
            (Feature::Agreement, share(agreeing.count(), around.equivalents.len())),
            (Feature::InheritedAnchor, f32::from(inherited == Some(partner))),
            (Feature::BelowInheritedAnchor, f32::from(is_below)),
            (Feature::OutsideInheritedAnchor, f32::from(inherited.is_some_and(|above| above != partner) && !is_below)),
            (Feature::ChildrenInside, share(around.children_under(partner), around.matched_children)),
        ]);
        if let Some(parent) = own.parent() {
            let (family, siblings) =
                (&self.all[side][parent], self.task.indexes[side].ontology[parent].children.len() - 1);
            // The entity is no sibling of its own.
            let is_inside =
                equivalents[entity].is_some_and(|equivalent| other_index[equivalent].path().contains(&partner));
            let matched = family.matched_children - usize::from(equivalents[entity].is_some());
            features.set([
                (Feature::SiblingsInside, share(family.children_under(partner) - usize::from(is_inside), matched)),
                (Feature::SiblingsUnanchored, share(siblings - matched, siblings)),
            ]);
        }
    }
}
