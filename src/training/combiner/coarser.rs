//! More crosswalks from one. Where a side loses its finest classes, their partners become narrower than the class
//! that stays. Crosswalks between a fine and a coarse classification are the hardest kind, and few are at hand.

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alignment::Relation::{Equal, Narrower};
use crate::alignment::{Alignment, Correspondence, Predicate};
use crate::matching::task::locate;
use crate::ontology::{ClassId, Ontology};
use crate::training::Random;

/// The most classes of the source that a derived case keeps, besides their ancestors.
const MOST_SOURCES: usize = 500;
/// A derived case needs this many subsumptions that the crosswalk lacked.
const FEWEST_NEW: usize = 20;
/// The share of the derived cases whose source is a flat list.
const FLAT: f64 = 0.25;

/// A part of the source against a coarser target, with the reference that follows from the crosswalk's.
pub fn derived(
    [source, target]: [&Ontology; 2],
    reference: &Alignment,
    random: &mut Random,
) -> Option<([Ontology; 2], Alignment)> {
    let cells: Vec<_> = reference.stated().filter_map(|cell| Some((locate(cell, [source, target])?, cell))).collect();
    let sources = some_branches(source, cells.iter().map(|(pair, _)| pair[0]).collect(), random);
    let cells: Vec<_> = cells.into_iter().filter(|(pair, _)| sources.contains(&pair[0])).collect();
    let targets = coarsened(target, cells.iter().map(|(pair, _)| pair[1]), random);
    let (mut kept, mut moved) = (FxHashMap::default(), FxHashMap::default());
    for &([own, partner], cell) in &cells {
        if targets.contains(&partner) {
            kept.insert([own, partner], cell.predicate.known().map_or_else(Predicate::unknown, Predicate::Known));
            continue;
        }
        let containers = lowest_kept(target, partner, &targets);
        // A container with one child may be equivalent to it, and of several containers none is the right one.
        let is_narrower = matches!(cell.predicate.known(), Some(Equal | Narrower))
            && matches!(containers[..], [only] if target[only].children.len() > 1);
        containers.into_iter().for_each(|above| *moved.entry([own, above]).or_default() |= is_narrower);
    }
    if moved.iter().filter(|&(pair, &is_narrower)| is_narrower && !kept.contains_key(pair)).count() < FEWEST_NEW {
        return None;
    }
    for (pair, is_narrower) in moved {
        kept.entry(pair).or_insert(if is_narrower { Predicate::Known(Narrower) } else { Predicate::unknown() });
    }
    let cells = kept.into_iter().map(|([own, partner], predicate)| {
        Correspondence::stating(source[own].iri.clone(), target[partner].iri.clone(), predicate, 1.0)
    });
    Some(([source.subset(|id| sources.contains(&id)), target.subset(|id| targets.contains(&id))], cells.collect()))
}

/// Some of the classes with their siblings, and either all their ancestors or only the leaves among them.
fn some_branches(ontology: &Ontology, mut classes: Vec<ClassId>, random: &mut Random) -> FxHashSet<ClassId> {
    const MOST_SIBLINGS: usize = 30;
    classes.shuffle(random);
    let mut kept = FxHashSet::default();
    for class in classes {
        if kept.len() < MOST_SOURCES {
            let uncle = ontology.ancestors(class).take(2).last();
            kept.extend(uncle.iter().flat_map(|&above| ontology.descendants(above).take(MOST_SIBLINGS)).chain([class]));
        }
    }
    if random.random_bool(FLAT) {
        kept.retain(|&class| ontology[class].children.is_empty());
    } else {
        kept.extend(Vec::from_iter(kept.iter().flat_map(|&class| ontology.ancestors(class))));
    }
    kept
}

/// The classes around some partners, less all that lies under a random share of the low ones.
fn coarsened(ontology: &Ontology, partners: impl Iterator<Item = ClassId>, random: &mut Random) -> FxHashSet<ClassId> {
    /// Only a class with this many descendants or fewer becomes a leaf.
    const SIZES: [usize; 3] = [12, 30, 80];
    let (largest, share) = (SIZES[random.random_range(0..SIZES.len())], random.random_range(0.6..1.0));
    let above: FxHashSet<_> = partners.flat_map(|partner| ontology.ancestors(partner)).collect();
    let is_near = |&id: &ClassId| {
        ontology[id].parents.is_empty() || ontology[id].parents.iter().any(|parent| above.contains(parent))
    };
    let mut kept: FxHashSet<_> = ontology.ids().filter(is_near).collect();
    for class in ontology.ids() {
        if ontology.descendants(class).nth(largest).is_none() && random.random_bool(share) {
            ontology.descendants(class).for_each(|below| _ = kept.remove(&below));
        }
    }
    kept
}

fn lowest_kept(ontology: &Ontology, class: ClassId, kept: &FxHashSet<ClassId>) -> Vec<ClassId> {
    let mut above: Vec<_> = ontology.ancestors(class).filter(|above| kept.contains(above)).collect();
    let higher: FxHashSet<_> = above.iter().flat_map(|&above| ontology.ancestors(above)).collect();
    above.retain(|above| !higher.contains(above));
    above
}
