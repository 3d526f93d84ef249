//! OWL's own syntaxes and spreadsheets give what RDF gives.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::ontology::Ontology;

use crate::obo::{GRAPHS, OBO};
use crate::support::{Scratch, alignment_xml, case};

const TURTLE: &str = r#":body a owl:Ontology .
:Limb a owl:Class ; rdfs:label "limb"@en, "Glied"@de, "" ; owl:equivalentClass [ owl:unionOf ( :Arm :Leg ) ] .
:Arm owl:disjointWith :Leg ; a owl:Class . :Leg a owl:Class ; skos:altLabel "lower & hind limb" .
:Knee rdfs:subClassOf :Joint, [ owl:onProperty :part_of ; owl:someValuesFrom :Leg ] .
:Old a owl:Class ; owl:deprecated true .
:part_of a owl:ObjectProperty ; rdfs:range :Limb ; owl:inverseOf :has_part . :has_part a owl:ObjectProperty .
:length a owl:DatatypeProperty ; rdfs:domain :Limb ."#;

const FUNCTIONAL: &str = r#"# Saved by hand (with a bracket left open
Prefix(:=<http://example.org/>)
Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>)
Ontology(<http://example.org/body>
Declaration(Class(:Old))
AnnotationAssertion(owl:deprecated :Old "true"^^xsd:boolean)
AnnotationAssertion(rdfs:label :Limb "limb"@en)
AnnotationAssertion(rdfs:label :Limb "Glied"@de)
AnnotationAssertion(<http://www.w3.org/2004/02/skos/core#altLabel> :Leg "lower & hind limb")
EquivalentClasses(ObjectUnionOf(:Arm :Leg) :Limb)
DisjointClasses(:Arm :Leg)
SubClassOf(:Knee :Joint)
SubClassOf(:Knee ObjectSomeValuesFrom(:part_of :Leg))
ObjectPropertyRange(:part_of :Limb)
InverseObjectProperties(:part_of :has_part)
DataPropertyDomain(:length :Limb)
)"#;

const OWL_XML: &str = r##"<?xml version="1.0"?>
<!DOCTYPE Ontology [<!ENTITY xsd "http://www.w3.org/2001/XMLSchema#">]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org" ontologyIRI="http://example.org/body">
  <Prefix name="" IRI="http://example.org/"/>
  <Declaration><Class IRI="/Old"></Class></Declaration>
  <AnnotationAssertion><AnnotationProperty IRI="http://www.w3.org/2002/07/owl#deprecated"/><IRI>/Old</IRI>
    <Literal datatypeIRI="&xsd;boolean">true</Literal></AnnotationAssertion>
  <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>/Limb</IRI><Literal/></AnnotationAssertion>
  <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><AbbreviatedIRI>:Limb</AbbreviatedIRI>
    <Literal xml:lang="en">limb</Literal></AnnotationAssertion>
  <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>/Limb</IRI>
    <Literal xml:lang="de" datatypeIRI="http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral">Glied</Literal></AnnotationAssertion>
  <AnnotationAssertion><AnnotationProperty IRI="http://www.w3.org/2004/02/skos/core#altLabel"/><IRI>/Leg</IRI>
    <Literal>lower <![CDATA[&]]> hind limb</Literal></AnnotationAssertion>
  <EquivalentClasses><Class IRI="/Limb"/><ObjectUnionOf><Class IRI="/Arm"/><Class abbreviatedIRI=":Leg"/></ObjectUnionOf></EquivalentClasses>
  <DisjointClasses><Class IRI="/Arm"/><Class IRI="/Leg"/></DisjointClasses>
  <SubClassOf><Class IRI="/Knee"/><Class IRI="http://example.org/Joint"/></SubClassOf>
  <SubClassOf><Class IRI="/Knee"/><ObjectSomeValuesFrom><ObjectProperty IRI="/part_of"/><Class IRI="/Leg"/></ObjectSomeValuesFrom></SubClassOf>
  <ObjectPropertyRange><ObjectProperty IRI="/part_of"/><Class IRI="/Limb"/></ObjectPropertyRange>
  <InverseObjectProperties><ObjectProperty IRI="/part_of"/><ObjectProperty IRI="/has_part"/></InverseObjectProperties>
  <DataPropertyDomain><DataProperty IRI="/length"/><Class IRI="/Limb"/></DataPropertyDomain>
</Ontology>"##;

const MANCHESTER: &str = r#"Prefix: : <http://example.org/>
Ontology: <http://example.org/body>
Class: :Limb
    Annotations: rdfs:label "limb"@en, rdfs:label "Glied"@de
    EquivalentTo: :Arm or :Leg
Class: :Leg
    Annotations: <http://www.w3.org/2004/02/skos/core#altLabel> "lower & hind limb"
    DisjointWith: :Arm
Class: :Knee
    SubClassOf: :Joint, :part_of some :Leg
ObjectProperty: :part_of
    Range: :Limb
    InverseOf: :has_part
DataProperty: :length
    Domain: :Limb"#;

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Ontology {
    Ontology::from_path(Scratch::new().write("a.owl", content)).unwrap()
}

/// Each class by its way from the top.
fn paths(ontology: &Ontology) -> BTreeSet<String> {
    let path = |class| {
        let mut steps: Vec<_> =
            [class].into_iter().chain(ontology.ancestors(class)).map(|step| ontology[step].name()).collect();
        steps.reverse();
        steps.join(" > ")
    };
    (0..ontology.classes().len()).map(path).collect()
}

#[test]
fn the_syntaxes_of_owl_give_the_ontology_that_turtle_gives() {
    let expected = Ontology::from_path(Scratch::new().turtle("a.ttl", TURTLE)).unwrap();
    assert_eq!((expected.classes().len(), expected.properties().len(), expected.disjoint_sets().len()), (5, 3, 1));
    for text in [FUNCTIONAL, OWL_XML, MANCHESTER] {
        assert_eq!(read(text), expected, "{text}");
        assert_eq!(read(format!("\u{feff}\n{text}").replace('\n', "\r\n")), expected, "{text}");
    }
}

#[test]
fn a_taxonomy_is_the_same_in_every_layout_of_a_sheet() {
    let expected =
        ["food", "food > jams, jellies", "home", "home > cables >2 m", "home > seats", "home > seats > sofas"];
    for sheet in [
        "Food > Jams, Jellies\nHome > Seats > Sofas\nhome>Cables >2 m\n",
        "Food > Jams, Jellies\nＨｏｍｅ > Seats > Sofas\nHome. > Seats\nHome > Cables >2 m\n",
        "# Version 3\n7 - Food > Jams, Jellies\n8 - Home > Seats > Sofas\n9 - Home > Cables >2 m\n",
        "Our shop\n\nCategory\n\"Food > Jams, Jellies\"\nHome > Seats > Sofas\nHome > Cables >2 m",
        "[Draft] Our shop,\n,\nBreadcrumb,Count\n\"Food > Jams, Jellies\",4\nHome › Seats › Sofas,5\nHome > Cables >2 m,6\nTotal,15",
        "sku;path\n1;Food/Jams, Jellies\n2;Food/Jams, Jellies\n3;/Home/Seats/Sofas\n4;Home/Cables >2 m",
        "7\tFood > Jams, Jellies\n8\tHome > Seats > Sofas\n9\tHome > Cables >2 m",
        "sep=;\nExport;2024;\nLevel 1;Level 2;Level 3\nFood;Jams, Jellies;\nHome;Seats;Sofas\n;Cables >2 m;\n;;",
        "L3\tOwner\tL2\tL1\n\tAda\t\tFood\n\tAda\tJams, Jellies\n\tBo\tSeats\tHome\nSofas\tBo\n\tBo\tCables >2 m",
        "Department,Category,Sub-Category\nFood,\"Jams, Jellies\"\nHome,Seats,Sofas\nHome,Cables >2 m",
        "Category,Subcategory,Name\nFood,,\"Jams, Jellies\"\nHome,Seats,Sofas\nHome,,Cables >2 m",
        "Home\n\tSeats\n\t\tSofas\n\tCables >2 m\nFood\n\tJams, Jellies",
        "Code;Tier;Name\nA;1;Food\nA1;2;Jams, Jellies\nB;1;Home\nB1;2;Seats\nB11;3;Sofas\nB2;2;Cables >2 m",
        "ID;ParentID;Label\n6;4.0;Sofas\n1;;Food\n2;1.0;Jams, Jellies\n3;NULL;Home\n4;3.0;Seats\n5;3.0;Cables >2 m",
        "id;under;name\n1;0;Food\n2;1;Jams, Jellies\n3;0;Home\n4;3;Seats\n5;3;Cables >2 m\n6;4;Sofas",
        "1;;Food\n2;1;Jams, Jellies\n3;;Home\n4;3;Seats\n5;3;Cables >2 m\n6;4;Sofas",
        "id;parent;name;Tier 1;Tier 2;Tier 3\n1;1;Jams, Jellies;Food;Jams, Jellies\n2;1;Sofas;Home;Seats;Sofas\n3;;Cables >2 m;Home;Cables >2 m",
        "Category|Parent category\nJams, Jellies|Food\nSeats|Home\nCables >2 m|Home\nSofas|seats",
    ] {
        let excel: Vec<_> =
            format!("\u{feff}{sheet}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Vec::from_iter(paths(&read(sheet))), expected, "{sheet}");
        assert_eq!(read(excel), read(sheet), "{sheet}");
    }
}

#[test]
fn a_category_is_one_however_its_name_is_typed() {
    assert_eq!(read("```\nMo\u{308}bel > Sofas\nmöbel\u{a0}>  Betten \n```"), read("Möbel > Betten\nMöbel > Sofas"));
}

#[test]
fn a_rows_iri_outlives_the_files_name_and_order_and_comes_back_as_a_trusted_pair() {
    let (scratch, [_, target, _]) = (Scratch::new(), case("transport"));
    scratch.write(
        "old.csv",
        "id,parent,label,synonyms,price\n1,,Wheeled things,,\n2,1,Bikes & Trikes,cycle|bicycle,9\n3,77,Boats,,\n",
    );
    scratch.write("new.tsv", "label\tid\tparent\nSkis\t4\t\nBikes & Trikes\t2\t1\nWheeled things\t1\t\n");
    let bikes = "urn:relata:category/2~Bikes_%26_Trikes";
    let first = scratch.succeed(&["match", "old.csv", &target]);
    assert!(first.stdout.contains(bikes), "{}", first.stdout);
    for said in ["3 rows, by their parents in `parent`; not read: `price`", "old.csv:4: the parent `77` has no row"] {
        assert!(first.stderr.contains(said), "{}", first.stderr);
    }

    let partner = Ontology::from_path(&target).unwrap()[0].iri.clone();
    scratch.write("trusted.rdf", alignment_xml(&[(bikes, "=", &partner)]));
    let second = scratch.alignment(&["match", "new.tsv", &target, "--input-alignment", "trusted.rdf"]);
    assert!(Ontology::from_path(scratch.path("new.tsv")).unwrap().find(bikes).is_some());
    assert!(second.correspondences().iter().any(|cell| cell.source == bikes && cell.target == partner));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn paths_levels_and_parents_give_one_ontology(
        tree in prop::collection::vec(("[A-Zé椅][a-z,;/&'\"_]{0,5}", any::<prop::sample::Index>()), 1..12),
        delimiter in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut rows = vec![["id", "parent", "name", "path"].map(String::from).to_vec()];
        rows[0].extend((1..=tree.len()).map(|level| format!("Level {level}")));
        for (number, (name, parent)) in (1..).zip(&tree) {
            let (name, parent) = (format!("{name} {number}"), parent.index(number));
            let mut steps: Vec<_> = rows[parent][4..].iter().filter(|step| parent > 0 && !step.is_empty()).cloned().collect();
            steps.push(name.clone());
            let path = steps.join(" > ");
            steps.resize(tree.len(), String::new());
            rows.push([vec![number.to_string(), parent.to_string(), name, path], steps].concat());
        }
        let sheet = |columns: Vec<usize>| {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(columns.iter().map(|&column| &row[column])).unwrap());
            read(writer.into_inner().unwrap())
        };
        let by_parents = sheet(vec![0, 1, 2]);
        prop_assert_eq!(by_parents.classes().len(), tree.len());
        prop_assert_eq!(&sheet((4..4 + tree.len()).chain([0]).collect()), &by_parents);
        // Without any arrow, a slash would be the separator.
        if rows.iter().any(|row| row[3].contains('>')) {
            prop_assert_eq!(&sheet(vec![3, 0]), &by_parents);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_in_one_line(
        text in prop::sample::select(&[FUNCTIONAL, OWL_XML, MANCHESTER, OBO, GRAPHS, "id,parent,label\n1,,\"A, B\"\n2,1,C > D\n"][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[ -~\n]{0,2}"), 1..4),
    ) {
        let mut text = text.to_owned();
        for (place, replacement) in edits {
            let place = place.index(text.len());
            text.replace_range(place..=place, &replacement);
        }
        if let Err(error) = Ontology::from_path(Scratch::new().write("a.owl", text)) {
            prop_assert!(error.to_string().contains("a.owl") && !error.to_string().contains('\n'));
        }
    }
}
