use crate::support::{Outcome, Scratch, case, mock_server};

const ROOT: &str = r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">"#;
const OWL_ROOT: &str = r#"<Ontology xmlns="http://www.w3.org/2002/07/owl#">"#;

#[test]
fn a_broken_ontology_gives_one_line_with_its_position_and_loses_nothing() {
    let entities = (1..12).map(|level| format!(r#"<!ENTITY e{level} "{}">"#, format!("&e{};", level - 1).repeat(10)));
    let bomb = format!(r#"<!DOCTYPE r [<!ENTITY e0 "ha">{}]>{ROOT}&e11;</rdf:RDF>"#, String::from_iter(entities));
    let declaring = |entity: &str| format!("<!DOCTYPE r [<!ENTITY e {entity}>]>\n{ROOT}&e;</rdf:RDF>").into();
    let nested = |start: &str, opener: &str| format!("{start}\n{}", opener.repeat(100_000)).into();
    let triples = "<http://a> <http://b> <http://c> <http://g> .\n".repeat(5000);
    let faults: Vec<(Vec<u8>, &str)> = vec![
        (b" \n".into(), "bad.rdf: the file is empty"),
        (format!("{ROOT}\n<rdf:Description>\n</rdf:RDF>").into(), "bad.rdf:3: broken XML"),
        (format!("{ROOT}\n<rdf:Description/>\n").into(), "bad.rdf:3: the XML ends inside an element"),
        (format!("{ROOT}\n\n<owl:Class/>\n</rdf:RDF>").into(), "bad.rdf:3: not valid RDF/XML"),
        (format!("{OWL_ROOT}\n<SubClassOf/>\n<Oops/></Ontology>").into(), "bad.rdf:3: not valid OWL/XML"),
        (format!("{OWL_ROOT}\n<Annotation><AnnotationProperty IRI='a:b'/><Literal>").into(), "bad.rdf:2: the XML ends"),
        (b"<!DOCTYPE html>\n<html></html>".into(), "bad.rdf:2: this XML is not RDF"),
        (b"<http://a> <http://b> <http://c> .\n<http://a> oops .".into(), "bad.rdf:2: not valid RDF"),
        (format!("{triples}<http://a> oops .\n{triples}").into(), "bad.rdf:5001: not valid RDF at column 12"),
        (b":Car a owl:Class .".into(), "bad.rdf:1: not valid RDF"),
        (b"\nOntology(\nSubClassOf(<a:b>)\n)".into(), "bad.rdf:3: not valid OWL functional syntax"),
        (b"format-version: 1.2\n\n[Term]\nid: A:1\nno tag here\n".into(), "bad.rdf:5: not valid OBO"),
        (b"# fine\n# caf\xe9".into(), "bad.rdf:2: this is not UTF-8 text"),
        ([triples.as_bytes(), b"# caf\xe9"].concat(), "bad.rdf:5001: this is not UTF-8 text"),
        ("A > B".encode_utf16().flat_map(u16::to_le_bytes).collect(), "bad.rdf:1: this is not UTF-8 text"),
        (format!("id,name{}", ",".repeat(2000)).into(), "wider than the limit of 1024 columns"),
        (b"PK\x03\x04".into(), "this archive is no workbook"),
        (b"Dear all,\n{the file} follows.".into(), "bad.rdf: not RDF, OWL or OBO, nor a taxonomy table"),
        (b"id,label\n1,Sofas\n\n2,Jams, Jellies".into(), "bad.rdf:4: more cells than the header's 2"),
        (b"id,label\n1,\"Sofas\n2,Jams".into(), "bad.rdf:2: a quote opens here and is never closed"),
        (b"id,parent,label\n1,,Sofas\n1,,Jams".into(), "bad.rdf:3: the id `1` is both `Sofas` and `Jams`"),
        (b"id,parent,label\n1,,Hats\n2,,Hats\n3,Hats,Caps".into(), "bad.rdf:4: several rows are labelled `Hats`"),
        (b"Tier 1,Tier 2,Tier 1,Tier 2\nA,B,C,D".into(), "two columns are titled `Tier 1`"),
        (nested("path", "a > "), "bad.rdf:2: this path is longer than the limit"),
        (nested(ROOT, "<rdf:Description><rdf:value>"), "bad.rdf:2: elements are nested deeper than the limit of 4096"),
        (nested(&format!("{OWL_ROOT}<SubClassOf>"), "<ObjectUnionOf>"), "bad.rdf:2: elements are nested deeper"),
        (nested("Ontology(SubClassOf(", "ObjectUnionOf("), "bad.rdf:2: brackets are nested deeper"),
        (nested(r#"{"@context":"#, r#"{"a":"#), "bad.rdf:2: brackets are nested deeper"),
        (
            format!("Ontology:\nClass: <a:b> SubClassOf: {}<a:c>", "<a:p> some ".repeat(400)).into(),
            "bad.rdf:2: not valid Manchester syntax: expressions are nested",
        ),
        (format!(r#"{{"@context": "{}"}}"#, mock_server(String::new())).into(), "bad.rdf: its @context is at a URL"),
        (b"// Ours\n{\"@id\":\"a:b\",\"name\":\"c\"}".into(), "bad.rdf: not RDF, OWL or OBO"),
        (bomb.into(), "bad.rdf:1: its entities expand"),
        (declaring("'&e;'"), "bad.rdf:2: the entity &e; refers to itself"),
        (declaring("SYSTEM 'out.rdf'"), "bad.rdf:2: &e; is an external entity"),
    ];
    let (scratch, [_, target, _]) = (Scratch::new(), case("transport"));
    scratch.write("out.rdf", "earlier work");
    for (content, message) in faults {
        scratch.write("bad.rdf", content);
        let outcome = scratch.run(&["match", "bad.rdf", &target, "-o", "out.rdf"]);
        assert!(outcome.error().contains(message), "{message}: {}", outcome.stderr);
        assert_eq!(scratch.read("out.rdf"), "earlier work");
    }
}

#[test]
fn wrong_files_and_places_are_named() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("transport"));
    scratch.turtle("mine.rdf", ":Car a owl:Class .");
    std::fs::File::options()
        .write(true)
        .open(scratch.write("huge.nt", "# Sparse"))
        .unwrap()
        .set_len(relata::files::LARGEST_TEXT + 1)
        .unwrap();
    scratch.write("future/relata.json", r#"{"format": 3}"#);
    for (arguments, message) in [
        (&["match", "absent.rdf", &target][..], "cannot read absent.rdf"),
        (&["match", "huge.nt", &target], "huge.nt: larger than the limit of 2 GiB"),
        (&["match", "-", "-"], "standard input can be read only once"),
        (&["match", &mock_server(String::new()), &target], "download it first"),
        (&["match", &source, &target, "-o", "absent/out.rdf"], "its folder does not exist"),
        (&["match", "mine.rdf", &target, "-o", "./mine.rdf"], "is an input"),
        (&["evaluate", &source, &reference], "not in the Alignment format"),
        #[cfg(not(feature = "cuda"))]
        (&["classify", "a", "b", "--device", "cuda"], "no CUDA support"),
        (&["evaluate", "future"], "no test case here"),
        (&["classify", "a", "b", "--model", "future"], "from a newer relata"),
        (&["classify", "a", "b", "--model", "../absent"], "neither a folder nor a hub name"),
        (&["classify", "a", "b", "--model", relata::model::BASE_MODEL], "not a classifier with relata's seven outputs"),
    ] {
        let outcome = scratch.run(arguments);
        assert!(outcome.error().contains(message), "{}", outcome.stderr);
    }
}

#[test]
fn a_model_that_cannot_be_fetched_is_an_error_and_leaves_no_partial_file() {
    let [source, target, _] = case("transport");
    for (offline, response, reason) in [
        ("1", "", "HF_HUB_OFFLINE is set"),
        ("0", "HTTP/1.1 503 Unavailable\r\nContent-Length: 0\r\n\r\n", "503"),
        ("0", "HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n{", "config.json"),
    ] {
        let scratch = Scratch::new();
        let mut command = scratch.command(&["match", &source, &target]);
        command.env("HF_HOME", scratch.path("home")).env_remove("HF_HUB_CACHE").env("NO_PROXY", "127.0.0.1");
        let outcome =
            Outcome::of(command.env("HF_HUB_OFFLINE", offline).env("HF_ENDPOINT", mock_server(response.into())));
        assert!(
            outcome.error().contains("cannot fetch the model") && outcome.error().contains(reason),
            "{}",
            outcome.stderr
        );
        assert!(Outcome::of(command.env("HF_HUB_OFFLINE", "1")).error().contains("not in the cache"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_place_that_takes_no_file_is_refused_before_any_input_is_read() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "apple\tfruit\t<\n");
    // Not even root can write there.
    for arguments in [
        &["match", "absent", "absent", "-o", "/proc/out.rdf"][..],
        &["match", "absent", "absent", "--report", "/proc/out.html"],
        &["synonyms", "absent", "-o", "/proc/out.tsv"],
        &["train", "pairs.tsv", "-o", "/proc"],
    ] {
        let outcome = scratch.run(arguments);
        assert!(
            outcome.error().contains("cannot write /proc") && outcome.stderr.lines().count() == 1,
            "{}",
            outcome.stderr
        );
    }
}
