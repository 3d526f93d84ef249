use std::process::Stdio;

use relata::alignment::Alignment;

use crate::support::{Scratch, case, linear_combiner, statements};

/// A path list of made-up words, so that only training can teach a model how they relate.
fn write_taxonomy(scratch: &Scratch) {
    let paths = (0..20)
        .flat_map(|shelf| (0..12).map(move |item| format!("{shelf}{item} - Shelf {shelf} > Item {item} of {shelf}\n")));
    scratch.write("shop.txt", String::from_iter(paths));
}

#[test]
fn a_corpus_is_seeded_and_its_validation_shares_no_concept_with_its_training() {
    let scratch = Scratch::new();
    write_taxonomy(&scratch);
    for (folder, preset) in [("one", "rich"), ("two", "rich"), ("paper", "paper")] {
        scratch.succeed(&[
            "corpus",
            "paths=shop.txt",
            "--pairs",
            "2000",
            "--held-out",
            "20",
            "--preset",
            preset,
            "-o",
            folder,
        ]);
    }
    assert_eq!(scratch.read("one/training.tsv"), scratch.read("two/training.tsv"));
    assert_eq!(scratch.read("one/training.tsv").lines().count(), 2000);
    let names = |file| {
        let lines = scratch.read(file);
        lines
            .lines()
            .flat_map(|line| line.split('\t').take(2).map(String::from))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let validation = names("paper/validation.tsv");
    assert!(!validation.is_empty() && validation.is_disjoint(&names("paper/training.tsv")));
}

#[test]
fn each_kind_of_source_gives_its_statements() {
    let scratch = Scratch::new();
    scratch.turtle("a.ttl", ":Oak rdfs:subClassOf :Tree .");
    scratch.write("a.txt", "# shop\ngid://shop/1 : Tree > Oak\n");
    scratch.write("a.tsv", "title\r\nId\tTier 1\tTier 2\r\n1\tTree\tOak\r\n");
    scratch.write(
        "a.obo",
        "format-version: 1.2\n\n[Term]\nid: T:1\nname: tree\n\n[Term]\nid: T:2\nname: oak\nis_a: T:1 ! tree\n",
    );
    scratch.write(
        "a.json",
        r#"{"en:t": {"synonyms": {"en": ["Tree"]}}, "en:o": {"synonyms": {"en": ["Oak"]}, "parents": ["en:t"]}}"#,
    );
    scratch.write(
        "dump/a.tsv",
        "node1\tlabel\tnode2\nQ2\tP279\tQ1\nQ1\tlabel\t'tree'@en\nQ1\tlabel\t'Baum'@de\nQ2\tlabel\t'oak'@en\n",
    );
    let [tree, oak, label] =
        ["entity/Q1", "entity/Q2", "rdf-schema#label"].map(|name| format!("<http://example.org/{name}>"));
    let edges = format!(
        "{oak}\t<http://example.org/direct/P279>\t{tree}\n{tree}\t{label}\t\"tree\"@en\n{oak}\t{label}\t\"oak\"@en\n"
    );
    scratch.write("query.tsv", format!("?node1\t?label\t?node2\n{edges}"));
    scratch.write(
        "dict/data.noun",
        "  1 licence\n00000001 03 n 01 tree 0 000 | a plant\n00000002 03 n 01 oak 0 001 @ 00000001 n 0000 | a tree\n",
    );
    scratch.write("dict/index.noun", "oak n 1 1 @ 1 0 00000002\ntree n 1 0 1 0 00000001\n");
    scratch.write("dict/cntlist.rev", "tree%1:20:00:: 1 9\n");
    for source in [
        "rdf=a.ttl",
        "paths=a.txt",
        "tiers=a.tsv",
        "obo=a.obo",
        "open-food-facts=a.json",
        "wikidata=dump",
        "wikidata=query.tsv",
        "wordnet=dict",
    ] {
        scratch.succeed(&["corpus", source, "--preset", "paper", "--held-out", "0", "-o", "corpus"]);
        let pairs = scratch.read("corpus/training.tsv");
        assert!(pairs.contains("oak\ttree\t<\n") && pairs.contains("tree\toak\t>\n"), "{source}: {pairs}");
    }
    scratch.write("flat.obo", "[Term]\nid: T:1\nname: tree\n");
    assert!(scratch.run(&["corpus", "obo=flat.obo", "-o", "corpus"]).error().contains("no hierarchy"));
}

#[test]
fn a_killed_training_resumes_and_its_model_is_used_exported_and_never_overwritten() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "zorp\tblick\tPartOf\nblick\tzorp\tHasA\nzorp\tquux\t<\nquux\tzorp\t>\n".repeat(2));
    let train = ["train", "pairs.tsv", "-o", "model", "--epochs", "40", "--rank", "4", "--checkpoint-every", "0"];
    let mut first = scratch.command(&train).stderr(Stdio::null()).spawn().unwrap();
    while !scratch.path("model/checkpoint.safetensors").exists() && first.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let early = scratch.run(&["classify", "zorp", "blick", "--model", "model"]).stderr;
    assert!(early.contains("the training of model is unfinished"), "{early}");
    let log = scratch.succeed(&train).stderr;
    assert!(log.contains("resuming from the checkpoint") && log.contains("left"), "{log}");
    assert!(scratch.run(&train).error().contains("already holds a model"));

    let answer = scratch.succeed(&["classify", "zorp", "blick", "--model", "model"]).stdout;
    assert!(answer.starts_with("zorp\tblick\tPartOf"), "{answer}");
    scratch.succeed(&["model", "export", "model", "-o", "exported"]);
    assert_eq!(scratch.succeed(&["classify", "zorp", "blick", "--model", "exported"]).stdout, answer);
}

