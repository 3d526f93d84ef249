//! The candidate pairs. Their number grows with the entities, not with their product.

mod confirmed;
mod containment;
mod keys;
mod look_up;
mod nearest;
mod postings;
mod similarity;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use confirmed::{Confirmed, Decision, Kin};
pub use containment::{Links, Spread};
pub use similarity::{Candidate, Similarity, WordCoverage};

use super::pairs::{EntityId, Equivalents, Pair, Side};
use super::task::Task;
use crate::Result;
use crate::once::get_or_try;
use crate::sets::as_set;

/// How many of the most similar entities stay, and how many of those bring their parents and grandparents along.
const MOST_SIMILAR: Quota = Quota { free: 12, anchored: 3 };
const WITH_ANCESTORS: Quota = Quota { free: 4, anchored: 1 };
/// An alignment halves those numbers for an entity without an anchor where both sides have more entities than the
/// first size, and halves them all once more beyond the second.
const LARGE: [usize; 2] = [2500, 100_000];
/// How many children of its parent's likely partner an entity is tried against, and how many are looked at for that.
const COUSINS: usize = 3;
const COUSINS_LOOKED_AT: usize = 256;
/// Two entities that are each other's most similar, with names this close, guide the search like anchors.
const CLOSE: f32 = 0.85;

/// A number of candidates for an entity without an anchor, and for one with.
struct Quota {
    free: usize,
    anchored: usize,
}

pub struct Candidates {
    /// Sorted by pair.
    pub all: Vec<Candidate>,
    /// What only the target's search found in a [one-way](Task::is_one_way) task. They are not scored, but the others
    /// are ranked among them.
    pub rivals: Vec<Candidate>,
    /// The pairs that have a name to themselves, and the given equivalents.
    pub anchors: Equivalents,
    /// The anchors, and the pairs that are nearly as sure by their embeddings.
    pub guides: Equivalents,
    /// Each entity's anchor or most similar partner.
    pub links: Links,
    pub confirmed: [Option<Arc<Confirmed>>; 2],
}

/// What is laid out of a target to search it. The batches of a list share that work.
#[derive(Default)]
pub struct TargetTables {
    keys: OnceLock<keys::Inverted>,
    nearest: nearest::Tables,
}

/// One side's search of the other.
struct Search<'a> {
    task: &'a Task<'a>,
    side: Side,
    anchors: &'a [Option<EntityId>],
    /// For each entity, the most similar ones of the other side, in order.
    similar: Vec<Vec<EntityId>>,
}

impl<'a> Search<'a> {
    fn new(task: &'a Task, side: Side, anchors: &'a Equivalents, found: &[Vec<EntityId>]) -> Self {
        let mut search = Self { task, side, anchors: &anchors[side], similar: Vec::new() };
        let similar = found.par_iter().enumerate().map(|(id, found)| {
            search.most_similar(id, found.iter().copied().chain(search.anchors[id]), search.quota(id, &MOST_SIMILAR))
        });
        search.similar = similar.collect();
        search
    }

    fn quota(&self, id: EntityId, quota: &Quota) -> usize {
        let smaller = self.task.indexes[0].entities.len().min(self.task.indexes[1].entities.len());
        let [is_large, is_huge] = LARGE.map(|size| smaller > size && !self.task.is_mapping && !self.task.is_list());
        let count = if self.anchors[id].is_some() { quota.anchored } else { quota.free >> usize::from(is_large) };
        count >> usize::from(is_huge)
    }

    fn most_similar(&self, id: EntityId, partners: impl Iterator<Item = EntityId>, count: usize) -> Vec<EntityId> {
        let rate = |partner| (similarity::rough(self.task, self.side.pair(id, partner)), partner);
        let mut rated: Vec<_> = as_set(partners.collect()).into_iter().map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.iter().take(count).map(|&(_, partner)| partner).collect()
    }

    fn likeliest(&self, id: EntityId) -> Option<EntityId> {
        self.anchors[id].or(self.similar[id].first().copied())
    }

    /// An entity's partners by the hierarchies: the ancestors of its most similar ones, and where its
    /// ancestors, its siblings and its descendants went.
    fn relatives(&self, id: EntityId, guides: &Equivalents, containers: &[Vec<EntityId>]) -> Vec<EntityId> {
        let (entity, other) = (&self.task.indexes[self.side][id], &self.task.indexes[self.side.other()]);
        let similar = self.similar[id].iter().take(self.quota(id, &WITH_ANCESTORS));
        let mut found: Vec<_> = similar.flat_map(|&similar| other[similar].path().iter().take(2)).copied().collect();
        found.extend(&containers[id]);
        if self.anchors[id].is_none() {
            found.extend(entity.path().iter().filter_map(|&above| guides[self.side][above]));
            found.extend(entity.parent().iter().flat_map(|&parent| &containers[parent]));
            if let Some(uncle) = entity.parent().and_then(|parent| self.likeliest(parent)) {
                let cousins = other.ontology[uncle].children.iter().take(COUSINS_LOOKED_AT).copied();
                found.extend(self.most_similar(id, cousins, COUSINS).into_iter().chain([uncle]));
            }
            // Where a class fits no listed kind of a broader one, it belongs to that one's rest.
            let broader = found.iter().chain(self.similar[id].iter().take(WITH_ANCESTORS.free));
            found.extend(Vec::from_iter(broader.filter_map(|&broader| other[broader].residual_child)));
        }
        found
    }

