//! From features to probabilities.

mod combiner;
pub mod constraints;
pub mod graph;
pub mod layers;
pub mod network;
mod reasons;
pub mod screen;

pub use combiner::{Combiner, Question};
pub use network::{Network, Shape};
