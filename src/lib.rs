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
//! let cell = alignment.correspondences().iter().find(|cell| cell.source.ends_with("#Trumpets")).unwrap();
//! assert!(cell.predicate.symbol() == "<" && cell.target.ends_with("#BrassInstrument"));
//! # Ok::<(), relata::Error>(())
//! ```
//!
//! The relation classifier alone judges two names, and [`model::is_english`] tells which built-in model suits them:
//!
//! ```
//! use relata::alignment::Relation;
//! use relata::model::{ENGLISH_MODEL, Engine, Model, Typer, is_english};
//!
//! assert!(is_english(["apple", "fruit"].into_iter()));
//! assert!(!is_english(["apfel", "birne", "gemüse", "kartoffel"].into_iter()));
//! let typer = Typer::new(&Model::load(ENGLISH_MODEL)?, &Engine::default())?;
//! assert_eq!(typer.classify(&[("apple", "fruit")])?[0].best().0, Some(Relation::Narrower));
//! # Ok::<(), relata::Error>(())
//! ```
//!
//! [`matchers::Matchers`] chooses that model for each task, as the program does. [`matching::Matcher::score`] gives every
//! candidate's probabilities, [`matching::Matcher::refine`] retypes given pairs, [`alignment`] reads and writes them, and [`synonyms`] searches one graph.

pub mod alignment;
mod curies;
mod error;
pub mod evaluation;
pub mod files;
mod http;
pub mod matchers;
pub mod matching;
pub mod model;
pub mod oaei;
mod once;
pub mod ontology;
pub mod progress;
pub mod report;
pub mod server;
mod sets;
pub mod synonyms;
pub mod table;
pub mod training;
pub mod wordnet;
mod xml;

pub use error::{Error, Result};
