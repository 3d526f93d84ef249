//! Where the input alignment puts each entity's relatives, and the entities that are worded like it.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::Result;
use crate::alignment::Relation::{Equal, Narrower};
use crate::matching::pairs::{EntityId, Side};
use crate::matching::task::Task;
use crate::model::{Embedding, nearest_exactly};

/// The most confirmed entities that speak for a group.
const MOST_IN_GROUP: usize = 24;
const MOST_ALIKE: usize = 5;
/// The most partners that each group adds to an entity's candidates.
const MOST_SUGGESTED: usize = 5;

/// A group of confirmed entities, by what they are to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Kin {
    /// The nearest one.
    Ancestor,
    Siblings,
    /// The descendants of its grandparent.
    Cousins,
    Descendants,
    /// The nearest by their embeddings.
    Alike,
}

/// An entity with its equivalent or its broader class, as the input alignment has it.
#[derive(Clone, Copy)]
pub struct Decision {
    pub entity: EntityId,
    pub partner: EntityId,
    pub is_equal: bool,
}

type Decisions = Vec<Vec<Decision>>;

/// The decisions on the entities of one side. Each list is by entity, but for `members`, which is by partner.
pub struct Confirmed {
    pub own: Decisions,
    /// The entities that are narrower than each partner.
    pub members: Decisions,
    of_children: Decisions,
    of_descendants: Decisions,
    of_alike: Decisions,
    /// Each entity's centred embedding.
    pub centred: Vec<Embedding>,
    /// The share of the entities that have a decision.
    pub share: f32,
}

impl Confirmed {
    /// Nothing if no entity of the side is confirmed.
    pub fn new(task: &Task, side: Side) -> Result<Option<Self>> {
        let (index, other) = (&task.indexes[side], &task.indexes[side.other()]);
        let decisions = task.given_relations().filter_map(|(pair, relation)| {
            let (entity, partner, is_equal) = (pair[side], pair[side.other()], relation == Equal);
            let is_context = index.ontology[entity].is_borrowed || other.ontology[partner].is_borrowed && is_equal;
            (!is_context && (is_equal || relation == side.relation(Narrower))).then_some(Decision {
                entity,
                partner,
                is_equal,
            })
        });
        let mut decisions: Vec<_> = decisions.collect();
        if decisions.is_empty() {
            return Ok(None);
        }
        // The shallowest first, since they say the most of a group that is too large to hold all.
        decisions.sort_by_key(|decision| index[decision.entity].ancestors.len());
        let [mut own, mut of_children, mut of_descendants] = [(); 3].map(|()| vec![Vec::new(); index.entities.len()]);
        let mut members = vec![Vec::new(); other.entities.len()];
        for &decision in &decisions {
            let add = |group: &mut Vec<Decision>| group.extend((group.len() < MOST_IN_GROUP).then_some(decision));
            add(&mut own[decision.entity]);
            members[decision.partner].extend((!decision.is_equal).then_some(decision));
            index.ontology[decision.entity].parents.iter().for_each(|&parent| add(&mut of_children[parent]));
            index[decision.entity].ancestors.iter().for_each(|&above| add(&mut of_descendants[above]));
        }
        let centred: Vec<_> = index.ids().map(|id| index.centred(id)).collect();
        let vector = |id: EntityId| &centred[id];
        let share = own.iter().filter(|decisions| !decisions.is_empty()).count() as f32 / own.len() as f32;
        decisions.retain(|decision| !vector(decision.entity).is_empty());
        let asking: Vec<_> = index.ids().filter(|&id| !vector(id).is_empty()).collect();
        let keys: Vec<_> = decisions.iter().map(|decision| vector(decision.entity)).collect();
        let found = nearest_exactly(&Vec::from_iter(asking.iter().map(|&id| vector(id))), &keys, MOST_ALIKE)?;
        let mut of_alike = vec![Vec::new(); index.entities.len()];
        for (id, found) in asking.into_iter().zip(found) {
            of_alike[id] = found.into_iter().map(|key| decisions[key]).collect();
        }
        Ok(Some(Self { own, members, of_children, of_descendants, of_alike, centred, share }))
    }

    /// The decisions on a group, without those on the entity itself.
    pub fn of(&self, task: &Task, side: Side, id: EntityId, kin: Kin) -> impl Iterator<Item = &Decision> + Clone {
        let entity = &task.indexes[side][id];
        let group = match kin {
            Kin::Ancestor => entity.ancestors.iter().map(|&above| &self.own[above]).find(|found| !found.is_empty()),
            Kin::Siblings => entity.parent().map(|parent| &self.of_children[parent]),
            Kin::Cousins => entity.path().iter().take(2).next_back().map(|&above| &self.of_descendants[above]),
            Kin::Descendants => Some(&self.of_descendants[id]),
            Kin::Alike => Some(&self.of_alike[id]),
        };
        group.into_iter().flatten().filter(move |decision| decision.entity != id)
    }

    /// The partners that the decisions suggest for an entity that has none of its own.
    pub fn suggestions(&self, task: &Task, side: Side, id: EntityId) -> Vec<EntityId> {
        let groups = Kin::VARIANTS.iter().filter(|_| self.own[id].is_empty());
        let decisions = groups.flat_map(|&kin| self.of(task, side, id, kin).take(MOST_SUGGESTED));
        // What is like an equivalent belongs beside it.
        let above = |decision: &Decision| task.indexes[side.other()][decision.partner].parent();
        let partners =
            decisions.flat_map(|decision| [Some(decision.partner), above(decision).filter(|_| decision.is_equal)]);
        partners.flatten().collect()
    }
}
