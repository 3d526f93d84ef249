//! SSSOM that a curator can merge and publish, and alignments in the other forms that people keep them in.

use relata::alignment::Alignment;

use crate::support::{Scratch, alignment_xml, statements};

fn with_two_obo_files() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.obo", "ontology: zfa\ndata-version: 2024-05\n[Term]\nid: ZFA:1\nname: fin\n[Term]\nid: ZFA:2\nname: eye\n[Term]\nid: ZFA:3\nname: gill");
    scratch.write(
        "b.obo",
        "ontology: xao\n[Term]\nid: XAO:1\nname: limb\n[Term]\nid: XAO:2\nname: eye\n[Term]\nid: XAO:3\nname: gill",
    );
    scratch
}

#[test]
fn a_prefix_means_one_namespace_in_every_file() {
    let scratch = Scratch::new();
    let prefixes = ["http://a.example/shop#", "http://a.example/shop/", "https://a.example/shop#"].map(|namespace| {
        scratch.turtle("a.ttl", &format!("<{namespace}Lamp> a owl:Class ."));
        scratch.succeed(&["match", "a.ttl", "a.ttl", "-o", "out.tsv"]);
        scratch.read("out.tsv").lines().last().unwrap().split(':').next().unwrap().to_owned()
    });
    assert!(
        prefixes.iter().all(|prefix| prefix.starts_with("a_shop_"))
            && std::collections::BTreeSet::from(prefixes).len() == 3
    );
}

#[test]
fn registered_prefixes_are_used_and_the_sources_are_named() {
    let scratch = with_two_obo_files();
    scratch.succeed(&["match", "a.obo", "b.obo", "-o", "out.tsv"]);
    let table = scratch.read("out.tsv");
    for part in [
        "\nZFA:2\teye\tskos:exactMatch\tXAO:2\t",
        "#subject_source: \"obo:zfa.owl\"\n#subject_source_version: \"2024-05\"\n#object_source: \"obo:xao.owl\"\n",
        "#mapping_tool: relata",
    ] {
        assert!(table.contains(part) && !table.contains("sssom_version"), "{part}: {table}");
    }
}

#[test]
fn a_reviewed_row_keeps_its_provenance_through_any_number_of_runs() {
    let scratch = with_two_obo_files();
    let review = "#mapping_date: 2024-06-01
subject_id\tpredicate_id\tobject_id\tmapping_justification\tauthor_id\treviewer_label\treviewer_agreement\tcomment
zfa:1\tskos:broadMatch\tXAO:1\tsemapv:ManualMappingCuration\torcid:0000-0001\tBo\t0.5\t=see notes
ZFA:1\tskos:broadMatch\tXAO:1\tsemapv:MappingReview\tAnn Lee\t\t\t
ZFA:3\tskos:exactMatch\tXAO:3\tsemapv:LexicalMatching\t\tBo\t-1\t";
    scratch.write("0.tsv", review);
    for [input, output] in [["0.tsv", "1.tsv"], ["1.tsv", "2.tsv"]] {
        scratch.succeed(&["match", "a.obo", "b.obo", "--input-alignment", input, "-o", output]);
        let result = Alignment::from_path(scratch.path(output)).unwrap();
        let columns = ["mapping_justification", "author_id", "mapping_date", "comment", "other", "mapping_tool"];
        let mut rows = Vec::from_iter(
            result.correspondences()[0]
                .provenance
                .iter()
                .map(|row| columns.map(|name| row.get(name).unwrap_or("")).join(" ")),
        );
        rows.sort();
        assert_eq!(
            rows,
            [
                "semapv:ManualMappingCuration https://orcid.org/0000-0001 2024-06-01 =see notes  ",
                "semapv:MappingReview  2024-06-01  author_id=Ann Lee "
            ]
        );
        assert_eq!(result.correspondences()[1].provenance[0].get("mapping_tool"), Some("relata"));
        assert!(
            scratch.read(output).starts_with("#sssom_version: \"1.1\"")
                && scratch.read(output).contains("\t'=see notes")
        );
    }
    assert!(!scratch.read("1.tsv").contains("gill"));
}