    fn pairs(&self, guides: &Equivalents, links: &Links) -> Vec<Pair> {
        let ids = self.task.indexes[self.side].ids().into_par_iter();
        let containers: Vec<_> =
            ids.clone().map(|id| links.of_descendants(self.task, self.side, id).containers()).collect();
        let pairs = ids.flat_map_iter(|id| {
            let partners = self.relatives(id, guides, &containers).into_iter().chain(self.similar[id].iter().copied());
            as_set(partners.collect()).into_iter().map(move |partner| self.side.pair(id, partner))
        });
        pairs.collect()
    }
}

impl Candidates {
    /// `shared` may come only from lists with the same target.
    pub fn new(task: &Task, shared: Option<&TargetTables>) -> Result<Self> {
        let keys::Keyed { mut pairs, anchors } = {
            let (own, inverted) = (OnceLock::new(), |side: Side| keys::Inverted::new(&task.indexes[side]));
            let target = get_or_try(shared.map_or(&own, |shared| &shared.keys), || Ok(inverted(Side::Target)))?;
            keys::Keyed::new(task, [&inverted(Side::Source), target])
        };
        pairs.extend(task.contractions.iter().chain(task.given.keys()).chain(task.identifiers.links.keys()));
        let mut rivals = Vec::new();
        let mut add = |side: Side, found: &mut dyn Iterator<Item = Pair>| {
            if side == Side::Target && task.is_one_way { &mut rivals } else { &mut pairs }.extend(found);
        };
        let (mut searches, mut confirmed) = (Vec::new(), [None, None]);
        // The target's search of a list would make the terms rivals.
        for side in Side::BOTH.into_iter().filter(|&side| side == Side::Source || !task.is_list()) {
            let found = nearest::search(
                task,
                side,
                &anchors[side],
                shared.map_or(&Default::default(), |shared| &shared.nearest),
            )?;
            add(side, &mut found.kept.into_iter().chain(look_up::pairs(task, side, &anchors[side])));
            searches.push(Search::new(task, side, &anchors, &found.pool));
            confirmed[side] = Confirmed::new(task, side)?.map(Arc::new);
            for (confirmed, id) in
                confirmed[side].iter().flat_map(|all| task.indexes[side].ids().map(move |id| (all, id)))
            {
                add(side, &mut confirmed.suggestions(task, side, id).into_iter().map(|partner| side.pair(id, partner)));
            }
        }
        let guides = guides(task, &anchors, &searches);
        let likeliest = searches.iter().flat_map(|search| {
            task.indexes[search.side].ids().filter_map(|id| Some((search.side, id, search.likeliest(id)?)))
        });
        let links = Links::new(
            task,
            likeliest.map(|(side, id, partner)| {
                (side, id, partner, similarity::rough(task, side.pair(id, partner)).max(0.0).powi(2))
            }),
        );
        searches.iter().for_each(|search| add(search.side, &mut search.pairs(&guides, &links).into_iter()));
        drop(searches);
        let all = measured(task, pairs, |_| true);
        let rivals = measured(task, rivals, |pair| all.binary_search_by_key(pair, |known| known.pair).is_err());
        Ok(Self { rivals, all, anchors, guides, links, confirmed })
    }
}

/// The distinct pairs that are new, and of which anything is known.
fn measured(task: &Task, mut pairs: Vec<Pair>, is_new: impl Fn(&Pair) -> bool + Sync) -> Vec<Candidate> {
    pairs.par_sort_unstable_by_key(|&[source, target]| (source as u64) << 32 | target as u64);
    pairs.dedup();
    let is_wanted = |&pair: &Pair| {
        let is_embedded = Side::BOTH.iter().all(|&side| !task.view(pair, side).own.embeddings.name.is_empty());
        (is_embedded || task.identifiers.links.contains_key(&pair))
            && (task.given.contains_key(&pair) || !is_only_context(task, pair))
            && is_new(&pair)
    };
    let mut wanted = Vec::from_par_iter(pairs.par_iter().map(is_wanted)).into_iter();
    pairs.retain(|_| wanted.next() == Some(true));
    pairs.shrink_to_fit();
    pairs.into_par_iter().map(|pair| Candidate::new(task, pair)).collect()
}

/// A borrowed term is not paired with another borrowed one, nor with a namesake. An excluded class is never paired,
/// nor one that nothing fits.
fn is_only_context(task: &Task, pair: Pair) -> bool {
    let classes = Side::BOTH.map(|side| &task.indexes[side].ontology[pair[side]]);
    match classes.map(|class| class.is_borrowed) {
        _ if classes.iter().any(|class| class.is_excluded) => true,
        _ if Side::BOTH.iter().any(|&side| task.unmatched.contains(&(side, pair[side]))) => true,
        [false, false] => false,
        [true, true] => true,
        _ => task.share_name(pair),
    }
}

fn guides(task: &Task, anchors: &Equivalents, searches: &[Search]) -> Equivalents {
    let mut guides = anchors.clone();
    let [forward, backward] = searches else { return guides };
    for pair in task.indexes[0].ids().filter_map(|source| Some([source, *forward.similar[source].first()?])) {
        let view = task.view(pair, Side::Source);
        let are_sole = view.own.namesake.is_none() && view.other.namesake.is_none();
        let are_close = view.own.embeddings.name.cosine(&view.other.embeddings.name) >= CLOSE;
        if are_sole && are_close && backward.similar[pair[1]].first() == Some(&pair[0]) {
            super::pairs::claim(&mut guides, pair);
        }
    }
    guides
}
