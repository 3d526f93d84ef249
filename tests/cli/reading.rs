use std::io::Write;

use relata::ontology::Ontology;

use crate::support::Scratch;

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
    let variants: [Vec<u8>; 9] = [
        xml("UTF-8").into(),
        format!("\u{feff}\n{}", xml("UTF-8")).replace('\n', "\r\n").into(),
        xml("ISO-8859-1").chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", xml("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        xml("UTF-16").into(),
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
