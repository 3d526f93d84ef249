use std::collections::BTreeSet;
use std::io::{Read, Write};

use flate2::Compression;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Outcome, Scratch};

type Fact = [String; 3];

const EMBEDDINGS: [&str; 8] = ["rescal", "transe", "transh", "transd", "distmult", "complex", "hole", "analogy"];

/// People and companies in eight regions, each tied only to its own region's things.
fn world() -> Vec<Fact> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut facts = Vec::new();
    for n in 0..1600 {
        let mut local = |kind: &str, choices: usize| format!("{kind}{}", n % 8 + 8 * random.random_range(0..choices));
        let (person, company) = (format!("person{n}"), format!("company{}", n % 160));
        for (property, kind, choices) in [
            ("birthPlace", "city", 3),
            ("deathPlace", "city", 20),
            ("speaks", "language", 1),
            ("school", "school", 2),
            ("supports", "club", 2),
        ] {
            facts.push([person.clone(), property.into(), local(kind, choices)]);
        }
        facts.push([person, "employer".into(), company.clone()]);
        if n < 160 {
            facts.push([company.clone(), "seat".into(), local("city", 20)]);
            facts.push([company, "bank".into(), local("bank", 1)]);
            facts.push([format!("city{n}"), "country".into(), local("country", 1)]);
        }
    }
    facts
}

/// Deals a property's facts out to several names.
fn dealt(mut facts: Vec<Fact>, names: &[&str]) -> Vec<Fact> {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for fact in facts.iter_mut().filter(|fact| fact[1] == names[0]) {
        fact[1] = names[random.random_range(0..names.len())].into();
    }
    facts
}

fn tsv(facts: &[Fact]) -> String {
    facts.iter().map(|fact| fact.join("\t") + "\n").collect()
}

/// An object in quotes is a literal.
fn n_triples(facts: &[Fact]) -> String {
    let term =
        |name: &String| if name.starts_with('"') { name.clone() } else { format!("<http://example.org/{name}>") };
    facts.iter().map(|fact| fact.each_ref().map(term).join(" ") + " .\n").collect()
}

fn with_graph(facts: &[Fact]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("graph.tsv", tsv(facts));
    scratch
}

fn run(scratch: &Scratch, arguments: &str) -> Outcome {
    scratch.run(&Vec::from_iter(["synonyms"].into_iter().chain(arguments.split(' '))))
}

