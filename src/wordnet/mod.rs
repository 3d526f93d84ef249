//! WordNet: its own files, and the extracts that are built in.

pub(crate) mod database;
mod extract;
mod lexicon;
mod senses;

pub use extract::extract;
pub(crate) use extract::{Synset, WordNet};
pub use lexicon::extract_words;
pub(crate) use lexicon::{Lexicon, WordLink};
pub(crate) use senses::{Senses, Weighted};
