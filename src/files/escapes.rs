//! Keeping users' text as text, in a table's cell and in a Turtle IRI.

use std::borrow::Cow;

/// A spreadsheet takes a cell that begins with one of these for a formula or a quotation.
const OPENERS: [char; 6] = ['=', '+', '-', '@', '"', '\''];

/// Text as a cell that stays text.
pub fn guarded(text: &str) -> Cow<'_, str> {
    let guard = if text.trim_start().starts_with(OPENERS) { "'" } else { "" };
    if guard.is_empty() && !text.contains(char::is_control) {
        return text.into();
    }
    format!("{guard}{}", text.replace(char::is_control, " ")).into()
}

/// The inverse of [`guarded`].
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(OPENERS)).unwrap_or(cell)
}

/// A cell without the quotes that a spreadsheet puts round a comma or a quote.
pub fn unquoted(cell: &str) -> Cow<'_, str> {
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell.into(), |quoted| quoted.replace("\"\"", "\"").into())
}

/// An IRI as the Turtle family must spell it. Real ones have spaces and the like, and percent escapes
/// would name another entity.
pub fn escaped_iri(iri: String) -> String {
    let is_barred = |c: char| c <= ' ' || "<>\"{}|^`\\".contains(c);
    if !iri.contains(is_barred) {
        return iri;
    }
    iri.chars().map(|c| if is_barred(c) { format!("\\u{:04X}", u32::from(c)) } else { c.into() }).collect()
}
