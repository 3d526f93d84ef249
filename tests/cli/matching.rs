use oxrdfio::{JsonLdProfileSet, RdfFormat, RdfParser, RdfSerializer};

use crate::support::{Scratch, alignment_xml, case, statements};

#[test]
fn a_fine_taxonomy_finds_its_equals_and_homes_in_a_coarse_one() {
    let [source, target, _] = case("instruments");
    let alignment = Scratch::new().alignment(&["match", &source, &target]);
    let found = statements(&alignment);
    for expected in [
        "Guitars = Guitar",
        "Violins < StringInstrument",
        "Trumpets < BrassInstrument",
        "Cymbals < PercussionInstrument",
    ] {
        assert!(found.contains(expected), "{expected} is not in {found:#?}");
    }
    assert!(!found.contains("Trumpets < StringInstrument"), "a second home must be nearly as likely as the first");
    assert!(alignment.correspondences().iter().all(|cell| (0.0..=1.0).contains(&cell.confidence)));
}

#[test]
fn synonyms_match_and_subsumptions_are_stated_unless_implied() {
    let [source, target, _] = case("transport");
    let found = statements(&Scratch::new().alignment(&["match", &source, &target]));
    for expected in [
        "Helicopter < Aircraft",
        "Automobile = Cars",
        "Truck = Lorries",
        "RailwayStation = TrainStations",
        "Cockpit PartOf Aircraft",
    ] {
        assert!(found.contains(expected), "{expected} is not in {found:#?}");
    }
    assert!(!found.contains("Driver > BusDrivers"));
}

#[test]
fn relations_limits_what_is_looked_for() {
    let [source, target, _] = case("transport");
    for (kinds, symbols) in [
        ("equivalence", &["="][..]),
        ("subsumption", &["<", ">"]),
        ("part-of", &["PartOf", "HasA"]),
        ("cohyponym", &["Related"]),
    ] {
        let alignment = Scratch::new().alignment(&["match", &source, &target, "--relations", kinds]);
        assert!(!alignment.correspondences().is_empty(), "{kinds}");
        assert!(alignment.correspondences().iter().all(|cell| symbols.contains(&cell.predicate.symbol())), "{kinds}");
    }
}

#[test]
fn syntax_order_and_threads_do_not_change_a_byte() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let expected = scratch.succeed(&["match", &source, &target]).stdout;
    let parser = RdfParser::from_format(RdfFormat::RdfXml).for_reader(std::fs::File::open(&source).unwrap());
    let quads: Vec<_> = parser.map(Result::unwrap).collect();
    let json_ld = RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() };
    for (format, threads) in [(RdfFormat::Turtle, "1"), (RdfFormat::NTriples, "3"), (json_ld, "8")] {
        let mut writer = RdfSerializer::from_format(format).for_writer(Vec::new());
        quads.iter().rev().for_each(|quad| writer.serialize_quad(quad).unwrap());
        scratch.write("other.rdf", writer.finish().unwrap());
        assert_eq!(
            scratch.succeed(&["match", "other.rdf", &target, "--threads", threads]).stdout,
            expected,
            "{format}"
        );
    }
}

#[test]
fn iris_come_back_exactly_as_read() {
    let scratch = Scratch::new();
    let iri = "http://example.org/Kids'_Sofas,_Chairs_&_Möbel%20[1]";
    let class = format!(r#"<owl:Class rdf:about="{}"/>"#, iri.replace('&', "&amp;"));
    let namespaces =
        r#"xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#""#;
    scratch.write("a.rdf", format!("<rdf:RDF {namespaces}>{class}</rdf:RDF>"));
    let alignment = scratch.alignment(&["match", "a.rdf", "a.rdf"]);
    let cells: Vec<_> =
        alignment.correspondences().iter().map(|cell| [&cell.source, cell.predicate.symbol(), &cell.target]).collect();
    assert_eq!(cells, [[iri, "=", iri]]);
}

#[test]
fn no_matches_give_a_valid_empty_alignment_and_the_reason() {
    let scratch = Scratch::new();
    scratch.turtle("a.rdf", ":Volcano a owl:Class .");
    scratch.turtle("b.rdf", ":Mortgage a owl:Class .");
    scratch.turtle("facts.rdf", ":knows a owl:ObjectProperty .");
    for (target, reason) in
        [("b.rdf", "no pair of classes is likely enough"), ("facts.rdf", "facts.rdf has no classes")]
    {
        assert!(scratch.succeed(&["match", "a.rdf", target, "-o", "out.rdf"]).stderr.contains(reason));
        assert!(relata::alignment::Alignment::from_path(scratch.path("out.rdf")).unwrap().correspondences().is_empty());
    }
}

#[test]
fn trusted_pairs_stay_and_take_their_classes() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let [truck, cars] = ["source#Truck", "target#Cars"].map(|name| format!("http://example.org/transport/{name}"));
    scratch.write("trusted.rdf", alignment_xml(&[(&truck, "=", &cars), ("hasWheel", "~", "wheels")]));
    let found = statements(&scratch.alignment(&["match", &source, &target, "--input-alignment", "trusted.rdf"]));
    let has = |statement| found.contains(statement);
    assert!(has("Truck = Cars") && has("hasWheel ~ wheels") && has("Airport = Airports"), "{found:#?}");
    assert!(!has("Truck = Lorries") && !has("Automobile = Cars"), "{found:#?}");
}

