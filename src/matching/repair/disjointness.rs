//! For each class, the members of disjointness statements that it lies under.

use petgraph::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Hierarchy, Implication, Node};
use crate::sets::shared;

pub struct Disjointness {
    /// The statements of two classes, both ways round.
    pairs: FxHashSet<[Node; 2]>,
    /// For each member of a longer statement, the numbers of those statements.
    sets: FxHashMap<Node, Vec<usize>>,
    members_above: Vec<Vec<Node>>,
    /// The classes that are unsatisfiable without any doubtful implication. Nothing can harm them.
    is_excused: Vec<bool>,
}

impl Disjointness {
    pub fn new(hierarchy: &Hierarchy, statements: Vec<Vec<Node>>) -> Self {
        let (mut pairs, mut sets) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for (number, members) in statements.iter().enumerate() {
            match members[..] {
                [first, second] => pairs.extend([[first, second], [second, first]]),
                _ => members.iter().for_each(|&member| sets.entry(member).or_default().push(number)),
            }
        }
        let count = hierarchy.node_count();
        let mut disjointness =
            Self { pairs, sets, members_above: vec![Vec::new(); count], is_excused: vec![false; count] };
        let mut unsatisfiable = Vec::new();
        for member in crate::sets::as_set(statements.concat()) {
            disjointness.spread(hierarchy, member, member, &mut Vec::new(), |node| {
                unsatisfiable.push(node);
                true
            });
        }
        unsatisfiable.into_iter().for_each(|node| disjointness.is_excused[node.index()] = true);
        disjointness
    }

    fn are_disjoint(&self, first: Node, second: Node) -> bool {
        let sets = self.sets.get(&first).zip(self.sets.get(&second));
        self.pairs.contains(&[first, second])
            || sets.is_some_and(|(first, second)| shared(first, second).next().is_some())
    }

    /// Puts `start` and its descendants under a member, and notes each in `changed`. `goes_on` hears of each class
    /// that becomes unsatisfiable. Tells whether it got to the end.
    fn spread(
        &mut self,
        hierarchy: &Hierarchy,
        member: Node,
        start: Node,
        changed: &mut Vec<Node>,
        mut goes_on: impl FnMut(Node) -> bool,
    ) -> bool {
        let mut open = std::collections::VecDeque::from([start]);
        while let Some(node) = open.pop_front() {
            let above = &self.members_above[node.index()];
            if self.is_excused[node.index()] || above.contains(&member) {
                continue;
            }
            if above.iter().any(|&other| self.are_disjoint(member, other)) && !goes_on(node) {
                return false;
            }
            self.members_above[node.index()].push(member);
            changed.push(node);
            open.extend(hierarchy.neighbors_directed(node, Direction::Incoming));
        }
        true
    }

    /// Records what an implication entails and says so, unless a class would become unsatisfiable.
    pub fn admit(&mut self, hierarchy: &Hierarchy, [lower, upper]: Implication) -> bool {
        if self.is_excused[upper.index()] {
            return self.is_excused[lower.index()];
        }
        let (members, mut changed) = (self.members_above[upper.index()].clone(), Vec::new());
        let is_coherent =
            members.into_iter().all(|member| self.spread(hierarchy, member, lower, &mut changed, |_| false));
        changed.into_iter().filter(|_| !is_coherent).for_each(|node| _ = self.members_above[node.index()].pop());
        is_coherent
    }
}
