//! Where an entity's descendants went. A group is within whatever holds the partners of all its members.

use rustc_hash::FxHashMap;

use crate::matching::index::{Index, MOST_DESCENDANTS};
use crate::matching::pairs::{EntityId, Side};
use crate::matching::task::Task;

/// For each entity of each side, its likely partners with their weights.
pub struct Links([Vec<Vec<(EntityId, f32)>>; 2]);

/// The weight of some links, and how much of it lies at or under each entity of the other side.
#[derive(Default)]
pub struct Spread {
    pub total: f32,
    under: FxHashMap<EntityId, Weight>,
}

#[derive(Clone, Copy, Default)]
struct Weight {
    own: f32,
    /// The most that any one child has.
    of_child: f32,
}

impl Links {
    /// Takes a side, one of its entities, a partner and a weight for each link.
    pub fn new(task: &Task, links: impl Iterator<Item = (Side, EntityId, EntityId, f32)>) -> Self {
        let mut all = task.per_entity(Vec::new());
        links.for_each(|(side, id, partner, weight)| all[side][id].push((partner, weight)));
        Self(all)
    }

    /// An entity's partners with their weights.
    pub fn partners(&self, side: Side, id: EntityId) -> &[(EntityId, f32)] {
        &self.0[side][id]
    }

    pub fn of_entity(&self, task: &Task, side: Side, id: EntityId) -> Spread {
        self.spread(task, side, [id].into_iter())
    }

    pub fn of_descendants(&self, task: &Task, side: Side, id: EntityId) -> Spread {
        self.spread(task, side, task.indexes[side].ontology.descendants(id).take(MOST_DESCENDANTS))
    }

    fn spread(&self, task: &Task, side: Side, members: impl Iterator<Item = EntityId>) -> Spread {
        Spread::new(&task.indexes[side.other()], members.flat_map(|member| &self.0[side][member]).copied())
    }
}

impl Spread {
    /// Takes an entity of `other` and a weight for each link.
    pub fn new(other: &Index, links: impl Iterator<Item = (EntityId, f32)>) -> Self {
        let mut spread = Self::default();
        for (partner, weight) in links {
            spread.total += weight;
            for &container in other[partner].ancestors.iter().chain([&partner]) {
                spread.under.entry(container).or_default().own += weight;
            }
        }
        for (id, weight) in Vec::from_iter(spread.under.iter().map(|(&id, weight)| (id, weight.own))) {
            for parent in other.ontology[id].parents.iter().take(other[id].ancestors.len()) {
                spread.under.entry(*parent).and_modify(|above| above.of_child = above.of_child.max(weight));
            }
        }
        spread
    }

    /// The weight at or under an entity.
    pub fn under(&self, container: EntityId) -> f32 {
        self.under.get(&container).map_or(0.0, |weight| weight.own)
    }

    /// The weight at or under the child of an entity that has the most.
    pub fn under_child(&self, container: EntityId) -> f32 {
        self.under.get(&container).map_or(0.0, |weight| weight.of_child)
    }

    /// The lowest entities that hold a third, over half, and nearly all of the weight.
    pub fn containers(&self) -> Vec<EntityId> {
        let lowest = |share: f32| {
            let least = share * self.total;
            let holding = self.under.iter().filter(|(_, weight)| weight.own >= least && weight.of_child < least);
            holding.max_by(|a, b| a.1.own.total_cmp(&b.1.own).then(a.0.cmp(b.0))).map(|(&id, _)| id)
        };
        [0.3, 0.55, 0.85].into_iter().filter_map(lowest).collect()
    }
}
