use crate::support::{Outcome, Scratch, case, mock_server};

const ROOT: &str = r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">"#;

#[test]
fn a_broken_ontology_gives_one_line_with_its_position_and_loses_nothing() {
    let entities = (1..12).map(|level| format!(r#"<!ENTITY e{level} "{}">"#, format!("&e{};", level - 1).repeat(10)));
    let bomb = format!(r#"<!DOCTYPE r [<!ENTITY e0 "ha">{}]>{ROOT}&e11;</rdf:RDF>"#, String::from_iter(entities));
    let faults: [(Vec<u8>, &str); 9] = [
        (b" \n".into(), "bad.rdf: the file is empty"),
        (format!("{ROOT}\n<rdf:Description>\n</rdf:RDF>").into(), "bad.rdf:3: broken XML"),
        (format!("{ROOT}\n<rdf:Description/>\n").into(), "bad.rdf:3: the XML ends inside an element"),
        (format!("{ROOT}\n\n<owl:Class/>\n</rdf:RDF>").into(), "bad.rdf:3: not valid RDF/XML"),
        (br#"<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>"#.into(), "bad.rdf:1: this is OWL/XML"),
        (b"<!DOCTYPE html>\n<html></html>".into(), "bad.rdf:2: this XML is not RDF"),
        (b"<http://a> <http://b> <http://c> .\n<http://a> oops .".into(), "bad.rdf:2: not valid RDF"),
        (b"# fine\n# caf\xe9".into(), "bad.rdf:2: this is not UTF-8 text"),
        (bomb.into(), "bad.rdf:1: its entities expand"),
    ];
    let (scratch, [_, target, _]) = (Scratch::new(), case("transport"));
    scratch.write("out.rdf", "earlier work");
    for (content, message) in faults {
        scratch.write("bad.rdf", content);
        let outcome = scratch.run(&["match", "bad.rdf", &target, "-o", "out.rdf"]);
        assert!(outcome.error().contains(message), "{}", outcome.stderr);
        assert_eq!(scratch.read("out.rdf"), "earlier work");
    }
}

#[test]
fn wrong_files_and_places_are_named() {
    let (scratch, [source, target, reference]) = (Scratch::new(), case("transport"));
    scratch.turtle("mine.rdf", ":Car a owl:Class .");
    scratch.write("future/relata.json", r#"{"format": 2}"#);
    for (arguments, message) in [
        (&["match", "absent.rdf", &target][..], "cannot read absent.rdf"),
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
