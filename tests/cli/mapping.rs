//! `map`: its table, its restrictions and its plain lists.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::support::{Row, Scratch, case, firsts, linear_combiner, shop, statements, table};

const TERMS: [&str; 12] = [
    "sofa",
    "running shoes",
    "lawnmower",
    "laptop",
    "jigsaw puzzle",
    "coffee mug",
    "winter coat",
    "hair dryer",
    "desk lamp",
    "tulip bulbs",
    "mountain bike",
    "n/a",
];

fn targets(rows: &[Row]) -> BTreeMap<&str, &str> {
    firsts(rows).map(|row| (&*row["source_label"], &*row["target_label"])).collect()
}

#[test]
fn every_row_of_a_workbook_is_answered_in_order_with_its_own_columns() {
    let [source, target] = shop();
    let printed = Scratch::new().succeed(&["map", &source, &target]).stdout;
    assert_eq!(
        printed.lines().next().unwrap(),
        "source_id,source_label,source_path,rank,target_id,target_label,target_path,relation,confidence,verdict,\
         Description,Buyer"
    );
    let rows = table(&printed);
    let ids = Vec::from_iter(firsts(&rows).map(|row| &*row["source_id"]));
    assert!(ids.len() == 21 && ids.is_sorted() && ids[0] == "0100", "{ids:?}");
    for of_source in rows.chunks(3) {
        assert!(of_source.iter().map(|row| &row["rank"]).eq(["1", "2", "3"]));
        assert!(of_source.iter().all(|row| ["source_id", "verdict"].iter().all(|&it| row[it] == of_source[0][it])));
    }
    let mowers = firsts(&rows).find(|row| row["source_id"] == "0320").unwrap();
    let fields = ["source_path", "target_id", "target_path", "relation", "verdict", "Buyer"];
    assert_eq!(
        fields.map(|field| &*mowers[field]),
        ["Garden > Mowers", "145", "Garden > Garden Tools > Lawn Mowers", "=", "sure", "Mia"]
    );
}

#[test]
fn the_path_and_the_description_tell_homonyms_apart() {
    let [source, target] = shop();
    let rows = table(&Scratch::new().succeed(&["map", &source, &target]).stdout);
    let found = targets(&rows);
    for (row, expected) in [
        ("Bulbs", "Flower Bulbs"),
        ("Trainers", "Athletic Shoes"),
        ("Jigsaws", "Jigsaw Puzzles"),
        ("Mice", "Computer Mice"),
        ("TVs", "Televisions"),
    ] {
        assert_eq!(found[row], expected);
    }
    assert_eq!(firsts(&rows).last().unwrap()["verdict"], "none");
}

#[test]
fn an_ontology_is_mapped_by_its_iris_and_a_broader_source_says_so() {
    let scratch = Scratch::new();
    let [source, target, _] = case("transport");
    let rows = table(&scratch.succeed(&["map", &source, &target, "--top", "1"]).stdout);
    let car = rows.iter().find(|row| row["source_id"] == "http://example.org/transport/source#Automobile").unwrap();
    assert_eq!([&car["target_id"], &car["relation"]], ["http://example.org/transport/target#Cars", "="]);

    scratch.write("wide.csv", "Name,Parent\nfruit,\nvehicle,\n");
    scratch.write("narrow.csv", "Name,Parent\napple,\npear,\nplum,\nbus,\nlorry,\ntram,\n");
    let rows = table(&scratch.succeed(&["map", "wide.csv", "narrow.csv"]).stdout);
    assert!(firsts(&rows).all(|row| row["relation"] == ">" && row["verdict"] == "check"), "{rows:?}");
}

#[test]
fn targets_are_restricted_to_leaves_a_depth_or_branches() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    let map = |flags: &[&str]| table(&scratch.succeed(&[&["map", &source, &target], flags].concat()).stdout);
    let catalogue = std::fs::read_to_string(&target).unwrap();
    let leaves = map(&["--leaves"]);
    assert!(leaves.len() == 63 && leaves.iter().all(|row| !catalogue.contains(&format!("{} >", row["target_path"]))));

    let departments = map(&["--depth", "1"]);
    assert!(departments.iter().all(|row| row["target_path"] == row["target_label"]));
    let settees = firsts(&departments).find(|row| row["source_label"] == "Settees").unwrap();
    assert_eq!([&settees["target_label"], &settees["relation"], &settees["verdict"]], ["Home & Kitchen", "<", "sure"]);
    assert_eq!(targets(&map(&["--depth", "2", "--leaves"]))["Mowers"], "Garden Tools");

    let branches = map(&["--branch", "garden", "--branch", "Electronics > Computers"]);
    let is_inside =
        |row: &Row| ["Garden", "Electronics > Computers"].iter().any(|it| row["target_path"].starts_with(it));
    assert!(branches.len() == 63 && branches.iter().all(is_inside));
    assert_eq!(targets(&branches)["Bulbs"], "Flower Bulbs");
    assert!(scratch.run(&["map", &source, &target, "--branch", "Boats"]).error().contains("`Boats`"));
}

#[test]
fn a_plain_list_is_mapped_term_by_term() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    scratch.write("terms.txt", format!("Term\r\n{}\r\n\r\nsofa\r\n", TERMS.join("\r\n")));
    let rows = table(&scratch.succeed(&["map", "terms.txt", &target, "--top", "1"]).stdout);
    assert!(rows.iter().map(|row| &row["source_label"]).eq(TERMS.iter().chain(&["sofa"])));
    let found = targets(&rows);
    assert_eq!(
        ["sofa", "lawnmower", "coffee mug", "mountain bike", "n/a"].map(|term| found[term]),
        ["Sofas", "Lawn Mowers", "Mugs", "Bicycles", ""]
    );
    assert_eq!([&rows[0]["relation"], &rows[10]["relation"], &rows[11]["verdict"]], ["=", "<", "none"]);
}

