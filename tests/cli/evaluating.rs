use serde_json::{Value, json};

use crate::support::{Scratch, alignment_xml, case};

fn counts(score: &Value) -> Value {
    json!([score["right"], score["found"], score["expected"]])
}

#[test]
fn a_cell_needs_its_pair_and_its_relation_and_unknown_pairs_do_not_count() {
    let scratch = Scratch::new();
    scratch.write(
        "system.rdf",
        alignment_xml(&[("a", "=", "x"), ("a", "=", "x"), ("b", "<", "y"), ("c", "=", "z"), ("d", "~", "w")]),
    );
    scratch.write(
        "reference.rdf",
        alignment_xml(&[("a", "=", "x"), ("b", ">", "y"), ("c", "?", "z"), ("d", "~", "w"), ("e", "=", "v")]),
    );
    let scores = scratch.json(&["evaluate", "system.rdf", "reference.rdf", "--json"]);
    assert_eq!(counts(&scores["exact"]), json!([2, 3, 4]));
    assert_eq!(scores["exact"]["f1"], 4.0 / 7.0);
    assert_eq!(counts(&scores["by_relation"]["="]), json!([1, 1, 2]));
    assert_eq!(counts(&scores["by_relation"]["<"]), json!([0, 1, 0]));
    let table = scratch.succeed(&["evaluate", "system.rdf", "reference.rdf"]).stdout;
    assert_eq!(
        table.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["exact", "0.667", "0.500", "0.571", "2", "3", "4"]
    );
}

#[test]
fn an_equivalence_closes_into_three_cells_and_what_follows_from_them() {
    let scratch = Scratch::new();
    scratch.turtle("source.rdf", ":Tulip rdfs:subClassOf :Flower .");
    scratch.turtle("target.rdf", ":Bloom rdfs:subClassOf :Plant .");
    let [tulip, flower, bloom] = ["Tulip", "Flower", "Bloom"].map(|name| format!("http://example.org/{name}"));
    scratch.write("system.rdf", alignment_xml(&[(&tulip, "<", &bloom)]));
    scratch.write("reference.rdf", alignment_xml(&[(&flower, "=", &bloom)]));
    let scores = scratch.json(&[
        "evaluate",
        "system.rdf",
        "reference.rdf",
        "--source",
        "source.rdf",
        "--target",
        "target.rdf",
        "--json",
    ]);
    assert_eq!((counts(&scores["exact"]), counts(&scores["closure"])), (json!([0, 1, 1]), json!([2, 2, 6])));
}

#[test]
fn a_track_is_matched_and_scored() {
    let report = Scratch::new().json(&["evaluate", concat!(env!("CARGO_MANIFEST_DIR"), "/testcases"), "--json"]);
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(cases.iter().map(|case| &case["name"]).collect::<Vec<_>>(), ["instruments", "transport"]);
    let mean = cases.iter().map(|case| case["scores"]["exact"]["f1"].as_f64().unwrap()).sum::<f64>() / 2.0;
    assert!((report["mean"]["exact"]["f1"].as_f64().unwrap() - mean).abs() < 1e-9);
    assert!(mean > 0.7, "{report:#}");
}

#[test]
fn loose_forms_of_the_alignment_format_are_read() {
    let scratch = Scratch::new();
    scratch.write(
        "clean.rdf",
        alignment_xml(&[("http://a/x", "=", "http://b/y"), ("http://a/z", "PartOf", "http://b/y")]),
    );
    scratch.write(
        "loose.rdf",
        r#"<?xml version='1.0' encoding='iso-8859-1'?><!DOCTYPE rdf:RDF [<!ENTITY a 'http://a/'>]>
        <rdf:RDF xmlns:al='http://knowledgeweb.semanticweb.org/heterogeneity/alignment'><al:Alignment>
        <al:Cell cid='1'><al:entity2 rdf:resource='http://b/y'/><al:entity1 rdf:resource='&a;x'></al:entity1></al:Cell>
        <al:Cell><al:entity1 rdf:resource='&a;z'/><al:entity2 rdf:resource='http://b/y'/>
        <al:relation> partof </al:relation><al:measure rdf:datatype='xsd:float'> 0.5 </al:measure></al:Cell></al:Alignment></rdf:RDF>"#,
    );
    assert_eq!(counts(&scratch.json(&["evaluate", "loose.rdf", "clean.rdf", "--json"])["exact"]), json!([2, 2, 2]));
}

