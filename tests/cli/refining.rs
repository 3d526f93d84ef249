use relata::alignment::{Alignment, Predicate};

use crate::support::{Scratch, alignment_xml, case, statements};

/// Writes pairs of the transport case, all marked `=`.
fn untyped(scratch: &Scratch, pairs: &[(&str, &str)]) {
    let iri = |side, name| format!("http://example.org/transport/{side}#{name}");
    let pairs: Vec<_> = pairs.iter().map(|(source, target)| (iri("source", source), iri("target", target))).collect();
    scratch.write("given.rdf", alignment_xml(&pairs.iter().map(|(a, b)| (&**a, "=", &**b)).collect::<Vec<_>>()));
}

fn refine(scratch: &Scratch, flags: &[&str]) -> Alignment {
    let [source, target, _] = case("transport");
    scratch.alignment(&[&["refine", &source, &target, "given.rdf"], flags].concat())
}

const PAIRS: [(&str, &str); 5] = [
    ("Automobile", "Cars"),
    ("Helicopter", "Aircraft"),
    ("Person", "BusDrivers"),
    ("Airport", "Bikes"),
    ("hasWheel", "Wheels"),
];

#[test]
fn pairs_are_retyped_unrelated_ones_dropped_and_other_cells_kept() {
    let scratch = Scratch::new();
    untyped(&scratch, &PAIRS);
    let expected = ["Automobile = Cars", "Helicopter < Aircraft", "Person > BusDrivers", "hasWheel = Wheels"];
    assert_eq!(Vec::from_iter(statements(&refine(&scratch, &[]))), expected);
}

#[test]
fn keep_all_types_every_pair_even_of_unknown_iris() {
    let scratch = Scratch::new();
    untyped(&scratch, &[&PAIRS[..], &[("CargoShip", "Ship")]].concat());
    let refined = refine(&scratch, &["--keep-all"]);
    assert_eq!(refined.correspondences().len(), PAIRS.len() + 1);
    assert!(statements(&refined).contains("CargoShip < Ship"));
}

#[test]
fn an_isolated_pair_is_judged_the_same_in_any_company() {
    let scratch = Scratch::new();
    untyped(&scratch, &PAIRS[1..2]);
    let alone = refine(&scratch, &["--isolated"]);
    untyped(&scratch, &[&PAIRS[..], &[("Airplane", "Aircraft"), ("Helicopter", "Vehicles")]].concat());
    assert!(refine(&scratch, &["--isolated"]).correspondences().contains(&alone.correspondences()[0]));
}

#[test]
fn swapping_the_sides_mirrors_the_answer() {
    for (name, flags) in
        [("transport", &["--keep-all"][..]), ("instruments", &[]), ("transport", &["--keep-all", "--isolated"])]
    {
        let (scratch, [source, target, reference]) = (Scratch::new(), case(name));
        let swapped =
            std::fs::read_to_string(&reference).unwrap().replace("entity1", "entity0").replace("entity2", "entity1");
        scratch.write("swapped.rdf", swapped.replace("entity0", "entity2"));
        let forward = scratch.alignment(&[&["refine", &source, &target, &reference], flags].concat());
        let backward = scratch.alignment(&[&["refine", &target, &source, "swapped.rdf"], flags].concat());
        let mirrored = backward.correspondences().iter().cloned().map(|mut cell| {
            let Predicate::Known(relation) = cell.predicate else { panic!("{cell:?} was not typed") };
            std::mem::swap(&mut cell.source, &mut cell.target);
            cell.predicate = Predicate::Known(relation.mirrored());
            cell
        });
        assert_eq!(forward, mirrored.collect());
    }
}

#[test]
fn swapped_sides_are_pointed_out() {
    let [source, target, reference] = case("transport");
    assert!(Scratch::new().succeed(&["refine", &target, &source, &reference]).stderr.contains("seem to be swapped"));
}

#[test]
fn fine_tuning_changes_the_answer_and_copes_with_flat_ontologies() {
    let scratch = Scratch::new();
    untyped(&scratch, &PAIRS[..3]);
    let plain = refine(&scratch, &["--isolated"]);
    let tuned = refine(&scratch, &["--isolated", "--fine-tune", "test-case+"]);
    assert!(tuned != plain && statements(&tuned).contains("Helicopter < Aircraft"));

    scratch.turtle("flat.rdf", ":Apple a owl:Class . :Fruit a owl:Class .");
    let arguments = ["match", "flat.rdf", "flat.rdf", "--fine-tune", "test-case"];
    let outcome = scratch.succeed(&arguments);
    assert!(outcome.stderr.contains("nothing to fine-tune on"));
    assert_eq!(outcome.stdout, scratch.succeed(&arguments[..3]).stdout);
}
