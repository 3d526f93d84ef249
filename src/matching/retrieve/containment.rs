//! Where an entity's descendants went. A group is within whatever holds the partners of all its members.

use crate::matching::index::{Index, MOST_DESCENDANTS};
use crate::matching::pairs::{EntityId, Side};
use crate::matching::task::Task;

/// For each entity of each side, its likely partners with their weights.
pub struct Links([Vec<Partners>; 2]);

type Partners = Box<[(EntityId, f32)]>;

/// The weight of some links, and how much of it lies at or under each entity of the other side.
#[derive(Default)]
pub struct Spread {
    pub total: f32,
    /// Sorted by entity.
    under: Box<[Weight]>,
}

#[derive(Clone, Copy)]
struct Weight {
    entity: u32,
    own: f32,
    /// The most that any one child has.
    of_child: f32,
}

impl Links {
    /// Takes a side, one of its entities, a partner and a weight for each link.
    pub fn new(task: &Task, links: impl Iterator<Item = (Side, EntityId, EntityId, f32)>) -> Self {
        let mut all = task.per_entity(Vec::new());
        links.for_each(|(side, id, partner, weight)| all[side][id].push((partner, weight)));
        Self(all.map(|side| side.into_iter().map(Vec::into_boxed_slice).collect()))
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
        let (mut total, mut under) = (0.0, Vec::new());
        for (partner, own) in links {
            total += own;
            let containers = other[partner].ancestors.iter().chain([&partner]);
            under.extend(containers.map(|&entity| Weight { entity: entity as u32, own, of_child: 0.0 }));
        }
        under.sort_by_key(|weight| weight.entity);
        under.dedup_by(|next, first| {
            first.own += if next.entity == first.entity { next.own } else { 0.0 };
            next.entity == first.entity
        });
        let mut spread = Self { total, under: under[..].into() };
        for Weight { entity, own, .. } in under {
            let id = entity as usize;
            for &parent in other.ontology[id].parents.iter().take(other[id].ancestors.len()) {
                if let Some(above) = spread.position(parent).map(|position| &mut spread.under[position]) {
                    above.of_child = above.of_child.max(own);
                }
            }
        }
        spread
    }

    fn position(&self, container: EntityId) -> Option<usize> {
        self.under.binary_search_by_key(&container, |weight| weight.entity as usize).ok()
    }

    /// The weight at or under an entity, and that at or under the child of it which has the most.
    pub fn under(&self, container: EntityId) -> [f32; 2] {
        self.position(container).map_or([0.0; 2], |position| [self.under[position].own, self.under[position].of_child])
    }

    /// The lowest entities that hold a third, over half, and nearly all of the weight.
    pub fn containers(&self) -> Vec<EntityId> {
        let lowest = |share: f32| {
            let least = share * self.total;
            let holding = self.under.iter().filter(|weight| weight.own >= least && weight.of_child < least);
            holding.max_by(|a, b| a.own.total_cmp(&b.own)).map(|weight| weight.entity as usize)
        };
        [0.3, 0.55, 0.85].into_iter().filter_map(lowest).collect()
    }
}