#[track_caller]
fn succeed(scratch: &Scratch, arguments: &str) -> String {
    let outcome = run(scratch, arguments);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

/// Each row as `first second kind`.
fn pairs(table: &str) -> Vec<String> {
    assert!(table.starts_with("first\tsecond\tscore\tkind\t"), "{table}");
    let rows = table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    rows.map(|row| format!("{} {} {}", row[0], row[1], row[3]).replace("http://example.org/", "")).collect()
}

fn set<T: ToString>(items: impl IntoIterator<Item = T>) -> BTreeSet<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[test]
fn the_three_kinds_are_found_and_rivals_are_not() {
    let mut facts = dealt(world(), &["birthPlace", "lieuDeNaissance", "placeOfBirth"]);
    for [subject, property, object] in facts.clone() {
        match &*property {
            "employer" => facts.push([object, "staff".into(), subject]),
            "school" => facts.push([subject, "almaMater".into(), object]),
            _ => {}
        }
    }
    let scratch = with_graph(&facts);
    let expected = set([
        "birthPlace lieuDeNaissance synonym",
        "birthPlace placeOfBirth synonym",
        "lieuDeNaissance placeOfBirth synonym",
        "almaMater school duplicate",
        "employer staff inverse",
    ]);
    assert_eq!(set(pairs(&succeed(&scratch, "graph.tsv"))), expected);
    let table = succeed(&scratch, "graph.tsv --no-names --groups groups.tsv --statements pairs.ttl --report page.html");
    assert_eq!(set(pairs(&table)), expected);
    assert!(table.contains("\tduplicate\t1600\t1600\t1600\t0\t1600\t16\tperson"), "{table}");

    let groups = scratch.read("groups.tsv");
    let members = groups.lines().skip(1).map(|row| row.rsplit_once('\t').unwrap().0);
    assert_eq!(
        set(members),
        set(["1\talmaMater", "1\tschool", "2\tbirthPlace", "2\tlieuDeNaissance", "2\tplaceOfBirth"])
    );
    let statements = scratch.read("pairs.ttl");
    assert!(statements.contains("<employer> owl:inverseOf <staff> ."));
    assert!(statements.contains("<almaMater> owl:equivalentProperty <school> ."));
    assert!(scratch.read("page.html").contains("lieuDeNaissance"));
}

#[test]
fn halves_of_a_symmetric_property_are_synonyms_not_inverses() {
    let mut facts = world();
    for (n, step) in (0..1600).flat_map(|n| [8, 16, 24, 1576, 1584, 1592].map(|step| (n, step))) {
        facts.push([format!("person{n}"), "knows".into(), format!("person{}", (n + step) % 1600)]);
    }
    let scratch = with_graph(&dealt(facts, &["knows", "met"]));
    assert_eq!(pairs(&succeed(&scratch, "graph.tsv --no-names --top 1")), ["knows met synonym"]);
}

#[test]
fn literals_that_are_never_equal_match_by_their_form() {
    let mut facts = world();
    for n in 0..1600 {
        let values = [
            format!("{}-{:02}-{:02}", 1900 + n / 20, 1 + n % 12, 1 + n % 20),
            format!("{:.4}", 1.5 + f64::from(n) / 4000.0),
            format!("{}", 20_000 + 31 * n),
        ];
        // Each property's subjects are its own, so only the values can say which two belong together.
        let column = n as usize % 6;
        facts.push([format!("person{n}"), format!("P{column}"), format!("\"{}\"", values[column / 2])]);
    }
    let scratch = with_graph(&facts);
    scratch.write("graph.nt", n_triples(&facts));
    for graph in ["graph.nt", "graph.tsv"] {
        let found = pairs(&succeed(&scratch, &format!("{graph} --no-names --top 3")));
        assert_eq!(set(found), set(["P0 P1 synonym", "P2 P3 synonym", "P4 P5 synonym"]), "{graph}");
    }
}

#[test]
fn labels_decide_between_codes_that_the_facts_cannot_tell_apart() {
    let facts = (0..300).map(|n| [format!("thing{n}"), format!("P{}", n % 3), format!("other{n}")]);
    let labels = ["author", "engine size", "writer"].iter().enumerate().map(|(n, label)| {
        format!("<http://example.org/P{n}> <http://www.w3.org/2000/01/rdf-schema#label> \"{label}\"@en .\n")
    });
    let scratch = Scratch::new();
    scratch.write("graph.nt", n_triples(&Vec::from_iter(facts)) + &String::from_iter(labels));
    assert_eq!(pairs(&succeed(&scratch, "graph.nt --top 1")), ["P0 P2 synonym"]);
    assert_ne!(pairs(&succeed(&scratch, "graph.nt --top 1 --no-names")), ["P0 P2 synonym"]);
}

#[test]
fn classes_tell_the_kinds_of_objects_apart() {
    let facts = (0..300).map(|n| format!(":thing{n} :P{} :other{n} . :other{n} a :Class{} .\n", n % 3, n % 3 % 2));
    let scratch = Scratch::new();
    scratch.turtle("graph.ttl", &String::from_iter(facts));
    assert_eq!(pairs(&succeed(&scratch, "graph.ttl --no-names --top 1")), ["P0 P2 synonym"]);
}

#[test]
fn names_that_differ_only_in_a_number_are_no_evidence() {
    let mut facts = world();
    for fact in &mut facts {
        fact[1] = fact[1].replace("birthPlace", "residence1").replace("deathPlace", "residence2");
    }
    let scratch = with_graph(&facts);
    let row = |flags: &str| {
        let table = succeed(&scratch, &format!("graph.tsv --top 99{flags}"));
        table.lines().find(|row| row.starts_with("residence1\tresidence2")).unwrap().to_owned()
    };
    assert_eq!(row(""), row(" --no-names"));
}

#[test]
fn codes_and_no_names_need_no_model() {
    let scratch = with_graph(&world());
    scratch.write("codes.tsv", "Q1\tP19\tQ2\nQ3\tP20\tQ2\n");
    let offline = |arguments: &[&str]| {
        let mut command = scratch.command(arguments);
        Outcome::of(command.env("HF_HUB_OFFLINE", "1").env("HF_HOME", scratch.path("none")).env_remove("HF_HUB_CACHE"))
    };
    assert_eq!(offline(&["synonyms", "graph.tsv", "--no-names"]).code, Some(0));
    assert_eq!(offline(&["synonyms", "codes.tsv"]).code, Some(0));
    assert!(offline(&["synonyms", "graph.tsv"]).error().contains("--no-names"));
}

#[test]
fn order_repeats_threads_and_dress_change_nothing() {
    let mut facts = dealt(world(), &["school", "almaMater"]);
    let scratch = with_graph(&facts);
    let clean = succeed(&scratch, "graph.tsv --no-names --top 1000");
    assert_eq!(pairs(&clean).len(), 10 * 9 / 2);
    scratch.write("graph.nt", n_triples(&facts));
    facts.reverse();
    let quoted = facts.iter().map(|fact| format!("\"{}\"\t\r\n", fact.join("\"\t\"")));
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Compression::fast());
    write!(zipped, "\u{feff}Subject\tPredicate\tObject\r\n\t\t\r\n{}{}", String::from_iter(quoted), tsv(&facts[..99]))
        .unwrap();
    scratch.write("saved.gz", zipped.finish().unwrap());
    assert_eq!(succeed(&scratch, "saved.gz --no-names --top 1000 --threads 1"), clean);
    assert_eq!(pairs(&succeed(&scratch, "graph.nt --no-names --top 3")), pairs(&clean)[..3]);
}

