//! What the review page is given, and what becomes of a saved review. `tests/browser` drives the page itself.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::alignment::{Alignment, Correspondence, Predicate, Relation};
use relata::ontology::{Link, Ontology, OntologyBuilder};
use relata::report::{AlignmentPage, SynonymPair, synonyms_page};
use serde_json::{Value, json};

use crate::support::{Scratch, alignment_xml, case, statements};

const REVIEW: &str = "#curie_map:
#  s: http://example.org/transport/source#
#  t: http://example.org/transport/target#
subject_id\tpredicate_id\tpredicate_modifier\tobject_id
s:Automobile\tskos:exactMatch\tNot\tt:Cars
s:Truck\tskos:broadMatch\t\tt:Lorries
";

fn data(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn page(ontology: &Ontology, alignment: &Alignment, reference: Option<&Alignment>) -> Value {
    data(&AlignmentPage { names: ["a", "b"], ontologies: [ontology; 2], alignment, decided: None, reference }.to_html())
}

#[test]
fn a_rejected_pair_is_in_no_result_but_stays_on_the_page() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    scratch.write("review.tsv", REVIEW);
    let has_pair = |alignment: &Alignment| {
        alignment
            .correspondences()
            .iter()
            .any(|cell| cell.source.ends_with("#Automobile") && cell.target.ends_with("#Cars"))
    };
    assert!(has_pair(&scratch.alignment(&["match", &source, &target])));
    let again = ["match", &source, &target, "--input-alignment", "review.tsv"];
    let found = scratch.alignment(&[&again[..], &["--report", "page.html"]].concat());
    assert!(
        !has_pair(&found)
            && statements(&found).contains("Truck < Lorries")
            && !statements(&found).contains("Truck = Lorries")
    );
    let page = data(&scratch.read("page.html"));
    let decided = page["pairs"].as_array().unwrap().iter().filter_map(|pair| pair["accepted"].as_bool());
    assert_eq!(Vec::from_iter(decided), [true, false]);

    scratch.succeed(&[&again[..], &["-o", "found.tsv"]].concat());
    assert_eq!(Alignment::from_path(scratch.path("found.tsv")).unwrap().to_xml(), found.to_xml());
    assert!(!has_pair(&scratch.alignment(&["refine", &source, &target, "review.tsv", "--keep-all"])));
    let scores = scratch.json(&["evaluate", "review.tsv", "review.tsv", "--json"]);
    assert_eq!([&scores["exact"]["found"], &scores["exact"]["expected"]], [1, 1]);
}

#[test]
fn a_rejected_pair_of_properties_stays_out_too() {
    let scratch = Scratch::new();
    scratch.turtle(
        "a.ttl",
        ":Paper a owl:Class . :Person a owl:Class .
         :hasAuthor a owl:ObjectProperty ; rdfs:domain :Paper ; rdfs:range :Person .",
    );
    let author = "http://example.org/hasAuthor";
    scratch.write(
        "review.tsv",
        format!("subject_id\tpredicate_id\tpredicate_modifier\tobject_id\n{author}\t=\tNot\t{author}"),
    );
    let found = |flags: &[&str]| statements(&scratch.alignment(&[&["match", "a.ttl", "a.ttl"], flags].concat()));
    assert!(found(&[]).contains("hasAuthor = hasAuthor"));
    assert_eq!(Vec::from_iter(found(&["--input-alignment", "review.tsv"])), ["Paper = Paper", "Person = Person"]);
}

#[test]
fn neither_a_result_nor_a_page_overwrites_what_it_should_not() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    scratch.write("review.tsv", REVIEW);
    scratch.write("accepted.tsv", REVIEW.replace("Not", ""));
    let url = relata::oaei::file_url(&scratch.path("review.tsv")).unwrap();
    for (flags, message) in [
        (&["--input-alignment", "review.tsv", "-o", "./review.tsv"][..], "none of its rejections"),
        (&["--input-alignment", "accepted.tsv", "-o", "accepted.tsv"], "is an input"),
        (&["--input-alignment", &url, "--report", "review.tsv"], "is an input"),
        (&["--reference", "review.tsv", "--report", "page.html", "-o", "review.tsv"], "is an input"),
        (&["-o", "both", "--report", "./both"], "both the result and the report"),
        (&["--report", "absent/page.html"], "its folder does not exist"),
    ] {
        let outcome = scratch.run(&[&["match", &source, &target], flags].concat());
        assert!(outcome.error().contains(message), "{}", outcome.stderr);
    }
    assert_eq!(scratch.read("review.tsv"), REVIEW);
}

