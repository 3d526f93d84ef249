//! Scoring alignments against references.

mod closure;
mod score;
mod track;

pub use closure::Hierarchies;
pub use score::{Measures, Score, Scores};
pub use track::Case;
