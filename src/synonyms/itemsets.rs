//! The baseline of Abedjan and Naumann (2013): synonyms share objects, and avoid each other's subjects.

use super::graph::{Graph, PropertyId};
use super::overlap::Index;
use super::ranking::{Ranking, Selection};
use super::sparse::Matrix;
use crate::Result;

/// How many pairs the search for a minimum support aims at, unless a number is asked for.
const PAIRS_WANTED: usize = 500;

impl<'a> Ranking<'a> {
    /// Takes the pairs that share at least `min_support` of all objects, and scores them by their
    /// reversed correlation over the subjects, from -1 to 1. Without `min_support`, it is the
    /// highest that yields the number of pairs selected, or else 500.
    pub fn by_itemsets(graph: &'a Graph, min_support: Option<f64>, selection: Selection) -> Result<Self> {
        let index = Index::new(graph)?;
        let used = |nodes: &Matrix| (0..nodes.height()).filter(|&node| !nodes.row(node).is_empty()).count() as f64;
        let (subjects, objects) = (used(&index.subjects.by_column), used(&index.objects.by_column));
        // Every pair within a frequent itemset is frequent itself, so larger sets add nothing.
        let least =
            min_support.map_or_else(|| search(&index, selection), |share| (share * objects).ceil() as u32).max(1);
        log::info!("minimum support: {least} objects, or {:.5} of all", f64::from(least) / objects);
        let count = |property: PropertyId| f64::from(index.own(property).shared.subjects);
        Ok(Self::new(&index, selection, |first, overlaps, offer| {
            for (second, overlap) in
                overlaps.iter().filter(|&(second, overlap)| second > first && overlap.shared.objects >= least)
            {
                let (a, b, both) = (count(first), count(second), f64::from(overlap.shared.subjects));
                let spread = (a * (subjects - a) * b * (subjects - b)).sqrt();
                offer(second, ((a * b - subjects * both) / spread.max(1.0)) as f32, None);
            }
        }))
    }
}

fn search(index: &Index, selection: Selection) -> u32 {
    let wanted = if let Selection::Top(count) = selection { count } else { PAIRS_WANTED };
    let by_support = Ranking::new(index, Selection::Top(wanted), |first, overlaps, offer| {
        for (second, overlap) in overlaps.iter().filter(|&(second, _)| second > first) {
            offer(second, overlap.shared.objects as f32, None);
        }
    });
    by_support.pairs().last().map_or(1, |pair| pair.shared.objects)
}
