//! An ontology matcher that says how classes relate: equal, narrower, broader, part, whole or sibling.
//!
//! ```
//! use relata::matching::{Matcher, RelationKind};
//! use relata::model::{DEFAULT_MODEL, Engine, Model};
//! use relata::ontology::Ontology;
//!
//! let source = Ontology::from_path("testcases/instruments/source.rdf")?;
//! let target = Ontology::from_path("testcases/instruments/target.rdf")?;
//! let matcher = Matcher::new(&Model::load(DEFAULT_MODEL)?, &Engine::default())?;
//! let alignment = matcher.align(&source, &target, &RelationKind::DEFAULT)?;
//!
//! let cell = alignment.correspondences().iter().find(|cell| cell.source.ends_with("#BassGuitars")).unwrap();
//! assert!(cell.predicate.symbol() == "<" && cell.target.ends_with("#Guitar"));
//! # Ok::<(), relata::Error>(())
//! ```

pub mod alignment;
mod error;
pub mod evaluation;
pub mod files;
mod http;
pub mod matching;
pub mod model;
pub mod oaei;
pub mod ontology;
pub mod progress;
pub mod report;
pub mod server;
mod sets;
pub mod synonyms;
pub mod training;
pub mod wordnet;
mod xml;

pub use error::{Error, Result};