#[test]
fn swapped_sides_and_unknown_iris_are_pointed_out() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("transport"));
    let text = std::fs::read_to_string(&reference).unwrap();
    scratch.write(
        "swapped.rdf",
        text.replace("entity1", "entity0").replace("entity2", "entity1").replace("entity0", "entity2"),
    );
    scratch.write("moved.rdf", text.replace("http://example.org", "https://example.org"));
    scratch.write("typo.rdf", text.replace("#Cars", "#Carts"));
    let ontologies = ["--source", &source, "--target", &target];
    for (system, flags, warning) in [
        ("swapped.rdf", &[][..], "swapped.rdf: source and target seem to be swapped"),
        ("swapped.rdf", &ontologies, "swapped.rdf: source and target seem to be swapped"),
        ("moved.rdf", &[], "moved.rdf: it shares no IRI with the reference"),
        ("typo.rdf", &ontologies, "target#Carts\" in the target"),
    ] {
        let log = scratch.succeed(&[&["evaluate", system, &reference], flags].concat()).stderr;
        assert!(log.contains(warning) && log.lines().count() == 1, "{log}");
    }
    assert_eq!(scratch.succeed(&[&["evaluate", &reference, &reference], &ontologies[..]].concat()).stderr, "");
}

#[test]
fn a_crosswalk_judges_only_the_classes_that_it_places() {
    let scratch = Scratch::new();
    let names: Vec<_> = (0..30).map(|number| [format!("s{number}"), format!("t{number}")]).collect();
    let cells = names
        .iter()
        .enumerate()
        .map(|(number, [source, target])| (&**source, if number < 10 { "=" } else { "<" }, &**target));
    scratch.write("case/reference.rdf", alignment_xml(&Vec::from_iter(cells.chain([("s0", "~", "t1")]))));
    let right = [("s0", "=", "t0"), ("s10", "<", "t10")];
    let wrong = [("s1", "=", "other"), ("s11", "<", "t0")];
    let unjudged = [("s0", "=", "t1"), ("new", "<", "t0"), ("s2", ">", "t12"), ("s3", "PartOf", "t4")];
    scratch.write("found.rdf", alignment_xml(&[&right[..], &wrong, &unjudged, &[("new", "=", "other")]].concat()));
    for (is_complete, found) in [(false, [2, 4]), (true, [3, 5])] {
        scratch.write("case/case.json", format!(r#"{{"family": "tests", "complete": {is_complete}}}"#));
        let scores = scratch.json(&["evaluate", "found.rdf", "case/reference.rdf", "--json"]);
        let counts =
            |count| ["equivalence", "typed"].map(|measure| scores["crosswalk"][measure][count].as_u64().unwrap());
        assert_eq!(["right", "found", "expected"].map(counts), [[1, 2], found, [10, 30]]);
    }
}

#[test]
fn a_track_drops_its_excluded_cells_and_warns_of_swapped_sides() {
    let scratch = Scratch::new();
    scratch.turtle("case/source.rdf", ":Lamp a owl:Class . :Desk a owl:Class .");
    scratch.turtle("case/target.rdf", ":lamp a owl:Class . :desk a owl:Class .");
    let cell = |[a, b]: [&str; 2]| {
        alignment_xml(&[(&format!("http://example.org/{a}"), "=", &format!("http://example.org/{b}"))])
    };
    scratch.write("case/reference.rdf", cell(["Lamp", "lamp"]));
    scratch.write("case/evaluationexclusion.rdf", cell(["Desk", "desk"]));
    assert_eq!(scratch.json(&["evaluate", "case", "--json"])["pooled"]["exact"]["f1"], 1.0);
    scratch.write("case/reference.rdf", cell(["lamp", "Lamp"]));
    assert!(scratch.succeed(&["evaluate", "case"]).stderr.contains("seem to be swapped"));
}
