//! A plain list that is read a part at a time.

use std::io::BufRead;
use std::path::Path;

use super::list::{self, LONGEST_TERM};
use super::sheet::NO_DELIMITER;
use super::{Table, delimiters, rows};
use crate::files::{self, Text};
use crate::ontology::Source;
use crate::{Error, Result};

/// In bytes. A text that is no longer is read whole.
const PART: usize = 256 << 10;

/// The parts of a long plain list after the first.
pub struct LongList {
    text: Text,
    /// About how many terms all parts have, unless the list comes through a pipe.
    pub length: Option<usize>,
}

/// The next lines, short of any whose quote is not closed among them.
fn next_lines(text: &mut Text) -> Result<&str> {
    text.look_ahead_by(PART)?;
    let ahead = text.ahead();
    if text.is_all_ahead() {
        return Ok(ahead);
    }
    let whole = &ahead[..ahead.rfind('\n').map_or(ahead.len(), |end| end + 1)];
    Ok(match rows::split(whole, NO_DELIMITER).find_map(Result::err) {
        Some(line @ 2..) => &whole[..whole.split_inclusive('\n').take(line - 1).map(str::len).sum()],
        _ => whole,
    })
}

impl LongList {
    /// Consumes the first part of a text, if the text is long and that part is a plain list.
    pub(in crate::ontology::read) fn first_part(text: &mut Text) -> Result<Option<Source>> {
        let delimiters = delimiters(text);
        let lines = next_lines(text)?.to_owned();
        let Some(terms) = (!text.is_all_ahead()).then(|| list::terms(&lines, delimiters)).flatten() else {
            return Ok(None);
        };
        text.consume(lines.len());
        Ok(Some(Source::of_list(Table::of_terms(terms))))
    }

    /// A file is read through once first, to count its lines and to find a fault before the work starts.
    pub(in crate::ontology::read) fn new(text: Text, path: &Path, first_terms: usize) -> Result<Self> {
        let mut length = None;
        if !files::is_standard_input(path) && files::local_path(path)?.is_file() {
            let mut again = Self { text: Text::open(path)?, length };
            Self::first_part(&mut again.text)?;
            let counts = std::iter::from_fn(|| again.next_terms().transpose()).map(|terms| Ok(terms?.len()));
            length = Some(first_terms + counts.sum::<Result<usize>>()?);
        }
        let count = length.map(|length| format!(" of {length} terms")).unwrap_or_default();
        log::info!("{}: a long plain list{count}", text.name().display());
        Ok(Self { text, length })
    }

    fn next_terms(&mut self) -> Result<Option<Vec<rows::Row>>> {
        let (name, before, delimiters) = (self.text.name().to_owned(), self.text.line() - 1, delimiters(&self.text));
        let fault = |line: usize, message: &str| Error::content(&name, Some(before + line), message);
        let lines = next_lines(&mut self.text)?;
        let mut terms = Vec::new();
        for row in rows::split(lines, NO_DELIMITER) {
            match row.map_err(|line| fault(line, "a quote opens here and is never closed"))? {
                row if row.cell(0).len() > LONGEST_TERM => {
                    return Err(fault(row.line, &format!("a term is longer than the limit of {LONGEST_TERM} bytes")));
                }
                row => terms.extend((!row.is_comment()).then_some(row)),
            }
        }
        if lines.contains('\t')
            && let Some(row) = rows::split(lines, b'\t').flatten().find(|row| row.filled().count() > 1)
        {
            return Err(fault(row.line, "this line has several columns, but the file began as a plain list"));
        }
        list::unpad(&mut terms, delimiters);
        let length = lines.len();
        self.text.consume(length);
        Ok((length > 0).then_some(terms))
    }
}

impl Iterator for LongList {
    type Item = Result<Source>;

    fn next(&mut self) -> Option<Result<Source>> {
        self.next_terms().transpose().map(|terms| Ok(Source::of_list(Table::of_terms(terms?))))
    }
}
