//! Finding and typing correspondences: candidates, evidence, screening, decision and repair.

mod background;
mod candidates;
pub(crate) mod combiner;
mod decision;
pub(crate) mod evidence;
mod grain;
mod lexical;
mod lexicon;
mod matcher;
mod properties;
mod refine;
mod repair;
pub(crate) mod screening;
mod statement;
pub(crate) mod task;
mod terms;
mod thesaurus;

pub use combiner::Combiner;
pub use decision::RelationKind;
pub use grain::Homes;
pub use matcher::{Matcher, Recall};
pub use refine::Refinement;
