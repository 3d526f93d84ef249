//! Rows that name their parents, by id or by label.

use rustc_hash::FxHashMap;

use super::Fault;
use super::category::{Categories, Category, iri_of, label_key};
use super::layout::Layout;
use super::rows::Row;

/// What stands for "no parent", unless a row has it as its id or label.
const NONE: [&str; 12] = ["", "0", "-", "-1", "–", "null", "\\n", "none", "nan", "n/a", "na", "root"];
/// In bytes. Each child repeats its parent's IRI.
const LONGEST_NAME: usize = 2000;

#[derive(Default)]
struct Index<'a> {
    categories: Vec<Category<'a>>,
    by_id: FxHashMap<&'a str, usize>,
    /// A label that several categories share has `None`.
    by_label: FxHashMap<String, Option<usize>>,
}

impl<'a> Index<'a> {
    /// The category of an id, or without one of a label. Several rows may share it.
    fn enter(&mut self, id: &'a str, label: &'a str) -> Result<usize, String> {
        let key = label_key(label);
        match if id.is_empty() { self.by_label.get(&key).copied().flatten() } else { self.by_id.get(id).copied() } {
            Some(place) if label.is_empty() || label_key(self.categories[place].label) == key => Ok(place),
            Some(place) => Err(format!("the id `{id}` is both `{}` and `{label}`", self.categories[place].label)),
            None if id.len() + label.len() > LONGEST_NAME => {
                Err(format!("this name is longer than the limit of {LONGEST_NAME} bytes"))
            }
            None => {
                let place = self.categories.len();
                self.categories.push(Category { iri: iri_of(id, label), label, id, ..Category::default() });
                self.by_id.insert(id, place);
                self.by_label.entry(key).and_modify(|shared| *shared = None).or_insert(Some(place));
                Ok(place)
            }
        }
    }

    fn find(&self, name: &str) -> Result<Option<usize>, String> {
        match self.by_id.get(name).map(|&place| Some(place)).or_else(|| self.by_label.get(&label_key(name)).copied()) {
            _ if name.is_empty() => Ok(None),
            Some(None) => Err(format!("several rows are labelled `{name}`; give the parent's id instead")),
            found => Ok(found.flatten()),
        }
    }

    /// The categories that a cell names. One that has no row is `None`.
    fn parents(&mut self, cell: &'a str, has_ids: bool) -> Result<Vec<Option<usize>>, String> {
        if let Some(parent) = self.find(cell)? {
            return Ok(vec![Some(parent)]);
        }
        if NONE.contains(&&*cell.to_lowercase()) {
            return Ok(Vec::new());
        }
        let listed = cell.split(['|', ';', ',']).map(|name| self.find(name.trim())).collect::<Result<Vec<_>, _>>()?;
        // A name needs no row of its own, as an id does.
        Ok(if has_ids || !listed.contains(&None) { listed } else { vec![Some(self.enter("", cell)?)] })
    }
}

pub fn categories<'a>(
    rows: &'a [Row],
    layout: &Layout,
    parent: usize,
    warn: impl FnOnce(Fault),
) -> Result<Categories<'a>, Fault> {
    let located = |row: &Row| {
        let line = row.line;
        move |message| Fault(Some(line), message)
    };
    let mut index = Index::default();
    let mut entered = Vec::new();
    for row in rows.iter().filter(|row| !row.cell(layout.id).is_empty() || !row.cell(layout.label).is_empty()) {
        entered.push((row, index.enter(row.cell(layout.id), row.cell(layout.label)).map_err(located(row))?));
    }
    let mut orphans = Vec::new();
    for &(row, place) in &entered {
        let parents = index.parents(row.cell(parent), layout.id.is_some()).map_err(located(row))?;
        orphans.extend(parents.contains(&None).then_some(row));
        let parents: Vec<_> = parents.iter().flatten().map(|&parent| index.categories[parent].iri.clone()).collect();
        index.categories[place].parents.extend(parents);
        index.categories[place].descriptions.push(row.cell(layout.description));
        index.categories[place].synonyms.extend(layout.synonyms.iter().map(|&column| row.cell(column)));
    }
    if let Some(row) = orphans.first() {
        let (name, count) = (row.cell(parent), orphans.len());
        warn(Fault(
            Some(row.line),
            format!("the parent `{name}` has no row; such links are left out of {count} of the rows"),
        ));
    }
    Ok(Categories { all: index.categories, of_rows: entered })
}
