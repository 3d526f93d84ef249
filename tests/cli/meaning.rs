//! Names that look alike and differ in meaning, and what a file says besides its names.

use std::collections::BTreeSet;

use relata::alignment::Alignment;
use relata::ontology::Ontology;

use crate::support::Scratch;

/// Both sides have these, so that the pairs under test stand in a task that mostly matches.
const COMMON: &str = "Shop > Stationery > Pencils\nShop > Stationery > Envelopes\nShop > Umbrellas\nShop > Candles\n";

/// Runs `match` on two files, and gives each cell as `label = label`.
fn matched(names: [&str; 2], files: [&str; 2], flags: &[&str]) -> BTreeSet<String> {
    let scratch = Scratch::new();
    let paths = [0, 1].map(|side| match names[side] {
        name if name.ends_with(".ttl") => scratch.turtle(name, files[side]),
        name => scratch.write(name, files[side]),
    });
    let alignment: Alignment = scratch.alignment(&[&["match", names[0], names[1]], flags].concat());
    let [source, target] = paths.map(|path| Ontology::from_path(path).unwrap());
    let cells = alignment.correspondences().iter().map(|cell| {
        let [first, second] =
            [source.entity(&cell.source), target.entity(&cell.target)].map(|entity| entity.unwrap().1);
        format!("{first} {} {second}", cell.predicate.symbol())
    });
    cells.collect()
}

/// Matches two taxonomies that each have one name of every pair under its parent, and gives the pairs found equal.
fn equal_pairs<'a>(pairs: &[[&'a str; 3]]) -> Vec<[&'a str; 3]> {
    let side = |column: usize| {
        pairs.iter().fold(COMMON.to_owned(), |paths, pair| format!("{paths}{} > {}\n", pair[0], pair[column]))
    };
    let found = matched(["a.txt", "b.txt"], [&side(1), &side(2)], &[]);
    pairs.iter().copied().filter(|[_, first, second]| found.contains(&format!("{first} = {second}"))).collect()
}

/// Two Turtle files, the second in a namespace of its own, each with a few classes that the other has too.
fn matched_turtle(source: &str, target: &str, flags: &[&str]) -> BTreeSet<String> {
    let common = ":Candle rdfs:subClassOf :Goods . :Pencil rdfs:subClassOf :Goods . :Umbrella rdfs:subClassOf :Goods .";
    let other = "@prefix b: <http://example.org/b/> . @prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .";
    let files = [
        format!("{other} {common} {source}"),
        format!("{other} @prefix : <http://example.org/b/> . {common} {target}"),
    ];
    matched(["a.ttl", "b.ttl"], [&files[0], &files[1]], flags)
}

fn equivalences(found: &BTreeSet<String>) -> Vec<&str> {
    let is_common =
        |cell: &str| ["Candle", "Pencil", "Umbrella", "Goods"].iter().any(|name| cell == format!("{name} = {name}"));
    found.iter().map(String::as_str).filter(|cell| cell.contains(" = ") && !is_common(cell)).collect()
}

const LOOK_ALIKES: [[&str; 3]; 17] = [
    ["Tumours", "ER+ tumour", "ER- tumour"],
    ["Music keys", "Key of F", "Key of F#"],
    ["Coffee", "Coffee with sugar", "Coffee without sugar"],
    ["Metals", "Ferrous scrap", "Non-ferrous scrap"],
    ["Butter", "Salted butter", "Unsalted butter"],
    ["Kidney failure", "Acute kidney failure", "Chronic kidney failure"],
    ["Gloves", "Glove for the left hand", "Glove for the right hand"],
    ["Blood pressure", "Orthostatic hypotension", "Orthostatic hypertension"],
    ["Influenza", "Influenza A virus", "Influenza B virus"],
    ["Fire extinguishers", "Class 2 extinguisher", "Class III extinguisher"],
    ["Racing", "Horse race", "Race horse"],
    ["Converters", "Converter from analog to digital", "Converter from digital to analog"],
    ["Fractures", "Fracture of ilium", "Fracture of ileum"],
    ["Nuts", "Nuts, except almonds", "Almonds"],
    ["Syndromes", "Brenvik syndrome", "Tolmasch syndrome"],
    ["Brands", "Quorvex", "Zintalo"],
    ["Plants", "Seeds of the common beet", "Seeds of the common beech"],
];

