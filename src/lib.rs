//! An ontology matcher that says how classes relate.

pub mod alignment;
mod error;
pub mod evaluation;
pub mod files;
mod http;
pub mod matching;
pub mod model;
pub mod oaei;
pub mod ontology;
pub mod server;
pub mod training;
pub mod wordnet;
mod xml;

pub use error::{Error, Result};
