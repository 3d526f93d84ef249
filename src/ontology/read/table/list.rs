//! A plain list: a term on each line, and nothing else.

use super::paths::{SEPARATORS, holds_paths};
use super::rows::{self, Row};
use super::sheet::{NO_DELIMITER, find_header};
use super::titles::Role;

/// Any other first line is a term.
const TITLES: [&str; 9] = ["term", "name", "label", "title", "concept", "item", "text", "description", "category"];
/// In bytes.
pub const LONGEST_TERM: usize = 2000;

fn is_title(line: &str) -> bool {
    let line = line.to_lowercase().replace("categories", "category");
    let words: Vec<_> = line.trim_end_matches(':').split([' ', '_']).map(|word| word.trim_end_matches('s')).collect();
    match words[..] {
        [only] => TITLES.contains(&only) || only == "path",
        ["level" | "tier", "1"] => true,
        [first, "name" | "label"] => TITLES.contains(&first) || first == "product",
        _ => false,
    }
}

/// Whether a line is rather a statement or markup.
fn is_code(line: &str) -> bool {
    line.ends_with(" .")
        || line.ends_with(" ;")
        || line.contains(['{', '}'])
        || line.contains('<') && line.contains('>')
}

/// The terms with their lines, unless the text has columns, paths or markup.
pub fn terms(text: &str, delimiters: &[u8]) -> Option<Vec<Row>> {
    let header = find_header(text, delimiters).map(|(_, row)| row);
    let is_known = |title: &str| Role::of(title) != Role::Unknown;
    if header.as_ref().is_some_and(|header| header.filled().count() > 1 && header.filled().all(is_known)) {
        return None;
    }
    let lines = rows::split(text, NO_DELIMITER).map(|row| row.ok().filter(|row| row.cell(0).len() <= LONGEST_TERM));
    let mut rows: Vec<_> = lines.collect::<Option<_>>()?;
    rows.retain(|row| !row.is_comment());
    let (lines, total) = (rows.iter().map(|row| row.cell(0)), rows.len());
    let has_columns = delimiters.iter().any(|&delimiter| {
        let widths = Vec::from_iter(rows::split(text, delimiter).flatten().map(|row| row.filled().count()));
        let wide = widths.iter().filter(|&&width| width > 1).count();
        // A term may well have a comma, but hardly a tab.
        let is_regular = wide > 2 && 10 * wide >= 9 * total || delimiter == b'\t' && wide > 0;
        is_regular || header.is_some() && 2 * wide >= total
    });
    let is_parted = |separator: &&str| 3 * lines.clone().filter(|line| line.contains(separator)).count() >= total;
    let has_steps = lines.clone().any(|line| line.contains('>')) || SEPARATORS.iter().any(is_parted);
    let is_path_title = |line: &str| matches!(Role::of(line), Role::Path | Role::Level { .. });
    let has_paths = holds_paths(lines.clone()) || lines.clone().take(3).any(is_path_title) && has_steps;
    if has_columns || has_paths || 10 * lines.filter(|line| is_code(line)).count() > total {
        return None;
    }
    unpad(&mut rows, delimiters);
    if total > 1 && rows.first().is_some_and(|row| is_title(row.cell(0))) {
        rows.remove(0);
    }
    (!rows.is_empty()).then_some(rows)
}

/// A spreadsheet pads the rows of one column when another was once used.
pub fn unpad(rows: &mut Vec<Row>, delimiters: &[u8]) {
    let padding = delimiters.iter().map(|&delimiter| char::from(delimiter)).collect::<Vec<_>>();
    rows.iter_mut().for_each(|row| row.cells = vec![rows::tidy(row.cell(0).trim_matches(&padding[..]))]);
    rows.retain(|row| !row.cell(0).is_empty());
}
