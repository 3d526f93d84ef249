//! The review page: one HTML file that needs no server and no network.

mod alignment;
mod outcome;
mod page;
mod side;
mod synonyms;
mod wording;

pub use alignment::{AlignmentPage, Candidates};
pub use synonyms::{SynonymPair, synonyms_page};