#[test]
fn a_combiner_fitted_on_generated_tasks_types_them() {
    let scratch = Scratch::new();
    write_taxonomy(&scratch);
    scratch.succeed(&["corpus", "paths=shop.txt", "--pairs", "10", "--held-out", "15", "--tasks", "2", "-o", "corpus"]);
    scratch.succeed(&[
        "model",
        "fit",
        "corpus/tasks",
        concat!(env!("CARGO_MANIFEST_DIR"), "/testcases"),
        "-o",
        "combiner.json",
    ]);
    let [source, target, reference] =
        ["source", "target", "reference"].map(|file| format!("corpus/tasks/task-001/{file}.rdf"));
    let all = Alignment::from_path(scratch.path(&reference)).unwrap();
    let stated: Alignment = all.correspondences().iter().filter(|cell| cell.confidence == 1.0).cloned().collect();
    scratch.write(&reference, stated.to_xml());
    scratch.succeed(&[
        "refine",
        &source,
        &target,
        &reference,
        "--keep-all",
        "--combiner",
        "combiner.json",
        "-o",
        "typed.rdf",
    ]);
    assert!(scratch.json(&["evaluate", "typed.rdf", &reference, "--json"])["exact"]["f1"].as_f64().unwrap() > 0.8);
}

#[test]
fn a_tuned_embedder_learns_synonyms_and_leaves_the_classifier() {
    let scratch = Scratch::new();
    let synonyms = [["zorp", "teapot"], ["blick", "ladder"], ["quux", "violin"], ["wibble", "carpet"]];
    scratch.write("pairs.tsv", String::from_iter(synonyms.map(|[word, synonym]| format!("{word}\t{synonym}\t=\n"))));
    scratch.succeed(&[
        "train",
        "pairs.tsv",
        "--embedder",
        "--epochs",
        "40",
        "--rank",
        "4",
        "--learning-rate",
        "0.01",
        "-o",
        "model",
    ]);
    // This combiner goes by the nearest embedding alone.
    let table = r#"{"bias": [0, -9, -9, -9, -9, -9], "meaning_gap": [-50, 0, 0, 0, 0, 0]}"#;
    scratch.write("cosine.json", linear_combiner(1, table));
    for (file, side) in [("a.ttl", 0), ("b.ttl", 1)] {
        scratch.turtle(file, &String::from_iter(synonyms.map(|words| format!(":{} a owl:Class .", words[side]))));
    }
    let found = |model| {
        statements(&scratch.alignment(&["match", "a.ttl", "b.ttl", "--combiner", "cosine.json", "--model", model]))
    };
    assert_ne!(found("english"), found("model"));
    assert_eq!(found("model"), synonyms.map(|words| words.join(" = ")).into());
    let classify = |model| scratch.succeed(&["classify", "apple", "fruit", "--model", model]).stdout;
    assert_eq!(classify("model"), classify("english"));
}

#[test]
fn a_model_folder_and_a_corpus_of_format_1_still_open() {
    let scratch = Scratch::new();
    scratch.write("corpus/corpus.json", r#"{"format": 1, "preset": "rich"}"#);
    scratch.write("corpus/training.tsv", "sofa\tcouch\t=\nsofa\tseat\t<\n");
    scratch.write("corpus/validation.tsv", "");
    scratch.succeed(&["train", "corpus", "--base", "default", "--rank", "1", "-o", "model"]);
    let base = relata::model::BASE_MODEL;
    scratch.write(
        "model/relata.json",
        format!(r#"{{"format": 1, "base": "{base}", "loss": "cross-entropy", "reads_context": true}}"#),
    );
    let [source, target, _] = case("transport");
    assert!(
        statements(&scratch.alignment(&["match", &source, &target, "--model", "model"])).contains("Automobile = Cars")
    );
}

#[test]
fn a_fold_is_fitted_without_its_family() {
    let scratch = Scratch::new();
    write_taxonomy(&scratch);
    scratch.succeed(&["corpus", "paths=shop.txt", "--pairs", "10", "--held-out", "15", "--tasks", "2", "-o", "corpus"]);
    for (name, family) in [("instruments", "music"), ("transport", "travel")] {
        for (file, path) in ["source.ttl", "target.ttl", "reference.rdf"].into_iter().zip(case(name)) {
            scratch.write(&format!("real/{name}/{file}"), std::fs::read(path).unwrap());
        }
        scratch.write(&format!("real/{name}/case.json"), format!(r#"{{"family": "{family}", "complete": true}}"#));
    }
    scratch.succeed(&["model", "fit", "corpus/tasks", "real", "--folds", "folds", "-o", "all.json"]);
    scratch.succeed(&["model", "fit", "corpus/tasks", "real/instruments", "-o", "music.json", "--threads", "1"]);
    let search = |file| serde_json::from_str::<serde_json::Value>(&scratch.read(file)).unwrap()["search"].clone();
    assert!(search("folds/travel.json") == search("music.json") && search("all.json") != search("music.json"));
}
