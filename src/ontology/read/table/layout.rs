//! Which columns of a sheet give the hierarchy.

use rustc_hash::FxHashSet;

use super::Fault;
use super::paths::{Steps, holds_paths};
use super::rows::Row;
use super::sheet::Sheet;
use super::titles::Role;

pub struct Layout {
    pub shape: Shape,
    pub id: Option<usize>,
    pub label: Option<usize>,
    pub synonyms: Vec<usize>,
    pub description: Option<usize>,
}

pub enum Shape {
    /// Each row names its parent in this column.
    Parents(usize),
    /// Each row gives its way from the top.
    Paths(Steps),
}

impl Layout {
    pub fn of(sheet: &mut Sheet) -> Result<Self, Fault> {
        let mut layout = Self::by_titles(sheet)?;
        if let (Shape::Paths(Steps::Levels(levels)), Some(id), None) = (&layout.shape, layout.id, layout.label)
            && let [label] = levels[..]
            && let Some(parents) = sheet.add_parents_by_codes(id)
        {
            (layout.shape, layout.label) = (Shape::Parents(parents), Some(label));
        }
        Ok(layout)
    }

    fn by_titles(sheet: &Sheet) -> Result<Self, Fault> {
        let all = |wanted: Role| (0..sheet.roles.len()).filter(move |&column| sheet.roles[column] == wanted);
        // Of `ID` and `Shop ID`, or `Name` and `Seller name`, the plainer title is meant.
        let titled = |wanted| all(wanted).min_by_key(|&column| sheet.titles.get(column).map(String::len));
        let (id, mut label, mut levels) = (titled(Role::Id), titled(Role::Label), levels(sheet)?);
        let is_open = |&column: &usize| matches!(sheet.roles[column], Role::Unknown | Role::Label | Role::Level { .. });
        let open = (0..sheet.roles.len()).filter(is_open);
        let parent = titled(Role::ParentId).or_else(|| titled(Role::Parent));
        let parent = parent.or_else(|| open.clone().find(|&column| id.is_some_and(|id| refers_to(sheet, column, id))));
        let path = titled(Role::Path).or_else(|| open.clone().find(|&column| holds_paths(sheet.column(column))));
        levels.retain(|&column| Some(column) != parent);
        let mut notes = all(Role::Note);
        // Many classifications call a code's name its description.
        if label.is_none() && levels.is_empty() && path.is_none() && (parent.is_none() || has_codes(sheet, id)) {
            label = notes.next();
        }
        // Where a sheet has both, the levels are what its keepers look at, and so keep right.
        let parent = parent.filter(|_| levels.len() < 2 || !label.is_some_and(|label| ends_in(sheet, &levels, label)));
        let shape = match (parent, path, titled(Role::Depth)) {
            (Some(parent), ..) if id.is_none() && label.is_none() && levels.len() > 1 => {
                Shape::Paths(Steps::Levels([parent].into_iter().chain(levels).collect()))
            }
            (Some(parent), ..) => {
                label = label.or(levels.last().copied());
                id.or(label).ok_or_else(Sheet::unknown)?;
                Shape::Parents(parent)
            }
            (_, Some(path), _) => {
                label = label.filter(|&label| label != path);
                Shape::Paths(Steps::Path(path))
            }
            (.., Some(depth)) if levels.len() < 2 => {
                let name = label.take().or(levels.pop()).ok_or_else(Sheet::unknown)?;
                Shape::Paths(Steps::Outline { depth, name })
            }
            _ if levels.is_empty() => Shape::Paths(Steps::Levels(vec![label.take().ok_or_else(Sheet::unknown)?])),
            _ => Shape::Paths(Steps::Levels(levels)),
        };
        Ok(Self { shape, id, label, synonyms: all(Role::Synonyms).collect(), description: notes.next() })
    }

    /// How the hierarchy is given, and in which columns.
    fn hierarchy(&self) -> (&'static str, Vec<usize>) {
        match &self.shape {
            Shape::Parents(parent) => ("parents", vec![*parent]),
            Shape::Paths(Steps::Path(path)) => ("paths", vec![*path]),
            Shape::Paths(Steps::Levels(levels)) => ("levels", levels.clone()),
            Shape::Paths(Steps::Outline { depth, name }) => ("depths", vec![*depth, *name]),
        }
    }

