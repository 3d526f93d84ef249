//! Both hierarchies and an alignment's implications as one graph, and the conflicts in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::alignment::Relation;
use crate::matching::pairs::Pair;
use crate::ontology::Ontology;

/// A class of either side: the source's come first.
pub type Node = usize;
/// One direction of a cell: twice its position, and one more if it leads from the target to the source.
pub type Implication = usize;

/// Only the edges that repair may cut name their implication.
type Edge = (Node, Option<Implication>);

/// Both hierarchies, joined by the implications of some cells.
pub struct Graph {
    sources: usize,
    /// Each node's edges, upwards and downwards.
    edges: [Vec<Vec<Edge>>; 2],
    disjoint: Vec<Vec<Node>>,
}

const UP: usize = 0;
const DOWN: usize = 1;

/// The implications on the way to each node of a search, as chains that share their beginnings.
#[derive(Default)]
struct Trails(Vec<(Implication, Option<usize>)>);

impl Trails {
    fn extended(&mut self, trail: Option<usize>, by: Option<Implication>) -> Option<usize> {
        let Some(implication) = by else { return trail };
        self.0.push((implication, trail));
        Some(self.0.len() - 1)
    }

    fn joined(&self, trails: [Option<usize>; 2]) -> Vec<Implication> {
        let steps = trails.into_iter().flat_map(|trail| std::iter::successors(trail, |&step| self.0[step].1));
        steps.map(|step| self.0[step].0).collect()
    }
}

impl Graph {
    pub fn new(ontologies: [&Ontology; 2]) -> Self {
        let [sources, targets] = ontologies.map(|ontology| ontology.classes().len());
        let edges = [(); 2].map(|()| vec![Vec::new(); sources + targets]);
        let mut graph = Self { sources, edges, disjoint: Vec::new() };
        for (ontology, first) in ontologies.into_iter().zip([0, sources]) {
            for (node, class) in (first..).zip(ontology.classes()) {
                class.parents.iter().chain(&class.equivalents).for_each(|upper| graph.link(node, first + upper, None));
            }
            graph
                .disjoint
                .extend(ontology.disjoint_sets().iter().map(|set| set.iter().map(|class| first + class).collect()));
        }
        graph
    }

    fn link(&mut self, lower: Node, upper: Node, implication: Option<Implication>) {
        self.edges[UP][lower].push((upper, implication));
        self.edges[DOWN][upper].push((lower, implication));
    }

    pub fn add(&mut self, [a, b]: Pair, relation: Relation, cell: Option<usize>) {
        if matches!(relation, Relation::Equal | Relation::Narrower) {
            self.link(a, self.sources + b, cell.map(|cell| 2 * cell));
        }
        if matches!(relation, Relation::Equal | Relation::Broader) {
            self.link(self.sources + b, a, cell.map(|cell| 2 * cell + 1));
        }
    }

    /// Removes one implication of the cell between a pair.
    pub fn cut(&mut self, [source, target]: Pair, implication: Implication) {
        for edges in &mut self.edges {
            for node in [source, self.sources + target] {
                edges[node].retain(|edge| edge.1 != Some(implication));
            }
        }
    }

    /// Each node's strongly connected component, by Kosaraju's two searches.
    pub fn components(&self) -> Vec<Node> {
        let (mut is_seen, mut finished, mut stack) = (vec![false; self.edges[UP].len()], Vec::new(), Vec::new());
        for root in 0..is_seen.len() {
            stack.extend((!std::mem::replace(&mut is_seen[root], true)).then(|| (root, self.edges[UP][root].iter())));
            while let Some((node, edges)) = stack.last_mut() {
                match edges.find(|edge| !std::mem::replace(&mut is_seen[edge.0], true)) {
                    Some(&(next, _)) => stack.push((next, self.edges[UP][next].iter())),
                    None => {
                        finished.push(*node);
                        stack.pop();
                    }
                }
            }
        }
        let (mut components, mut stack) = (vec![Node::MAX; finished.len()], Vec::new());
        for &root in finished.iter().rev() {
            stack.push(root);
            while let Some(node) = stack.pop() {
                if components[node] == Node::MAX {
                    components[node] = root;
                    stack.extend(self.edges[DOWN][node].iter().map(|edge| edge.0));
                }
            }
        }
        components
    }

    /// Breadth first. `enters` gets each node with its trail, and says whether to go on from it.
    fn search(
        &self,
        start: Node,
        direction: usize,
        trails: &mut Trails,
        mut enters: impl FnMut(Node, Option<usize>, &Trails) -> bool,
    ) {
        let (mut seen, mut queue) = (FxHashSet::from_iter([start]), std::collections::VecDeque::from([(start, None)]));
        while let Some((node, trail)) = queue.pop_front() {
            if enters(node, trail, trails) {
                let fresh = self.edges[direction][node].iter().filter(|edge| seen.insert(edge.0));
                queue.extend(fresh.map(|&(next, implication)| (next, trails.extended(trail, implication))));
            }
        }
    }

    /// For each cycle that merges classes of one side which `before` keeps apart, the implications of a short one.
    pub fn cycles(&self, before: &[Node]) -> Vec<Vec<Implication>> {
        let components = self.components();
        let (mut firsts, mut starts) = (FxHashMap::default(), std::collections::BTreeMap::new());
        for (node, &component) in components.iter().enumerate() {
            if before[*firsts.entry((component, node < self.sources)).or_insert(node)] != before[node] {
                starts.insert(component, node);
            }
        }
        let cycles = starts.into_iter().filter_map(|(component, start)| {
            let mut trails = Trails::default();
            let [up, down] = [UP, DOWN].map(|direction| {
                let mut reached = Vec::new();
                self.search(start, direction, &mut trails, |node, trail, _| {
                    reached.extend((components[node] == component).then_some((node, trail)));
                    components[node] == component
                });
                reached
            });
            let back: FxHashMap<_, _> =
                down.into_iter().zip(0..).map(|((node, trail), rank)| (node, (trail, rank))).collect();
            let merged = up.into_iter().enumerate().filter(|(_, (node, _))| {
                (*node < self.sources) == (start < self.sources) && before[*node] != before[start]
            });
            let (_, (node, trail)) = merged.min_by_key(|(rank, (node, _))| rank + back[node].1)?;
            Some(trails.joined([trail, back[&node].0]))
        });
        cycles.collect()
    }

    /// The highest classes under two disjoint ones, but for those that are `excused`, each with the
    /// implications that put it there.
    pub fn unsatisfiable(&self, excused: impl Fn(Node) -> bool, mut found: impl FnMut(Node, Vec<Implication>) -> bool) {
        for set in &self.disjoint {
            let (mut trails, mut reached) = (Trails::default(), FxHashMap::default());
            for &member in set {
                self.search(member, DOWN, &mut trails, |node, trail, trails| match reached.get(&node) {
                    Some(&other) if !excused(node) => found(node, trails.joined([trail, other])),
                    Some(_) => true,
                    None => reached.insert(node, trail).is_none(),
                });
            }
        }
    }
}
