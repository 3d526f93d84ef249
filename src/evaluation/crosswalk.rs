//! Scoring against a mapping that people made for their own work. It lists a class's lowest container only,
//! and may leave classes out, so a cell counts only where the reference can judge it.

use std::hash::Hash;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Score;
use crate::alignment::Relation::{self, Broader, Equal, Narrower};
use crate::alignment::{Alignment, Label};
use crate::{Error, Result, files};

const DESCRIPTION: &str = "case.json";
/// A figure needs this many equivalences, or this many subsumptions, in the reference.
const FEWEST_EQUIVALENCES: usize = 10;
const FEWEST_SUBSUMPTIONS: usize = 20;

/// What the file `case.json` says of the reference beside it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Crosswalk {
    /// Cases of one field share a family, and are left out of a fit together.
    pub family: String,
    /// Whether the reference has every equivalence.
    pub complete: bool,
}

/// The two figures of a crosswalk. Each is absent where the reference has too few cells for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CrosswalkScores {
    /// Of the `=` cells.
    pub equivalence: Option<Score>,
    /// Of the `=`, `<` and `>` cells together.
    pub typed: Option<Score>,
}

/// A reference, with what it can judge.
pub(crate) struct Judge<Entity> {
    is_complete: bool,
    /// An overlap, or any relation besides the three, has no label.
    cells: FxHashMap<[Entity; 2], Label>,
    /// For each side, the entities in a cell, and those that have an equivalent or a broader class.
    mentioned: [FxHashSet<Entity>; 2],
    placed: [FxHashSet<Entity>; 2],
}

impl Crosswalk {
    /// Reads the description in a folder, if it has one.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(DESCRIPTION);
        match path.is_file().then(|| files::read_json::<Self>(&path)).transpose()? {
            // A family names a file.
            Some(Self { family, .. }) if !family.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)) => {
                Err(Error::content(&path, None, "a family's name may have only letters, digits, spaces, - and _"))
            }
            crosswalk => Ok(crosswalk),
        }
    }

    /// Scores an alignment.
    pub fn score(&self, system: &Alignment, reference: &Alignment) -> CrosswalkScores {
        let [system, reference] =
            [system, reference].map(|all| all.stated().map(|cell| (cell.ends(), cell.predicate.known())));
        Judge::new(reference, self.complete).score(system.filter_map(|(pair, relation)| Some((pair, relation?))))
    }
}

impl<Entity: Copy + Eq + Hash> Judge<Entity> {
    pub fn new(cells: impl Iterator<Item = ([Entity; 2], Label)>, is_complete: bool) -> Self {
        let cells =
            cells.map(|(pair, label)| (pair, label.filter(|relation| [Equal, Narrower, Broader].contains(relation))));
        let cells: FxHashMap<_, _> = cells.collect();
        let entities = |side: usize, unless: Label| {
            cells.iter().filter(|(_, label)| label.is_some() && **label != unless).map(|(pair, _)| pair[side]).collect()
        };
        let (mentioned, placed) =
            ([entities(0, None), entities(1, None)], [entities(0, Some(Broader)), entities(1, Some(Narrower))]);
        Self { is_complete, cells, mentioned, placed }
    }

    pub fn lists(&self, pair: [Entity; 2]) -> bool {
        self.cells.contains_key(&pair)
    }

    /// Whether a pair has a relation, if the reference can tell.
    pub fn verdict(&self, pair: [Entity; 2], relation: Relation) -> Option<bool> {
        let can_tell = match relation {
            Equal => self.is_complete || self.mentioned[0].contains(&pair[0]) || self.mentioned[1].contains(&pair[1]),
            Narrower => self.placed[0].contains(&pair[0]),
            Broader => self.placed[1].contains(&pair[1]),
            _ => false,
        };
        match self.cells.get(&pair) {
            Some(label) => label.filter(|_| can_tell).map(|stated| stated == relation),
            None => can_tell.then_some(false),
        }
    }

    pub fn score(&self, system: impl Iterator<Item = ([Entity; 2], Relation)>) -> CrosswalkScores {
        let [mut equivalences, mut subsumptions] = [Score::default(); 2];
        for (pair, relation) in system {
            let score = if relation == Equal { &mut equivalences } else { &mut subsumptions };
            self.verdict(pair, relation)
                .into_iter()
                .for_each(|is_right| *score += Score { right: is_right.into(), found: 1, expected: 0 });
        }
        equivalences.expected = self.cells.values().filter(|&&label| label == Some(Equal)).count();
        subsumptions.expected = self.cells.values().flatten().count() - equivalences.expected;
        let mut typed = equivalences;
        typed += subsumptions;
        CrosswalkScores {
            equivalence: (equivalences.expected >= FEWEST_EQUIVALENCES).then_some(equivalences),
            typed: (subsumptions.expected >= FEWEST_SUBSUMPTIONS).then_some(typed),
        }
    }
}
