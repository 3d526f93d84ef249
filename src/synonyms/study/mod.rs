//! Measuring a method: synthetic synonyms, judged pairs, and pictures.

mod curve;
mod injection;
mod pictures;

pub use curve::{Curve, Judgements};
pub use injection::{Injection, Split, Splitting};
pub use pictures::{draw_curves, draw_histogram};
