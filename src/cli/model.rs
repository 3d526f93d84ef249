use std::path::PathBuf;

use relata::alignment::Ground;
use relata::evaluation::Case;
use relata::matching::Matcher;
use relata::model::{self, BASE_MODEL, DEFAULT_MODEL, ENGLISH_MODEL, MULTILINGUAL_BASE, MULTILINGUAL_MODEL};
use relata::training::{Omission, fit_combiners};

use super::options::{MatcherOptions, ModelOptions};
use super::output::{Output, print};
use super::table::{row, table};

/// The kinds of evidence that the combiner weighs.
const WEIGHED: [Ground; 7] = [
    Ground::Names,
    Ground::Embeddings,
    Ground::Definitions,
    Ground::Wordnet,
    Ground::Classifier,
    Ground::Structure,
    Ground::OtherPairs,
];

/// Fetch, list and export models, and fit combiners
#[derive(clap::Subcommand)]
pub enum Model {
    /// Download all that matching with a model needs, so that it later works offline
    Fetch {
        /// Anything that --model takes
        #[arg(default_value = DEFAULT_MODEL, value_name = "NAME|DIR")]
        model: String,
    },
    /// List the built-in models and those in the Hugging Face cache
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
    ExtractWordnet { dictionary: PathBuf, folder: PathBuf },
    /// Fit the weights of the evidence for a model, for use with --combiner
    Fit {
        /// A track with complete references, such as `relata corpus --tasks` writes
        track: PathBuf,
        /// Crosswalks: further tracks or cases, whose references may leave pairs out
        partial: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        model: ModelOptions,
        /// Also write to this folder, for each kind of evidence, a combiner that searches without it
        #[arg(long, value_name = "DIR")]
        ablations: Option<PathBuf>,
        /// Also write to this folder, for each family of crosswalks, a combiner that was fitted without it
        #[arg(long, value_name = "DIR")]
        folds: Option<PathBuf>,
        /// Write that combiner for this family only; may be given several times
        #[arg(long = "family", value_name = "NAME", requires = "folds")]
        families: Vec<String>,
        /// Seeds the first weights and the order of the pairs
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Count how many of each reference's pairs of classes the search holds, before and after the pre-ranking
    Recall {
        /// A track, or one case
        track: PathBuf,
        #[command(flatten)]
        matcher: MatcherOptions,
    },
}

impl Model {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Fetch { model } => {
                model::distrust_cache()?;
                // The embedder has a built-in base whichever the classifier is.
                for name in
                    [&model, BASE_MODEL].into_iter().chain((model == DEFAULT_MODEL).then_some(MULTILINGUAL_BASE))
                {
                    model::Model::load(name)?;
                }
                log::info!("{model} is ready");
                Ok(())
            }
            Self::Fit { track, partial, output, model, ablations, folds, families, seed } => {
                output.check([])?;
                let partial: Vec<_> = partial.iter().map(|track| Case::all_in(track)).collect::<Result<_, _>>()?;
                let (complete, partial) = (Case::all_in(&track)?, partial.concat());
                let mut omissions = vec![Omission::default()];
                if folds.is_some() {
                    omissions.extend(Omission::folds(complete.iter().chain(&partial))?);
                }
                let has = |family: &&String| omissions.iter().any(|omission| omission.family.as_ref() == Some(family));
                if let Some(family) = families.iter().find(|family| !has(family)) {
                    anyhow::bail!("no case has the family `{family}`");
                }
                omissions.retain(|it| families.is_empty() || it.family.iter().all(|family| families.contains(family)));
                let grounds = WEIGHED.into_iter().filter(|_| ablations.is_some());
                omissions.extend(grounds.map(|ground| Omission { evidence: Some(ground), ..Omission::default() }));
                ablations.iter().chain(&folds).try_for_each(|folder| relata::files::prepare_folder(folder))?;
                let matcher = Matcher::new(&model::Model::load(&model.model)?, &model.engine.start()?)?;
                Ok(fit_combiners(&matcher, [&complete, &partial], &omissions, seed, |omission, combiner| {
                    let ablated = ablations.as_ref().zip(omission.evidence.map(<&str>::from));
                    let json = combiner.to_json()?;
                    match ablated.or(folds.as_ref().zip(omission.family.as_deref())) {
                        Some((folder, name)) => {
                            relata::files::write_atomically(&folder.join(format!("{name}.json")), json.as_bytes())
                        }
                        None => output.write_in_parts(|write| write(json.as_bytes())),
                    }
                })?)
            }
            Self::Recall { track, matcher } => {
                let (matchers, mut rows) =
                    (matcher.load()?, vec![row("case", ["reference", "candidates", "found", "screened", "kept"])]);
                for case in Case::all_in(&track)? {
                    let ([source, target], reference) = (&case.ontologies()?, case.reference()?);
                    let recall =
                        matchers.with([source, target], |matcher| matcher.recall(source, target, &reference))?;
                    rows.push(row(
                        case.name(),
                        [&[recall.expected][..], &recall.candidates, &recall.screened].concat(),
                    ));
                }
                print(&table(&rows))
            }
            Self::ExtractWordnet { dictionary, folder } => {
                relata::files::write_atomically(&folder.join("nouns.txt.gz"), &relata::wordnet::extract(&dictionary)?)?;
                Ok(relata::files::write_atomically(
                    &folder.join("words.txt.gz"),
                    &relata::wordnet::extract_words(&dictionary)?,
                )?)
            }
            Self::List => {
                let cached = model::cached_repositories()?.into_iter().map(|name| format!("{name}\tcached\n"));
                let built_in =
                    [(DEFAULT_MODEL, BASE_MODEL), (ENGLISH_MODEL, BASE_MODEL), (MULTILINGUAL_MODEL, MULTILINGUAL_BASE)];
                print(
                    &built_in
                        .map(|(name, base)| format!("{name}\tbuilt in, on {base}\n"))
                        .into_iter()
                        .chain(cached)
                        .collect::<String>(),
                )
            }
            Self::Export { model, output } => Ok(model::Model::load(&model)?.export(&output)?),
        }
    }
}
