//! Sets each cell beside the reference's cell for the same pair.

use std::collections::BTreeMap;

use crate::alignment::{Alignment, Correspondence, Predicate};

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Right,
    /// The reference has the pair, with another relation.
    Mistyped,
    /// The reference lacks the pair.
    Extra,
    /// Only the reference has the pair.
    Missed,
    /// The reference marks the pair `?`.
    Unscored,
}

pub struct Compared<'a> {
    pub cell: &'a Correspondence,
    pub outcome: Option<Outcome>,
    pub expected: Option<&'a Predicate>,
}

/// Every cell that counts in the exact scores is in one entry, in the order of the IRIs.
pub fn compare<'a>(system: &'a Alignment, reference: Option<&'a Alignment>) -> Vec<Compared<'a>> {
    let Some(reference) = reference else {
        return system.stated().map(|cell| Compared { cell, outcome: None, expected: None }).collect();
    };
    let mut pairs = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (side, alignment) in [system, reference].into_iter().enumerate() {
        alignment.stated().for_each(|cell| pairs.entry(cell.ends()).or_default()[side].push(cell));
    }
    let mut compared = Vec::new();
    for [found, expected] in pairs.into_values() {
        let has =
            |cells: &[&Correspondence], cell: &Correspondence| cells.iter().any(|it| it.predicate == cell.predicate);
        let is_unscored = expected.iter().any(|cell| cell.predicate.is_unknown());
        let mut unmet = expected.iter().filter(|cell| !is_unscored && !has(&found, cell));
        for &cell in &found {
            let (outcome, expected) = if is_unscored {
                (Outcome::Unscored, None)
            } else if has(&expected, cell) {
                (Outcome::Right, Some(&cell.predicate))
            } else {
                unmet.next().map_or((Outcome::Extra, None), |other| (Outcome::Mistyped, Some(&other.predicate)))
            };
            compared.push(Compared { cell, outcome: Some(outcome), expected });
        }
        compared.extend(unmet.map(|&cell| Compared {
            cell,
            outcome: Some(Outcome::Missed),
            expected: Some(&cell.predicate),
        }));
    }
    compared
}
