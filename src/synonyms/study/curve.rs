//! A ranking against the truth.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::synonyms::overlap::Kind;
use crate::synonyms::tsv;
use crate::{Error, Result};

/// Pairs known to be synonymous or not. If none is known not to be, the list counts as complete,
/// and every other pair as wrong. Otherwise pairs that are not listed count neither way.
pub struct Judgements {
    verdicts: FxHashMap<[String; 2], bool>,
    synonyms: usize,
}

fn unordered(mut pair: [&str; 2]) -> [String; 2] {
    pair.sort_unstable();
    pair.map(String::from)
}

impl Judgements {
    /// Reads the columns `first`, `second` and, if it is there, `synonymous`, which is 1 or 0.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let mut verdicts = FxHashMap::default();
        tsv::read_pairs(path.as_ref(), ["synonymous"], |pair, [verdict]| {
            let verdict = match (&*verdict.to_lowercase(), tsv::number(verdict)) {
                ("" | "true" | "yes", _) | (_, Ok(1.0)) => true,
                ("false" | "no", _) | (_, Ok(0.0)) => false,
                _ => return Err(format!("expected 1 for synonyms or 0 for others, found `{verdict}`")),
            };
            match verdicts.insert(unordered(pair), verdict) {
                Some(earlier) if earlier != verdict => Err("this pair has been judged the other way above".into()),
                _ => Ok(()),
            }
        })?;
        match verdicts.values().filter(|&&verdict| verdict).count() {
            0 => Err(Error::content(path.as_ref(), None, "no pair is judged synonymous")),
            synonyms => Ok(Self { verdicts, synonyms }),
        }
    }

    /// Judges the rows of some kinds in a file of scored pairs.
    pub fn judge(&self, ranking: impl AsRef<Path>, kinds: &[Kind]) -> Result<Curve> {
        let unlisted = (self.synonyms == self.verdicts.len()).then_some(false);
        let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
        tsv::read_pairs(ranking.as_ref(), ["score", "kind"], |pair, [score, kind]| {
            let score = score
                .parse()
                .ok()
                .filter(|x: &f64| !x.is_nan())
                .ok_or(format!("the score `{score}` is not a number"))?;
            let pair = unordered(pair);
            if let Some(is_right) = self.verdicts.get(&pair).copied().or(unlisted)
                && kinds.contains(&Kind::from_cell(kind)?)
                && seen.insert(pair)
            {
                rows.push((score, is_right));
            }
            Ok(())
        })?;
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let steps = rows.chunk_by(|a, b| a.0 == b.0).scan((0, 0), |(found, right), tied| {
            (*found, *right) = (*found + tied.len(), *right + tied.iter().filter(|row| row.1).count());
            Some((*found, *right))
        });
        Ok(Curve { steps: steps.collect(), synonyms: self.synonyms })
    }
}

/// Precision and recall as the threshold falls.
pub struct Curve {
    /// How many pairs are found, and how many of them are right, at each distinct score.
    steps: Vec<(usize, usize)>,
    synonyms: usize,
}

impl Curve {
    /// Recall and precision at each distinct score.
    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.steps.iter().map(|&(found, right)| (right as f64 / self.synonyms as f64, right as f64 / found as f64))
    }

    /// The area under the curve. A synonym that is not ranked adds nothing.
    pub fn average_precision(&self) -> f64 {
        self.points()
            .fold((0.0, 0.0), |(area, before), (recall, precision)| (area + (recall - before) * precision, recall))
            .0
    }

    /// The precision where the recall is first reached, if it is.
    pub fn precision_at_recall(&self, recall: f64) -> Option<f64> {
        self.points().find(|point| point.0 >= recall).map(|(_, precision)| precision)
    }

    /// The share of the first `k` pairs that is right, if there are so many. Tied pairs share their places.
    pub fn precision_at(&self, k: usize) -> Option<f64> {
        let step = self.steps.partition_point(|&(found, _)| found < k);
        let (before, after) = (step.checked_sub(1).map_or((0, 0), |step| self.steps[step]), self.steps.get(step)?);
        let tied = (after.1 - before.1) as f64 * (k - before.0) as f64 / (after.0 - before.0) as f64;
        Some((before.1 as f64 + tied) / k as f64)
    }

    /// The highest F1 at any threshold.
    pub fn best_f1(&self) -> f64 {
        self.steps.iter().map(|&(found, right)| 2.0 * right as f64 / (found + self.synonyms) as f64).fold(0.0, f64::max)
    }
}
