//! Finding the table in a text: its delimiter, its header, and its rows.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::columns::{self, Column};
use super::paths::holds_paths;
use super::rows::{self, Row};
use super::titles::Role;
use super::{Fault, codes};

pub const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// Makes each line one cell.
pub const NO_DELIMITER: u8 = 0x1f;
/// How many rows are looked at to find the header.
const SAMPLE: usize = 50;
/// Bounds the searches through every column.
const MOST_COLUMNS: usize = 1024;

pub struct Sheet {
    /// Empty if there is no header.
    pub titles: Vec<String>,
    pub roles: Vec<Role>,
    pub rows: Vec<Row>,
}

impl Sheet {
    /// With `columns`, only those are read.
    pub fn parse(text: &str, delimiters: &[u8], columns: &[Column]) -> Result<Self, Fault> {
        let sheet = match find_header(text, delimiters) {
            _ if !columns.is_empty() => Some(Self::as_named(text, delimiters, columns)?),
            Some((delimiter, header)) => Some(Self::under(header, text, delimiter)?),
            None => Self::without_header(text, delimiters)?,
        };
        let mut sheet = sheet.ok_or_else(Self::unknown)?;
        if sheet.roles.len() > MOST_COLUMNS {
            return Err(Fault(None, format!("the table is wider than the limit of {MOST_COLUMNS} columns")));
        }
        sheet.drop_totals();
        (0..sheet.roles.len()).for_each(|column| sheet.drop_decimal_points(column));
        Ok(sheet)
    }

    pub fn unknown() -> Fault {
        let message = "not RDF, OWL or OBO, nor a taxonomy table: that needs paths like `A > B`, or a header \
                       such as `Level 1, Level 2` or `id, parent, label`, or the columns' roles named";
        Fault(None, message.into())
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cell(column))
    }

    fn under(header: Row, text: &str, delimiter: u8) -> Result<Self, Fault> {
        let mut rows = all_rows(text, delimiter)?;
        rows.retain(|row| row.line > header.line && row.cells != header.cells);
        let width = header.cells.len();
        if let Some(row) = rows.iter().find(|row| row.cells.iter().skip(width).any(|cell| !cell.is_empty())) {
            let delimiter = char::from(delimiter);
            let message = format!(
                "more cells than the header's {width}; quote a cell that holds {delimiter:?}, with no space before the quote"
            );
            return Err(Fault(Some(row.line), message));
        }
        Ok(Self { roles: header.cells.iter().map(|title| Role::of(title)).collect(), titles: header.cells, rows })
    }

    fn as_named(text: &str, delimiters: &[u8], columns: &[Column]) -> Result<Self, Fault> {
        let starts = delimiters.iter().flat_map(|&delimiter| sample(text, delimiter).map(move |row| (delimiter, row)));
        let known = |row: &Row| columns.iter().filter(|column| column.position_in(row).is_some()).count();
        let numbers: Option<Vec<_>> = columns.iter().map(Column::number).collect();
        let fit = |row: &Row| {
            (
                if numbers.is_some() { 0 } else { known(row) },
                row.filled().count() > 1,
                Reverse(row.line),
                row.cells.len(),
            )
        };
        let (delimiter, first) = starts.max_by_key(|(_, row)| fit(row)).ok_or_else(Self::unknown)?;
        let position = |column: &Column| {
            let found = if numbers.is_some() { column.number() } else { column.position_in(&first) };
            found.filter(|&position| position < first.cells.len()).ok_or_else(|| {
                let titles = Vec::from_iter(first.filled().map(|title| format!("`{title}`"))).join(", ");
                Fault(Some(first.line), format!("there is no column `{}`, only {titles}", column.title))
            })
        };
        let positions: Vec<_> = columns.iter().map(position).collect::<Result<_, _>>()?;
        let roles = columns::roles(columns, &positions, first.cells.len());
        Ok(match numbers {
            Some(_) => Self { titles: Vec::new(), roles, rows: all_rows(text, delimiter)? },
            None => Self { roles, ..Self::under(first, text, delimiter)? },
        })
    }

    /// Adds a column of parents where the ids are nested codes, and tells its position.
    pub fn add_parents_by_codes(&mut self, id: usize) -> Option<usize> {
        let parents = Vec::from_iter(codes::parents(&Vec::from_iter(self.column(id)))?.into_iter().map(String::from));
        let column = self.rows.iter().map(|row| row.cells.len()).max()?.max(self.roles.len());
        for (row, parent) in self.rows.iter_mut().zip(parents) {
            row.cells.resize(column, String::new());
            row.cells.push(parent);
        }
        Some(column)
    }

    fn without_header(text: &str, delimiters: &[u8]) -> Result<Option<Self>, Fault> {
        let delimiter = delimiters.iter().copied().find(|&delimiter| {
            let rows = sample(text, delimiter).filter(|row| !row.is_comment()).collect::<Vec<_>>();
            opens_with_ids(&rows) || opens_with_levels(&rows) || delimiter != b',' && has_path_column(&rows)
        });
        let mut rows = all_rows(text, delimiter.unwrap_or(NO_DELIMITER))?;
        rows.retain(|row| !row.is_comment());
        if delimiter.is_none() {
            return Ok(Self::list(rows));
        }
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
        let level = |column| Role::Level { stem: String::new(), rank: (0, column as u32) };
        let mut roles: Vec<_> = (0..width).map(level).collect();
        if opens_with_ids(&rows[..rows.len().min(SAMPLE)]) {
            roles[0] = Role::Id;
        }
        Ok(Some(Self { titles: Vec::new(), roles, rows }))
    }

    /// A path a line, perhaps under a title. Shopify's lines open with `ID : `, and Google's with `ID - `.
    fn list(mut rows: Vec<Row>) -> Option<Self> {
        let is_title = |row: &Row| Role::of(row.cell(0)).stands_alone() && row.cell(0).split(' ').count() <= 2;
        match rows.iter().take_while(|row| !row.cell(0).contains('>')).take(3).position(is_title) {
            Some(title) => drop(rows.drain(..=title)),
            None if holds_paths(rows.iter().map(|row| row.cell(0))) => {}
            None => return None,
        }
        let split = |row: &Row, mark| {
            let (id, path) = row.cell(0).split_once(mark).filter(|(id, _)| is_id(id))?;
            Some(vec![id.to_owned(), path.to_owned()])
        };
        let mark = [" : ", " - "].into_iter().find(|mark| rows.iter().all(|row| split(row, *mark).is_some()));
        for row in &mut rows {
            row.cells =
                mark.and_then(|mark| split(row, mark)).unwrap_or_else(|| vec![String::new(), row.cell(0).into()]);
        }
        Some(Self { titles: Vec::new(), roles: vec![Role::Id, Role::Path], rows })
    }

    fn drop_totals(&mut self) {
        let is_total = |cell: &str| {
            ["total", "totals", "grand total", "sum"].contains(&&*cell.trim_end_matches(':').to_lowercase())
        };
        let is_number = |cell: &str| !cell.contains(char::is_alphabetic);
        self.rows.pop_if(|row| row.filled().next().is_some_and(is_total) && row.filled().skip(1).all(is_number));
    }

    /// Data frames write a column of whole numbers as `12.0` if it has an empty cell.
    fn drop_decimal_points(&mut self, column: usize) {
        let is_whole = |cell: &str| cell.strip_suffix(".0").is_some_and(|number| number.parse::<i64>().is_ok());
        let is_key = matches!(self.roles[column], Role::Id | Role::Parent | Role::ParentId | Role::Depth);
        if is_key && self.column(column).all(|cell| is_whole(cell) || !cell.contains(|c: char| c.is_ascii_digit())) {
            let cells = self.rows.iter_mut().filter_map(|row| row.cells.get_mut(column));
            cells.filter(|cell| is_whole(cell)).for_each(|cell| cell.truncate(cell.len() - 2));
        }
    }
}

