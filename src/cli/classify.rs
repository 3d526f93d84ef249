use std::path::PathBuf;

use relata::alignment::label_symbol;
use relata::files::guarded;
use relata::model::{Model, Typer, is_english};
use relata::ontology::{normalize, read_pairs};

use super::options::ModelOptions;
use super::output::Output;

/// Say how two names relate
///
/// Prints the two names, the relation (or `none`) and its probability, separated by tabs. A name may
/// be followed by its parent's: "straight leg | jeans".
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  relata classify apple fruit\n  relata classify --pairs pairs.tsv")]
pub struct Classify {
    /// Two names
    #[arg(num_args = 2, value_names = ["FIRST", "SECOND"], required_unless_present = "pairs", conflicts_with = "pairs", action = clap::ArgAction::Set)]
    names: Vec<String>,
    /// A table with two names in its first two columns, separated by tabs, commas or semicolons
    #[arg(long, value_name = "FILE.tsv")]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    model: ModelOptions,
}

impl Classify {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.check(&self.pairs)?;
        anyhow::ensure!(
            self.names.iter().all(|name| !normalize(name).is_empty() && !name.contains(['\t', '\n'])),
            "a name must not be empty, nor hold a tab or a line break"
        );
        let pairs = match &self.pairs {
            Some(path) => read_pairs(path)?,
            None => vec![self.names.try_into().ok()],
        };
        let names: Vec<_> =
            pairs.iter().flatten().map(|[first, second]| (normalize(first), normalize(second))).collect();
        let model = Model::load_for(&self.model.model, || {
            is_english(names.iter().map(|pair| &*pair.0)) && is_english(names.iter().map(|pair| &*pair.1))
        })?;
        let mut answers = Typer::new(&model, &self.model.engine.start()?)?.classify(&names)?.into_iter();
        let lines = pairs.iter().map(|pair| {
            let Some(([first, second], answer)) = pair.as_ref().and_then(|pair| Some((pair, answers.next()?))) else {
                return "\n".into();
            };
            let (label, confidence) = answer.best();
            format!("{}\t{}\t{}\t{confidence:.3}\n", guarded(first), guarded(second), label_symbol(label))
        });
        self.output.write(&String::from_iter(lines))
    }
}
