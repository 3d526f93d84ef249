//! A list of pairs of names, as a spreadsheet saves it.

use std::path::Path;

use super::rows::{Row, split};
use crate::files::escapes::unguarded;
use crate::files::read_text;
use crate::ontology::normalize;
use crate::{Error, Result};

/// The titles of two columns of names, each perhaps with one of the nouns.
const TITLES: [[&str; 2]; 7] = [
    ["first", "second"],
    ["source", "target"],
    ["subject", "object"],
    ["left", "right"],
    ["from", "to"],
    ["1", "2"],
    ["a", "b"],
];
const NOUNS: [&str; 6] = ["name", "label", "term", "class", "concept", "category"];

/// The two columns of names, if the row is a header.
fn titled_columns(row: &Row) -> Option<[usize; 2]> {
    let bare = |title: &String| {
        let title = normalize(title);
        let bare = NOUNS
            .iter()
            .fold(title.as_str(), |title, noun| title.trim_start_matches(noun).trim_end_matches(noun).trim());
        // A letter or a digit alone may be a name.
        (title.len() > 1).then(|| bare.to_owned())
    };
    let titles: Vec<_> = row.cells.iter().map(bare).collect();
    let position = |word| titles.iter().position(|title| title.as_deref() == Some(word));
    TITLES.into_iter().find_map(|[first, second]| Some([position(first)?, position(second)?]))
}

/// Reads the names in the first two columns of a table, or in those that a header names, with an entry for each line up to the last pair. A blank line,
/// a title and the header have none.
pub fn read_pairs(path: &Path) -> Result<Vec<Option<[String; 2]>>> {
    let text = read_text(path)?;
    let lines_with = |delimiter: &u8| text.lines().filter(|line| line.as_bytes().contains(delimiter)).count();
    let delimiter =
        if text.contains('\t') { b'\t' } else { [b',', b'|', b';'].into_iter().max_by_key(lines_with).unwrap_or(b',') };
    let fault = |line, message: &str| Error::content(path, Some(line), message);
    // Between tabs a name needs no quotes, so one may begin with a quotation mark.
    let by_tabs =
        text.lines().zip(1..).filter(|(text, _)| delimiter == b'\t' && !text.trim().is_empty()).map(|(text, line)| {
            Ok(Row {
                line,
                cells: text.split('\t').map(|cell| crate::files::escapes::unquoted(cell.trim()).into()).collect(),
            })
        });
    let rows = by_tabs.chain(split(if delimiter == b'\t' { "" } else { &text }, delimiter));
    let rows: Vec<_> =
        rows.collect::<Result<_, _>>().map_err(|line| fault(line, "a quote opens here and is never closed"))?;
    let titles = rows.iter().position(|row| row.filled().nth(1).is_some() && row.cell(0) != "sep=").unwrap_or(0);
    if titles > 0 {
        log::warn!(
            "{}: the lines above line {} have no two names, and are taken for a title",
            path.display(),
            rows[titles].line
        );
    }
    let columns = rows.get(titles).and_then(titled_columns);
    let rows = &rows[titles + usize::from(columns.is_some())..];
    let mut pairs = Vec::new();
    for row in rows {
        if delimiter == b',' && row.cells.len() != rows[0].cells.len() {
            return Err(fault(
                row.line,
                "the rows differ in their number of commas; quote a name that holds one, or use tabs",
            ));
        }
        let names = columns.unwrap_or([0, 1]).map(|column| unguarded(row.cell(column)).to_owned());
        if names.iter().any(|name| normalize(name).is_empty()) {
            return Err(fault(row.line, "expected two names, separated by a tab, a comma or a semicolon"));
        }
        pairs.resize(row.line - 1, None);
        pairs.push(Some(names));
    }
    Ok(pairs)
}
