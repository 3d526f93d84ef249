use std::path::PathBuf;

use relata::synonyms::{Injection, Rewrite, Split, Splitting};

use crate::cli::choice::one_of;
use crate::cli::output::{Output, write_file};

/// Copy a graph with synthetic synonyms, to test a method on
///
/// Part of each large property gets the same name with `_synonym` added, so search the copy with --no-names.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relata synonyms inject graph.tsv -o split.tsv --truth truth.tsv --share 0.1")]
pub struct Inject {
    /// The graph, which is left as it is
    graph: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Write the true pairs here
    #[arg(long, value_name = "FILE.tsv")]
    truth: PathBuf,
    /// What is dealt out between the two names
    #[arg(long, value_parser = one_of::<Split>(), default_value = "subject")]
    split: Split,
    /// The share that gets the new name
    #[arg(long, default_value_t = 0.5)]
    share: f64,
    /// The share that is first set aside to get both names
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    overlap: f64,
    /// Split only the properties with this many facts
    #[arg(long, value_name = "N", default_value_t = 2000)]
    min_facts: usize,
    /// Of the deal
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Inject {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { graph, output, truth, split, share, overlap, min_facts, seed } = self;
        super::check_results(&output, &[Some(&truth)], &[&graph])?;
        Rewrite::check_original(&graph)?;
        let injection = Injection::plan(&graph, Splitting { split, overlap, share, min_facts, seed })?;
        super::write_graph(&output, injection.apply(&graph)?)?;
        write_file(&truth, &injection.to_tsv())
    }
}
