//! `map` of a list that is read and written a part at a time.

use crate::support::{Outcome, Scratch, shop, table};

/// Longer than two parts. A few terms are repeated, so that there is little to map.
fn long_list() -> Vec<String> {
    let terms = ["sofa", "\"lawnmower,\nelectric\"", "café table", "# a comment", "=mountain bike", "", "Term"];
    let padded = terms.map(|term| format!("{term}{}", " ".repeat(if term.is_empty() { 0 } else { 40 })));
    (0..14_000).map(|number| padded[number % terms.len()].clone()).collect()
}

#[test]
fn a_streamed_list_gives_the_rows_of_one_that_is_read_whole() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    let list = scratch.write("terms.txt", format!("\u{feff}Term\r\n{}", long_list().join("\r\n")));
    let streamed = scratch.succeed(&["map", "terms.txt", &target, "--top=1"]);
    let whole = scratch.succeed(&["map", "terms.txt", &target, "--top=1", "--report=page.html"]);
    assert!(streamed.stderr.contains("a long plain list") && !whole.stderr.contains("a long plain list"));
    assert!(streamed.stdout == whole.stdout && table(&whole.stdout).len() == 10_000);
    let piped = Outcome::of(
        scratch.command(&["map", "-", &target, "--top=1", "-o", "out.csv"]).stdin(std::fs::File::open(list).unwrap()),
    );
    assert!(piped.code == Some(0) && scratch.read("out.csv") == format!("\u{feff}{}", whole.stdout));
    let (_, closed) = std::io::pipe().unwrap();
    let outcome = Outcome::of(scratch.command(&["map", "terms.txt", &target, "-q"]).stdout(closed));
    assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
}

#[test]
fn a_late_fault_is_named_with_its_line_and_leaves_the_old_result() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    let (start, long) = (long_list().join("\n"), "a ".repeat(1500));
    let line = start.lines().count() + 1;
    for (last, cause) in [
        (&b"tent\tcamping"[..], "several columns"),
        (b"\"tent", "never closed"),
        (long.as_bytes(), "longer than the limit"),
        (b"caf\xe9 chair", "not UTF-8"),
    ] {
        let list = scratch.write("terms.txt", [start.as_bytes(), b"\n", last, b"\n"].concat());
        scratch.write("out.csv", "old");
        let piped = Outcome::of(
            scratch.command(&["map", "-", &target, "-o", "out.csv"]).stdin(std::fs::File::open(list).unwrap()),
        );
        for outcome in [scratch.run(&["map", "terms.txt", &target]), piped] {
            assert!(
                outcome.error().contains(&format!(":{line}: ")) && outcome.error().contains(cause),
                "{}",
                outcome.stderr
            );
        }
        assert_eq!((&*scratch.read("out.csv"), std::fs::read_dir(scratch.path("")).unwrap().count()), ("old", 2));
    }
}
