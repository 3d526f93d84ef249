//! Finding and typing correspondences.
//!
//! ```text
//! ontology -> index -> task -> retrieve -> features -> score -> select -> repair -> alignment
//!                                                              `-> rank -> mapping
//! ```

pub(crate) mod features;
mod fixed;
pub(crate) mod index;
mod lists;
mod mapping;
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

pub use mapping::{Answer, MapOptions, Mapping};
pub use matcher::{Matcher, Recall, ScoredPair};
pub use refine::Refinement;
pub use score::Combiner;
pub use select::ranking::Verdict;
pub use select::restriction::Restriction;
pub use select::{Homes, RelationKind};
