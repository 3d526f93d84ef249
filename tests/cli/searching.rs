//! What `match` finds beyond the same names: homes, properties, other languages, a background; and repair.

use relata::matching::Combiner;

use crate::support::{Scratch, alignment_xml, case, linear_combiner, statements};

/// Runs `match` on two Turtle files, and gives its cells.
fn matched(source: &str, target: &str, flags: &[&str]) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.turtle("a.ttl", source);
    scratch.turtle("b.ttl", &format!("@prefix : <http://example.org/b/> . {target}"));
    Vec::from_iter(statements(&scratch.alignment(&[&["match", "a.ttl", "b.ttl"], flags].concat())))
}

/// Classes under a parent.
fn under(parent: &str, children: &str) -> String {
    children.split(' ').map(|child| format!(":{child} rdfs:subClassOf :{parent} .\n")).collect()
}

#[track_caller]
fn assert_has(found: &[String], expected: &[&str]) {
    assert!(expected.iter().all(|cell| found.iter().any(|found| found == cell)), "{expected:?} in {found:#?}");
}

#[test]
fn the_other_sides_only_root_can_be_a_home() {
    assert_has(&matched(":Apple a owl:Class .", &under("Fruit", "Banana"), &[]), &["Apple < Fruit"]);
}

#[test]
fn a_class_gets_each_of_its_most_specific_broader_classes() {
    let source = under("Stock", "PlasticToyCar RubberToy DiningTable");
    let target = [under("Goods", "Toy Car Furniture Food"), under("Furniture", "Table")].concat();
    let found = matched(&source, &target, &["--homes", "all"]);
    assert_has(&found, &["RubberToy < Toy", "DiningTable < Table"]);
    assert!(!found.contains(&"DiningTable < Furniture".into()), "that follows from the table: {found:#?}");

    // This combiner is sure of every name that has all the words of another.
    let (scratch, table) = (Scratch::new(), r#"{"bias": [-9, -2, -2, -9, -9, -9], "more_words": [0, 8, 0, 0, 0, 0]}"#);
    let combiner = scratch.write("words.json", linear_combiner(1, table));
    let found = matched(&source, &target, &["--combiner", combiner.to_str().unwrap()]);
    assert_eq!(found, ["DiningTable < Table", "PlasticToyCar < Car", "PlasticToyCar < Toy", "RubberToy < Toy"]);
}

#[test]
fn homes_that_follow_from_an_equivalence_are_stated_on_request() {
    let [source, target, _] = case("transport");
    let found = |homes| statements(&Scratch::new().alignment(&["match", &source, &target, "--homes", homes]));
    assert!(found("all").contains("Driver > BusDrivers") && !found("new").contains("Driver > BusDrivers"));
}

#[test]
fn acronyms_meet_their_expansions() {
    let source = under("Person", "ChiefExecutiveOfficerAssistant Accountant");
    assert_has(
        &matched(&source, &under("Person", "CEO_Assistant Gardener"), &[]),
        &["ChiefExecutiveOfficerAssistant = CEO_Assistant"],
    );
}

#[test]
fn properties_match_by_name_domain_and_range() {
    let classes = ":Book a owl:Class . :Person a owl:Class . :Shop a owl:Class . :Planet a owl:Class .";
    let property = |name, kind, domain, range| {
        format!(":{name} a owl:{kind}Property ; rdfs:domain :{domain} ; rdfs:range {range} .")
    };
    let source = [
        property("hasAuthor", "Object", "Book", ":Person"),
        property("owner", "Object", "Shop", ":Person"),
        property("title", "Datatype", "Book", "rdfs:Literal"),
        property("price", "Datatype", "Book", "rdfs:Literal"),
    ];
    let target = [
        property("author", "Object", "Book", ":Person"),
        property("owner", "Object", "Planet", ":Book"),
        property("has_a_title", "Datatype", "Book", "rdfs:Literal"),
        property("price", "Object", "Book", ":Shop"),
    ];
    let found = matched(&(source.concat() + classes), &(target.concat() + classes), &[]);
    let properties: Vec<_> = found.iter().filter(|cell| cell.starts_with(char::is_lowercase)).collect();
    assert_eq!(properties, ["hasAuthor = author", "title = has_a_title"]);
}

#[test]
fn a_background_lends_its_synonyms_and_hierarchy() {
    let scratch = Scratch::new();
    let background =
        r#":x a owl:Class ; rdfs:label "zorblax" ; skos:altLabel "garden hose" . :Quimby rdfs:subClassOf :Chair ."#;
    let background = scratch.turtle("background.ttl", background);
    let (source, target) = (under("Stock", "Zorblax Quimby Lamp"), under("Stock", "GardenHose Chair Lamp"));
    let found = matched(&source, &target, &["--background", background.to_str().unwrap(), "--homes", "all"]);
    assert_has(&found, &["Zorblax = GardenHose", "Quimby < Chair"]);
    assert!(!matched(&source, &target, &[]).contains(&"Zorblax = GardenHose".into()));
}

#[test]
fn an_equivalence_that_would_merge_classes_is_weakened() {
    let found = matched(&under("Violin", "Trumpet"), &under("Trumpet", "Violin"), &[]);
    let equal = found.iter().filter(|cell| cell.contains('=')).count();
    assert!(equal == 1 && found.len() == 2, "{found:#?}");
}

#[test]
fn refine_leaves_no_class_under_two_disjoint_ones() {
    let scratch = Scratch::new();
    scratch.turtle("b.ttl", &format!("@prefix : <urn:b/> . {}", under("Fruit", "Tomato")));
    let iris = ["Tomato", "Fruit"].map(|name| [format!("http://example.org/{name}"), format!("urn:b/{name}")]);
    scratch.write("given.rdf", alignment_xml(&iris.each_ref().map(|[a, b]| (&**a, "=", &**b))));
    // Both pairs are equivalent until the statement sets them in conflict.
    let counts = |statement: &str| {
        scratch.turtle("a.ttl", &format!("{} :Fruit a owl:Class {statement} .", under("Vegetable", "Tomato")));
        let found = statements(&scratch.alignment(&["refine", "a.ttl", "b.ttl", "given.rdf"]));
        found.iter().filter(|cell| cell.contains('=')).count()
    };
    assert_eq!([counts(""), counts("; owl:disjointWith :Vegetable")], [2, 1]);
}

#[test]
fn the_words_choose_the_model_whatever_the_tags_say() {
    let scratch = Scratch::new();
    let labelled = |labels: [&str; 5], tag| {
        let classes = labels
            .iter()
            .enumerate()
            .map(|(number, label)| format!(r#":{tag}{number} a skos:Concept ; skos:prefLabel "{label}"@{tag} ."#));
        String::from_iter(classes)
    };
    scratch.turtle("english.ttl", &labelled(["bicycle", "airplane", "hospital", "refrigerator", "cheese"], "de"));
    scratch.turtle("german.ttl", &labelled(["Fahrrad", "Flugzeug", "Krankenhaus", "Kühlschrank", "Käse"], "en"));
    assert!(!scratch.succeed(&["match", "english.ttl", "english.ttl"]).stderr.contains("multilingual"));
    let found = statements(&scratch.alignment(&["match", "english.ttl", "german.ttl"]));
    assert_eq!(Vec::from_iter(found), [0, 1, 2, 3, 4].map(|number| format!("de{number} = en{number}")));
}

#[test]
fn each_correspondence_says_why() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    scratch.succeed(&["match", &source, &target, "-o", "found.tsv"]);
    let table = scratch.read("found.tsv");
    let row = |class: &str| table.lines().find(|line| line.contains(class)).unwrap();
    assert!(row("Airports").contains("LexicalMatching") && row("Cockpit").contains("CompositeMatching"), "{table}");
}

#[test]
fn combiners_of_formats_1_and_2_give_the_probabilities_that_their_tables_say() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let table = r#"{"bias": [-2, -9, -9, -9, -9, -9], "same_name": [3, 0, 0, 0, 0, 0]}"#;
    for format in [1, 2] {
        let old = scratch.write("old.json", linear_combiner(format, table));
        let found = scratch.alignment(&["match", &source, &target, "--combiner", "old.json"]);
        assert!(
            statements(&found).contains("Airport = Airports") && !statements(&found).contains("Automobile = Cars"),
            "{found:#?}"
        );
        // Each side adds -2 + 3 to the log odds.
        let airport = found.correspondences().iter().find(|cell| cell.source.ends_with("Airport")).unwrap();
        assert!((airport.confidence - (1.0 + (-2.0_f32).exp()).recip()).abs() < 1e-3, "{airport:?}");
        scratch.write("new.json", Combiner::from_path(&old).unwrap().to_json().unwrap());
        assert_eq!(scratch.alignment(&["match", &source, &target, "--combiner", "new.json"]), found);
    }
}

#[test]
fn every_feature_of_format_2_is_still_read() {
    const FEATURES: &str = "bias same_name shared_words spelling words_met words_alike compound more_words list_item \
        list_length name_length redundant_words path_covers path_covers_path same_path ancestor_name meaning \
        close_meaning path_meaning parents_meaning other_kind ancestor_meaning wordnet_same wordnet_kind wordnet_part \
        wordnet_sibling wordnet_unrelated wordnet_same_word wordnet_kind_word typer_equal typer_narrower typer_part \
        typer_sibling anchor anchored_elsewhere has_namesake better_namesake shared_rare_words meaning_gap \
        path_meaning_gap mutual_best synonym_words swapped_words contrasting_words common_extra_words agreement \
        inherited_anchor below_inherited_anchor outside_inherited_anchor siblings_inside children_inside head_of_many \
        side_size is_leaf descendants has_partners partners home_of_others rival_equal better_equal better_home \
        finer_home ancestor_paired ancestors_paired prior_equal prior_narrower prior_part prior_sibling";
    let open = |features: &str| {
        let rows = Vec::from_iter(features.split(' ').map(|name| format!(r#""{name}": [1, 2, 3, 4, 5, 6]"#))).join(",");
        let json = linear_combiner(2, &format!("{{{rows}}}"));
        Combiner::from_path(&Scratch::new().write("old.json", json))
    };
    let migrated: serde_json::Value = serde_json::from_str(&open(FEATURES).unwrap().to_json().unwrap()).unwrap();
    assert_eq!(migrated["search"]["features"].as_array().unwrap().len(), 68);
    assert!(open("bias luck").unwrap_err().to_string().contains("`luck` is not a feature"));
}

#[test]
fn recall_counts_the_reference_pairs_that_the_search_holds() {
    let printed =
        Scratch::new().succeed(&["model", "recall", concat!(env!("CARGO_MANIFEST_DIR"), "/testcases")]).stdout;
    for line in printed.lines().skip(1) {
        let counts: Vec<usize> = line.split_whitespace().skip(1).map(|count| count.parse().unwrap()).collect();
        let [expected, candidates, found, screened, kept] = counts[..] else { panic!("{printed}") };
        assert!(screened <= candidates && kept <= found && found <= expected && 10 * kept >= 8 * expected, "{printed}");
    }
    assert_eq!(printed.lines().count(), 3);
}

#[test]
fn melts_parameters_rule_kinds_of_entity_out() {
    let scratch = Scratch::new();
    let ontology = ":Book a owl:Class . :author a owl:ObjectProperty . :title a owl:DatatypeProperty .";
    for file in ["source", "target"] {
        scratch.turtle(&format!("case/{file}.rdf"), ontology);
    }
    scratch.write("case/reference.rdf", alignment_xml(&[]));
    let found = |parameters: &str| {
        scratch.write("case/parameters.rdf", parameters.replace('@', "http://oaei.ontologymatching.org/matching"));
        scratch.json(&["evaluate", "case", "--json"])["cases"][0]["scores"]["exact"]["found"].as_u64().unwrap()
    };
    assert_eq!(
        ["{}", r#"{"@Classes": false}"#, r#"{"@Classes": false, "@DataProperties": "false"}"#].map(found),
        [3, 2, 1]
    );
}

#[test]
fn a_translated_source_gives_pairs_across_languages() {
    let scratch = Scratch::new();
    scratch.write("en.txt", "1 - Food\n2 - Food > Cheese\n3 - Food > Bread\n");
    scratch.write("de.txt", "3 - Essen > Brot\n1 - Essen\n2 - Essen > Quark\n");
    scratch.succeed(&["corpus", "paths=en.txt,de=de.txt", "--held-out", "0", "--pairs", "500", "-o", "corpus"]);
    let pairs = scratch.read("corpus/training.tsv");
    assert!(
        pairs.lines().any(|line| line == "bread\tbrot\t=") && pairs.lines().any(|line| line == "brot\tfood\t<"),
        "{pairs}"
    );
    scratch.write("other.txt", "Möbel > Stühle");
    assert!(scratch.run(&["corpus", "paths=en.txt,de=other.txt", "-o", "other"]).error().contains("names none"));
}
