use std::path::PathBuf;

use relata::alignment::{LABELS, label_symbol};
use relata::training::corpus::{Preset, Recipe, Source};

use super::choice::one_of;
use super::output::print;
use super::table::{row, table};

const RICH_PAIRS: usize = 100_000;

/// Build training pairs from lexicons, ontologies and taxonomies
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relata corpus wordnet=/usr/share/wordnet rdf=mine.owl paths:2=shop.txt -o corpus")]
pub struct Corpus {
    /// Each as KIND=PATH, or KIND:WEIGHT=PATH to scale its share. The kinds: wordnet, rdf (also as dbpedia and
    /// schemaorg), wikidata, paths, tiers, obo, open-food-facts, sssom. Add ,de=PATH for a translation of wordnet or paths
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<Source>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Which kinds of pair to make
    #[arg(long, value_parser = one_of::<Preset>(), default_value = "rich")]
    preset: Preset,
    /// The most training pairs to write [default: 100000, and all for the paper's preset]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pairs: Option<u32>,
    /// The percentage of each source's classes to hold out for validation
    #[arg(long, value_name = "PERCENT", default_value_t = 8, value_parser = clap::value_parser!(u8).range(..=50))]
    held_out: u8,
    /// Also write this many matching tasks, made of the held-out branches, to DIR/tasks
    #[arg(long, value_name = "N", default_value_t = 0)]
    tasks: usize,
    /// Also use the names that the sources have in these languages, such as de,fr
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    languages: Vec<String>,
    /// The same seed gives the same corpus
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Corpus {
    pub fn run(self) -> anyhow::Result<()> {
        let all = if self.preset == Preset::Paper { usize::MAX } else { RICH_PAIRS };
        let pairs = self.pairs.map_or(all, |pairs| pairs as usize);
        let recipe = Recipe {
            preset: self.preset,
            pairs,
            held_out: f32::from(self.held_out) / 100.0,
            languages: self.languages,
            seed: self.seed,
        };
        let sources = recipe.read(&self.sources)?;
        relata::files::prepare_folder(&self.output)?;
        let (corpus, counts) = recipe.corpus(&sources);
        corpus.save(&self.output)?;
        recipe.write_tasks(&sources, self.tasks, &self.output.join("tasks"))?;
        log::info!("{} training and {} validation pairs", corpus.training.len(), corpus.validation.len());
        let rows = self
            .sources
            .iter()
            .zip(counts)
            .map(|(source, counts)| row(source.path.file_name().unwrap_or_default().display(), counts));
        print(&table(&[row("source", LABELS.map(label_symbol))].into_iter().chain(rows).collect::<Vec<_>>()))
    }
}
