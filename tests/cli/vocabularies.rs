//! The many ways in which real ontologies give names, concepts, properties and obsolete terms.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::ontology::{EntityKind, Ontology};

use crate::support::{Scratch, case, statements};

const MORE_PREFIXES: &str = "@prefix dct: <http://purl.org/dc/terms/> . @prefix s: <http://schema.org/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> . @prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix ncit: <http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#> . @prefix iso: <http://purl.org/iso25964/skos-thes#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n";

fn read(statements: &str) -> Ontology {
    Ontology::from_path(Scratch::new().turtle("a.ttl", &format!("{MORE_PREFIXES}{statements}"))).unwrap()
}

fn names(ontology: &Ontology) -> Vec<String> {
    ontology
        .classes()
        .iter()
        .map(|class| Vec::from_iter(class.names.iter().map(|name| &*name.text)).join(", "))
        .collect()
}

/// Each class with its parents, as `child < parent`.
fn hierarchy(ontology: &Ontology) -> Vec<String> {
    let line = |class: &relata::ontology::Class| {
        class
            .parents
            .iter()
            .fold(class.name().to_owned(), |line, &parent| format!("{line} < {}", ontology[parent].name()))
    };
    ontology.classes().iter().map(line).collect()
}

#[test]
fn names_are_read_wherever_ontologies_keep_them() {
    for (statements, expected) in [
        ("ncit:P108 'kettle' ; ncit:P90 'boiler'", "kettle, boiler"),
        ("rdfs:label 'C1001' ; obo:NCIT_P108 'kettle'", "kettle"),
        (
            "<http://purl.org/sig/ont/fma/preferred_name> 'kettle' ; <http://purl.org/sig/ont/fma/synonym> 'boiler'",
            "kettle, boiler",
        ),
        ("rdfs:label 'kettle' ; <http://www.ebi.ac.uk/efo/alternative_term> 'boiler'", "kettle, boiler"),
        ("dct:title 'kettle' ; dct:alternative 'boiler'", "kettle, boiler"),
        ("<http://xmlns.com/foaf/0.1/name> 'kettle'", "kettle"),
        ("s:name 'kettle' ; s:alternateName 'boiler'", "kettle, boiler"),
        ("skos:prefLabel 'kettle' ; rdfs:label 'appliance 7' ; dct:title 'boiler'", "kettle, appliance 7, boiler"),
        (
            ":short 'boiler' ; :heading 'kettle' . :heading rdfs:subPropertyOf :text . :text rdfs:subPropertyOf rdfs:label . :short rdfs:subPropertyOf skos:altLabel, :text",
            "kettle, boiler",
        ),
        ("skos:altLabel 'kettle'", "kettle"),
    ] {
        assert_eq!(names(&read(&format!(":C1001 a owl:Class ; {statements} ."))), [expected], "{statements}");
    }
}

#[test]
fn an_unknown_name_property_is_suggested_and_can_be_chosen() {
    let scratch = Scratch::new();
    scratch.turtle(
        "a.ttl",
        ":K101 a owl:Class ; :wording 'kettle' ; :code 'K-1' . :K102 a owl:Class ; :wording 'toaster' ; :code 'K-2' .",
    );
    scratch.turtle("b.ttl", ":Kettle a owl:Class . :Toaster a owl:Class .");
    let said = scratch.succeed(&["match", "a.ttl", "b.ttl"]).stderr;
    assert!(
        said.contains("2 classes have no label") && said.contains("--name-property http://example.org/wording"),
        "{said}"
    );
    let found = scratch.alignment(&["match", "a.ttl", "b.ttl", "--name-property", "http://example.org/wording"]);
    assert_eq!(Vec::from_iter(statements(&found)), ["K101 = Kettle", "K102 = Toaster"]);
    assert!(
        scratch.run(&["match", "a.ttl", "b.ttl", "--name-property", "my:wording"]).error().contains("no known prefix")
    );
}

