//! WordNet's nouns: its own files, and the extract that is built in.

pub(crate) mod database;
mod extract;
mod senses;

pub use extract::extract;
pub(crate) use extract::{Synset, WordNet};
pub(crate) use senses::{Senses, Weighted};
