//! The kinds of a property's subjects and objects.
//!
//! A graph need have no classes, so a node's kind is the set of roles that it plays: subject of
//! `birthPlace`, object of `spouse`, member of a class. A literal's roles are its form.

use oxrdf::vocab::rdf;
use rayon::prelude::*;

use crate::sets::as_set;
use crate::synonyms::graph::{FORMS, NodeId, PropertyId};
use crate::synonyms::overlap::{Incidence, Index};
use crate::synonyms::sparse::{Matrix, Tally, heaviest};

const ROLES_KEPT: usize = 64;
/// A search follows a role to only this many properties, so that its time does not grow with their square.
const PROPERTIES_PER_ROLE: usize = 256;

/// Numbers the roles: subject of each property, object of each, the forms, the classes.
struct Roles<'a> {
    index: &'a Index<'a>,
    /// The sorted pairs of a node and the role of one of its classes.
    memberships: Vec<(NodeId, u32)>,
    count: usize,
}

impl<'a> Roles<'a> {
    fn new(index: &'a Index<'a>) -> Self {
        let graph = index.graph;
        let typings = graph.find(rdf::TYPE.as_str()).map_or(&[][..], |property| graph.facts_of(property));
        let classes = as_set(typings.iter().map(|fact| fact.object).collect());
        let first_class = 2 * graph.properties().len() + FORMS;
        let role = |class| (first_class + classes.partition_point(|&other| other < class)) as u32;
        let memberships = typings.iter().map(|fact| (fact.subject, role(fact.object))).collect();
        Self { index, memberships, count: first_class + classes.len() }
    }

    fn of(&self, node: NodeId, own: PropertyId, roles: &mut Vec<u32>) {
        let properties = self.index.graph.ids().end;
        roles.clear();
        if let Some(form) = self.index.graph.form(node) {
            return roles.extend([form.shape, form.detail].map(|bucket| 2 * properties + u32::from(bucket)));
        }
        roles.extend(self.index.subjects.beside(node, own).iter().map(|&(property, _)| property));
        roles.extend(self.index.objects.beside(node, own).iter().map(|&(property, _)| properties + property));
        let rest = &self.memberships[self.memberships.partition_point(|&(member, _)| member < node)..];
        roles.extend(rest.iter().take_while(|&&(member, _)| member == node).map(|&(_, role)| role));
    }
}

/// For each property, the roles of the nodes at one end of its facts, as a unit vector.
pub struct Profiles {
    by_property: Matrix,
    by_role: Matrix,
    /// The role that property 0 gives the nodes at this end.
    first_own_role: u32,
}

impl Profiles {
    /// Those of the subjects, and those of the objects.
    pub fn of(index: &Index) -> [Self; 2] {
        let roles = Roles::new(index);
        [Self::new(&roles, &index.subjects, 0), Self::new(&roles, &index.objects, index.graph.ids().end)]
    }

    fn new(roles: &Roles, nodes: &Incidence, first_own_role: u32) -> Self {
        let rows = roles.index.graph.ids().into_par_iter().map_init(
            || (Tally::<f64>::new(roles.count), Vec::new()),
            |(weights, played), property| {
                weights.clear();
                for &(node, count) in nodes.by_property.row(property) {
                    roles.of(node, property, played);
                    let share = f64::from(count) / played.len() as f64;
                    played.iter().for_each(|&role| *weights.at(role) += share);
                }
                let kept = heaviest(weights.iter().map(|(role, weight)| (role, weight as f32)), ROLES_KEPT);
                let total: f32 = kept.iter().map(|(_, weight)| weight).sum();
                // Square roots make the dot product the Bhattacharyya coefficient of two distributions.
                kept.into_iter().map(move |(role, weight)| (role, (weight / total).sqrt()))
            },
        );
        let by_property = Matrix::from_rows(rows.collect::<Vec<_>>());
        let all = by_property.transposed(roles.count);
        let by_role = (0..all.height()).map(|role| heaviest(all.row(role).iter().copied(), PROPERTIES_PER_ROLE));
        Self { by_role: Matrix::from_rows(by_role), by_property, first_own_role }
    }

    /// From 0 to 1.
    pub fn similarity(&self, pair: [PropertyId; 2]) -> f32 {
        let [first, second] = pair.map(|property| self.by_property.row(property));
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (first.get(i), second.get(j)) {
            sum += if a.0 == b.0 { a.1 * b.1 } else { 0.0 };
            (i, j) = (i + usize::from(a.0 <= b.0), j + usize::from(b.0 <= a.0));
        }
        sum
    }

    /// What is left of a [`Profiles::similarity`] without the two roles that the pair itself gives its
    /// nodes, which only say whether they share nodes. `None` if the nodes of neither play another role.
    pub fn apart_from_pair(&self, pair: [PropertyId; 2], similarity: f32) -> Option<f32> {
        const NOTHING: f32 = 1e-4;
        let [a, b] = pair.map(|property| pair.map(|own| self.by_property.get(property, self.first_own_role + own)));
        let dot = |x: [f32; 2], y: [f32; 2]| x[0] * y[0] + x[1] * y[1];
        let rests = [a, b].map(|own| (1.0 - dot(own, own)).max(NOTHING));
        (rests != [NOTHING; 2]).then(|| ((similarity - dot(a, b)) / (rests[0] * rests[1]).sqrt()).clamp(0.0, 1.0))
    }

    /// Adds to each property's sum about its similarity with this one.
    pub fn add_similarities(&self, property: PropertyId, sums: &mut Tally<f32>) {
        for &(role, weight) in self.by_property.row(property) {
            self.by_role.row(role).iter().for_each(|&(other, other_weight)| *sums.at(other) += weight * other_weight);
        }
    }
}
