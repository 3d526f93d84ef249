//! The pairs worth a closer look. Their number grows with the classes, not with their product.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::evidence::neighbourhood::Family;
use super::lexical::Lexical;
use super::task::{Equals, Pair, Profile, Task, pair_from};
use crate::Result;
use crate::model::{Embedding, nearest};
use crate::ontology::ClassId;
use crate::sets::as_set;
use crate::wordnet::{Senses, Synset};

const NEIGHBOURS: usize = 6;
const GENERAL_NEIGHBOURS: usize = 4;
/// How many of a class's nearest neighbours bring their parents along.
const NEIGHBOURS_WITH_PARENTS: usize = 3;
/// How many children of its parent's equal a class is tried against, and how many are looked at for that.
const COUSINS: (usize, usize) = (2, 256);
/// Two classes that are each other's nearest, and this close, guide the search like anchors.
const CLOSE: f32 = 0.85;

pub struct Candidates {
    pub pairs: Vec<Pair>,
    /// The anchors, and the pairs that are nearly as sure by their embeddings.
    pub guides: Equals,
}

/// Free classes with the classes that a look-up makes their synonyms, hypernyms or wholes.
fn looked_up(
    own: &[Profile],
    free: &[ClassId],
    other: &[Profile],
    senses: fn(&Profile) -> &Senses,
) -> Vec<(ClassId, ClassId)> {
    const LEAST_LIKELY_SENSE: f32 = 0.4;
    const MOST_CLASSES_PER_SYNSET: usize = 4;
    let likely = |entry: &&(Synset, f32)| entry.1 >= LEAST_LIKELY_SENSE;
    let mut meaning = FxHashMap::<_, Vec<_>>::default();
    for (class, profile) in other.iter().enumerate() {
        senses(profile)
            .meant
            .entries()
            .iter()
            .filter(likely)
            .for_each(|&(synset, _)| meaning.entry(synset).or_default().push(class));
    }
    meaning.retain(|_, classes| classes.len() <= MOST_CLASSES_PER_SYNSET);
    let pairs = free.iter().flat_map(|&class| {
        let senses = senses(&own[class]);
        let linked = [&senses.meant, &senses.above, &senses.wholes].into_iter().flat_map(|linked| linked.entries());
        linked
            .filter(likely)
            .filter_map(|(synset, _)| meaning.get(synset))
            .flatten()
            .map(move |&partner| (class, partner))
    });
    pairs.collect()
}

/// One side's search of the other.
struct Search<'a> {
    task: &'a Task<'a>,
    side: usize,
    own: &'a [Profile],
    other: &'a [Profile],
    /// An anchored class has its answer, unless a rival's search finds it.
    free: Vec<ClassId>,
}

