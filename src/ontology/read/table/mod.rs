//! Taxonomies kept in a spreadsheet: text to rows, rows to a sheet whose columns have roles, that
//! to categories, and those to statements.

mod category;
mod layout;
mod pairs;
mod parents;
mod paths;
mod rows;
mod sheet;
mod titles;

use super::Sink;
use super::limits::LARGEST_HELD;
use crate::files::Text;
use crate::{Error, Result};
use layout::{Layout, Shape};
pub use pairs::read_pairs;
use sheet::Sheet;

/// What is wrong, and on which line.
struct Fault(Option<usize>, String);

pub fn read(text: Text, sink: Sink) -> Result<()> {
    let name = text.name().to_owned();
    let located = |Fault(line, message)| Error::content(&name, line, message);
    let sheet = Sheet::parse(&text.limited(LARGEST_HELD)?.into_string()?).map_err(located)?;
    let layout = Layout::of(&sheet).map_err(located)?;
    log::info!("{}: {}", name.display(), layout.describe(&sheet));
    let categories = match &layout.shape {
        Shape::Parents(parent) => {
            parents::categories(&sheet.rows, &layout, *parent, |doubt| log::warn!("{}", located(doubt)))
        }
        Shape::Paths(steps) => paths::categories(&sheet.rows, &layout, steps),
    };
    categories.map_err(located)?.into_iter().for_each(|category| category.state(sink));
    Ok(())
}
