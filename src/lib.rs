//! An ontology matcher that says how classes relate.

pub mod alignment;
mod error;
pub mod evaluation;
pub mod files;
pub mod matching;
pub mod model;
pub mod ontology;
pub mod training;
mod wordnet;
mod xml;

pub use error::{Error, Result};
