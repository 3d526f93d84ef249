//! Taxonomies kept in a spreadsheet: text to rows, rows to a sheet whose columns have roles, that
//! to categories, and those to statements.

mod category;
mod codes;
mod columns;
mod layout;
mod list;
mod long_list;
mod pairs;
mod parents;
mod paths;
pub(crate) mod rows;
mod sheet;
mod titles;

use super::Sink;
use super::limits::LARGEST_HELD;
use crate::files::Text;
use crate::{Error, Result};
pub(crate) use category::NAMESPACE;
use category::iri_below;
pub use columns::Column;
use layout::{Layout, Shape};
pub use long_list::LongList;
pub use pairs::read_pairs;
pub(crate) use sheet::DELIMITERS;
use sheet::Sheet;

/// What is wrong, and on which line.
struct Fault(Option<usize>, String);

/// What a table says besides its statements.
#[derive(Default)]
pub struct Table {
    /// Those of the columns that say more than a row's id, label and path.
    pub titles: Vec<String>,
    pub records: Vec<Record>,
    /// A plain list makes no statements.
    pub is_list: bool,
}

/// A row that names a category.
#[derive(Default)]
pub struct Record {
    pub iri: String,
    pub id: String,
    pub label: String,
    pub others: Vec<String>,
}

impl Table {
    fn of_terms(terms: Vec<rows::Row>) -> Self {
        let labels = terms.into_iter().flat_map(|row| row.cells);
        let records = labels.map(|label| Record { iri: iri_below(NAMESPACE, &label), label, ..Record::default() });
        Self { titles: Vec::new(), records: records.collect(), is_list: true }
    }
}

fn delimiters(text: &Text) -> &'static [u8] {
    if text.is_sheet { &DELIMITERS[..1] } else { &DELIMITERS }
}

/// Feeds a table's statements to `sink`. With `takes_list`, the text may also be a plain list of terms.
pub fn read(text: Text, columns: &[Column], takes_list: bool, sink: Sink) -> Result<Table> {
    let (name, delimiters) = (text.name().to_owned(), delimiters(&text));
    let located = |Fault(line, message)| Error::content(&name, line, message);
    let text = text.limited(LARGEST_HELD)?.into_string()?;
    if text.trim().is_empty() {
        return Err(Error::content(&name, None, "the file is empty"));
    }
    if let Some(terms) = (takes_list && columns.is_empty()).then(|| list::terms(&text, delimiters)).flatten() {
        log::info!("{}: a plain list of {} terms, from line {}", name.display(), terms.len(), terms[0].line);
        return Ok(Table::of_terms(terms));
    }
    let mut sheet = Sheet::parse(&text, delimiters, columns).map_err(located)?;
    let layout = Layout::of(&mut sheet).map_err(located)?;
    log::info!("{}: {}", name.display(), layout.describe(&sheet));
    let categories = match &layout.shape {
        Shape::Parents(parent) => {
            parents::categories(&sheet.rows, &layout, *parent, |doubt| log::warn!("{}", located(doubt)))
        }
        Shape::Paths(steps) => paths::categories(&sheet.rows, &layout, steps),
    };
    let (categories, others) = (categories.map_err(located)?, layout.others(&sheet));
    let records = categories.of_rows.iter().map(|&(row, place)| Record {
        iri: categories.all[place].iri.clone(),
        id: row.cell(layout.id).into(),
        label: categories.all[place].label.into(),
        others: others.iter().map(|&column| row.cell(column).into()).collect(),
    });
    let title = |&column: &usize| {
        let title = sheet.titles.get(column).filter(|title| !title.is_empty());
        title.cloned().unwrap_or_else(|| format!("column {}", column + 1))
    };
    let table = Table { titles: others.iter().map(title).collect(), records: records.collect(), is_list: false };
    categories.all.into_iter().for_each(|category| category.state(sink));
    Ok(table)
}
