//! Rows that give their way from the top.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::category::{Categories, Category, NAMESPACE, iri_below, iri_of, label_key};
use super::layout::Layout;
use super::rows::Row;

const ARROWS: [char; 4] = ['>', '›', '»', '→'];
/// For a column of paths that has no arrow, by preference.
pub const SEPARATORS: [&str; 5] = ["::", "|", "\\", " / ", "/"];
/// In bytes. An IRI repeats its whole path, so without a bound their sum could be quadratic.
const LONGEST_PATH: usize = 2000;

/// Where a row's path stands.
pub enum Steps {
    /// In one column.
    Path(usize),
    /// In a column for each level. Empty cells on the left repeat the row above.
    Levels(Vec<usize>),
    /// Below the nearest row above whose depth is less.
    Outline { depth: usize, name: usize },
}

/// Whether a third of some cells are paths. Markup has `>` too.
pub fn holds_paths<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let paths = cells.clone().filter(|cell| !cell.contains('<') && split_at_arrows(cell).len() > 1).count();
    paths > 0 && 3 * paths >= cells.count()
}

/// The sign in `Cables >2 m` is no arrow.
fn split_at_arrows(path: &str) -> Vec<&str> {
    let (mut steps, mut start) = (Vec::new(), 0);
    for (place, arrow) in path.match_indices(ARROWS) {
        let end = place + arrow.len();
        if !(path[..place].ends_with([' ', '(']) && path[end..].starts_with(|c: char| c.is_ascii_digit() || c == '=')) {
            let step = &path[start..place];
            steps.push(step.strip_suffix(['-', '=']).unwrap_or(step));
            start = end;
        }
    }
    steps.push(&path[start..]);
    steps
}

impl Steps {
    /// Hands each row to `visit` with its path. A row that gives none has an empty one.
    fn walk<'a>(&self, rows: &'a [Row], mut visit: impl FnMut(&'a Row, Vec<&'a str>)) -> Result<(), Fault> {
        let separator = match self {
            Self::Path(column) if !rows.iter().any(|row| split_at_arrows(row.cell(*column)).len() > 1) => {
                SEPARATORS.into_iter().find(|separator| rows.iter().any(|row| row.cell(*column).contains(separator)))
            }
            _ => None,
        };
        let (mut above, mut depths) = (Vec::new(), Vec::new());
        for row in rows {
            match self {
                Self::Path(column) => {
                    let path = row.cell(*column);
                    above =
                        separator.map_or_else(|| split_at_arrows(path), |separator| path.split(separator).collect());
                }
                Self::Levels(columns) => {
                    let first =
                        columns.iter().position(|&column| !row.cell(column).is_empty()).unwrap_or(columns.len());
                    above.resize(first, "");
                    above.extend(columns[first..].iter().map(|&column| row.cell(column)));
                }
                Self::Outline { depth, name } => {
                    let cell = row.cell(*depth);
                    let number = cell.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>();
                    let depth = number
                        .map_err(|_| Fault(Some(row.line), format!("the level `{cell}` is not a whole number")))?;
                    depths.truncate(depths.partition_point(|&outer| outer < depth));
                    above.truncate(depths.len());
                    depths.push(depth);
                    above.push(row.cell(*name));
                }
            }
            if above.iter().map(|step| step.len() + 1).sum::<usize>() > LONGEST_PATH {
                return Err(Fault(
                    Some(row.line),
                    format!("this path is longer than the limit of {LONGEST_PATH} bytes"),
                ));
            }
            visit(row, above.iter().map(|step| step.trim()).filter(|step| !step.is_empty()).collect());
        }
        Ok(())
    }

    /// Whether a row's path is all taken from the rows above.
    fn is_blank(&self, row: &Row) -> bool {
        matches!(self, Self::Levels(columns) if columns.iter().all(|&column| row.cell(column).is_empty()))
    }
}

#[derive(Default)]
struct Node<'a> {
    parent: Option<usize>,
    label: &'a str,
    ids: BTreeSet<&'a str>,
    synonyms: Vec<&'a str>,
    descriptions: Vec<&'a str>,
}

pub fn categories<'a>(rows: &'a [Row], layout: &Layout, steps: &Steps) -> Result<Categories<'a>, Fault> {
    // A column of names either repeats the last step, or is one more.
    let mut balance = 0_isize;
    if layout.label.is_some() {
        steps.walk(rows, |row, path| match (row.cell(layout.label), path.last()) {
            ("", _) => {}
            (label, last) => balance += if last.is_some_and(|last| last.eq_ignore_ascii_case(label)) { -1 } else { 1 },
        })?;
    }
    let leaf = layout.label.filter(|_| balance > 0);
    let (mut nodes, mut places) = (Vec::<Node>::new(), FxHashMap::default());
    let mut of_rows = Vec::new();
    steps.walk(rows, |row, mut path| {
        match row.cell(leaf) {
            "" if steps.is_blank(row) => return,
            "" => {}
            label => path.push(label),
        }
        let mut parent = None;
        for label in path {
            let place = *places.entry((parent, label_key(label))).or_insert_with(|| {
                nodes.push(Node { parent, label, ..Node::default() });
                nodes.len() - 1
            });
            // Of two spellings the same one wins in any order.
            nodes[place].label = nodes[place].label.min(label);
            parent = Some(place);
        }
        if let Some(place) = parent {
            of_rows.push((row, place));
            nodes[place].ids.extend(Some(row.cell(layout.id)).filter(|id| !id.is_empty()));
            nodes[place].descriptions.push(row.cell(layout.description));
            nodes[place].synonyms.extend(layout.synonyms.iter().map(|&column| row.cell(column)));
        }
    })?;
    Ok(Categories { all: name(nodes), of_rows })
}

/// Gives each node its IRI. Parents come before their children.
fn name(nodes: Vec<Node>) -> Vec<Category> {
    // Ids that are not about one to a path number something else, such as products or the top level.
    let ids = || nodes.iter().flat_map(|node| &node.ids);
    let numbered = nodes.iter().filter(|node| !node.ids.is_empty()).count();
    let has_own_ids = 10 * numbered.min(ids().collect::<FxHashSet<_>>().len()) >= 9 * ids().count();
    let (mut categories, mut paths) = (Vec::<Category>::new(), Vec::<String>::new());
    for Node { parent, label, ids, synonyms, descriptions } in nodes {
        let path = iri_below(parent.map_or(NAMESPACE, |parent| &paths[parent]), label);
        let id = ids.first().copied().filter(|_| has_own_ids);
        let iri = id.map_or_else(|| path.clone(), |id| iri_of(id, label));
        let parents = parent.iter().map(|&parent| categories[parent].iri.clone()).collect();
        categories.push(Category { iri, label, synonyms, id: id.unwrap_or_default(), descriptions, parents });
        paths.push(path);
    }
    categories
}
