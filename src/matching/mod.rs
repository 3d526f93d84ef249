//! Finding and typing correspondences: candidates, evidence, screening and decision.

mod candidates;
pub(crate) mod combiner;
mod decision;
pub(crate) mod evidence;
mod lexical;
mod matcher;
mod refine;
mod screening;
pub(crate) mod task;
mod terms;

pub use combiner::Combiner;
pub use decision::RelationKind;
pub use matcher::Matcher;
pub use refine::Refinement;