#[test]
fn look_alikes_are_not_equivalent() {
    assert_eq!(equal_pairs(&LOOK_ALIKES), [[""; 3]; 0]);
    for pairs in LOOK_ALIKES.chunks(4) {
        assert_eq!(equal_pairs(pairs), [[""; 3]; 0]);
    }
}

#[test]
fn rewordings_are_equivalent() {
    let pairs = [
        ["Media", "Movies", "Movie"],
        ["Rodents", "Mice", "Mouse"],
        ["Tumours", "ER+ tumour", "ER-positive tumor"],
        ["Metals", "Nonferrous scrap", "Non-ferrous scrap"],
        ["Influenza", "Influenza A virus", "Virus of influenza A"],
        ["Diabetes", "Type II diabetes", "Diabetes, type 2"],
        ["Fractures", "Femur fracture", "Fracture of the femur"],
        ["Arteries", "Renal artery", "Kidney artery"],
        ["Seats", "Sofas & stools", "Stools and sofas"],
    ];
    assert_eq!(equal_pairs(&pairs), pairs);
}

#[test]
fn refine_and_classify_tell_a_name_from_its_negation() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "Tea > Tea with milk\n");
    scratch.write("b.txt", "Tea > Tea without milk\n");
    let iris = ["with", "without"].map(|word| format!("urn:relata:category/Tea/Tea_{word}_milk"));
    scratch.write("given.rdf", crate::support::alignment_xml(&[(&iris[0], "=", &iris[1])]));
    let refined = scratch.alignment(&["refine", "a.txt", "b.txt", "given.rdf"]);
    assert!(refined.correspondences().iter().all(|cell| cell.predicate.symbol() != "="), "{refined:?}");
    assert!(scratch.succeed(&["classify", "tea with milk", "tea without milk"]).stdout.contains("\tRelated\t"));
}

#[test]
fn one_name_under_unrelated_parents_is_two_classes() {
    let [source, target] =
        ["Birds > Cranes\nTelephones > Accessories\n", "Construction machinery > Cranes\nSaddles > Accessories\n"]
            .map(|paths| format!("{COMMON}{paths}"));
    let found = matched(["a.txt", "b.txt"], [&source, &target], &[]);
    assert!(found.contains("Pencils = Pencils"), "{found:#?}");
    assert!(!found.contains("Cranes = Cranes") && !found.contains("Accessories = Accessories"), "{found:#?}");
}

#[test]
fn a_class_that_no_listed_kind_covers_goes_to_the_rest() {
    let source = format!("{COMMON}Vegetables > Carrots\nVegetables > Onions\nVegetables > Leeks\n");
    let target = format!("{COMMON}Vegetables > Carrots\nVegetables > Onions\nVegetables > Other vegetables n.e.c.\n");
    let found = matched(["a.txt", "b.txt"], [&source, &target], &[]);
    assert!(found.contains("Leeks < Other vegetables n.e.c."), "{found:#?}");
}

