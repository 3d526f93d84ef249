//! Evidence from the pairs around a pair that are taken to be equal.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::matching::task::{Equals, Task, Viewpoint};
use crate::ontology::{ClassId, Ontology};
use crate::sets::as_set;

const NEAR_ANCESTORS: usize = 8;
const NEAR_DESCENDANTS: usize = 24;

/// A class's near ancestors, descendants and wholes, sorted.
fn relatives(ontology: &Ontology, class: ClassId) -> Vec<ClassId> {
    let above: Vec<_> = ontology.ancestors(class).take(NEAR_ANCESTORS).chain([class]).collect();
    let wholes = above.iter().flat_map(|&class| ontology[class].wholes.iter().take(NEAR_ANCESTORS));
    let relatives = above.iter().chain(wholes).copied().chain(ontology.descendants(class).take(NEAR_DESCENDANTS));
    as_set(relatives.filter(|&relative| relative != class).collect())
}

/// Where the equals of a class's children lie on the other side.
#[derive(Default)]
pub struct Family {
    /// The children that have an equal.
    members: usize,
    /// How many of those equals are under each class.
    homes: FxHashMap<ClassId, usize>,
}

impl Family {
    /// One for each class of a side.
    pub fn all(task: &Task, equals: &Equals, side: usize) -> Vec<Self> {
        let families = task.sides[side].ontology.classes().par_iter().map(|class| {
            let mut family = Self::default();
            for equal in class.children.iter().filter_map(|&child| equals[side][child]) {
                family.members += 1;
                task.sides[1 - side].profiles[equal]
                    .path
                    .iter()
                    .for_each(|&home| *family.homes.entry(home).or_default() += 1);
            }
            family
        });
        families.collect()
    }

    /// The class over the most of the equals; of several, the one with the least `generality`.
    pub fn likeliest_home(&self, generality: impl Fn(ClassId) -> usize) -> Option<ClassId> {
        let homes = self.homes.iter().map(|(&home, &count)| (std::cmp::Reverse(count), generality(home), home));
        homes.min().map(|(.., home)| home)
    }

    /// The share of the equals under `home`, with a doubt that shrinks as they grow in number.
    fn share(&self, home: ClassId, (less_members, less_homed): (bool, bool)) -> f32 {
        let homed = self.homes.get(&home).map_or(0, |count| count - usize::from(less_homed));
        homed as f32 / (self.members + 1 - usize::from(less_members)) as f32
    }
}

pub struct Neighbourhoods<'a> {
    task: &'a Task<'a>,
    relatives: [Vec<Vec<ClassId>>; 2],
}

impl<'a> Neighbourhoods<'a> {
    pub fn new(task: &'a Task) -> Self {
        let ontologies = task.sides.each_ref().map(|side| side.ontology);
        let all =
            |ontology: &Ontology| ontology.ids().into_par_iter().map(|class| relatives(ontology, class)).collect();
        Self { task, relatives: ontologies.map(all) }
    }

    pub fn add(&self, equals: &Equals, evidence: &mut [Evidence]) {
        let families = [0, 1].map(|side| Family::all(self.task, equals, side));
        evidence.par_iter_mut().for_each(|Evidence { pair, views, .. }| {
            for (side, features) in views.iter_mut().enumerate() {
                features.set(self.features(self.task.viewpoint(*pair, side), &equals[side], &families[side]));
            }
        });
    }

    fn features(&self, view: Viewpoint, equals: &[Option<ClassId>], families: &[Family]) -> [(Feature, f32); 6] {
        let Viewpoint { side, class, partner, own, other } = view;
        let anchored = self.relatives[side][class].iter().filter_map(|&relative| equals[relative]);
        let agreeing = anchored.clone().filter(|equal| self.relatives[1 - side][partner].binary_search(equal).is_ok());
        let inherited = own.path.iter().find_map(|&ancestor| equals[ancestor]);
        let is_below = inherited.is_some_and(|equal| other.path.contains(&equal));
        // The class is no sibling of its own.
        let own_part = equals[class]
            .map_or((false, false), |equal| (true, self.task.sides[1 - side].profiles[equal].path.contains(&partner)));
        [
            (Feature::Agreement, agreeing.count() as f32 / (anchored.count() as f32 + 1.0)),
            (Feature::InheritedAnchor, f32::from(inherited == Some(partner))),
            (Feature::BelowInheritedAnchor, f32::from(is_below)),
            (Feature::OutsideInheritedAnchor, f32::from(inherited.is_some_and(|equal| equal != partner) && !is_below)),
            (
                Feature::SiblingsInside,
                own.path.first().map_or(0.0, |&parent| families[parent].share(partner, own_part)),
            ),
            (Feature::ChildrenInside, families[class].share(partner, (false, false))),
        ]
    }
}