    /// The columns that say more than a row's id, label and path.
    pub fn others(&self, sheet: &Sheet) -> Vec<usize> {
        let named = [self.hierarchy().1, Vec::from_iter(self.id.into_iter().chain(self.label))].concat();
        let is_filled = |&column: &usize| sheet.column(column).any(|cell| !cell.is_empty());
        (0..sheet.roles.len()).filter(|column| !named.contains(column)).filter(is_filled).collect()
    }

    /// Says how the sheet was read, so that a column that was passed over does not go unnoticed.
    pub fn describe(&self, sheet: &Sheet) -> String {
        let (way, mut used) = self.hierarchy();
        let way = if used[0] >= sheet.roles.len() { "nested codes" } else { way };
        let list = |columns: &[usize]| {
            let titles = columns.iter().filter_map(|&column| sheet.titles.get(column));
            titles.filter(|title| !title.is_empty()).map(|title| format!("`{title}`")).collect::<Vec<_>>().join(", ")
        };
        let given = list(&used);
        used.extend(self.id.iter().chain(&self.label).chain(&self.synonyms).chain(&self.description));
        let unread = list(&(0..sheet.titles.len()).filter(|column| !used.contains(column)).collect::<Vec<_>>());
        let clause = |opening, list: String| if list.is_empty() { list } else { format!("{opening} {list}") };
        format!("{} rows, by their {way}{}{}", sheet.rows.len(), clause(" in", given), clause("; not read:", unread))
    }
}

/// Whether the ids are no words that could serve as names.
fn has_codes(sheet: &Sheet, id: Option<usize>) -> bool {
    id.is_some_and(|id| {
        2 * sheet.column(id).filter(|id| id.contains(|c: char| c.is_ascii_digit())).count() > sheet.rows.len()
    })
}

/// The columns of the levels, from the top down.
fn levels(sheet: &Sheet) -> Result<Vec<usize>, Fault> {
    let mut stems = Vec::new();
    let mut levels = Vec::new();
    for (column, role) in sheet.roles.iter().enumerate() {
        if let Role::Level { stem, rank } = role {
            stems.push(stem);
            levels.push(((stems.iter().position(|&known| known == stem), rank), column));
        }
    }
    levels.sort();
    let is_same = |a: usize, b: usize| sheet.titles[a].eq_ignore_ascii_case(&sheet.titles[b]);
    if let Some(pair) = levels.windows(2).find(|pair| pair[0].0 == pair[1].0 && is_same(pair[0].1, pair[1].1)) {
        return Err(Fault(
            None,
            format!("two columns are titled `{}`; keep one taxonomy in a file", sheet.titles[pair[0].1]),
        ));
    }
    Ok(levels.into_iter().map(|(_, column)| column).collect())
}

/// Whether the last level given in most rows is the row's own label.
fn ends_in(sheet: &Sheet, levels: &[usize], label: usize) -> bool {
    let ends_in_label = |row: &&Row| {
        levels.iter().map(|&level| row.cell(level)).rfind(|cell| !cell.is_empty()) == Some(row.cell(label))
    };
    10 * sheet.rows.iter().filter(ends_in_label).count() >= 9 * sheet.rows.len()
}

/// Whether a column without a telling title holds the ids of other rows. Unlike a count or a rank,
/// it is blank or 0 for the top rows, and for no row is it the row's own id.
fn refers_to(sheet: &Sheet, column: usize, id: usize) -> bool {
    let ids: FxHashSet<_> = sheet.column(id).collect();
    let filled: Vec<_> = sheet.rows.iter().filter(|row| !matches!(row.cell(column), "" | "0")).collect();
    (sheet.rows.len().div_ceil(2)..sheet.rows.len()).contains(&filled.len())
        && filled.iter().all(|row| ids.contains(row.cell(column)) && row.cell(column) != row.cell(id))
}
