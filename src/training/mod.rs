//! From sources to training pairs, and from those to a model.

mod combiner;
mod contrastive;
pub mod corpus;
mod example;
mod job;
mod network;
mod optimizer;
mod progress;
mod resume;
mod test_case;
#[cfg(test)]
mod tests;
mod trainer;
mod tuning;

pub use combiner::{Omission, fit_combiners};
pub use example::{Example, read_examples};
pub use job::{Job, Plan};
pub use network::{Fit, Method};
pub use test_case::FineTuning;
pub use trainer::{Hyperparameters, Part, Setup};

/// A generator whose output for a seed never changes.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

/// One of a seed's independent streams.
fn random_stream(seed: u64, stream: u64) -> Random {
    let mut random = <Random as rand::SeedableRng>::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
