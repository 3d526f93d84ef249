//! Holding whole branches out of training.

use rand::seq::SliceRandom;

use crate::ontology::{ClassId, Ontology};
use crate::training::Random;

const LARGEST_BRANCH: usize = 300;
const SMALLEST_BRANCH: usize = 12;

/// Marks about `share` of the classes. Every descendant of a marked class is marked too, so the
/// hierarchy on either side of the split stays whole.
pub fn held_out(ontology: &Ontology, share: f32, random: &mut Random) -> Vec<bool> {
    let mut held = vec![false; ontology.classes().len()];
    let mut room = (share * held.len() as f32) as usize;
    let smallest = SMALLEST_BRANCH.min(room / 2);
    let mut roots: Vec<ClassId> = ontology.ids().collect();
    roots.shuffle(random);
    for root in roots {
        let branch: Vec<_> = ontology.descendants(root).take(LARGEST_BRANCH).chain([root]).collect();
        let fresh = branch.iter().filter(|&&class| !held[class]).count();
        if (smallest..=LARGEST_BRANCH).contains(&branch.len()) && fresh <= room {
            branch.iter().for_each(|&class| held[class] = true);
            room -= fresh;
        }
    }
    held
}
