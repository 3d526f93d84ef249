//! Delimited text to rows of tidy cells.

use std::io::Read;

use icu_normalizer::ComposingNormalizerBorrowed;

/// Follows the text, and is swallowed only by a quote that was never closed.
const END: &str = "\u{3}";

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// A short row ends in empty cells.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn is_comment(&self) -> bool {
        self.cell(0).strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    }
}

/// The rows that hold anything. A row whose quote is never closed comes as its line number.
pub fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, usize>> {
    let source = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes());
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(source);
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        let position = record.position()?;
        // A record's position is before the blank lines above it.
        let blank_lines = text.as_bytes().get(position.byte() as usize..)?.iter().take_while(|&&byte| byte == b'\n');
        let line = position.line() as usize + blank_lines.count();
        if record.as_slice().ends_with(END) {
            return (record.as_slice() != END).then_some(Err(line));
        }
        let row = Row { line, cells: record.iter().map(tidy).collect() };
        // A table pasted from Markdown brings its fence.
        let is_filled = row.filled().next().is_some_and(|cell| !cell.starts_with("```"));
        is_filled.then_some(Ok(row))
    })
}

pub fn tidy(cell: &str) -> String {
    let cell = ComposingNormalizerBorrowed::new_nfc().normalize(cell);
    let words = cell.split(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}'));
    let cell = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    // After `, ` a quote is not the field's first character, so the parser leaves it.
    let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"'));
    unquoted.map(|inner| inner.trim().to_owned()).unwrap_or(cell)
}
