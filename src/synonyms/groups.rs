//! From pairs to sets of properties, and to OWL.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::graph::{Graph, PropertyId};
use crate::files::escapes::escaped_iri;

/// Joins two groups, taking the pairs in order, once half of the pairs across them have been seen.
/// Following every link instead would let one wrong pair fuse two unrelated groups.
pub fn cluster(graph: &Graph, pairs: impl Iterator<Item = [PropertyId; 2]>) -> Vec<Vec<PropertyId>> {
    let mut group_of: Vec<_> = (0..graph.properties().len()).collect();
    let mut groups: Vec<_> = graph.ids().map(|id| vec![id]).collect();
    let mut links = vec![FxHashMap::<usize, usize>::default(); groups.len()];
    for pair in pairs {
        let mut ends = pair.map(|id| group_of[id as usize]);
        ends.sort_by_key(|&group| groups[group].len());
        let [small, large] = ends;
        if small == large {
            continue;
        }
        for (from, to) in [(small, large), (large, small)] {
            *links[from].entry(to).or_default() += 1;
        }
        if 2 * links[small][&large] < groups[small].len() * groups[large].len() {
            continue;
        }
        for (other, count) in std::mem::take(&mut links[small]) {
            links[other].remove(&small);
            for (from, to) in [(other, large), (large, other)].into_iter().filter(|_| other != large) {
                *links[from].entry(to).or_default() += count;
            }
        }
        for id in std::mem::take(&mut groups[small]) {
            group_of[id as usize] = large;
            groups[large].push(id);
        }
    }
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort_by_key(|&id| precedence(graph, id)));
    groups.sort_by_key(|group| precedence(graph, group[0]));
    groups
}

/// The most used property sorts first.
pub fn precedence(graph: &Graph, id: PropertyId) -> impl Ord + use<> {
    (Reverse(graph[id].fact_count()), id)
}

/// The flag marks a pair of inverses. A table's names become relative IRIs.
pub fn to_turtle(graph: &Graph, pairs: impl Iterator<Item = ([PropertyId; 2], bool)>) -> String {
    let statements = pairs.map(|(pair, is_inverse)| {
        let [first, second] = pair.map(|id| escaped_iri(graph[id].iri.clone()));
        format!("<{first}> owl:{} <{second}> .\n", if is_inverse { "inverseOf" } else { "equivalentProperty" })
    });
    format!("@prefix owl: <http://www.w3.org/2002/07/owl#> .\n\n{}", String::from_iter(statements))
}