#[test]
fn a_shared_abbreviation_or_a_spelling_in_another_language_is_no_shared_name() {
    let class = |id, labels| format!(":{id} rdfs:subClassOf :Goods ; {labels} .");
    let source = [
        class("a", r#"rdfs:label "personal computer" ; skos:altLabel "PC""#),
        class("b", r#"rdfs:label "skirt"@en, "Rock"@de"#),
    ];
    let target = [
        class("c", r#"rdfs:label "pressure cooker" ; skos:altLabel "PC""#),
        class("d", r#"rdfs:label "rock"@en, "Fels"@de"#),
    ];
    assert_eq!(equivalences(&matched_turtle(&source.concat(), &target.concat(), &[])), [""; 0]);
}

#[test]
fn stated_matches_shared_references_and_definitions_link_unlike_names() {
    let class = |id, label, rest| format!(r#":{id} rdfs:subClassOf :Goods ; rdfs:label "{label}" ; {rest} ."#);
    let definition = r#"skos:definition "A hinged wooden frame on which wet laundry is hung to dry indoors.""#;
    let source = [
        class("a1", "growler", "skos:exactMatch b:b1"),
        class("a2", "church key", r#"obo:hasDbXref "TOOL:0042""#),
        class("a3", "winter dyke", definition),
        class("a4", "spurtle", "skos:broadMatch b:b4"),
    ];
    let target = [
        class("b1", "beer jug", ""),
        class("b2", "can piercer", "skos:closeMatch <http://purl.obolibrary.org/obo/TOOL_0042>"),
        class("b3", "clothes horse", definition),
        class("b4", "stirring tool", ""),
    ];
    let found = matched_turtle(&source.concat(), &target.concat(), &[]);
    assert_eq!(equivalences(&found), ["church key = can piercer", "growler = beer jug", "winter dyke = clothes horse"]);
    assert!(found.contains("spurtle < stirring tool"), "{found:#?}");
}

#[test]
fn any_number_of_classes_may_state_one_broader_match() {
    let source = String::from_iter((b'a'..=b't').map(|letter| {
        format!(
            ":zu{0} a owl:Class ; rdfs:label 'zu{0}ik' ; skos:broadMatch <http://b.example/whisk> .",
            letter as char
        )
    }));
    let found = matched(
        ["a.ttl", "b.ttl"],
        [&source, "<http://b.example/whisk> a owl:Class . <http://b.example/ladle> a owl:Class ."],
        &[],
    );
    assert_eq!(found.iter().filter(|cell| cell.ends_with("< whisk")).count(), 20, "{found:#?}");
}

#[test]
fn one_iri_in_two_releases_is_one_class_unless_the_sides_only_count_alike() {
    let release = |labels: [&str; 6]| {
        let classes = labels
            .iter()
            .enumerate()
            .map(|(id, label)| format!(r#":T{id} rdfs:label "{label}" ; rdfs:subClassOf :Job ."#));
        String::from_iter(classes)
    };
    let old = release(["baker", "plumber", "nurse", "tailor", "judge", "hello girl"]);
    let new = release(["baker", "plumber", "nurse", "tailor", "judge", "switchboard operator"]);
    assert!(matched(["a.ttl", "b.ttl"], [&old, &new], &[]).contains("hello girl = switchboard operator"));
    let unrelated = release(["pilot", "miner", "actor", "farmer", "dentist", "librarian"]);
    assert_eq!(equivalences(&matched(["a.ttl", "b.ttl"], [&old, &unrelated], &[])), ["Job = Job"]);
}

#[test]
fn opaque_ids_are_no_names() {
    let (scratch, classes) = (Scratch::new(), ":K201 rdfs:subClassOf :K200 . :K202 rdfs:subClassOf :K200 .");
    scratch.turtle("a.ttl", classes);
    scratch.turtle("b.ttl", &format!("@prefix : <urn:b:> . {classes}"));
    let outcome = scratch.succeed(&["match", "a.ttl", "b.ttl"]);
    assert!(
        !outcome.stdout.contains("<Cell") && outcome.stderr.contains("3 classes have no label"),
        "{}",
        outcome.stderr
    );
    assert_eq!(scratch.alignment(&["match", "a.ttl", "a.ttl"]).correspondences().len(), 3);
}

#[test]
fn borrowed_terms_are_only_context() {
    let term = |id, name, parent| format!("\n[Term]\nid: {id}\nname: {name}\nis_a: {parent}\n");
    let file = |name, terms: [String; 3]| {
        format!("ontology: {name}\n\n[Term]\nid: BFO:0000004\nname: continuant\n{}", terms.concat())
    };
    let source = [
        term("PO:0025034", "leaf", "BFO:0000004"),
        term("CHEBI:22695", "base", "BFO:0000004"),
        term("ONE:1", "tea leaf", "PO:0025034"),
    ];
    let target = [
        term("PO:0025034", "leaf", "BFO:0000004"),
        term("TWO:1", "base", "BFO:0000004"),
        term("TWO:2", "tea leaf", "PO:0025034"),
    ];
    let found = matched(["a.obo", "b.obo"], [&file("one", source), &file("two", target)], &[]);
    assert_eq!(Vec::from_iter(found), ["tea leaf = tea leaf"]);
}

#[test]
fn a_property_is_not_its_inverse() {
    let property = |name| format!(":{name} a owl:ObjectProperty ; rdfs:domain :Goods ; rdfs:range :Goods .");
    let [source, target] =
        [["hasPart", "replaces", "fits"], ["isPartOf", "replacedBy", "fits"]].map(|names| names.map(property).concat());
    assert_eq!(equivalences(&matched_turtle(&source, &target, &[])), ["fits = fits"]);
}
