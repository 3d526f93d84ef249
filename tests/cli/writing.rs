//! SSSOM and Turtle out, and other tools' alignments in.

use std::collections::BTreeSet;

use oxrdfio::{RdfFormat, RdfParser};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relata::alignment::{Alignment, Correspondence, Format, Predicate, Relation};
use relata::ontology::Ontology;

use crate::support::{Scratch, alignment_xml, case, statements};

const SSSOM: &str = "#curie_map:\n#  a: \"http://a/\"\n#  b: http://b/#\n#creator_label: [Ann, Bo]
subject_id\tsubject_label\tpredicate_id\tpredicate_modifier\tobject_id\tconfidence
a:Oak\tOak, \u{e9}\tskos:broadMatch\t\tb:Tree\t0.75
a:Elm\tElm\towl:equivalentClass\tNot\tb:Tree\t
a:Ash\tAsh\tskos:closeMatch\t\tb:Tree\t0.5
a:Yew\tYew\tskos:exactMatch\t\tsssom:NoTermFound\t1
";

fn read(name: &str, content: impl AsRef<[u8]>) -> relata::Result<Alignment> {
    Alignment::from_path(Scratch::new().write(name, content))
}

/// As a spreadsheet saves a table: every row as wide as the widest, quoted where need be, with CRLF.
fn saved_again(table: &str, separator: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for line in table.lines().chain(["", ""]) {
        writer.write_record(line.split('\t').chain(std::iter::repeat("")).take(10)).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// Two sides with an entity of every kind, and an alignment of them.
fn write_mixed(scratch: &Scratch, cells: &[(&str, &str, &str)]) {
    for side in ["s", "t"] {
        let statements = format!(
            ":{side}A a owl:Class ; rdfs:label '=1+1' . :{side}B a owl:Class ; rdfs:label 'the \"b\"' . :{side}C a skos:Concept .
             :{side}o a owl:ObjectProperty . :{side}d a owl:DatatypeProperty ."
        );
        scratch.turtle(&format!("{side}.ttl"), &statements);
    }
    let iri = |name| format!("http://example.org/{name}");
    let cells: Vec<_> = cells.iter().map(|&(source, relation, target)| (iri(source), relation, iri(target))).collect();
    scratch.write(
        "given.rdf",
        alignment_xml(&Vec::from_iter(cells.iter().map(|(a, relation, b)| (&**a, *relation, &**b)))),
    );
}

const CONVERT: [&str; 8] =
    ["match", "s.ttl", "t.ttl", "--input-alignment", "given.rdf", "--relations", "part-of", "-o"];

#[test]
fn sssom_holds_the_same_alignment_as_xml() {
    let (scratch, [source, target, _]) = (Scratch::new(), case("transport"));
    scratch.succeed(&["match", &source, &target, "-o", "found.SSSOM.TSV"]);
    let written = Alignment::from_path(scratch.path("found.SSSOM.TSV")).unwrap();
    assert!(scratch.read("found.SSSOM.TSV").contains(":Automobile\t") && written.correspondences().len() > 5);
    assert_eq!(written.to_xml(), scratch.succeed(&["match", &source, &target]).stdout);
}

#[test]
fn sssom_gives_kinds_and_keeps_labels_as_text() {
    let scratch = Scratch::new();
    write_mixed(&scratch, &[("sA", "<", "tB"), ("sC", "~", "td")]);
    scratch.succeed(&[&CONVERT[..], &["out.tsv"]].concat());
    let table = scratch.read("out.tsv");
    let prefix = table.lines().last().unwrap().split(':').next().unwrap();
    let row =
        ":sA\t'=1+1\tskos:broadMatch\t:tB\t\"the \"\"b\"\"\"\tsemapv:UnspecifiedMatching\towl class\towl class\t1.000";
    assert!(
        table.lines().any(|line| line.replace(prefix, "") == row) && table.contains("skos concept\towl data property"),
        "{table}"
    );
    assert!(statements(&Alignment::from_path(scratch.path("out.tsv")).unwrap()).contains("sC Close td"));
}

#[test]
fn turtle_has_the_right_predicate_for_each_kind_and_nothing_that_was_not_said() {
    let scratch = Scratch::new();
    let cells = [
        ("sA", "=", "tA"),
        ("sA", ">", "tB"),
        ("sB", "PartOf", "tA"),
        ("sB", "not =", "tB"),
        ("sB", "%", "tC"),
        ("sC", "<", "tA"),
        ("sC", "Close", "tC"),
        ("so", "<", "to"),
        ("sd", "=", "td"),
        ("so", "=", "td"),
        ("gone", "=", "tB"),
    ];
    write_mixed(&scratch, &cells);
    let log = scratch.succeed(&[&CONVERT[..], &["out.ttl"]].concat()).stderr;
    assert!(log.contains(r#"no predicate for {"%"}"#), "{log}");
    let text = scratch.read("out.ttl");
    let triples = RdfParser::from_format(RdfFormat::Turtle).for_slice(&text).map(|triple| {
        let words = triple.unwrap().to_string().replace('>', "");
        Vec::from_iter(words.split(' ').map(|iri| iri.rsplit(['#', '/']).next().unwrap())).join(" ")
    });
    let (declarations, said): (BTreeSet<_>, BTreeSet<_>) = triples.partition(|triple| triple.contains(" type "));
    let expected = [
        "gone exactMatch tB",
        "sA equivalentClass tA",
        "sB isPartOf tA",
        "sC broadMatch tA",
        "sC closeMatch tC",
        "sd equivalentProperty td",
        "so exactMatch td",
        "so subPropertyOf to",
        "tB subClassOf sA",
    ];
    assert_eq!(Vec::from_iter(said), expected);
    assert!(declarations.contains("td type DatatypeProperty") && declarations.len() == 7, "{declarations:?}");
}

#[test]
fn sssom_that_went_through_a_spreadsheet_reads_the_same() {
    let clean = read("clean.tsv", SSSOM).unwrap();
    assert_eq!(
        Vec::from_iter(statements(&clean)),
        ["Ash Close Tree", "Elm not = Tree", "Oak < Tree", "Yew = NoTermFound"]
    );
    assert_eq!((&*clean.correspondences()[2].target, clean.correspondences()[2].confidence), ("http://b/#Tree", 0.75));
    let utf16 = format!("\u{feff}{}", saved_again(SSSOM, b'\t')).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 7] = [
        saved_again(SSSOM, b'\t').into(),
        format!("\u{feff}{}", saved_again(SSSOM, b',')).into(),
        saved_again(&SSSOM.replace("0.", "0,"), b';').into(),
        utf16,
        SSSOM.replace("0.75", "75%").replace("subject_id", " Subject ID").replace("\tNot", "\tNOT ").into(),
        format!("Trees\n\n{}", SSSOM.replace("\n#", "\n# ").replacen('#', "# ", 1)).into(),
        SSSOM.replace("a:Oak", "http://a/Oak").replace("skos:broadMatch", "<").replace('\n', "\r").into(),
    ];
    for variant in variants {
        assert_eq!(read("saved.txt", &variant).unwrap(), clean, "{}", String::from_utf8_lossy(&variant));
    }

    let scratch = Scratch::new();
    let (metadata, table) = SSSOM.split_at(SSSOM.find("subject_id").unwrap());
    scratch.write("trees.sssom.yml", metadata[1..].replace("\n#", "\n"));
    assert_eq!(Alignment::from_path(scratch.write("trees.sssom.tsv", table)).unwrap(), clean);
}

#[test]
fn an_overlap_that_an_earlier_release_stored_still_opens() {
    let stored = SSSOM.replace("skos:closeMatch", "urn:relata:relation:~");
    assert!(statements(&read("stored.tsv", stored).unwrap()).contains("Ash ~ Tree"));
}

#[test]
fn broken_sssom_is_refused_with_its_line_and_cause() {
    let (scratch, [.., reference]) = (Scratch::new(), case("transport"));
    for (old, new, message) in [
        ("#  a:", "#  c:", "bad.tsv:6: the prefix of `a:Oak` is not in the curie_map"),
        ("[Ann, Bo]", "[Ann", "bad.tsv:6: cannot read the curie_map from the YAML"),
        ("http://a/", &"a".repeat(3000), "a namespace is over the limit"),
        ("predicate_id", "predicate", "bad.tsv:5: the header has no column `predicate_id`"),
        ("0.75", "750", "bad.tsv:6: the confidence `750` is not a number from 0 to 1"),
        ("\tNot", "\tmaybe", "bad.tsv:7: the predicate_modifier `maybe`"),
        ("\na:Ash\t", "\n\n\t", "bad.tsv:9: a row needs a subject_id"),
        ("\tElm", "\t\"Elm", "bad.tsv:7: a quote opens in this row"),
        ("0.5", "0\t5", "bad.tsv:8: this row has 7 fields"),
        ("_id", "", "nor SSSOM with a column `subject_id`"),
    ] {
        scratch.write("bad.tsv", SSSOM.replace(old, new));
        let outcome = scratch.run(&["evaluate", "bad.tsv", &reference]);
        assert!(outcome.error().contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn each_loose_form_of_a_cell_reads_the_same() {
    let clean = Alignment::from_iter([Correspondence::new("http://a/s#é", "http://a/t", Relation::Narrower, 0.5)]);
    let ends = "<entity1 rdf:resource='http://a/s#é'/><entity2 rdf:resource='http://a/t'/>";
    let rest = "<relation>&lt;</relation><measure>0.5</measure>";
    for cell in [
        format!("<Cell><entity1> http://a/s#é </entity1><entity2>http://a/t</entity2>{rest}</Cell>"),
        format!("<Cell xml:base='http://a/s'><entity1 rdf:resource='#é'/><entity2 rdf:resource='t'/>{rest}</Cell>"),
        format!(
            "<Cell><entity1><e:Class rdf:about='&s;é'/></entity1><entity2><e:Class rdf:about='&a;t'/></entity2>{rest}</Cell>"
        ),
        format!("<map rdf:parseType='Resource'>{rest}{ends}</map>"),
        format!("<Cell relation='⊑' measure='0.5'>{ends}</Cell>"),
        format!("<Cell>{ends}<relation><</relation><measure>0,5</measure></Cell>"),
        format!(
            "<Cell>{ends}<relation>fr.inrialpes.exmo.align.impl.rel.SubsumedRelation</relation><measure>.5</measure></Cell>"
        ),
        format!(
            "<Cell>{ends}<relation rdf:resource='http://www.w3.org/2000/01/rdf-schema#subClassOf'/><measure>5e-1</measure></Cell>"
        ),
        format!("<Cell>{ends}<x:measure>Jaccard</x:measure>{rest}<x:relation>=</x:relation></Cell>"),
        format!(
            "<Cell>{ends}{rest}</Cell><Cell><entity1><e:Class><e:or><e:Class rdf:about='&a;u'/></e:or></e:Class></entity1><entity2>x</entity2></Cell>"
        ),
    ] {
        let text = format!("\n<!DOCTYPE a [<!ENTITY a 'http://a/'><!ENTITY s '&a;s#'>]><Alignment>{cell}</Alignment>");
        assert_eq!(read("loose.rdf", text).unwrap(), clean, "{cell}");
    }
    let long = read("long.rdf", format!("<Alignment xml:base='{}'/>", "a".repeat(3000)));
    assert!(long.unwrap_err().to_string().contains("xml:base is over the limit"));
    let blank = read("blank.rdf", "<Alignment><Cell><entity1/><entity2>x</entity2></Cell></Alignment>");
    assert!(blank.unwrap_err().to_string().contains("needs an <entity1>"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_iris_and_relations_survive_sssom_and_a_spreadsheet(
        cells in prop::collection::vec(("(http://a/)?[ab/#:%1 é,;\"\t\n\u{85}\\\\]{0,8}", "\\PC{0,8}", "[=<>%?]|Close|HasA|urn:x:y|≃", 0..=8_u8), 0..8),
        separator in prop::sample::select(&b"\t,;"[..]),
    ) {
        let alignment: Alignment = cells.into_iter().map(|(source, target, symbol, eighths)| {
            let predicate = Relation::from_symbol(&symbol).map_or(Predicate::Other(symbol), Predicate::Known);
            Correspondence { predicate, ..Correspondence::new(&source, &target, Relation::Equal, f32::from(eighths) / 8.0) }
        }).collect();
        let table = alignment.to_text(Format::Sssom, [&Ontology::default(); 2]).unwrap();
        prop_assert_eq!(&read("a.tsv", &table).unwrap(), &alignment, "{}", table);
        prop_assert_eq!(&read("a.csv", saved_again(&table, separator)).unwrap(), &alignment, "{}", table);
    }

    #[test]
    fn any_iris_survive_turtle(names in ["[ -~é\n]{0,8}", "\\PC{0,8}"]) {
        let [source, target] = names.map(|name| format!("http://a/{name}"));
        let alignment = Alignment::from_iter([Correspondence::new(&source, &target, Relation::Equal, 1.0)]);
        let text = alignment.to_text(Format::Turtle, [&Ontology::default(); 2]).unwrap();
        let triple = RdfParser::from_format(RdfFormat::Turtle).lenient().for_slice(&text).next().unwrap().unwrap();
        prop_assert_eq!([triple.subject.to_string(), triple.object.to_string()], [source, target].map(|iri| format!("<{iri}>")));
    }
}
