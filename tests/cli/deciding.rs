//! A table from `map` that a reviewer has edited and gives back.

use crate::support::{Outcome, Row, Scratch, firsts, shop, table};

/// Maps the shop, edits the table as a spreadsheet would save it, and maps again.
fn after(edit: impl FnOnce(&mut Vec<Row>)) -> Outcome {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    let mut rows = table(&scratch.succeed(&["map", &source, &target]).stdout);
    edit(&mut rows);
    let mut saved = csv::WriterBuilder::new().delimiter(b';').from_path(scratch.path("edited.csv")).unwrap();
    saved.write_record(rows[0].keys()).unwrap();
    for mut row in rows {
        row.insert("source_id".into(), row["source_id"].trim_start_matches('0').into());
        row.insert("confidence".into(), row["confidence"].replace('.', ","));
        saved.write_record(row.values()).unwrap();
    }
    saved.flush().unwrap();
    scratch.run(&["map", &source, &target, "--input-alignment", "edited.csv"])
}

/// Sets a cell of a source's row, and returns that row's target.
fn set(rows: &mut [Row], (source, rank): (&str, usize), field: &str, text: &str) -> String {
    let row = rows.iter_mut().filter(|row| row["source_label"] == source).nth(rank - 1).unwrap();
    row.insert(field.into(), text.into());
    row["target_label"].clone()
}

#[test]
fn each_kind_of_edit_decides_its_row() {
    let (mut chosen, mut rejected, mut left) = Default::default();
    let outcome = after(|rows| {
        chosen = set(rows, ("Frocks", 2), "verdict", "Yes");
        rejected = set(rows, ("Mice", 1), "verdict", "no");
        set(rows, ("Garden", 1), "verdict", "none");
        set(rows, ("Wellies", 1), "target_label", "sandals");
        set(rows, ("Last chance", 1), "target_id", "101");
        left = set(rows, ("TVs", 3), "relation", "~");
        rows.retain(|row| row["source_label"] != "TVs" || row["rank"] == "3");
    });
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    let rows = table(&outcome.stdout);
    let first = |source: &str| firsts(&rows).find(|row| row["source_label"] == source).unwrap();
    for (source, target) in
        [("Frocks", &*chosen), ("Wellies", "Sandals"), ("Last chance", "Clothing & Accessories"), ("TVs", &left)]
    {
        assert_eq!(["target_label", "confidence", "verdict"].map(|it| &*first(source)[it]), [target, "1.000", "sure"]);
    }
    assert_eq!([&first("TVs")["relation"], &first("Garden")["verdict"]], ["~", "none"]);
    assert!(rows.iter().all(|row| row["source_label"] != "Mice" || row["target_label"] != rejected));
}

#[test]
fn an_edit_that_cannot_be_understood_is_named_with_its_line() {
    for (field, text, expected) in [
        ("verdict", "maybe", "the verdict `maybe`"),
        ("target_label", "Gowns", "the target has no `Gowns`"),
        ("relation", "like", "the relation `like`"),
    ] {
        let outcome = after(|rows| _ = set(rows, ("Frocks", 1), field, text));
        assert!(outcome.error().contains("edited.csv:5") && outcome.error().contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn an_untouched_workbook_keeps_its_sure_rows_and_several_files_add_up() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    let before = table(&scratch.succeed(&["map", &source, &target]).stdout);
    scratch.succeed(&["map", &source, &target, "-o", "mapped.xlsx"]);
    scratch.write("more.csv", "source_label,target_label\nLast chance,Tents\n");
    let decisions = ["--input-alignment", "mapped.xlsx", "--input-alignment", "more.csv"];
    let again = table(&scratch.succeed(&[&["map", &source, &target], &decisions[..]].concat()).stdout);
    for (before, again) in firsts(&before).zip(firsts(&again)).filter(|(before, _)| before["verdict"] == "sure") {
        assert_eq!(before, again);
    }
    assert_eq!(firsts(&again).last().unwrap()["target_label"], "Tents");
}

/// The names say nothing of where a row belongs, so only the decisions can.
#[test]
fn a_confirmed_row_informs_its_siblings_its_children_and_rows_worded_like_it() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    let names = ["Zorvex", "Quillon", "Brantor", "Velmora"];
    let paths = String::from_iter(names.map(|name| format!("Range > {name}\n")));
    scratch.write("siblings.csv", format!("Path\n{paths}Toys > Dolls\n"));
    scratch.write("child.csv", "Path\nZorvex > Velmora\nQuillon\nBrantor\n");
    scratch.write("alike.txt", "Zorvex\nQuillon\nBrantor\nZorvex 200\n");
    let decisions = String::from_iter(names[..3].iter().map(|name| format!("{name},Tents,<\n")));
    scratch.write("decided.csv", format!("source_label,target_label,relation\n{decisions}"));
    for (source, open) in [("siblings.csv", "Velmora"), ("child.csv", "Velmora"), ("alike.txt", "Zorvex 200")] {
        let first = |flags: &[&str]| {
            let rows =
                table(&scratch.succeed(&[&["map", source, &target, "--model", "english"], flags].concat()).stdout);
            firsts(&rows).find(|row| row["source_label"] == open).unwrap()["target_label"].clone()
        };
        assert_ne!(first(&[]), "Tents");
        assert_eq!(first(&["--input-alignment", "decided.csv"]), "Tents", "{source}");
    }
}
