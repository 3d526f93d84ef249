//! Making an alignment coherent with the two hierarchies and their disjointness statements.
//!
//! As in LogMap, an equivalence is two implications, so it can lose one and stay as `<` or `>`.

mod graph;

use graph::{Graph, Implication};
use rustc_hash::FxHashSet;

use super::pairs::{Pair, Selected};
use crate::alignment::Relation;
use crate::ontology::Ontology;

/// The cells that stay, each with its own relation or a weaker one. What the ontologies and the
/// `trusted` pairs entail without the cells is taken as it is.
pub fn repair(
    ontologies: [&Ontology; 2],
    trusted: impl Iterator<Item = (Pair, Relation)>,
    cells: &[Selected],
) -> Vec<Selected> {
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
    cells.iter().enumerate().for_each(|(number, cell)| graph.add(cell.pair, cell.relation, Some(number)));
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
        let confidence = |implication: Implication| cells[implication / 2].confidence;
        let by_confidence = |a: &Implication, b: &Implication| confidence(*a).total_cmp(&confidence(*b)).then(a.cmp(b));
        let cuts =
            conflicts.iter().filter_map(|conflict| Some((conflict.iter().copied().min_by(by_confidence)?, conflict)));
        let mut cuts: Vec<_> = cuts.collect();
        if cuts.is_empty() {
            break;
        }
        // A cut that has to be made among strong cells may spare the weak ones.
        cuts.sort_by(|(a, _), (b, _)| confidence(*b).total_cmp(&confidence(*a)));
        for (weakest, conflict) in cuts {
            if !conflict.iter().any(|part| cut.contains(part)) {
                cut.insert(weakest);
                graph.cut(cells[weakest / 2].pair, weakest);
            }
        }
    }
    let repaired = cells.iter().enumerate().filter_map(|(number, cell)| {
        let relation = match (cell.relation, [2 * number, 2 * number + 1].map(|part| cut.contains(&part))) {
            (relation, [false, false]) => relation,
            (Relation::Equal, [false, true]) => Relation::Narrower,
            (Relation::Equal, [true, false]) => Relation::Broader,
            _ => return None,
        };
        Some(Selected { relation, ..*cell })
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
            let cells: Vec<_> = cells.into_iter().map(|(pair, relation, confidence)| Selected { pair, relation, confidence }).collect();
            let repaired = repair([&source, &target], std::iter::empty(), &cells);
            let [given, kept] = [&cells, &repaired].map(|cells| Vec::from_iter(cells.iter().map(|cell| (cell.pair, cell.relation))));
            prop_assert_eq!(faults(&sides, &kept), faults(&sides, &[]));
            prop_assert!(kept.iter().all(|&(pair, now)| given.contains(&(pair, now)) || given.contains(&(pair, Relation::Equal))));
            if faults(&sides, &given) == faults(&sides, &[]) {
                prop_assert_eq!(kept, given);
            }
        }
    }

    #[test]
    fn the_weaker_of_two_equivalences_is_weakened_and_a_trusted_one_never() {
        let [source, target] = [(vec![(0, 1)], vec![]), (vec![(1, 0)], vec![])].each_ref().map(ontology);
        let cells = [([0, 0], 0.6), ([1, 1], 0.9)].map(|(pair, confidence)| Selected {
            pair,
            relation: Relation::Equal,
            confidence,
        });
        let relations = |trusted: Option<(Pair, Relation)>, cells| {
            Vec::from_iter(repair([&source, &target], trusted.into_iter(), cells).iter().map(|cell| cell.relation))
        };
        assert_eq!(relations(None, &cells), [Relation::Narrower, Relation::Equal]);
        assert_eq!(relations(Some(([0, 0], Relation::Equal)), &cells[1..]), [Relation::Broader]);
    }
}