#[test]
fn a_pair_is_found_among_more_properties_than_are_all_compared() {
    let mut facts = dealt(world(), &["school", "almaMater"]);
    facts.extend((0..3000).map(|n| [format!("person{}", n % 1600), format!("rare{n}"), format!("city{}", n % 160)]));
    assert_eq!(pairs(&succeed(&with_graph(&facts), "graph.tsv --no-names --top 1")), ["almaMater school synonym"]);
}

#[test]
fn every_embedding_learns_the_graph_and_finds_the_pair() {
    let scratch = with_graph(&dealt(world(), &["school", "almaMater"]));
    for method in EMBEDDINGS {
        let outcome = run(
            &scratch,
            &format!("graph.tsv --method {method} --dimensions 16 --epochs 20 --hold-out 100 --threads 1"),
        );
        let found = pairs(&outcome.stdout);
        assert!(found.iter().take(3).any(|pair| pair == "almaMater school synonym"), "{method}: {found:?}");
        // Chance is 10 in 2,000.
        let hits: f64 = outcome.stderr.split("hits@10 ").nth(1).unwrap()[..5].parse().unwrap();
        assert!(hits > 0.3, "{method}: {hits}");
    }
}

#[test]
fn vectors_are_seeded_cover_a_sample_and_read_back() {
    let scratch = with_graph(&world());
    let train = "graph.tsv --method transe --epochs 2 --sample 500 --threads 1 --top 9 --vectors vectors.tsv";
    let table = succeed(&scratch, train);
    assert_eq!(succeed(&scratch, train), table);
    assert_eq!(scratch.read("vectors.tsv").lines().filter(|row| row.split('\t').count() == 65).count(), 9);
    assert_eq!(succeed(&scratch, "graph.tsv --from-vectors vectors.tsv --top 9 --histogram bank bank.svg"), table);
    assert!(scratch.read("bank.svg").contains("distance"));
    scratch.write("newer.tsv", scratch.read("vectors.tsv").replace("format 1", "format 2"));
    assert!(run(&scratch, "graph.tsv --from-vectors newer.tsv").error().contains("newer relata"));
}

#[test]
fn a_pair_scores_its_better_z_score() {
    let scratch = with_graph(&world());
    scratch.write("vectors.tsv", "bank\t1\t0\nseat\t2\t0\nschool\t1\t4\nspeaks\t-3\t0\n");
    // From bank, the L1 distances are 1, 4 and 4: a mean of 3, and a deviation of the root of 2.
    assert!(succeed(&scratch, "graph.tsv --from-vectors vectors.tsv --top 1").contains("bank\tseat\t1.41421\t"));
    // From school, the cosines with bank and seat are equal, and that with speaks is lower.
    assert!(
        succeed(&scratch, "graph.tsv --from-vectors vectors.tsv --top 9 --distance cosine")
            .contains("school\tseat\t0.70711\t")
    );
}

#[test]
fn itemsets_need_shared_objects_and_favour_separate_subjects() {
    let scratch = with_graph(&dealt(world(), &["school", "almaMater"]));
    assert_eq!(pairs(&succeed(&scratch, "graph.tsv --method itemsets"))[0], "almaMater school synonym");
    let frequent = succeed(&scratch, "graph.tsv --method itemsets --min-support 0.1 --top 9");
    assert_eq!(pairs(&frequent), ["deathPlace seat synonym"]);
    assert_eq!(succeed(&scratch, "graph.tsv --method itemsets --top 1"), frequent);
}