#[test]
fn a_table_with_little_in_it_is_no_plain_list() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    for (text, expected) in [
        ("Name,Parent\nsofa,\ntent,\n", &["sofa", "tent"][..]),
        ("Path\nsofa\ntent\n", &["sofa", "tent"]),
        ("Category\nmug\ntent\nlamp\nseat > sofa\n", &["mug", "tent", "lamp", "seat > sofa"]),
    ] {
        scratch.write("source.csv", text);
        let rows = table(&scratch.succeed(&["map", "source.csv", &target, "--top", "1"]).stdout);
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["source_path"])), expected);
        assert!(rows.iter().all(|row| !row["source_label"].contains('>')));
    }
}

#[test]
fn any_split_of_a_list_gives_the_same_rows() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    let map = |terms: &[&str]| {
        scratch.write("terms.txt", terms.join("\n"));
        table(&scratch.succeed(&["map", "terms.txt", &target]).stdout)
    };
    let (mut terms, random) = (TERMS, &mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let mut whole = map(&terms);
    whole.sort();
    for first in [1, random.random_range(2..TERMS.len())] {
        terms.shuffle(random);
        let mut parts = [map(&terms[..first]), map(&terms[first..])].concat();
        parts.sort();
        assert_eq!(parts, whole);
    }
}

#[test]
fn sssom_has_each_first_candidate_and_says_where_nothing_fits() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    scratch.succeed(&["map", &source, &target, "-o", "mapped.tsv"]);
    let text = scratch.read("mapped.tsv");
    let rows = Vec::from_iter(text.lines().filter(|line| !line.starts_with('#')).skip(1));
    assert_eq!(rows.len(), 21);
    assert!(rows.iter().any(|row| row.contains("Last chance\tskos:exactMatch\tsssom:NoTermFound")), "{text}");
    assert_eq!(scratch.json(&["evaluate", "mapped.tsv", "mapped.tsv", "--json"])["exact"]["found"], 20);
    let again = table(&scratch.succeed(&["map", &source, &target, "--input-alignment", "mapped.tsv"]).stdout);
    assert!(firsts(&again).all(|row| (row["verdict"] == "none") == (row["source_label"] == "Last chance")));
}

#[test]
fn a_term_that_looks_like_a_formula_stays_text_and_comes_back() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    scratch.write("terms.txt", "=SUM(A1:A9)\n@sofa\n+tents\n-mugs\n");
    scratch.succeed(&["map", "terms.txt", &target, "--top", "1", "-o", "mapped.csv"]);
    let rows = table(&scratch.read("mapped.csv"));
    assert!(rows.iter().map(|row| &row["source_label"]).eq(["'=SUM(A1:A9)", "'@sofa", "'+tents", "'-mugs"]));
    let outcome = scratch.succeed(&["map", "terms.txt", &target, "--input-alignment", "mapped.csv"]);
    assert!(!outcome.stderr.contains("left out"), "{}", outcome.stderr);
}

#[test]
fn an_equivalent_with_many_descendants_comes_before_its_own_kinds() {
    let scratch = Scratch::new();
    let kinds = ["Islamic", "Orthodox", "Vedic", "Latin", "Homeric", "Processional", "Evening", "Morning"];
    scratch.write("target.txt", String::from_iter(kinds.map(|kind| format!("Music > Hymns > {kind} hymns\n"))));
    scratch.write("source.txt", "Genres > Hymn\n");
    assert_eq!(targets(&table(&scratch.succeed(&["map", "source.txt", "target.txt"]).stdout))["Hymn"], "Hymns");
}

#[test]
fn match_states_overlaps_when_asked_and_map_where_nothing_else_is_likelier() {
    let scratch = Scratch::new();
    scratch.write("first.csv", "Name,Parent\nshoes and bags,\ncattle,\n");
    scratch.write("second.csv", "Name,Parent\nbags and belts,\npianos,\n");
    // This combiner doubts every relation, and takes shared words for an overlap.
    let table_of_overlaps = r#""overlap": {"bias": [-9, -9, -9, -9, -9, -3], "shared_words": [0, 0, 0, 0, 0, 12]}"#;
    let doubtful = linear_combiner(2, r#"{"bias": [-1, -1, -1, -9, -9, -9]}"#);
    scratch.write("combiner.json", doubtful.replacen('{', &format!("{{{table_of_overlaps},"), 1));
    let inputs = ["first.csv", "second.csv", "--combiner", "combiner.json"];
    let matched = |flags: &[&str]| statements(&scratch.alignment(&[&["match"], &inputs[..], flags].concat()));
    assert!(matched(&[]).is_empty());
    assert_eq!(Vec::from_iter(matched(&["--relations", "overlap"])), ["shoes_and_bags ~ bags_and_belts"]);
    let rows = table(&scratch.succeed(&[&["map"], &inputs[..]].concat()).stdout);
    let overlaps =
        rows.iter().filter(|row| row["relation"] == "~").map(|row| [&row["source_label"], &row["target_label"]]);
    assert_eq!(Vec::from_iter(overlaps), [["shoes and bags", "bags and belts"]]);
}