#[test]
fn refining_keeps_what_the_six_relations_cannot_say() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let [person, drivers, helicopter, aircraft] =
        ["source#Person", "target#BusDrivers", "source#Helicopter", "target#Aircraft"]
            .map(|name| format!("http://example.org/transport/{name}"));
    scratch.write("given.rdf", alignment_xml(&[(&person, "~", &drivers), (&helicopter, "skos:closeMatch", &aircraft)]));
    let refined =
        |flags: &[&str]| statements(&scratch.alignment(&[&["refine", &source, &target, "given.rdf"], flags].concat()));
    assert_eq!(Vec::from_iter(refined(&[])), ["Helicopter < Aircraft", "Person ~ BusDrivers"]);
    assert!(refined(&["--keep-all"]).contains("Person > BusDrivers"));
}

#[test]
fn a_page_is_the_same_from_any_folder_and_names_none() {
    let [source, target, reference] = case("instruments");
    let [first, second] = ["1", "2"].map(|threads| {
        let scratch = Scratch::new();
        scratch.succeed(&[
            "match",
            &source,
            &target,
            "--report",
            "page.html",
            "--reference",
            &reference,
            "--threads",
            threads,
        ]);
        scratch.read("page.html")
    });
    assert!(first == second && !first.contains(env!("CARGO_MANIFEST_DIR")));
    assert!(data(&first)["scores"]["exact"]["right"].as_u64().unwrap() > 5);
}

#[test]
fn synonyms_reach_the_page_as_text() {
    let hostile = "</script><!-- {data} /* script */";
    let pair = SynonymPair {
        first: "http://a/born".into(),
        second: hostile.into(),
        score: 0.5,
        kind: "inverse".into(),
        counts: vec![("shared facts".into(), 3)],
        facts: [vec![["Ada".into(), hostile.into()]], Vec::new()],
    };
    let page = data(&synonyms_page(hostile, &[pair]));
    assert_eq!(
        page["pairs"],
        json!([{"ends": [0, 1], "relation": 2, "confidence": 0.5, "counts": [["shared facts", 3]]}])
    );
    assert_eq!(
        page["sides"][0]["entities"][0],
        json!({"iri": "http://a/born", "name": "born", "facts": [["Ada", hostile]]})
    );
}

fn alignments() -> impl Strategy<Value = Alignment> {
    let cell = |(source, target, symbol): (String, String, String)| Correspondence {
        predicate: Relation::from_symbol(&symbol).map_or(Predicate::Other(symbol), Predicate::Known),
        ..Correspondence::new(&source, &target, Relation::Equal, 1.0)
    };
    prop::collection::vec(("[ab]", "[xy]", "[=<>~?]|not ="), 0..9)
        .prop_map(move |cells| cells.into_iter().map(cell).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_rows_of_a_page_add_up_to_its_scores(system in alignments(), reference in alignments()) {
        let page = page(&Ontology::default(), &system, Some(&reference));
        let [right, mistyped, extra, missed] = ["right", "mistyped", "extra", "missed"]
            .map(|outcome| page["pairs"].as_array().unwrap().iter().filter(|pair| pair["outcome"] == outcome).count());
        let score = ["right", "found", "expected"].map(|count| page["scores"]["exact"][count].clone());
        prop_assert_eq!(score, [right, right + mistyped + extra, right + mistyped + missed]);
    }

    #[test]
    fn any_hierarchy_becomes_a_forest_of_its_own_links(links in prop::collection::vec((0..8_usize, 0..8_usize), 0..14)) {
        let mut builder = OntologyBuilder::default();
        (0..8).for_each(|class| builder.class(&format!("urn:{class}"), []));
        links.iter().for_each(|(child, parent)| builder.link(&format!("urn:{child}"), Link::Parent, &format!("urn:{parent}")));
        let ontology = builder.build();
        let page = page(&ontology, &Alignment::default(), None);
        let parent = |class: &usize| page["sides"][0]["entities"][*class]["parent"].as_u64().map(|parent| parent as usize);
        for class in 0..8 {
            prop_assert!(std::iter::successors(Some(class), parent).nth(8).is_none());
            let parents = &ontology[class].parents;
            let is_in_cycle = parents.iter().any(|&parent| ontology.ancestors(parent).any(|above| above == class));
            prop_assert!(parent(&class).map_or(parents.is_empty() || is_in_cycle, |parent| parents.contains(&parent)));
        }
    }
}
