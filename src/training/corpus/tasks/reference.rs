//! A generated task's reference, by set logic over what each class covers.

use rand::Rng;

use super::author::Node;
use super::truth::{Owner, Truth};
use crate::alignment::{Alignment, Correspondence, Relation};
use crate::sets::shared;
use crate::training::Random;

/// The measure that marks a true subsumption which is not the nearest one.
const FARTHER: f32 = 0.5;
/// The measure of a true pair that only a search should learn from: siblings that nobody would put into an
/// alignment unasked, and pairs whose names were made to mislead.
const UNSTATED: f32 = 0.0;

pub fn of(truth: &Truth, [sources, targets]: &[Vec<Node>; 2], random: &mut Random) -> Alignment {
    let stated_siblings = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.03, 0.08][random.random_range(0..8)];
    let forward = cells(truth, sources, targets, stated_siblings, random);
    let backward = cells(truth, targets, sources, stated_siblings, random).into_iter().map(Correspondence::mirrored);
    forward.into_iter().chain(backward).collect()
}

/// The cells for the classes of one side: any equivalent and every broader class; and for those without an
/// equivalent, any whole and the siblings, of which one is stated at the given rate.
fn cells(
    truth: &Truth,
    own: &[Node],
    others: &[Node],
    stated_siblings: f64,
    random: &mut Random,
) -> Vec<Correspondence> {
    let mut cells = Vec::new();
    for node in own {
        let mut add = |other: &Node, relation, measure| {
            let measure = if node.misleads || other.misleads { UNSTATED } else { measure };
            cells.push(Correspondence::new(&node.iri, &other.iri, relation, measure));
        };
        let covers =
            |outer: &Node, inner: &Node| shared(&inner.extension, &outer.extension).count() == inner.extension.len();
        let broader: Vec<_> = others.iter().filter(|other| covers(other, node)).collect();
        let smallest = broader.iter().map(|other| other.extension.len()).min();
        for &other in &broader {
            let relation = if other.extension == node.extension { Relation::Equal } else { Relation::Narrower };
            add(other, relation, if Some(other.extension.len()) == smallest { 1.0 } else { FARTHER });
        }
        let Some(class) =
            node.class.filter(|_| smallest != Some(node.extension.len())).map(|class| &truth.ontology[class])
        else {
            continue;
        };
        let mut is_first = true;
        for other in others.iter().filter(|other| !covers(other, node) && !covers(node, other)) {
            match other.class {
                Some(whole) if class.wholes.contains(&whole) => add(other, Relation::PartOf, 1.0),
                Some(sibling)
                    if class.parents.first().is_some_and(|parent| truth.ontology[sibling].parents.contains(parent)) =>
                {
                    // Another matcher would hand in a look-alike.
                    let is_look_alike = [class, &truth.ontology[sibling]]
                        .iter()
                        .all(|class| matches!(truth.made_up.get(&class.iri), Some(Owner::Only(_))));
                    let is_stated =
                        is_look_alike || std::mem::take(&mut is_first) && random.random_bool(stated_siblings);
                    add(other, Relation::Cohyponym, if is_stated { 1.0 } else { UNSTATED });
                }
                _ => {}
            }
        }
    }
    cells
}