#[test]
fn injected_synonyms_are_found_and_consolidating_them_restores_the_graph() {
    let scratch = with_graph(&world());
    for (flags, renamed) in [("--split subject", 800), ("--share 0.1", 160), ("--split triple --overlap 0.2", 960)] {
        let split = succeed(&scratch, &format!("inject graph.tsv --truth truth.tsv --min-facts 1000 {flags}"));
        assert_eq!(split.matches("\tschool_synonym\t").count(), renamed);
        scratch.write("split.tsv", split);
        succeed(&scratch, "split.tsv --no-names -o found.tsv");
        let scores = scratch.json(&["synonyms", "evaluate", "truth.tsv", "found.tsv", "--kinds", "synonym", "--json"]);
        assert!(scores[0]["average precision"].as_f64().unwrap() > 0.95, "{flags}: {scores}");
        let merged = succeed(&scratch, "consolidate split.tsv truth.tsv").replace("_synonym", "");
        assert_eq!(merged.len(), scratch.read("graph.tsv").len());
        assert_eq!(set(merged.lines()), set(scratch.read("graph.tsv").lines()));
    }
}

#[test]
fn consolidating_turns_inverses_round_and_loses_nothing() {
    let scratch = Scratch::new();
    let graph = ":a :child :b, :c, :d . :b :parent :a . :e :parent :f, \"unknown\"@en . :g :kid :h, 7 .
        :named { :i :kid <http://example.org/a\\u003Eb> . :i :age 7 }";
    scratch.turtle("graph.trig", graph);
    let rows = "first\tsecond\tscore\tkind\n:kid\t:parent\t0,5\tinverse\n:parent\t:child\t1\tInverse\n";
    scratch.write("accepted.tsv", rows.replace(':', "http://example.org/"));
    succeed(&scratch, "consolidate graph.trig accepted.tsv -o merged.nq.gz");
    let mut merged = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(scratch.path("merged.nq.gz")).unwrap())
        .read_to_string(&mut merged)
        .unwrap();
    let merged = merged.replace("http://example.org/", "").replace("http://www.w3.org/2001/XMLSchema#", "");
    let expected = [
        "<a> <child> <b> .",
        "<a> <child> <c> .",
        "<a> <child> <d> .",
        "<f> <child> <e> .",
        "<e> <parent> \"unknown\"@en .",
        "<g> <child> <h> .",
        "<g> <child> \"7\"^^<integer> .",
        "<i> <child> <a\\u003Eb> <named> .",
        "<i> <age> \"7\"^^<integer> <named> .",
    ];
    assert_eq!(Vec::from_iter(merged.lines()), expected);
    // N-Triples has no room for the named graph.
    run(&scratch, "consolidate graph.trig accepted.tsv -o merged.nt").error();
    assert!(!scratch.path("merged.nt").exists());
}

#[test]
fn rankings_are_scored_on_the_judged_pairs() {
    let scratch = Scratch::new();
    scratch.write("judged.tsv", "first\tsecond\tsynonymous\na\tb\t1\nc\td\t0\ne\tf\t1\ng\th\t1\n");
    let rows = "b\ta\t.9\tsynonym\nx\ty\t.8\tsynonym\ng\th\t.7\tinverse\ne\tf\t.5\tduplicate\nc\td\t.6\tsynonym\n";
    scratch.write("a<b.tsv", format!("first\tsecond\tscore\tkind\n{rows}"));
    let table = succeed(&scratch, "evaluate judged.tsv a<b.tsv --at 2,9 --curve curve.svg");
    let figures = Vec::from_iter(table.lines().nth(1).unwrap().split_whitespace());
    assert_eq!(figures, ["a<b", "0.556", "0.667", "-", "0.500", "-"]);
    assert!(scratch.read("curve.svg").contains("a&lt;b"));
}

