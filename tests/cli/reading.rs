use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::files;
use relata::matching::RelationKind;
use relata::oaei::{Input, Request, file_url};
use relata::ontology::{Ontology, Reader};

use crate::support::{Outcome, PREFIXES, Scratch, case};

fn names(ontology: &Ontology) -> Vec<Vec<&str>> {
    ontology.classes().iter().map(|class| class.names.iter().map(|name| &*name.text).collect()).collect()
}

#[test]
fn a_class_has_all_its_labels_and_synonyms_or_else_its_local_name() {
    let path = Scratch::new();
    let ontology = Ontology::from_path(path.turtle(
        "a.rdf",
        r#"@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
        :C1 a owl:Class ; rdfs:label "Auto"@de, "Motor_car"@en ; skos:altLabel "automobile" ; obo:hasRelatedSynonym [ rdfs:label "ride" ] .
        :C2 a owl:Class ; owl:deprecated true .
        :Racing-carDriver rdfs:subClassOf owl:Thing, [ a owl:Restriction ] ."#,
    ));
    assert_eq!(names(&ontology.unwrap()), [vec!["motor car", "auto", "automobile", "ride"], vec!["racing car driver"]]);
}

#[test]
fn a_part_of_restriction_gives_a_whole_and_not_a_parent() {
    let scratch = Scratch::new();
    let statements = ":Knee rdfs:subClassOf [ owl:onProperty :part_of ; owl:someValuesFrom :Leg ] . :Leg a owl:Class .";
    let ontology = Ontology::from_path(scratch.turtle("a.rdf", statements)).unwrap();
    assert_eq!((&ontology[0].wholes[..], &ontology[0].parents[..]), (&[1][..], &[][..]));
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let xml = |encoding: &str| {
        format!(
            r#"<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<rdfs:Class rdf:about="&ex;Café"/></rdf:RDF>"#
        )
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(xml("UTF-8").as_bytes()).unwrap();
    let triple = "<http://example.org/Café> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://www.w3.org/2002/07/owl#Class>";
    let variants: [Vec<u8>; 13] = [
        xml("UTF-8").into(),
        format!("\u{feff}\n{}", xml("UTF-8")).replace('\n', "\r\n").into(),
        xml("ISO-8859-1").chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", xml("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        xml("UTF-16").into(),
        xml("UTF-16BE").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("{} . # tabs", triple.replace(' ', "\t")).into(),
        format!("BASE<http://example.org/>\n{triple} ; <note> '''\n[Term]\n''' .").into(),
        format!("@prefix : <http://example.org/> . {triple} . :a = :b .").into(),
        gzip.finish().unwrap(),
        format!("{triple} .").into(),
        format!("{triple} <http://example.org/graph> .").into(),
        format!("<http://example.org/graph> {{ {triple} }}").into(),
    ];
    let scratch = Scratch::new();
    for (number, variant) in variants.iter().enumerate() {
        let ontology = Ontology::from_path(scratch.write("a.rdf", variant)).unwrap();
        assert_eq!(
            (&*ontology[0].iri, names(&ontology)),
            ("http://example.org/Café", vec![vec!["café"]]),
            "variant {number}"
        );
    }
}

#[test]
fn xml_may_use_nested_entities_references_a_base_and_comments() {
    let scratch = Scratch::new();
    let xml = r##"<!DOCTYPE rdf:RDF [
  <!-- <!ENTITY shop "wrong"> -->
  <!ENTITY shop '&host;shop'> <!ENTITY host "http://example.org/"> <!ENTITY logo SYSTEM "unused.xml">
]>
<rdf:RDF xml:base="&shop;" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <rdfs:Class rdf:ID="C1"><rdfs:label>Caf&#233; <!-- sic --><![CDATA[& &shop;]]> bar</rdfs:label></rdfs:Class>
  <rdfs:Class rdf:about="Tea &amp; Cake [süß]"><rdfs:subClassOf rdf:resource="#C1"/></rdfs:Class>
</rdf:RDF>"##;
    let turtle = r#"@base <http://example.org/shop> .
        <#C1> rdfs:label "Café & &shop; bar" . <Tea & Cake [süß]> rdfs:subClassOf <#C1> ."#;
    let ontology = Ontology::from_path(scratch.write("a.owl", xml)).unwrap();
    assert_eq!(ontology[0].iri, "http://example.org/Tea & Cake [süß]");
    assert_eq!(ontology, Ontology::from_path(scratch.turtle("b.owl", turtle)).unwrap());
}

