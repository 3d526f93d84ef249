//! Both hierarchies as one graph, which takes an implication only if it stays coherent.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::disjointness::Disjointness;
use crate::alignment::Relation;
use crate::matching::pairs::Pair;
use crate::ontology::Ontology;

/// A class of either side: the source's come first.
pub type Node = NodeIndex;
/// Its edges lead from a class to a broader one.
pub type Hierarchy = DiGraph<(), ()>;
/// That the first class lies under the second.
pub type Implication = [Node; 2];

/// The sizes of the searches for a cycle. An implication that outgrows the last, upwards and downwards, is taken
/// for a conflict. A search stays among the classes that all the cells together would put on one cycle with it.
const SEARCH_SIZES: [usize; 3] = [64, 1024, 16_384];

/// For the source's entity and then the target's, the implication that puts it under the other.
pub fn implications([source, target]: Pair, relation: Relation, sources: usize) -> [Option<Implication>; 2] {
    let [source, target] = [source, sources + target].map(Node::new);
    [(Relation::Narrower, [source, target]), (Relation::Broader, [target, source])]
        .map(|(own, ends)| [Relation::Equal, own].contains(&relation).then_some(ends))
}

pub struct Graph {
    hierarchy: Hierarchy,
    disjointness: Disjointness,
    sources: usize,
    /// Each node's strongly connected component, without any doubtful implication and with all of them.
    before: Vec<usize>,
    at_worst: Vec<usize>,
    /// For each node, the number of the last search that reached it.
    reached: Vec<u32>,
    searches: u32,
}

fn components(hierarchy: &Hierarchy) -> Vec<usize> {
    let mut components = vec![0; hierarchy.node_count()];
    for (number, members) in petgraph::algo::kosaraju_scc(hierarchy).into_iter().enumerate() {
        members.into_iter().for_each(|node| components[node.index()] = number);
    }
    components
}

impl Graph {
    /// The `trusted` implications are in it. The `doubtful` ones are those that will be offered.
    pub fn new(
        ontologies: [&Ontology; 2],
        trusted: impl Iterator<Item = Implication>,
        doubtful: impl Iterator<Item = Implication>,
    ) -> Self {
        let [sources, targets] = ontologies.map(|ontology| ontology.classes().len());
        let (mut hierarchy, mut sets) = (Hierarchy::new(), Vec::new());
        (0..sources + targets).for_each(|_| _ = hierarchy.add_node(()));
        for (ontology, first) in ontologies.into_iter().zip([0, sources]) {
            let node = |class: &usize| Node::new(first + class);
            for (id, class) in ontology.classes().iter().enumerate() {
                hierarchy.extend_with_edges(
                    class.parents.iter().chain(&class.equivalents).map(|upper| (node(&id), node(upper))),
                );
            }
            sets.extend(ontology.disjoint_sets().iter().map(|set| set.iter().map(node).collect()));
        }
        hierarchy.extend_with_edges(trusted.map(<(_, _)>::from));
        let mut whole = hierarchy.clone();
        whole.extend_with_edges(doubtful.map(<(_, _)>::from));
        Self {
            disjointness: Disjointness::new(&hierarchy, sets),
            before: components(&hierarchy),
            at_worst: components(&whole),
            reached: vec![0; sources + targets],
            searches: 0,
            sources,
            hierarchy,
        }
    }

    /// Adds an implication and says so, unless it would merge two classes of one side or make one unsatisfiable.
    pub fn offer(&mut self, implication @ [lower, upper]: Implication) -> bool {
        let is_coherent = !self.merges(implication) && self.disjointness.admit(&self.hierarchy, implication);
        self.hierarchy.extend_with_edges(is_coherent.then_some((lower, upper)));
        is_coherent
    }

    fn merges(&mut self, [lower, upper]: Implication) -> bool {
        let component = self.at_worst[lower.index()];
        if component != self.at_worst[upper.index()] {
            return false;
        }
        let ways = [(upper, lower, Direction::Outgoing), (lower, upper, Direction::Incoming)];
        for (most, (start, end, direction)) in SEARCH_SIZES.into_iter().flat_map(|most| ways.map(|way| (most, way))) {
            if self.search(start, direction, most, |graph, node| graph.at_worst[node] == component).is_none() {
                continue;
            }
            // The new cycles pass through the nodes that lead back.
            let last = self.searches;
            let cycle = self
                .search(end, direction.opposite(), most, |graph, node| graph.reached[node] == last)
                .unwrap_or_default();
            let merges = |node: &Node| {
                let own = if (node.index() < self.sources) == (lower.index() < self.sources) { lower } else { upper };
                self.before[node.index()] != self.before[own.index()]
            };
            return cycle.iter().any(merges);
        }
        true
    }

    /// The nodes that `start` leads to by those that `enters` allows, unless they are more than `most`.
    fn search(
        &mut self,
        start: Node,
        direction: Direction,
        most: usize,
        enters: impl Fn(&Self, usize) -> bool,
    ) -> Option<Vec<Node>> {
        self.searches += 1;
        let mut found = Vec::from_iter(enters(self, start.index()).then_some(start));
        self.reached[start.index()] = self.searches;
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            let mut neighbours = self.hierarchy.neighbors_directed(node, direction).detach();
            while let Some(neighbour) = neighbours.next_node(&self.hierarchy) {
                if self.reached[neighbour.index()] != self.searches && enters(self, neighbour.index()) {
                    self.reached[neighbour.index()] = self.searches;
                    found.push(neighbour);
                    (found.len() <= most).then_some(())?;
                }
            }
            next += 1;
        }
        Some(found)
    }
}
