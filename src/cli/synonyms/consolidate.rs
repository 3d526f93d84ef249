use std::path::PathBuf;

use relata::synonyms::{Consolidation, Graph, Rewrite};

use crate::cli::output::{Output, write_file};

/// Copy a graph with the accepted pairs of properties merged
///
/// Each set of synonyms takes the name of its most used member, and an inverse's facts are turned round.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relata synonyms consolidate graph.nt.gz accepted.tsv -o merged.nt.gz")]
pub struct Consolidate {
    /// The graph, which is left as it is
    graph: PathBuf,
    /// The rows of `relata synonyms` that you accept
    accepted: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Also write the merges as owl:equivalentProperty and owl:inverseOf statements
    #[arg(long, value_name = "FILE.ttl")]
    statements: Option<PathBuf>,
}

impl Consolidate {
    pub fn run(self) -> anyhow::Result<()> {
        super::check_results(&self.output, &[self.statements.as_deref()], &[&self.graph, &self.accepted])?;
        Rewrite::check_original(&self.graph)?;
        let graph = Graph::from_path(&self.graph)?;
        let consolidation = Consolidation::from_path(&graph, &self.accepted)?;
        super::write_graph(&self.output, consolidation.apply(&self.graph)?)?;
        if let Some(file) = &self.statements {
            write_file(file, &consolidation.to_turtle())?;
        }
        log::info!("{} properties merged into others", consolidation.replaced().count());
        Ok(())
    }
}
