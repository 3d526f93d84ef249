//! Making an alignment coherent with the two hierarchies and their disjointness statements.
//!
//! As in LogMap, an equivalence is two implications, so it can lose one and stay as `<` or `>`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::decision::Decided;
use super::task::Pair;
use crate::alignment::Relation;
use crate::ontology::Ontology;

/// A class of either side: the source's come first.
type Node = usize;
/// One direction of a cell: twice its position, and one more if it leads from the target to the source.
type Implication = usize;

/// Only the edges that repair may cut name their implication.
type Edge = (Node, Option<Implication>);

/// Both hierarchies, joined by the implications of some cells.
struct Graph {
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
    fn new(ontologies: [&Ontology; 2]) -> Self {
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

    fn add(&mut self, [a, b]: Pair, relation: Relation, cell: Option<usize>) {
        if matches!(relation, Relation::Equal | Relation::Narrower) {
            self.link(a, self.sources + b, cell.map(|cell| 2 * cell));
        }
        if matches!(relation, Relation::Equal | Relation::Broader) {
            self.link(self.sources + b, a, cell.map(|cell| 2 * cell + 1));
        }
    }

    /// Each node's strongly connected component, by Kosaraju's two searches.
    fn components(&self) -> Vec<Node> {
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
    fn cycles(&self, before: &[Node]) -> Vec<Vec<Implication>> {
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
    fn unsatisfiable(&self, excused: impl Fn(Node) -> bool, mut found: impl FnMut(Node, Vec<Implication>) -> bool) {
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

/// Each cell's relation after repair: its own, a weaker one, or none. What the ontologies and the
/// `trusted` pairs entail without the cells is taken as it is.
pub fn repair(
    ontologies: [&Ontology; 2],
    trusted: impl Iterator<Item = (Pair, Relation)>,
    cells: &[Decided],
) -> Vec<Option<Relation>> {
    let mut graph = Graph::new(ontologies);
    trusted.for_each(|(pair, relation)| graph.add(pair, relation, None));
    let (components, mut is_excused) = (graph.components(), FxHashSet::default());
    graph.unsatisfiable(
        |_| false,
        |node, _| {
            is_excused.insert(node);
            true
        },
    );
    cells.iter().enumerate().for_each(|(cell, &(pair, relation, _))| graph.add(pair, relation, Some(cell)));
    let mut cut = FxHashSet::default();
    loop {
        let mut conflicts = graph.cycles(&components);
        graph.unsatisfiable(
            |node| is_excused.contains(&node),
            |_, conflict| {
                conflicts.push(conflict);
                false
            },
        );
        let weakest = |conflict: &Vec<Implication>| {
            conflict
                .iter()
                .map(|&part| (cells[part / 2].2, part))
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        };
        let mut cuts: Vec<_> =
            conflicts.into_iter().filter_map(|conflict| Some((weakest(&conflict)?, conflict))).collect();
        if cuts.is_empty() {
            break;
        }
        // A cut that has to be made among strong cells may spare the weak ones.
        cuts.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        for ((_, weakest), conflict) in cuts {
            if !conflict.iter().any(|part| cut.contains(part)) {
                cut.insert(weakest);
                let [a, b] = cells[weakest / 2].0;
                for (direction, node) in
                    [UP, DOWN].into_iter().flat_map(|direction| [(direction, a), (direction, graph.sources + b)])
                {
                    graph.edges[direction][node].retain(|edge| edge.1 != Some(weakest));
                }
            }
        }
    }
    let repaired = cells.iter().enumerate().map(|(cell, &(_, relation, _))| {
        match (relation, [2 * cell, 2 * cell + 1].map(|part| cut.contains(&part))) {
            (_, [false, false]) => Some(relation),
            (Relation::Equal, [false, true]) => Some(Relation::Narrower),
            (Relation::Equal, [true, false]) => Some(Relation::Broader),
            _ => None,
        }
    });
    repaired.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ontology::{Link, OntologyBuilder};

    const SIZE: usize = 7;
    type Links = Vec<(usize, usize)>;

    fn ontology((parents, disjoint): &(Links, Links)) -> Ontology {
        let mut builder = OntologyBuilder::default();
        (0..SIZE).for_each(|class| builder.class(&class.to_string(), []));
        parents.iter().for_each(|(a, b)| builder.link(&a.to_string(), Link::Parent, &b.to_string()));
        disjoint.iter().for_each(|(a, b)| builder.disjoint([&*a.to_string(), &*b.to_string()]));
        builder.build()
    }

    /// The merged pairs of one side and the unsatisfiable classes, by Warshall's algorithm.
    fn faults(sides: &[(Links, Links); 2], cells: &[(Pair, Relation)]) -> Vec<[usize; 2]> {
        let mut under: [[bool; 2 * SIZE]; 2 * SIZE] = std::array::from_fn(|a| std::array::from_fn(|b| a == b));
        let shifted = |part: fn(&(Links, Links)) -> &Links| {
            (0..2).flat_map(move |side| part(&sides[side]).iter().map(move |(a, b)| (side * SIZE + a, side * SIZE + b)))
        };
        shifted(|side| &side.0).for_each(|(a, b)| under[a][b] = true);
        for &([a, b], relation) in cells {
            under[a][SIZE + b] |= relation != Relation::Broader;
            under[SIZE + b][a] |= relation != Relation::Narrower;
        }
        let pairs = || (0..2 * SIZE).flat_map(|a| (0..2 * SIZE).map(move |b| [a, b]));
        for middle in 0..2 * SIZE {
            pairs().for_each(|[a, b]| under[a][b] |= under[a][middle] && under[middle][b]);
        }
        let is_empty =
            |class: usize| shifted(|side| &side.1).any(|(a, b)| a != b && under[class][a] && under[class][b]);
        pairs()
            .filter(|&[a, b]| if a == b { is_empty(a) } else { a / SIZE == b / SIZE && under[a][b] && under[b][a] })
            .collect()
    }

    fn side() -> impl Strategy<Value = (Links, Links)> {
        let links = |most| prop::collection::vec((0..SIZE, 0..SIZE), 0..most);
        (links(8), links(3))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn repair_leaves_no_new_fault_and_spares_a_coherent_alignment(
            sides in [side(), side()],
            cells in prop::collection::vec(([0..SIZE, 0..SIZE], prop::sample::select(&Relation::ALL[..3]), 0.1_f32..1.0), 0..8),
        ) {
            let [source, target] = sides.each_ref().map(ontology);
            let repaired = repair([&source, &target], std::iter::empty(), &cells);
            let given: Vec<_> = cells.iter().map(|&(pair, relation, _)| (pair, relation)).collect();
            let kept: Vec<_> = cells.iter().zip(&repaired).filter_map(|(cell, &relation)| Some((cell.0, relation?))).collect();
            prop_assert_eq!(faults(&sides, &kept), faults(&sides, &[]));
            prop_assert!(cells.iter().zip(&repaired).all(|(cell, now)| cell.1 == Relation::Equal || now.is_none_or(|now| now == cell.1)));
            if faults(&sides, &given) == faults(&sides, &[]) {
                prop_assert_eq!(kept, given);
            }
        }
    }

    #[test]
    fn the_weaker_of_two_equivalences_is_weakened_and_a_trusted_one_never() {
        let [source, target] = [(vec![(0, 1)], vec![]), (vec![(1, 0)], vec![])].each_ref().map(ontology);
        let cells = [([0, 0], Relation::Equal, 0.6), ([1, 1], Relation::Equal, 0.9)];
        assert_eq!(
            repair([&source, &target], std::iter::empty(), &cells),
            [Some(Relation::Narrower), Some(Relation::Equal)]
        );
        assert_eq!(
            repair([&source, &target], [([0, 0], Relation::Equal)].into_iter(), &cells[1..]),
            [Some(Relation::Broader)]
        );
    }
}
