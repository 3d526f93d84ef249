//! The pairs worth a closer look. Their number grows with the classes, not with their product.

use rustc_hash::FxHashMap;

use super::lexical::Lexical;
use super::task::{Pair, Profile, Task, pair_from};
use crate::Result;
use crate::model::{Embedding, nearest};
use crate::ontology::ClassId;
use crate::sets::as_set;
use crate::wordnet::Synset;

const NEIGHBOURS: usize = 6;
const GENERAL_NEIGHBOURS: usize = 4;
/// How many of a class's nearest neighbours bring their parents along.
const NEIGHBOURS_WITH_PARENTS: usize = 3;

/// Free classes with the classes that WordNet makes their synonyms, hypernyms or wholes.
fn by_wordnet(own: &[Profile], free: &[ClassId], other: &[Profile]) -> impl Iterator<Item = (ClassId, ClassId)> {
    const LEAST_LIKELY_SENSE: f32 = 0.4;
    const MOST_CLASSES_PER_SYNSET: usize = 4;
    let likely = |entry: &&(Synset, f32)| entry.1 >= LEAST_LIKELY_SENSE;
    let mut meaning = FxHashMap::<_, Vec<_>>::default();
    for (class, profile) in other.iter().enumerate() {
        profile
            .senses
            .meant
            .entries()
            .iter()
            .filter(likely)
            .for_each(|&(synset, _)| meaning.entry(synset).or_default().push(class));
    }
    meaning.retain(|_, classes| classes.len() <= MOST_CLASSES_PER_SYNSET);
    free.iter().flat_map(move |&class| {
        let senses = &own[class].senses;
        let linked = [&senses.meant, &senses.above, &senses.wholes].into_iter().flat_map(|linked| linked.entries());
        let partners = linked.filter(likely).filter_map(|(synset, _)| meaning.get(synset)).flatten();
        partners.map(|&partner| (class, partner)).collect::<Vec<_>>()
    })
}

pub fn candidates(task: &Task, lexical: &Lexical) -> Result<Vec<Pair>> {
    let mut pairs = lexical.pairs.clone();
    for side in 0..2 {
        let (own, other) = (&task.sides[side].profiles, &task.sides[1 - side].profiles);
        // An anchored class has its answer, unless a rival's search finds it.
        let free: Vec<_> = (0..own.len()).filter(|&class| lexical.anchors[side][class].is_none()).collect();
        let search = |keys: &[ClassId], vector: fn(&Profile) -> &Embedding, count| {
            let vectors = |profiles: &[Profile], classes: &[ClassId]| {
                classes.iter().map(|&class| vector(&profiles[class]).clone()).collect::<Vec<_>>()
            };
            let found = nearest(&vectors(own, &free), &vectors(other, keys), count)?;
            Ok::<Vec<Vec<_>>, crate::Error>(
                found.iter().map(|found| found.iter().map(|&key| keys[key]).collect()).collect(),
            )
        };
        pairs.extend(by_wordnet(own, &free, other).map(|(class, partner)| pair_from(side, class, partner)));
        let all: Vec<_> = (0..other.len()).collect();
        // A far ancestor is seldom among the nearest of all classes, so the general ones get a search of their own.
        let is_general = |&class: &ClassId| {
            other[class].descendants > 0 || other[class].path.is_empty() && other[class].terms[0].stems.len() == 1
        };
        let general: Vec<_> = all.iter().copied().filter(is_general).collect();
        let by_name = search(&all, |profile| &profile.meaning, NEIGHBOURS)?;
        let by_path = search(&all, |profile| &profile.path_meaning, NEIGHBOURS)?;
        let by_generality = search(&general, |profile| &profile.path_meaning, GENERAL_NEIGHBOURS)?;
        for (position, &class) in free.iter().enumerate() {
            let neighbours = [&by_name, &by_path, &by_generality].into_iter().flat_map(|found| &found[position]);
            let parents = by_path[position]
                .iter()
                .take(NEIGHBOURS_WITH_PARENTS)
                .filter_map(|&neighbour| other[neighbour].path.first());
            let inherited = own[class].path.iter().filter_map(|&ancestor| lexical.anchors[side][ancestor].as_ref());
            pairs.extend(neighbours.chain(parents).chain(inherited).map(|&partner| pair_from(side, class, partner)));
        }
    }
    Ok(as_set(pairs))
}