#[test]
fn names_in_a_script_that_the_model_lacks_are_not_all_equal() {
    let scratch = Scratch::new();
    scratch.turtle("a.rdf", ":椅 a owl:Class . :螃蟹 a owl:Class . :咖啡 a owl:Class .");
    scratch.turtle("b.rdf", ":锅 a owl:Class . :飓飚 a owl:Class . :咖啡 a owl:Class .");
    let found = statements(&scratch.alignment(&["match", "a.rdf", "b.rdf", "--relations", "equivalence"]));
    assert_eq!(Vec::from_iter(found), ["咖啡 = 咖啡"]);
}

#[test]
fn a_cycle_in_the_hierarchy_is_matched_like_any_other() {
    let scratch = Scratch::new();
    scratch.turtle(
        "a.rdf",
        ":Oak rdfs:subClassOf :Tree . :Tree rdfs:subClassOf :Plant, :Tree . :Plant rdfs:subClassOf :Oak .",
    );
    let found = statements(&scratch.alignment(&["match", "a.rdf", "a.rdf"]));
    assert_eq!(Vec::from_iter(found), ["Oak = Oak", "Plant = Plant", "Tree = Tree"]);
}

#[test]
fn min_confidence_leaves_out_weaker_cells_and_changes_no_other() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("instruments"));
    let all = scratch.alignment(&["match", &source, &target]);
    let sure = scratch.alignment(&["match", &source, &target, "--min-confidence", "0.85"]);
    let expected: Vec<_> = all.correspondences().iter().filter(|cell| cell.confidence >= 0.85).cloned().collect();
    assert!((1..all.correspondences().len()).contains(&expected.len()));
    assert_eq!(sure.correspondences(), expected);
    assert_eq!(scratch.run(&["match", &source, &target, "--min-confidence", "85"]).code, Some(2));
}

#[test]
fn a_confidence_does_not_depend_on_the_relations_asked_for() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let all = scratch.alignment(&["match", &source, &target]);
    for kind in ["equivalence", "subsumption"] {
        let some = scratch.alignment(&["match", &source, &target, "--relations", kind]);
        assert!(some.correspondences().iter().all(|cell| all.correspondences().contains(cell)), "{kind}");
    }
}

#[test]
fn only_benchmarks_guess_what_a_reference_lists() {
    let scratch = Scratch::new();
    let properties = String::from_iter((0..10).map(|number| format!(":link{number} a owl:ObjectProperty .")));
    scratch.turtle("case/source.rdf", &format!(":Violin a owl:Class . :Chair a owl:Class . {properties}"));
    scratch.turtle("case/target.rdf", &format!(":MusicalInstrument a owl:Class . :Chair a owl:Class . {properties}"));
    scratch.write("case/reference.rdf", alignment_xml(&[]));
    assert!(
        statements(&scratch.alignment(&["match", "case/source.rdf", "case/target.rdf"]))
            .contains("Violin < MusicalInstrument")
    );
    let has_subsumptions = |flags: &[&str]| {
        scratch.json(&[&["evaluate", "case", "--json"], flags].concat())["pooled"]["by_relation"].get("<").is_some()
    };
    assert_eq!([has_subsumptions(&[]), has_subsumptions(&["--homes", "new"])], [false, true]);
}

#[test]
fn a_tiny_source_is_not_flooded_with_unrelated_classes() {
    let scratch = Scratch::new();
    let organs = ["liver", "kidney", "lung", "heart", "spleen", "stomach", "pancreas", "bladder", "colon", "thyroid"];
    let parts = ["artery", "vein", "nerve", "capsule", "epithelium", "ligament", "lymph node", "stroma"];
    let paths = organs.iter().flat_map(|organ| parts.map(|part| format!("anatomy > {organ} > {organ} {part}\n")));
    let homonyms = "anatomy > organ > chest organ > heart\nanatomy > uterus > uterine horn\n";
    scratch.write("large.txt", String::from_iter(paths) + homonyms);
    for tiny in [
        "Musical instruments > Violins\nMusical instruments > Cellos\n",
        "Music > Violins\nMusic > Drums\n",
        "Conference > Session Chair\nConference > Subject Area\n",
    ] {
        scratch.write("tiny.txt", tiny);
        assert_eq!(statements(&scratch.alignment(&["match", "tiny.txt", "large.txt"])), [].into());
    }
}

#[test]
fn descriptions_are_read_and_codes_are_written() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "code,parent,name,description\n01,,Fruit,\n011,01,Apples,\"Crisp, round fruit\"\n");
    scratch.turtle("b.ttl", r#":x skos:prefLabel "apple" ; skos:notation "A|1" ; skos:broader :Fruit ."#);
    scratch.succeed(&["match", "a.csv", "b.ttl", "-o", "found.tsv"]);
    assert!(scratch.read("found.tsv").contains("\tsubject_notation=011|object_notation=A%7C1\n"));
    let sheet = relata::ontology::Ontology::from_path(scratch.path("a.csv")).unwrap();
    assert!(sheet.classes().iter().any(|class| class.definition() == Some("Crisp, round fruit")));
}
