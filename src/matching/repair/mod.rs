//! Making an alignment coherent with the two hierarchies and their disjointness statements.
//!
//! As in LogMap, an equivalence is two implications, so it can lose one and stay as `<` or `>`. The
//! implications are taken from the most confident down, and one that conflicts with those before it is left out.

mod disjointness;
mod graph;

use graph::{Graph, implications};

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
    let sources = ontologies[0].classes().len();
    let parts = |cell: &Selected| implications(cell.pair, cell.relation, sources);
    let trusted = trusted.flat_map(|(pair, relation)| implications(pair, relation, sources)).flatten();
    let mut graph = Graph::new(ontologies, trusted, cells.iter().flat_map(parts).flatten());
    let (mut order, mut cuts) = (Vec::from_iter(0..cells.len()), vec![[false; 2]; cells.len()]);
    order.sort_by(|&a, &b| cells[a].confidence.total_cmp(&cells[b].confidence));
    for number in order.into_iter().rev() {
        for (is_cut, implication) in cuts[number].iter_mut().zip(parts(&cells[number])).rev() {
            *is_cut = implication.is_some_and(|implication| !graph.offer(implication));
        }
    }
    let repaired = cells.iter().zip(cuts).filter_map(|(cell, cuts)| {
        let relation = match (cell.relation, cuts) {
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
