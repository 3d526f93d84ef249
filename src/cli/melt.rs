use std::path::Path;

use relata::files::{self, LARGEST_TEXT};
use relata::oaei::{Input, Request, file_url};

use super::options::{MatcherOptions, Relations};
use super::output::print;

/// Match by MELT's command-line convention: URLs in, the result's URL out
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relata melt file:/data/a.owl file:/data/b.owl\n  relata melt -s file:/data/a.owl -t file:/data/b.owl"
)]
pub struct Melt {
    /// The source and the target, then an input alignment, parameters, or both
    #[arg(num_args = 2..=4, value_name = "URL", required_unless_present = "source", conflicts_with_all = ["source", "target", "input_alignment", "parameters"], action = clap::ArgAction::Set)]
    urls: Vec<Input>,
    /// An ontology
    #[arg(short, long, value_name = "URL", requires = "target")]
    source: Option<Input>,
    /// The other ontology
    #[arg(short, long, value_name = "URL")]
    target: Option<Input>,
    /// Trusted pairs
    #[arg(short, long, value_name = "URL")]
    input_alignment: Option<Input>,
    /// MELT's parameters, in JSON or YAML
    #[arg(short, long, value_name = "URL")]
    parameters: Option<Input>,
    #[command(flatten)]
    relations: Relations,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Melt {
    fn request(&self, folder: &Path) -> anyhow::Result<Request> {
        let flags = [&self.source, &self.target, &self.input_alignment, &self.parameters];
        let [source, target, mut input_alignment, mut parameters] =
            std::array::from_fn(|place| self.urls.get(place).or(flags[place].as_ref()).cloned());
        // MELT leaves an absent input alignment out, so only its content tells what a third URL is.
        if let [_, _, third] = &self.urls[..] {
            let path = third.to_local(&folder.join("third"), LARGEST_TEXT)?;
            let is_xml = files::read_text(&path)?.trim_start().starts_with('<');
            input_alignment = None;
            *(if is_xml { &mut input_alignment } else { &mut parameters }) = Some(Input::File(path));
        }
        let (Some(source), Some(target)) = (source, target) else { anyhow::bail!("name a source and a target") };
        Ok(Request { source, target, input_alignment, parameters })
    }

    pub fn run(self) -> anyhow::Result<()> {
        let folder = tempfile::tempdir()?;
        let inputs = self.request(folder.path())?.read(
            &self.matcher.reader()?,
            &self.relations.kinds,
            folder.path(),
            LARGEST_TEXT,
        )?;
        let alignment = self.matcher.load_for_benchmark()?.align(&inputs)?;
        let result = tempfile::Builder::new().prefix("relata-").suffix(".rdf").tempfile()?.into_temp_path();
        files::write_atomically(&result, alignment.to_xml().as_bytes())?;
        print(&format!("{}\n", file_url(&result.keep()?)?))
    }
}
