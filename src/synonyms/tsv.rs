//! Tab-separated cells, as relata writes them and as spreadsheets save them again.

use std::borrow::Cow;
use std::path::Path;

use crate::Result;
pub use crate::files::escapes::{guarded, unguarded};
use crate::files::{Text, escapes};

/// A cell without the quotes of a spreadsheet or the brackets of an IRI.
pub fn unquoted(cell: &str) -> Cow<'_, str> {
    cell.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).map_or_else(|| escapes::unquoted(cell), Cow::from)
}

/// A number whose square does not overflow, with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Result<f32, String> {
    let number = cell.replace(',', ".").parse().ok().filter(|number: &f32| number.abs() < 1e15);
    number.ok_or_else(|| format!("`{cell}` is not a number"))
}

/// The cells of a line, without the empty ones that end it.
pub fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.trim_end().split_terminator('\t').map(str::trim)
}

/// Reads a list of pairs. `visit` gets the two properties and the cells under `columns`, which are
/// empty where the file has none. Without a header, those follow the properties in their order.
pub fn read_pairs<const N: usize>(
    path: &Path,
    columns: [&str; N],
    mut visit: impl FnMut([&str; 2], [&str; N]) -> Result<(), String>,
) -> Result<()> {
    let (mut ends, mut others) = ([0, 1], std::array::from_fn(|column| Some(column + 2)));
    Text::open(path)?.for_each_line(|line| {
        let row: Vec<_> = cells(line).map(unquoted).collect();
        let position = |name: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        if let (Some(first), Some(second)) = (position("first"), position("second"))
            && (first == 0 || columns.iter().any(|name| position(name).is_some()))
        {
            (ends, others) = ([first, second], columns.map(position));
            return Ok(());
        }
        let cell = |column: usize| row.get(column).map_or("", |cell| unguarded(cell));
        match ends.map(cell) {
            _ if row.is_empty() || row.len() == 1 && line.starts_with('#') => Ok(()),
            ["", _] | [_, ""] => Err("expected two properties, separated by a tab".into()),
            pair => visit(pair, others.map(|column| column.map_or("", cell))),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::synonyms::seeded())]

        #[test]
        fn a_guarded_cell_is_no_formula_and_reads_back(text in "[-=+@'\"a]{1,6}") {
            let cell = guarded(&text);
            assert!(cell.starts_with(['\'', 'a']));
            assert_eq!(unguarded(&unquoted(&cell)), text);
        }
    }
}