#[test]
fn relatas_own_turtle_reads_back_as_the_same_cells() {
    let (scratch, [source, target]) = (with_two_obo_files(), ["a.obo", "b.obo"].map(String::from));
    scratch.write("given.tsv", "subject_id,predicate_id,object_id\nZFA:1,>,XAO:1\nZFA:2,PartOf,XAO:1");
    for name in ["out.ttl", "out.rdf"] {
        scratch.succeed(&["match", &source, &target, "--input-alignment", "given.tsv", "-o", name]);
    }
    let expected = statements(&Alignment::from_path(scratch.path("out.rdf")).unwrap());
    assert!(expected.iter().any(|cell| cell.contains(" > ")));
    assert_eq!(
        statements(&scratch.alignment(&[
            "match",
            &source,
            &target,
            "--input-alignment",
            "out.ttl",
            "--min-confidence",
            "1"
        ])),
        expected
    );
    for files in [["out.ttl", "out.rdf"], ["out.rdf", "out.ttl"]] {
        assert_eq!(scratch.json(&["evaluate", files[0], files[1], "--json"])["exact"]["f1"], 1.0);
    }
}

#[test]
fn other_forms_of_an_alignment_read_the_same() {
    let (scratch, [a, b]) = (Scratch::new(), ["http://a.example/?id=1&v=2", "http://b.example/Tea"]);
    let expected =
        Alignment::from_path(scratch.write("clean.rdf", alignment_xml(&[(&a.replace('&', "&amp;"), "<", b)]))).unwrap();
    assert_eq!(expected.correspondences()[0].source, a);
    for text in [
        alignment_xml(&[(a, "SubsumedBy", b)]),
        format!("SrcEntity\tTgtEntity\tScore\tRelation\n{a}\t{b}\t1.0\t<\n"),
        format!(
            "{}<{a}> skos:prefLabel 'oolong' ; skos:broader <http://a.example/top> ; skos:broadMatch <{b}> .",
            crate::support::PREFIXES
        ),
    ] {
        assert_eq!(
            Alignment::from_path(scratch.write("other.txt", &text)).unwrap().correspondences(),
            expected.correspondences(),
            "{text}"
        );
    }
    let literals =
        "#subject_type: rdfs literal\nsubject_label\tpredicate_id\tobject_id\ntea\tskos:exactMatch\tFOODON:1\n";
    assert!(Alignment::from_path(scratch.write("literals.tsv", literals)).unwrap().correspondences().is_empty());
}

#[test]
fn two_trusted_cells_on_one_pair_both_count() {
    let scratch = Scratch::new();
    scratch.turtle("a.ttl", ":Lamp a owl:Class .");
    scratch.turtle("b.ttl", ":lamp a owl:Class . :Light a owl:Class .");
    for relations in [["<", ">"], ["=", "not PartOf"]] {
        scratch.write(
            "given.rdf",
            alignment_xml(&relations.map(|relation| ("http://example.org/Lamp", relation, "http://example.org/Light"))),
        );
        let found = statements(&scratch.alignment(&["match", "a.ttl", "b.ttl", "--input-alignment", "given.rdf"]));
        assert!(!found.contains("Lamp = lamp"), "{found:?}");
    }
}

#[test]
fn xml_states_its_arity_and_is_always_well_formed() {
    let cells = |pairs: &[[&str; 2]]| {
        Alignment::from_iter(
            pairs
                .iter()
                .map(|[a, b]| relata::alignment::Correspondence::new(a, b, relata::alignment::Relation::Equal, 1.0)),
        )
        .to_xml()
    };
    assert!(cells(&[["a:1", "b:1"], ["a:2", "b:1"]]).contains("<type>**</type>"));
    assert_eq!(cells(&[["a:1", "b:1"], ["a:\u{7}", "b:1"]]), cells(&[["a:1", "b:1"]]));
    assert!(cells(&[["a:1", "b:1"]]).contains("<type>??</type>"));
}

#[test]
fn an_empty_result_reads_back_in_every_format() {
    let scratch = with_two_obo_files();
    for name in ["out.rdf", "out.tsv", "out.ttl"] {
        scratch.succeed(&["match", "a.obo", "b.obo", "--relations", "cohyponym", "--min-confidence", "1", "-o", name]);
        assert!(Alignment::from_path(scratch.path(name)).unwrap().correspondences().is_empty());
    }
}
