//! The properties of one knowledge graph that mean the same.
//!
//! ```
//! use relata::synonyms::{Graph, Kind, Ranking, Selection};
//!
//! let folder = tempfile::tempdir()?;
//! let facts = (0..200).map(|n| format!("person{n}\t{}\tcity{}\n", ["bornIn", "birthPlace"][n % 2], n % 7));
//! std::fs::write(folder.path().join("graph.tsv"), String::from_iter(facts))?;
//!
//! let graph = Graph::from_path(folder.path().join("graph.tsv"))?;
//! let ranking = Ranking::by_statistics(&graph, None, Selection::Above(0.25))?;
//! let pair = &ranking.pairs()[0];
//! assert_eq!((&*graph[pair.first].iri, &*graph[pair.second].iri, pair.kind), ("birthPlace", "bornIn", Kind::Synonym));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod consolidation;
mod embedding;
mod graph;
mod groups;
mod itemsets;
mod overlap;
mod ranking;
mod sparse;
mod statistics;
mod study;
mod tsv;

pub use consolidation::Consolidation;
pub use embedding::{Distance, EmbeddingModel, LinkPrediction, Training, Vectors};
pub use graph::{Graph, Property, PropertyId, Rewrite};
pub use overlap::{Kind, Shared};
pub use ranking::{Pair, Ranking, Selection};
pub use statistics::{Names, Signals};
pub use study::{Curve, Injection, Judgements, Split, Splitting, draw_curves, draw_histogram};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), cases: 48, failure_persistence: None, ..Config::default() }
}
