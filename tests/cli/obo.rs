//! OBO and OBO Graphs JSON give the ontology of their OWL release.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::ontology::Ontology;

use crate::support::Scratch;

const TURTLE: &str = r#"@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
obo:body.owl a owl:Ontology ; owl:versionInfo "2020-01" .
obo:BODY_1 rdfs:label "knee" ; oio:hasExactSynonym "genu", "the \"knee\"" ; skos:hiddenLabel "stifle" ; oio:hasNarrowSynonym "kneecap" ;
    obo:IAO_0000115 "It bends! Try it." ; rdfs:subClassOf obo:BODY_2, [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:BODY_3 ] .
obo:BODY_2 rdfs:label "joint {1}" ; oio:hasDbXref "Wikipedia:Joint" . obo:BODY_3 a owl:Class ; rdfs:label "leg" .
obo:BFO_0000050 a owl:ObjectProperty ; rdfs:label "part of" ."#;

pub const OBO: &str = r#"! Made by hand
format-version: 1.2
data-version: 2020-01
date: 2020-01-01
ontology: body

[Term] ! the first
id: BODY:1
name : knee {source=me} ! a joint
def: "It bends! \
Try it." [Book:1]
synonym: "genu" EXACT LATIN [Book:p=1,2 "[sic]"]
exact_synonym: "the \"knee\"" []
synonym: "stifle" []
synonym: "kneecap" NARROW []
is_a: BODY:2 {inferred=true, source="a ! b"} ! joint
relationship: part_of BODY:3 ! leg
relationship: part_of BODY:2 {cardinality="0"}

[Term]
name: joint {1}
id: BODY:2
xref: Wikipedia:Joint (anatomy)
creation_date: last May
relationship: checked_by PERSON:7

[Term]
id: BODY:3
name: leg

[Term]
id: BODY:4
name: shank
is_obsolete: true

[Annotation]
id: note

[Typedef]
id: checked_by
is_metadata_tag: true

[Typedef]
id: part_of
name: part of
xref: OLD:part
xref: BFO:0000050"#;

pub const GRAPHS: &str = r#"{"graphs": [{"id": "http://purl.obolibrary.org/obo/body.owl",
"meta": {"basicPropertyValues": [{"pred": "http://www.w3.org/2002/07/owl#versionInfo", "val": "2020-01"}]},
"nodes": [
  {"id": "http://purl.obolibrary.org/obo/BODY_1", "lbl": "knee", "type": "CLASS", "meta": {"definition": {"val": "It bends! Try it.", "xrefs": ["Book:1"]},
    "synonyms": [{"pred": "hasExactSynonym", "val": "genu"}, {"pred": "hasExactSynonym", "val": "the \"knee\""},
      {"pred": "hasRelatedSynonym", "val": "stifle"}, {"pred": "hasNarrowSynonym", "val": "kneecap"}]}},
  {"id": "BODY:2", "lbl": "joint {1}", "type": "CLASS", "meta": {"xrefs": [{"val": "Wikipedia:Joint"}]}},
  {"id": "BODY:3", "lbl": "leg", "type": "CLASS"},
  {"id": "BODY:4", "lbl": "shank", "type": "CLASS", "meta": {"deprecated": true}},
  {"id": "BFO:0000050", "lbl": "part of", "type": "PROPERTY"}],
"edges": [{"sub": "BODY:1", "pred": "is_a", "obj": "BODY:2"}, {"sub": "BODY:1", "pred": "BFO:0000050", "obj": "BODY:3"}]}]}"#;

fn read(content: &str) -> relata::Result<Ontology> {
    Ontology::from_path(Scratch::new().write("a.txt", content))
}

#[test]
fn both_give_the_ontology_that_their_owl_form_gives() {
    let expected = Ontology::from_path(Scratch::new().turtle("a.ttl", TURTLE)).unwrap();
    assert_eq!((read(OBO).unwrap(), read(GRAPHS).unwrap()), (expected.clone(), expected.clone()));
    assert_eq!(read(&OBO[OBO.find("[Term]").unwrap()..]).unwrap().classes(), expected.classes());
}

#[test]
fn ids_become_the_iris_of_the_owl_release() {
    for (id, iri) in [
        ("T:7", "http://purl.obolibrary.org/obo/T_7"),
        ("T:big_toe", "http://purl.obolibrary.org/obo/T#_big_toe"),
        (r"T:toe\,big", "http://purl.obolibrary.org/obo/T_toe,big"),
        ("toe", "http://purl.obolibrary.org/obo/feet#toe"),
        ("Own:big_toe", "http://feet.example/big_toe"),
        ("urn:foot:toe", "urn:foot:toe"),
    ] {
        let text = format!(
            "format-version: 1.4\nontology: feet\nidspace: Own http://feet.example/ \"ours\" ! note\n[Term]\nid: {id}\nname: toe"
        );
        assert_eq!(read(&text).unwrap()[0].iri, iri);
    }
}

#[test]
fn a_stanza_needs_one_id() {
    for (text, fault) in [
        ("[Term]\nid: T:1\n\n[Term]\nname: toe", ":4: not valid OBO: this [Term] has no id"),
        ("[Term]\nid: T:1\n\nid: T:2", "two ids"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_escaped_text_is_read_back(texts in [r#"é[a-c!{}=":\\\[,]{0,8}( [a!{]{1,3})?"#, r#"à[a-c!{}=":\\\[,]{0,8}"#], trailer in r#"( \{key="[a!}]{0,3}"\})?( ![ -\[]{0,6})?"#) {
        let [name, synonym] = texts.each_ref().map(|text| String::from_iter(text.chars().map(|c| if c.is_ascii_punctuation() { format!("\\{c}") } else { c.into() })));
        let ontology = read(&format!("[Term]\nid: T:1{trailer}\nname: {name}{trailer}\nsynonym: \"{synonym}\" EXACT []{trailer}")).unwrap();
        prop_assert_eq!(&ontology[0].iri, "http://purl.obolibrary.org/obo/T_1");
        prop_assert!(ontology[0].names.iter().map(|name| &name.label).eq(&texts), "{:?}", ontology[0].names);
    }
}
