//! Flags and printing, a file for each command.

mod choice;
mod classify;
mod completions;
mod corpus;
mod evaluate;
mod index;
mod interrupt;
mod logger;
mod map;
mod matching;
mod melt;
mod model;
mod options;
mod output;
mod refine;
mod report;
mod serve;
mod sides;
mod synonyms;
mod table;
mod train;

use std::num::NonZeroUsize;

use clap::{Parser, Subcommand};

/// Finds the related classes of two ontologies and says how they relate.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  relata map shop.xlsx taxonomy.txt -o mapped.xlsx
  relata match shop.owl catalogue.ttl -o alignment.rdf --report review.html
  relata refine shop.owl catalogue.ttl logmap.rdf -o typed.sssom.tsv
  relata classify apple fruit

`relata help COMMAND` has more."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many cores to use [default: all]
    #[arg(long, global = true, env = "RELATA_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Map(map::Map),
    Match(matching::Match),
    Refine(refine::Refine),
    Index(index::Index),
    Classify(classify::Classify),
    Evaluate(evaluate::Evaluate),
    Synonyms(synonyms::Synonyms),
    Serve(serve::Serve),
    Melt(melt::Melt),
    Corpus(corpus::Corpus),
    Train(train::Train),
    #[command(subcommand, after_help = "Examples:\n  relata model fetch\n  relata model export my-model -o exported")]
    Model(model::Model),
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        logger::install(self.quiet);
        // The server answers signals itself, and its workers share its log.
        if !matches!(self.command, Command::Serve(_)) {
            interrupt::watch();
            if !self.quiet {
                relata::progress::show_bars();
            }
        }
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get)).build_global()?;
        match self.command {
            Command::Map(command) => command.run(),
            Command::Match(command) => command.run(),
            Command::Refine(command) => command.run(),
            Command::Index(command) => command.run(),
            Command::Evaluate(command) => command.run(),
            Command::Classify(command) => command.run(),
            Command::Serve(command) => command.run(),
            Command::Synonyms(command) => command.run(),
            Command::Melt(command) => command.run(),
            Command::Corpus(command) => command.run(),
            Command::Train(command) => command.run(),
            Command::Model(command) => command.run(),
            Command::Completions(command) => command.run(),
        }
    }
}
