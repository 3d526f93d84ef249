use std::path::PathBuf;

use relata::evaluation::Case;
use relata::matching::Matcher;
use relata::model::{self, BASE_MODEL, DEFAULT_MODEL};
use relata::training::fit_combiner;

use super::options::ModelOptions;
use super::output::{Output, print};

/// Fetch, list and export models, and fit combiners
#[derive(clap::Subcommand)]
pub enum Model {
    /// Download all that matching with a model needs, so that it later works offline
    Fetch {
        /// Anything that --model takes
        #[arg(default_value = DEFAULT_MODEL, value_name = "NAME|DIR")]
        model: String,
    },
    /// List the built-in model and those in the Hugging Face cache
    List,
    /// Write a whole model that Python's transformers loads
    Export {
        /// Anything that --model takes
        #[arg(default_value = DEFAULT_MODEL, value_name = "NAME|DIR")]
        model: String,
        /// The folder to write
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Rebuild the extract of WordNet that is built into the program
    #[command(hide = true)]
    ExtractWordnet { dictionary: PathBuf, output: PathBuf },
    /// Fit the weights of the evidence for a typer, for use with --combiner
    Fit {
        /// A track with complete references, such as `relata corpus --tasks` writes
        track: PathBuf,
        /// Further tracks or cases, whose references may leave pairs out
        partial: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        model: ModelOptions,
        /// Seeds the alignments that are drawn from the references
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

impl Model {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Fetch { model } => {
                // Retrieval uses the base model whichever the typer is.
                for name in [&model, BASE_MODEL] {
                    model::Model::load(name)?;
                }
                log::info!("{model} is ready");
                Ok(())
            }
            Self::Fit { track, partial, output, model, seed } => {
                output.check([])?;
                let partial: Vec<_> = partial.iter().map(|track| Case::all_in(track)).collect::<Result<_, _>>()?;
                let matcher = Matcher::new(&model.load()?, &model.engine.start()?)?;
                output.write(&fit_combiner(matcher, &Case::all_in(&track)?, &partial.concat(), seed)?.to_json()?)
            }
            Self::ExtractWordnet { dictionary, output } => {
                Ok(relata::files::write_atomically(&output, &relata::wordnet::extract(&dictionary)?)?)
            }
            Self::List => {
                let cached = model::cached_repositories()?.into_iter().map(|name| format!("{name}\tcached\n"));
                print(&format!("{DEFAULT_MODEL}\tbuilt in, on {BASE_MODEL}\n{}", String::from_iter(cached)))
            }
            Self::Export { model, output } => Ok(model::Model::load(&model)?.export(&output)?),
        }
    }
}
