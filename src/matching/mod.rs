//! Finding and typing correspondences.
//!
//! ```text
//! ontology -> index -> task -> retrieve -> features -> score -> select -> repair -> alignment
//! ```

pub(crate) mod features;
pub(crate) mod index;
mod matcher;
pub(crate) mod pairs;
pub(crate) mod pipeline;
mod refine;
mod repair;
pub(crate) mod retrieve;
pub(crate) mod score;
pub(crate) mod select;
mod statement;
pub(crate) mod task;

pub use matcher::{Matcher, Recall, ScoredPair};
pub use refine::Refinement;
pub use score::Combiner;
pub use select::{Homes, RelationKind};
