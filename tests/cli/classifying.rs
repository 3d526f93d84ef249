use crate::support::Scratch;

const EXAMPLES: [[&str; 3]; 8] = [
    ["apple", "fruit", "<"],
    ["Furniture", "OfficeChair", ">"],
    ["sofa", "couch", "="],
    ["finger", "hand", "PartOf"],
    ["bicycle", "handlebar", "HasA"],
    ["cat", "dog", "Related"],
    ["volcano", "mortgage", "none"],
    ["sofas", "sofas & chaises", "<"],
];

fn without_confidence(line: &str) -> &str {
    let (rest, confidence) = line.rsplit_once('\t').unwrap();
    assert!((0.0..=1.0).contains(&confidence.parse::<f32>().unwrap()));
    rest
}

#[test]
fn one_pair_is_typed() {
    let printed = Scratch::new().succeed(&["classify", "apple", "fruit"]).stdout;
    assert_eq!(without_confidence(printed.trim_end()), "apple\tfruit\t<");
}

#[test]
fn every_label_can_be_had_a_line_for_a_line_in_either_precision() {
    let scratch = Scratch::new();
    // As Windows saves it.
    scratch.write(
        "pairs.tsv",
        format!(
            "\u{feff}{}\r\n",
            String::from_iter(EXAMPLES.map(|[first, second, _]| format!("{first}\t{second}\r\n")))
        ),
    );
    for precision in ["int8", "f32"] {
        let printed = scratch.succeed(&["classify", "--pairs", "pairs.tsv", "--precision", precision]).stdout;
        assert_eq!(
            printed.lines().map(without_confidence).collect::<Vec<_>>(),
            EXAMPLES.map(|example| example.join("\t"))
        );
    }
}

#[test]
fn a_spreadsheets_quotes_are_read_and_a_blank_line_keeps_its_place() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "jam\t\"jams, jellies\"\t\r\t\rapple\tfruit\n");
    let printed = scratch.succeed(&["classify", "--pairs", "pairs.tsv"]).stdout;
    let lines: Vec<_> = printed.lines().map(|line| line.rsplit_once('\t').unwrap_or_default().0).collect();
    assert_eq!(lines, ["jam\tjams, jellies\t<", "", "apple\tfruit\t<"]);
}

#[test]
fn a_line_without_two_names_is_named() {
    let scratch = Scratch::new();
    scratch.write("pairs.tsv", "apple\tfruit\napple,fruit\n");
    assert_eq!(
        scratch.run(&["classify", "--pairs", "pairs.tsv"]).error(),
        "error: pairs.tsv:2: expected two names, separated by a tab, a comma or a semicolon"
    );
}

#[test]
fn pairs_are_read_as_spreadsheets_save_them_and_names_stay_text() {
    let scratch = Scratch::new();
    for table in [
        "=apple\tfruit\tchecked\nsofa\tcouch\n",
        "Our pairs;;\n\nnote;Target label;Source label\n;fruit;=apple\na, b;couch;sofa\n",
        "first,second\n'=apple, fruit\n\"sofa\",couch\n",
    ] {
        scratch.write("pairs.txt", table);
        let printed = scratch.succeed(&["classify", "--pairs", "pairs.txt"]).stdout;
        let names = printed.trim_start().lines().map(|line| without_confidence(line).rsplit_once('\t').unwrap().0);
        assert_eq!(
            (Vec::from_iter(names), printed.lines().count()),
            (vec!["'=apple\tfruit", "sofa\tcouch"], table.lines().count())
        );
    }
}

#[test]
fn two_long_unknown_words_are_not_equal() {
    let [first, second] = ["tablelamp", "quxvorzik"].map(|part| part.repeat(12));
    assert!(!Scratch::new().succeed(&["classify", &first, &second, "--model", "english"]).stdout.contains("\t=\t"));
}
