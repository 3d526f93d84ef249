use std::path::PathBuf;

use relata::alignment::label_symbol;
use relata::model::{Model, Typer, is_english};
use relata::ontology::normalize;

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
    /// A file with two names on each line, separated by a tab, and no header
    #[arg(long, value_name = "FILE.tsv")]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    model: ModelOptions,
}

fn checked([first, second]: [&str; 2]) -> Result<(String, String), String> {
    if [first, second].iter().any(|name| normalize(name).is_empty() || name.contains(['\t', '\n'])) {
        return Err("a name must not be empty, nor hold a tab or a line break".into());
    }
    Ok((first.into(), second.into()))
}

impl Classify {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.check(&self.pairs)?;
        let pairs = match &self.pairs {
            Some(path) => relata::files::read_rows(path, checked)?,
            None => vec![Some(checked([&self.names[0], &self.names[1]]).map_err(anyhow::Error::msg)?)],
        };
        let names: Vec<_> =
            pairs.iter().flatten().map(|(first, second)| (normalize(first), normalize(second))).collect();
        let model = Model::load_for(&self.model.model, || {
            is_english(names.iter().map(|pair| &*pair.0)) && is_english(names.iter().map(|pair| &*pair.1))
        })?;
        let mut answers = Typer::new(&model, &self.model.engine.start()?)?.classify(&names)?.into_iter();
        let lines = pairs.iter().map(|pair| {
            let Some(((first, second), answer)) = pair.as_ref().and_then(|pair| Some((pair, answers.next()?))) else {
                return "\n".into();
            };
            let (label, confidence) = answer.best();
            format!("{first}\t{second}\t{}\t{confidence:.3}\n", label_symbol(label))
        });
        self.output.write(&String::from_iter(lines))
    }
}