#[test]
fn a_thesaurus_in_many_languages_keeps_its_english_synonyms() {
    let scratch = Scratch::new();
    let others = String::from_iter(
        (0..40_u8).map(|n| format!(", 'word {n}'@{}{}", (b'f' + n / 20) as char, (b'a' + n % 20) as char)),
    );
    scratch.turtle(
        "a.ttl",
        &format!(
            ":c1 a skos:Concept ; skos:prefLabel 'swede'@en, 'rutabaga'@fr{others} ; skos:altLabel 'rutabaga'@en ."
        ),
    );
    scratch.turtle("b.ttl", ":Rutabaga a owl:Class . :Norwegian a owl:Class .");
    assert!(
        statements(&scratch.alignment(&["match", "a.ttl", "b.ttl", "--model", "english"])).contains("c1 = Rutabaga")
    );
}

#[test]
fn obsolete_classes_are_left_out_however_they_are_marked() {
    for marking in [
        "owl:deprecated 'True'",
        "a owl:DeprecatedClass",
        "rdfs:subClassOf oio:ObsoleteClass",
        "rdfs:subClassOf :Older . :Older rdfs:subClassOf :B7 . :B7 rdfs:label 'Retired Concept'",
        "rdfs:label 'obsolete telegram'",
        "rdfs:label 'OBSOLETE: telegram' ; rdfs:subClassOf :Stock",
        "rdfs:label 'telegram (deprecated)' ; rdfs:subClassOf :Stock",
        "obo:IAO_0100001 :Stock",
        "dct:isReplacedBy :Stock",
        "s:supersededBy :Stock",
        "ncit:P310 'Retired_Concept'",
        "<http://www.w3.org/ns/adms#status> <http://example.org/status/DEPRECATED>",
    ] {
        let ontology = read(&format!(
            ":Dead rdfs:subClassOf :Stock ; rdfs:label 'obsolete stock' . :Old a owl:Class ; {marking} ."
        ));
        assert_eq!(names(&ontology), ["obsolete stock", "stock"], "{marking}");
    }
    let sheet = Scratch::new();
    assert_eq!(
        Ontology::from_path(sheet.write("a.csv", "id,name\n1,obsolete stock\n2,Retired Terms"))
            .unwrap()
            .classes()
            .len(),
        2
    );
}

#[test]
fn a_class_that_is_not_for_alignment_is_in_no_cell() {
    let scratch = Scratch::new();
    let excluded = "<http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment> false";
    scratch.turtle("a.ttl", &format!(":Boat a owl:Class ; {excluded} . :Canoe rdfs:subClassOf :Boat ."));
    scratch.turtle("b.ttl", ":boat a owl:Class . :canoe a owl:Class . :fishing_boat a owl:Class .");
    let found = statements(&scratch.alignment(&["match", "a.ttl", "b.ttl", "--homes", "all"]));
    assert!(found.contains("Canoe = canoe") && !found.iter().any(|cell| cell.starts_with("Boat")), "{found:?}");
}

#[test]
fn concepts_and_their_hierarchy_are_read_in_every_form() {
    let labels =
        ":a skos:prefLabel 'tool' . :b skos:prefLabel 'saw' . :c skos:prefLabel 'jigsaw' . :d skos:prefLabel 'nail' .";
    for form in [
        ":scheme skos:hasTopConcept :a, :d . :a skos:narrower :b . :c iso:broaderGeneric :b .",
        ":d skos:topConceptOf :scheme . :c skos:broaderTransitive :a, :b . :a skos:narrowerTransitive :b, :c .",
        ":d skos:inScheme :scheme . :group a skos:Collection ; skos:inScheme :scheme ; skos:prefLabel 'by use' . :b :under :a . :c :under :b . :under rdfs:subPropertyOf skos:broader .",
        ":d a :Leaf . :Leaf rdfs:subClassOf :Topic . :Topic a owl:Class ; rdfs:subClassOf skos:Concept . :b skos:broader :a . :b iso:narrowerInstantial :c .",
    ] {
        let ontology = read(&format!("{labels} {form} [] a owl:AllDifferent ; owl:members ( :a :b :c ) ."));
        assert_eq!(hierarchy(&ontology), ["tool", "saw < tool", "jigsaw < saw", "nail"], "{form}");
        assert!(
            ontology.disjoint_sets().is_empty()
                && ontology.classes().iter().all(|class| class.kind == EntityKind::Concept)
        );
    }
}

