//! Precision, recall and F1.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::ser::SerializeStruct;

use crate::alignment::Alignment;

/// A reference marks a pair with this when it counts as neither right nor wrong.
const UNKNOWN: &str = "?";

/// Counts of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// In both the system's alignment and the reference.
    pub right: usize,
    /// In the system's alignment.
    pub found: usize,
    /// In the reference.
    pub expected: usize,
}

impl Score {
    /// Precision, recall and F1. Each is 0 where it would divide by 0.
    pub fn measures(self) -> Measures {
        let ratio = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Measures {
            precision: ratio(self.right, self.found),
            recall: ratio(self.right, self.expected),
            f1: ratio(2 * self.right, self.found + self.expected),
        }
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.found += other.found;
        self.expected += other.expected;
    }
}

impl Serialize for Score {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Measures { precision, recall, f1 } = self.measures();
        let mut fields = serializer.serialize_struct("Score", 6)?;
        for (name, measure) in [("precision", precision), ("recall", recall), ("f1", f1)] {
            fields.serialize_field(name, &measure)?;
        }
        for (name, count) in [("right", self.right), ("found", self.found), ("expected", self.expected)] {
            fields.serialize_field(name, &count)?;
        }
        fields.end()
    }
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Measures {
    /// The share of the found cells that are right.
    pub precision: f64,
    /// The share of the expected cells that were found.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

impl Measures {
    /// The mean of each measure, as MELT's macro average takes it.
    pub fn mean(scores: impl IntoIterator<Item = Score>) -> Self {
        let all: Vec<_> = scores.into_iter().map(Score::measures).collect();
        let mean = |measure: fn(&Self) -> f64| all.iter().map(measure).sum::<f64>() / all.len().max(1) as f64;
        Self { precision: mean(|all| all.precision), recall: mean(|all| all.recall), f1: mean(|all| all.f1) }
    }
}

/// How one alignment compares with its reference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Scores {
    /// A cell is right if its pair and its relation are.
    pub exact: Score,
    /// The same for each relation's cells alone, by its symbol.
    pub by_relation: BTreeMap<String, Score>,
    /// After adding all that the cells and both hierarchies imply; known only with the ontologies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closure: Option<Score>,
}

impl Scores {
    /// Scores an alignment, without the closure measure.
    pub fn new(system: &Alignment, reference: &Alignment) -> Self {
        let [system, reference] = [system, reference].map(|alignment| {
            alignment
                .correspondences()
                .iter()
                .map(|cell| (&cell.source, &cell.target, cell.predicate.symbol()))
                .collect()
        });
        Self::of_cells(&system, &reference)
    }

    pub(super) fn of_cells<T: Copy + Eq + Hash>(
        system: &FxHashSet<(T, T, &str)>,
        reference: &FxHashSet<(T, T, &str)>,
    ) -> Self {
        let counts = |cell: &&(T, T, &str)| !reference.contains(&(cell.0, cell.1, UNKNOWN));
        let mut by_relation = BTreeMap::<&str, Score>::new();
        for cell in system.iter().filter(counts) {
            *by_relation.entry(cell.2).or_default() +=
                Score { right: reference.contains(cell).into(), found: 1, expected: 0 };
        }
        for cell in reference.iter().filter(counts) {
            by_relation.entry(cell.2).or_default().expected += 1;
        }
        let mut exact = Score::default();
        by_relation.values().for_each(|&score| exact += score);
        Self {
            exact,
            by_relation: by_relation.into_iter().map(|(symbol, score)| (symbol.into(), score)).collect(),
            closure: None,
        }
    }

    /// Pools another case's cells with these, for a micro average.
    pub fn pool(&mut self, other: &Self) {
        self.exact += other.exact;
        for (symbol, &score) in &other.by_relation {
            *self.by_relation.entry(symbol.clone()).or_default() += score;
        }
        if let Some(closure) = other.closure {
            *self.closure.get_or_insert_default() += closure;
        }
    }
}
