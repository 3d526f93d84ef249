//! `relata synonyms`, and its commands for what comes before and after.

mod consolidate;
mod evaluate;
mod find;
mod inject;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use relata::synonyms::Rewrite;

use super::output::{Output, check_place, is_same_file};

/// Find the properties in one knowledge graph that mean the same
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    after_help = "Examples:\n  relata synonyms graph.nt.gz -o pairs.tsv --report review.html\n  \
                  relata synonyms graph.tsv --method hole --top 500\n  \
                  relata synonyms consolidate graph.nt.gz accepted.tsv -o merged.nt.gz"
)]
pub struct Synonyms {
    #[command(subcommand)]
    command: Option<Box<Command>>,
    #[command(flatten)]
    find: Box<find::Find>,
}

#[derive(clap::Subcommand)]
enum Command {
    Consolidate(consolidate::Consolidate),
    Inject(inject::Inject),
    Evaluate(evaluate::Evaluate),
}

impl Synonyms {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command.map(|command| *command) {
            None => self.find.run(),
            Some(Command::Consolidate(command)) => command.run(),
            Some(Command::Inject(command)) => command.run(),
            Some(Command::Evaluate(command)) => command.run(),
        }
    }
}

/// Refuses, before the work starts, results that would replace an input or each other.
fn check_results(output: &Output, others: &[Option<&Path>], inputs: &[&PathBuf]) -> anyhow::Result<()> {
    let results: Vec<_> = others.iter().copied().chain([output.path()]).flatten().collect();
    for (position, result) in results.iter().enumerate() {
        check_place(result, inputs.iter().copied())?;
        let is_taken = results[..position].iter().any(|earlier| is_same_file(earlier, result));
        ensure!(!is_taken, "{} is named for two results", result.display());
    }
    Ok(())
}

fn write_graph(output: &Output, copy: Rewrite) -> anyhow::Result<()> {
    match output.path() {
        Some(path) => Ok(copy.save(path)?),
        None => Ok(copy.write(std::io::stdout().lock())?),
    }
}
