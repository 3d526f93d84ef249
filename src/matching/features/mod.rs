//! A named row of numbers for each pair, as seen from each of its two entities.

pub mod classifier;
mod columns;
mod confirmed;
pub mod context;
mod hierarchy;
mod identifiers;
mod list;
mod names;
mod neighbourhood;
pub mod properties;
mod ranks;
mod rivals;
mod row;
mod search;
mod thesaurus;
mod wordnet;
mod words;

use rayon::prelude::*;

pub use columns::{Column, Feature};
pub use list::measure_terms;
pub use row::Features;
pub use search::Surroundings;

use super::pairs::{Pair, Scored, Side};
use super::retrieve::Candidate;
use super::task::Task;
use crate::model::Probabilities;

/// A pair with its features. What has not been measured is zero.
#[derive(Clone)]
pub struct Evidence {
    pub pair: Pair,
    /// The positions of the two names that are most alike.
    pub names: [usize; 2],
    /// As seen from the source and from the target.
    pub views: [Features; 2],
    /// Whether the look-up features come from the mediating ontology, not from WordNet.
    pub by_background: bool,
    /// What the latest scoring made of it.
    pub probabilities: Probabilities,
    /// The probability that the two only overlap. It is zero unless overlaps were asked for.
    pub overlap: f32,
}

impl Evidence {
    /// Measures what the two entities and their ancestors show.
    pub fn new(task: &Task, candidate: &Candidate) -> Self {
        let (pair, names) = (candidate.pair, candidate.names());
        let (terms, by_background) =
            (task.terms(pair, names), wordnet::is_in_background(task.view(pair, Side::Source)));
        let mut views = [Features::default(); 2];
        names::add_symmetric(&mut views, task, candidate);
        for side in Side::BOTH {
            let (features, view, terms) = (&mut views[side], task.view(pair, side), [terms[side], terms[side.other()]]);
            features.set([(Feature::Bias, 1.0)]);
            names::add(features, task, view, terms);
            words::add(features, task, view, terms, candidate.coverage(side));
            hierarchy::add(features, task, view, candidate);
            wordnet::add(features, view, by_background);
            identifiers::add(features, task, view);
        }
        Self { pair, names, views, by_background, probabilities: Probabilities::UNRELATED, overlap: 0.0 }
    }

    /// The same for given pairs.
    pub fn of_pairs(task: &Task, pairs: &[Pair]) -> Vec<Self> {
        pairs.par_iter().map(|&pair| Self::new(task, &Candidate::new(task, pair))).collect()
    }

    /// Makes its probabilities features, for a network that builds on them.
    pub fn keep_odds(&mut self) {
        let features = [Feature::ScoredEqual, Feature::ScoredNarrower, Feature::ScoredPart, Feature::ScoredSibling];
        Side::BOTH.into_iter().for_each(|side| self.views[side].set_odds(features, side.view(self.probabilities)));
    }

    pub fn scored(&self) -> Scored {
        Scored { pair: self.pair, probabilities: self.probabilities }
    }
}