#[test]
fn text_from_the_graph_stays_text_and_still_names_its_property() {
    let scratch =
        with_graph(&[["=a", "=p", "b"], ["=a", "=p", "c"], ["-d", "+q r", "b"]].map(|fact| fact.map(String::from)));
    let table = succeed(&scratch, "graph.tsv --no-names --top 1 --statements pairs.ttl");
    assert!(table.split(['\t', '\n']).all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{table}");
    assert!(scratch.read("pairs.ttl").contains("<+q\\u0020r> owl:equivalentProperty <=p> ."));
    scratch.write("accepted.tsv", table);
    assert!(succeed(&scratch, "consolidate graph.tsv accepted.tsv").ends_with("-d\t=p\tb\n"));
}

#[test]
fn faults_are_named_and_inputs_are_kept() {
    let scratch = with_graph(&world());
    scratch.write("short.tsv", "a\tb\tc\n\na\tb\n");
    scratch.write("swapped.tsv", "head\ttail\trelation\na\tb\tc\n");
    scratch.write("broken.nt", "<a:a> <a:b> <a:c> .\n<a:a> <a:b> .\n");
    scratch.write("values.nt", "<a:a> <a:b> \"c\" .\n");
    scratch.write("unknown.tsv", "bank\tseat\nbank\tnone\n");
    scratch.write("both.tsv", "bank\tseat\t1\tsynonym\nseat\tbank\t1\tinverse\n");
    scratch.write("accepted.tsv", "bank\tseat\n");
    for (arguments, message) in [
        ("short.tsv", "short.tsv:3: "),
        ("swapped.tsv", "swapped.tsv:1: put the columns"),
        ("broken.nt", "broken.nt:2: "),
        ("values.nt --method transe", "literals"),
        ("graph.tsv -o graph.tsv", "is an input"),
        ("graph.tsv --groups ./graph.tsv", "is an input"),
        ("graph.tsv -o one.tsv --groups one.tsv", "two results"),
        ("graph.tsv --vectors vectors.tsv", "need an embedding"),
        ("graph.tsv --method rescal --dimensions 50000", "limit of 8 GiB"),
        ("graph.tsv --method hole --dimensions 0", "above 0"),
        ("graph.tsv --method hole --histogram none none.svg", "no property `none`"),
        ("consolidate graph.tsv unknown.tsv", "unknown.tsv:2: the graph has no property `none`"),
        ("consolidate graph.tsv both.tsv", "both.tsv:2: "),
        ("consolidate graph.tsv accepted.tsv -o graph.tsv", "is an input"),
        ("consolidate graph.tsv accepted.tsv -o merged.ttl", "is a table"),
        ("consolidate - accepted.tsv", "read twice"),
        ("inject graph.tsv --truth truth.tsv", "no property has 2000 facts"),
    ] {
        let outcome = run(&scratch, arguments);
        assert!(outcome.error().contains(message), "{arguments}: {}", outcome.stderr);
    }
    assert_eq!(scratch.read("graph.tsv"), tsv(&world()));
}

#[test]
fn a_copy_in_rdf_xml_has_the_same_triples_or_is_refused() {
    let scratch = Scratch::new();
    scratch.write("accepted.tsv", "urn:p\turn:q\n");
    for (triple, is_held) in [
        (r#"_:7 <urn:note> " a <b>\n\t& "@en"#, true),
        (r#"<urn:a> <urn:note> "a\rb""#, false),
        (r#"<urn:a> <urn:note> "a\u0007b""#, false),
        (r#"<urn:a> <urn:year:1999> "x""#, false),
        ("<urn:c> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:class:7>", false),
    ] {
        scratch.write("graph.nt", format!("<urn:a> <urn:p> <urn:b> .\n<urn:a> <urn:q> <urn:c> .\n{triple} .\n"));
        let outcome = scratch.run(&["synonyms", "consolidate", "graph.nt", "accepted.tsv", "-o", "copy.rdf"]);
        if is_held {
            let last = oxrdfio::RdfParser::from_format(oxrdfio::RdfFormat::RdfXml)
                .for_slice(&scratch.read("copy.rdf"))
                .last()
                .unwrap()
                .unwrap();
            assert!(last.subject.is_blank_node() && triple.ends_with(&last.object.to_string()), "{last}");
            std::fs::remove_file(scratch.path("copy.rdf")).unwrap();
        } else {
            assert!(outcome.error().contains("name the copy .nt or .ttl") && !scratch.path("copy.rdf").exists());
        }
    }
}

#[test]
fn a_subject_with_thousands_of_properties_is_sampled() {
    let scratch = Scratch::new();
    scratch.write("wide.tsv", String::from_iter((0..2100).map(|n| format!("hub\tp{n}\tv{n}\n"))));
    assert!(scratch.succeed(&["synonyms", "wide.tsv", "--no-names"]).stderr.contains("have over 2048 properties"));
}
