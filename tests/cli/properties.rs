//! Seeded property tests, through the library.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::alignment::{Alignment, Correspondence, Predicate, Relation};
use relata::matching::{Matcher, RelationKind};
use relata::model::{DEFAULT_MODEL, Engine, Model};
use relata::ontology::{Link, Name, Ontology, OntologyBuilder, normalize};

use crate::support::{Scratch, case};

static MATCHER: LazyLock<Matcher> =
    LazyLock::new(|| Matcher::new(&Model::load(DEFAULT_MODEL).unwrap(), &Engine::default()).unwrap());

/// Small ontologies with namesakes, empty names, lists and cycles.
fn ontologies() -> impl Strategy<Value = Ontology> {
    let name = "((red |oak )?(chair|chairs|table|seat|furniture|leg)( & stools)?|the|&|_|椅子)";
    prop::collection::vec((name, 0..12_usize), 0..8).prop_map(|classes| {
        let mut builder = OntologyBuilder::default();
        for (number, (name, parent)) in classes.iter().enumerate() {
            builder.class(&format!("urn:c:{number}"), [Name::new(name, 1.0)]);
            builder.link(&format!("urn:c:{number}"), Link::Parent, &format!("urn:c:{parent}"));
        }
        builder.build()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_alignment_survives_being_written_and_read(cells in prop::collection::vec(("[ -~ö\t\n]{0,12}", "\\PC{0,12}", 0..6_usize, 0..=8_u8), 0..6)) {
        let cells = cells.iter().map(|(a, b, relation, eighths)| Correspondence::new(a, b, Relation::ALL[*relation], f32::from(*eighths) / 8.0));
        let alignment: Alignment = cells.collect();
        prop_assert_eq!(Alignment::from_path(Scratch::new().write("a.rdf", alignment.to_xml())).unwrap(), alignment);
    }

    #[test]
    fn a_name_is_normal_after_one_pass(label in "[a-zA-ZÄß0-9_ &\\-\t]{0,20}") {
        prop_assert_eq!(normalize(&normalize(&label)), normalize(&label));
    }

    #[test]
    fn xml_that_was_cut_short_is_never_read_as_whole(share in 0.05..0.99_f64) {
        let [source, _, reference] = case("transport").map(|path| std::fs::read(path).unwrap());
        let scratch = Scratch::new();
        let cut = |bytes: &[u8]| scratch.write("cut.rdf", &bytes[..(bytes.len() as f64 * share) as usize]);
        prop_assert!(Ontology::from_path(cut(&source)).is_err());
        prop_assert!(Alignment::from_path(cut(&reference)).is_err());
    }

    #[test]
    fn equivalences_are_one_to_one_and_a_pair_has_one_relation(source in ontologies(), target in ontologies()) {
        let alignment = MATCHER.align(&source, &target, &RelationKind::DEFAULT).unwrap();
        let (mut pairs, mut sources, mut targets) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for cell in alignment.correspondences() {
            prop_assert!(pairs.insert((&cell.source, &cell.target)) && (0.0..=1.0).contains(&cell.confidence));
            if cell.predicate == Predicate::Known(Relation::Equal) {
                prop_assert!(sources.insert(&cell.source) && targets.insert(&cell.target));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn swapping_the_sides_mirrors_the_alignment(source in ontologies(), target in ontologies()) {
        prop_assume!(source != target);
        let [forward, backward] = [[&source, &target], [&target, &source]].map(|[a, b]| MATCHER.align(a, b, &RelationKind::DEFAULT).unwrap());
        let mirrored = backward.correspondences().iter().cloned().map(|cell| Correspondence {
            predicate: Predicate::Known(cell.predicate.known().unwrap().mirrored()),
            source: cell.target,
            target: cell.source,
            ..cell
        });
        prop_assert_eq!(forward, mirrored.collect());
    }

    #[test]
    fn every_cell_is_a_scored_candidate_with_its_probability(source in ontologies(), target in ontologies()) {
        let scored = MATCHER.score(&source, &target, &Alignment::default()).unwrap();
        prop_assert!(scored.iter().all(|pair| (pair.probabilities.0.iter().sum::<f32>() - 1.0).abs() < 1e-4));
        for cell in MATCHER.align(&source, &target, &[RelationKind::Equivalence]).unwrap().correspondences() {
            let pair = scored.iter().find(|pair| pair.source.iri == cell.source && pair.target.iri == cell.target);
            prop_assert_eq!(pair.map(|pair| pair.probabilities[Some(Relation::Equal)]), Some(cell.confidence));
            prop_assert!(!cell.reasons.is_empty());
        }
    }
}
