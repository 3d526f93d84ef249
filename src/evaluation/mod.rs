//! Scoring alignments against references.

mod closure;
mod crosswalk;
mod score;
mod track;

pub use closure::Hierarchies;
pub(crate) use crosswalk::Judge;
pub use crosswalk::{Crosswalk, CrosswalkScores};
pub use score::{Measures, Score, Scores};
pub use track::Case;