#[test]
fn a_long_start_of_plain_triples_may_go_on_in_any_kindred_syntax() {
    let below =
        |depth| format!("<urn:c:{}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:c:{depth}>", depth + 1);
    let (scratch, start) = (Scratch::new(), String::from_iter((0..100_000).map(|depth| below(depth) + " .\n")));
    for end in [
        below(100_000) + " <urn:graph> .",
        format!("<urn:graph> {{ {} }}", below(100_000)),
        format!("{PREFIXES}<urn:c:100001> a owl:Class ;\n rdfs:subClassOf <urn:c:100000> ."),
    ] {
        let ontology = Ontology::from_path(scratch.write("deep.nt", format!("{start}{end}"))).unwrap();
        assert_eq!(ontology.ancestors(ontology.find("urn:c:100001").unwrap()).count(), 100_001, "{end}");
    }
}

#[test]
fn standard_input_and_file_urls_stand_for_files() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    let url = file_url(&scratch.write("my files/ziel é.rdf", std::fs::read(&target).unwrap())).unwrap();
    let piped = Outcome::of(scratch.command(&["match", "-", &url]).stdin(std::fs::File::open(&source).unwrap()));
    assert_eq!(piped.stdout, scratch.succeed(&["match", &source, &target]).stdout, "{}", piped.stderr);
}

/// An ontology whose imports are found in each of the three ways, and three that are not found.
fn modules(scratch: &Scratch, elsewhere: &str) -> std::path::PathBuf {
    let part =
        |name: &str| format!(":{name} rdfs:subClassOf _:r . _:r owl:onProperty :partOf ; owl:someValuesFrom :Car .");
    let catalog = format!(
        r#"<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group xml:base="lib/">
        <uri name="http://example.org/listed" uri="my%20parts.ttl"/><uri name="http://example.org/far" uri="{elsewhere}"/>
        </group></catalog>"#
    );
    scratch.write("catalog-v001.xml", catalog);
    scratch.turtle("lib/my parts.ttl", &format!("{} :listed owl:imports <bikes.obo>, :main .", part("Wheel")));
    scratch.write("lib/bikes.obo", "format-version: 1.2\n\n[Term]\nid: B:1\nname: bicycle\n");
    scratch.turtle("beside.owl", ":beside a owl:Ontology . :Car rdfs:subClassOf _:r . _:r owl:onProperty :partOf ; owl:someValuesFrom :Train . :Train a owl:Class .");
    scratch.turtle("namesake.ttl", ":other a owl:Ontology . :Stranger a owl:Class .");
    let imports = format!(":main a owl:Ontology ; owl:imports :listed, :beside, :namesake, :far, <{elsewhere}> .");
    scratch.turtle("main.ttl", &format!("{imports} :Car a owl:Class ."))
}

#[test]
fn imports_come_from_local_files_and_the_rest_are_named_and_never_fetched() {
    let (scratch, [_, target, _]) = (Scratch::new(), case("transport"));
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let elsewhere = format!("http://{}/remote.owl", listener.local_addr().unwrap());
    let ontology = Ontology::from_path(modules(&scratch, &elsewhere)).unwrap();
    assert_eq!(names(&ontology), [["car"], ["train"], ["wheel"], ["bicycle"]]);
    assert_eq!((&ontology[0].wholes[..], &ontology[2].wholes[..]), (&[1][..], &[0][..]));

    let said = scratch.succeed(&["match", "main.ttl", &target, "--quiet"]).stderr;
    let left_out = format!("imports left out: {elsewhere}, http://example.org/far, http://example.org/namesake;");
    assert!(said.contains(&left_out), "{said}");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_strangers_ontology_imports_nothing_and_no_side_imports_the_other() {
    let scratch = Scratch::new();
    let [source, target] = [modules(&scratch, "urn:nowhere"), scratch.path("beside.owl")].map(Input::File);
    let request = Request { source, target, input_alignment: None, parameters: None };
    let (kinds, folder) = (&RelationKind::DEFAULT, &scratch.path(""));
    assert_eq!(
        names(&request.read(&Reader::default().untrusted(), kinds, folder, 1 << 20).unwrap().ontologies[0]),
        [["car"]]
    );
    assert_eq!(
        names(&request.read(&Reader::default(), kinds, folder, 1 << 20).unwrap().ontologies[0]),
        [["car"], ["wheel"], ["bicycle"]]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_is_the_same_wherever_the_chunks_end(padding in 65_520..65_540_usize, rest in "[aé椅🪑\r\n]{0,24}", is_wide: bool) {
        let text = "x".repeat(if is_wide { padding / 2 } else { padding }) + &rest;
        let wide = || format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let scratch = Scratch::new();
        let path = scratch.write("a.txt", if is_wide { wide() } else { text.clone().into_bytes() });
        let mut lines = Vec::new();
        files::Text::open(&path).unwrap().for_each_line(|line| {
            lines.push(line.to_owned());
            Ok(())
        }).unwrap();
        let plain = text.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert!(lines.iter().eq(plain.lines()) && files::read_text(&path).unwrap() == plain);
    }
}