fn sample(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    rows::split(text, delimiter).flatten().take(SAMPLE)
}

fn all_rows(text: &str, delimiter: u8) -> Result<Vec<Row>, Fault> {
    let unclosed = |line| Fault(Some(line), "a quote opens here and is never closed".into());
    rows::split(text, delimiter).collect::<Result<_, _>>().map_err(unclosed)
}

/// The row with the most known titles, under any delimiter. One is enough in the first row that has
/// several cells, unless it is a word that a category may have, as in `Home, Family`.
pub fn find_header(text: &str, delimiters: &[u8]) -> Option<(u8, Row)> {
    let candidates = delimiters.iter().flat_map(|&delimiter| {
        let mut is_first = true;
        let rows = sample(text, delimiter).filter(|row| row.cells.len() > 1);
        rows.filter_map(move |row| {
            let known: Vec<_> = row.filled().map(Role::of).filter(|role| *role != Role::Unknown).collect();
            let is_enough = known.len() > 1 || is_first && known.iter().any(Role::stands_alone);
            is_first &= row.filled().count() < 2;
            (is_enough && !row.filled().any(|cell| cell.contains(['>', '{']))).then_some((known.len(), delimiter, row))
        })
    });
    let best = candidates.min_by_key(|(known, _, row)| (Reverse(*known), Reverse(row.filled().count()), row.line));
    best.map(|(_, delimiter, row)| (delimiter, row))
}

fn is_id(cell: &str) -> bool {
    !cell.contains([' ', '>']) && (cell.contains(|c: char| c.is_ascii_digit()) || cell.contains("://"))
}

fn opens_with_ids(rows: &[Row]) -> bool {
    let mut seen = FxHashSet::default();
    rows.len() > 1 && rows.iter().all(|row| row.filled().count() > 1 && is_id(row.cell(0)) && seen.insert(row.cell(0)))
}

/// Whether the first row is no header but a category, with more of its own below it.
fn opens_with_levels(rows: &[Row]) -> bool {
    let [first, second, ..] = rows else { return false };
    let goes_on = second.cell(0) == first.cell(0) || second.cell(0).is_empty() && first.filled().count() == 1;
    goes_on && second.cells.len() > 1 && !holds_paths(rows.iter().filter_map(|row| row.filled().last()))
}

fn has_path_column(rows: &[Row]) -> bool {
    let width = rows.iter().map(|row| row.cells.len()).min().unwrap_or_default();
    width > 1 && (0..width).any(|column| holds_paths(rows.iter().map(|row| row.cell(column))))
}
