//! Features from the equivalences around a pair.

use rayon::prelude::*;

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
    relatives: Box<[u32]>,
    /// The equivalents of those that have one.
    equivalents: Box<[u32]>,
    /// How many of its children have an equivalent.
    matched_children: usize,
    /// The entities on the path of each of those equivalents, sorted.
    containers: Box<[u32]>,
}

impl Neighbourhood {
    fn new(id: EntityId, [own, other]: [&Index; 2], equivalents: &[Option<EntityId>]) -> Self {
        let above = own[id].ancestors.iter().take(NEAR_ANCESTORS).copied().chain([id]);
        let wholes = above.clone().flat_map(|above| own.ontology[above].wholes.iter().take(NEAR_ANCESTORS).copied());
        let relatives = above.chain(wholes).chain(own.ontology.descendants(id).take(NEAR_DESCENDANTS));
        let relatives = as_set(relatives.filter(|&relative| relative != id).collect());
        let matched = own.ontology[id].children.iter().filter_map(|&child| equivalents[child]);
        let mut containers: Box<[_]> =
            matched.clone().flat_map(|child| other[child].path()).map(|&above| above as u32).collect();
        containers.sort_unstable();
        Self {
            equivalents: relatives.iter().filter_map(|&relative| Some(equivalents[relative]? as u32)).collect(),
            relatives: relatives.iter().map(|&relative| relative as u32).collect(),
            matched_children: matched.count(),
            containers,
        }
    }

    fn children_under(&self, container: EntityId) -> usize {
        let before = |end: EntityId| self.containers.partition_point(|&above| (above as usize) < end);
        before(container + 1) - before(container)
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
        let agreeing = around.equivalents.iter().filter(|equivalent| relatives.contains(equivalent));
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
