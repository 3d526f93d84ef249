//! Workbooks, their sheets and their columns.

use rust_xlsxwriter::{Format, Workbook};

use crate::support::{Scratch, firsts, shop, table};

fn write(scratch: &Scratch, sheets: &[(&str, &[&[&str]])]) {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write_row_matrix(1, 1, rows.iter().map(|row| row.iter().copied())).unwrap();
    }
    workbook.save(scratch.path("book.xlsx")).unwrap();
}

/// Each row's id and path.
fn sources(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let rows = table(&scratch.succeed(&[&["map", arguments[0], &shop()[1]], &arguments[1..]].concat()).stdout);
    firsts(&rows).map(|row| format!("{} {}", row["source_id"], row["source_path"])).collect()
}

/// The other two files are the shop's workbook as LibreOffice saves it.
#[test]
fn the_three_formats_give_the_same_result_in_every_command() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    for command in ["map", "match"] {
        let expected = scratch.succeed(&[command, &source, &target]).stdout;
        for saved in [&include_bytes!("workbooks/shop.xls")[..], include_bytes!("workbooks/shop.ods")] {
            scratch.write("no-ending", saved);
            assert_eq!(scratch.succeed(&[command, "no-ending", &target]).stdout, expected);
        }
        scratch.write("printed", expected);
    }
    assert!(!scratch.alignment(&["refine", &source, &target, "printed"]).correspondences().is_empty());
}

#[test]
fn a_sheet_is_named_unless_only_one_holds_a_table() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    let (old, new): (&[&[&str]], &[&[&str]]) =
        (&[&["ID", "Name"], &["7", "Tents"]], &[&["ID", "Name"], &["8", "Mugs"]]);
    write(&scratch, &[("Read me", &[&["Our categories"]]), ("Empty", &[]), ("New", new)]);
    assert_eq!(sources(&scratch, &["book.xlsx"]), ["8 Mugs"]);
    write(&scratch, &[("Old", old), ("New", new)]);
    assert_eq!(sources(&scratch, &["book.xlsx#old"]), ["7 Tents"]);
    assert!(scratch.run(&["map", "book.xlsx", &target]).error().contains("`Old`, `New`; name one"));
    assert!(scratch.run(&["map", "book.xlsx#Next", &target]).error().contains("no sheet is called `Next`"));
    assert!(scratch.run(&["map", "book.xlsx#New", &target, "-o", "book.xlsx"]).error().contains("book.xlsx"));
}

#[test]
fn a_number_keeps_the_zeros_that_its_cell_shows_and_nested_codes_make_a_hierarchy() {
    let (scratch, mut workbook) = (Scratch::new(), Workbook::new());
    let sheet = workbook.add_worksheet().write_row(0, 0, ["Code", "Title"]).unwrap();
    let rows = [(1, "00", "Furniture"), (11, "000", "Seats"), (111, "0000", "Sofas"), (112, "0000", "Chairs")];
    for (row, (code, format, name)) in (1..).zip(rows) {
        sheet.write_with_format(row, 0, code, &Format::new().set_num_format(format)).unwrap();
        sheet.write(row, 1, name).unwrap();
    }
    workbook.save(scratch.path("book.xlsx")).unwrap();
    assert_eq!(
        sources(&scratch, &["book.xlsx"]),
        ["01 Furniture", "011 Furniture > Seats", "0111 Furniture > Seats > Sofas", "0112 Furniture > Seats > Chairs"]
    );
}

#[test]
fn columns_are_named_where_their_titles_do_not_tell() {
    let (scratch, [_, target]) = (Scratch::new(), shop());
    write(&scratch, &[("Blatt", &[&["Nr", "Oben", "Was"], &["a", "", "Furniture"], &["b", "a", "Sofas"]])]);
    let flags = ["--source-column=id=nr", "--source-column=parent=Oben", "--source-column=label=Was"];
    assert_eq!(sources(&scratch, &[&["book.xlsx"], &flags[..]].concat()), ["a Furniture", "b Furniture > Sofas"]);
    assert!(scratch.run(&["map", "book.xlsx", &target, "--source-column=label=Wer"]).error().contains("Wer"));
    assert_eq!(scratch.run(&["map", "book.xlsx", &target, "--source-column=colour=Was"]).code, Some(2));
}

#[test]
fn a_cut_workbook_is_an_error() {
    let (scratch, [source, target]) = (Scratch::new(), shop());
    let xlsx = std::fs::read(source).unwrap();
    for whole in [&xlsx[..], include_bytes!("workbooks/shop.xls"), include_bytes!("workbooks/shop.ods")] {
        for length in [8, 600, whole.len() / 2] {
            scratch.write("cut", &whole[..length]);
            assert!(scratch.run(&["map", "cut", &target]).error().contains("damaged"));
        }
    }
}