impl Search<'_> {
    /// For each class of this side, its nearest among those that `is_key`; none for an anchored class.
    fn nearest(
        &self,
        is_key: impl Fn(&Profile) -> bool,
        vector: fn(&Profile) -> &Embedding,
        count: usize,
    ) -> Result<Vec<Vec<ClassId>>> {
        let keys: Vec<_> = (0..self.other.len()).filter(|&key| is_key(&self.other[key])).collect();
        let queries: Vec<_> = self.free.iter().map(|&class| vector(&self.own[class])).collect();
        let found = nearest(&queries, &keys.iter().map(|&key| vector(&self.other[key])).collect::<Vec<_>>(), count)?;
        let mut by_class = vec![Vec::new(); self.own.len()];
        for (&class, found) in self.free.iter().zip(found) {
            by_class[class] = found.into_iter().map(|key| keys[key]).collect();
        }
        Ok(by_class)
    }

    /// The children of a parent's equal that are most like the class.
    fn cousins(&self, class: ClassId, guides: &Equals) -> Vec<ClassId> {
        let equal = self.own[class].path.first().and_then(|&parent| guides[self.side][parent]);
        let children = equal.iter().flat_map(|&equal| &self.task.sides[1 - self.side].ontology[equal].children);
        let free = children.take(COUSINS.1).filter(|&&child| guides[1 - self.side][child].is_none());
        let mut ranked: Vec<_> =
            free.map(|&child| (self.own[class].meaning.cosine(&self.other[child].meaning), child)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(COUSINS.0).map(|(_, child)| child).collect()
    }

    fn pairs(&self, by_name: &[Vec<ClassId>], guides: &Equals, with_homes: bool) -> Result<Vec<Pair>> {
        let by_path = self.nearest(|_| true, |profile| &profile.path_meaning, NEIGHBOURS)?;
        let mut found: Vec<_> = (self.free.par_iter())
            .flat_map_iter(|&class| {
                let neighbours = by_name[class].iter().chain(&by_path[class]).copied();
                neighbours.chain(self.cousins(class, guides)).map(move |partner| (class, partner))
            })
            .collect();
        found.extend(looked_up(self.own, &self.free, self.other, |profile| &profile.senses));
        found.extend(looked_up(self.own, &self.free, self.other, |profile| &profile.background));
        if with_homes {
            found.extend(self.homes(by_name, &by_path, guides)?);
        }
        Ok(found.into_iter().map(|(class, partner)| pair_from(self.side, class, partner)).collect())
    }

    /// A far ancestor is seldom among a class's nearest, so it is sought among the general classes,
    /// above the neighbours, and where the class's parent and siblings went.
    fn homes(
        &self,
        by_name: &[Vec<ClassId>],
        by_path: &[Vec<ClassId>],
        guides: &Equals,
    ) -> Result<Vec<(ClassId, ClassId)>> {
        let is_general = |key: &Profile| key.descendants > 0 || key.path.is_empty() && key.terms[0].stems.len() == 1;
        let by_generality = self.nearest(is_general, |profile| &profile.path_meaning, GENERAL_NEIGHBOURS)?;
        let families = Family::all(self.task, guides, self.side);
        let of_children: Vec<_> =
            families.iter().map(|family| family.likeliest_home(|home| self.other[home].descendants)).collect();
        let homes = self.free.iter().flat_map(|&class| {
            let path = &self.own[class].path;
            let above =
                by_path[class].iter().take(NEIGHBOURS_WITH_PARENTS).filter_map(|&near| self.other[near].path.first());
            let inherited = path.iter().filter_map(|&ancestor| guides[self.side][ancestor].as_ref());
            let of_parent = path
                .first()
                .into_iter()
                .flat_map(|&parent| by_name[parent].first().into_iter().chain(&of_children[parent]));
            let all =
                by_generality[class].iter().chain(above).chain(inherited).chain(of_parent).chain(&of_children[class]);
            all.map(move |&partner| (class, partner))
        });
        Ok(homes.collect())
    }
}

impl Candidates {
    /// Without `with_homes`, only those that may be equal.
    pub fn new(task: &Task, lexical: &Lexical, with_homes: bool) -> Result<Self> {
        let searches = [0, 1].map(|side| {
            let [own, other] = [side, 1 - side].map(|side| &task.sides[side].profiles[..]);
            let free = (0..own.len()).filter(|&class| lexical.anchors[side][class].is_none()).collect();
            Search { task, side, own, other, free }
        });
        let by_name = |search: &Search| search.nearest(|_| true, |profile| &profile.meaning, NEIGHBOURS);
        let by_name = [by_name(&searches[0])?, by_name(&searches[1])?];
        let mut guides = lexical.anchors.clone();
        for (a, &b) in by_name[0].iter().enumerate().filter_map(|(a, near)| Some((a, near.first()?))) {
            let view = task.viewpoint([a, b], 0);
            let are_sole = view.own.namesake.is_none() && view.other.namesake.is_none();
            if are_sole && by_name[1][b].first() == Some(&a) && view.own.meaning.cosine(&view.other.meaning) >= CLOSE {
                (guides[0][a], guides[1][b]) = (Some(b), Some(a));
            }
        }
        let mut pairs = lexical.pairs.clone();
        for (search, by_name) in searches.iter().zip(&by_name) {
            pairs.extend(search.pairs(by_name, &guides, with_homes)?);
        }
        Ok(Self { pairs: as_set(pairs), guides })
    }
}