#[test]
fn only_part_of_gives_a_whole() {
    for (property, wholes) in [("is_physical_part_of", 1), ("counterpartOf", 0), ("neverPartOf", 0)] {
        let ontology = read(&format!(
            ":A rdfs:subClassOf [ owl:onProperty :{property} ; owl:someValuesFrom :B ] . :B a owl:Class ."
        ));
        assert_eq!(ontology[0].wholes.len(), wholes, "{property}");
    }
}

#[test]
fn plain_properties_meet_either_kind_and_melt_can_rule_them_out() {
    let scratch = Scratch::new();
    let plain = ":Book a rdfs:Class . :Shop a rdfs:Class . :pageCount a rdf:Property ; s:domainIncludes :Book ; s:rangeIncludes s:Integer .
        :seller s:domainIncludes :Book ; s:rangeIncludes :Shop, s:Text .";
    let source = scratch.turtle("a.ttl", &format!("{MORE_PREFIXES}{plain}"));
    let target = scratch.turtle("b.ttl", ":book a owl:Class . :shop a owl:Class . :page_count a owl:DatatypeProperty ; rdfs:domain :book . :has_seller a owl:ObjectProperty ; rdfs:domain :book ; rdfs:range :shop .");
    let found = statements(&scratch.alignment(&["match", "a.ttl", "b.ttl"]));
    assert_eq!(Vec::from_iter(found), ["Book = book", "Shop = shop", "pageCount = page_count", "seller = has_seller"]);
    for (key, cells) in [("matchingRDFProperties", 2), ("matchingDataProperties", 4)] {
        let parameters = scratch.write("p.json", format!(r#"{{"http://oaei.ontologymatching.org/{key}": false}}"#));
        let [source, target, parameters] =
            [&source, &target, &parameters].map(|path| relata::oaei::file_url(path).unwrap());
        let result = scratch.succeed(&["melt", &source, &target, &parameters]).stdout;
        let path = relata::files::local_path(result.trim().as_ref()).unwrap().into_owned();
        assert_eq!(std::fs::read_to_string(&path).unwrap().matches("<Cell>").count(), cells, "{key}");
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_file_in_which_nothing_is_found_is_an_error_with_its_cause() {
    let (scratch, [_, target, _]) = (Scratch::new(), case("transport"));
    for (content, cause) in [
        (":ann a :Person .", "only instances"),
        (":Old a owl:Class ; owl:deprecated true .", "marked obsolete"),
        (":all a owl:Ontology ; owl:imports :elsewhere .", "only imports"),
        (":a rdfs:label 'tool' .", "nothing in it is declared"),
    ] {
        scratch.turtle("a.ttl", content);
        assert!(scratch.run(&["match", "a.ttl", &target]).error().contains(cause), "{content}");
    }
    scratch.write("a.json", r#"{"categories": [{"name": "tools"}]}"#);
    assert!(scratch.run(&["match", "a.json", &target]).error().contains("@context"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_statements_changes_nothing(
        (statements, shuffled) in prop::collection::vec(
            ":[a-d] (a|rdfs:subClassOf|rdfs:subPropertyOf|skos:broader|skos:broaderTransitive|skos:inScheme|s:rangeIncludes|:a|:b) (:[a-d]|skos:Concept|rdfs:label|skos:altLabel|skos:broader|s:Text|oio:ObsoleteClass) \\.|:[a-d] (:a|:b|skos:prefLabel|dct:title|owl:deprecated) '(x|y|true|false|obsolete x)' \\.",
            0..14,
        ).prop_flat_map(|statements| (Just(statements.clone()), Just(statements).prop_shuffle())),
    ) {
        let [first, second] = [statements, shuffled].map(|statements| read(&format!(":z a owl:Class . {}", statements.join("\n"))));
        prop_assert_eq!(first, second);
    }
}
