//! Training pairs from lexicons, ontologies and taxonomies.

mod alike;
mod contrasts;
mod pairs;
pub(crate) mod paper;
mod rich;
mod sources;
mod split;
mod tasks;
mod translations;
pub(super) mod wording;

use std::borrow::Cow;
use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

pub use sources::{Source, SourceKind};

use super::example::{Example, read_examples, write_examples};
use super::{Part, Random, random_stream};
use crate::alignment::{Relation, label_index};
use crate::evaluation::Case;
use crate::model::Loss;
use crate::ontology::Ontology;
use crate::ontology::words::singular;
use crate::{Result, files};

const FORMAT: u32 = 1;
const MANIFEST: &str = "corpus.json";
const TRAINING: &str = "training.tsv";
const VALIDATION: &str = "validation.tsv";
const ALIKE: &str = "alike.tsv";
/// Training pairs for each validation pair.
const VALIDATION_RATIO: usize = 50;

/// Which kinds of pair to make.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::EnumMessage,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Far ancestors, parents as context, plurals, lists and hard negatives.
    #[default]
    Rich,
    /// The TaSeR paper's: asserted statements by their labels, and binary cross-entropy.
    Paper,
}

impl Preset {
    /// The loss that goes with the recipe.
    pub fn loss(self) -> Loss {
        match self {
            Self::Rich => Loss::CrossEntropy,
            Self::Paper => Loss::BinaryCrossEntropy,
        }
    }
}

/// How to build a corpus.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Which kinds of pair to make.
    pub preset: Preset,
    /// The most training pairs to keep. The rich preset needs it; the paper's otherwise keeps all.
    pub pairs: usize,
    /// The share of each source's classes to keep out of training.
    pub held_out: f32,
    /// The codes of the languages besides English whose names are used, where a source has them.
    pub languages: Vec<String>,
    /// The same seed and sources give the same corpus.
    pub seed: u64,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Manifest {
    format: u32,
    preset: Preset,
}

/// Pairs to train on, and pairs of other concepts to validate on.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// The recipe's preset.
    pub preset: Preset,
    /// The pairs to train on.
    pub training: Vec<Example>,
    /// Pairs that share no concept with those.
    pub validation: Vec<Example>,
    /// For the embedder: names, each with a synonym, its definition or its parent.
    pub alike: Vec<Example>,
}

/// A source that has been read and split in two.
pub struct Split {
    kind: SourceKind,
    /// Its share of the pairs and tasks; the shares of all sources add up to one.
    share: f32,
    training: Ontology,
    held_out: Ontology,
}

impl Recipe {
    /// Each use gets a stream of its own, so that a change to one leaves the others as they were.
    fn random(&self, stream: u64) -> Random {
        random_stream(self.seed, stream)
    }

    /// Reads the sources and holds some branches of each out.
    pub fn read(&self, sources: &[Source]) -> Result<Vec<Split>> {
        let mut splits = Vec::new();
        for source in sources {
            let ontology = source.read(&self.languages)?;
            let held = split::held_out(&ontology, self.held_out, &mut self.random(0));
            let (training, held_out) = (ontology.subset(|class| !held[class]), ontology.subset(|class| held[class]));
            let share = source.weight * (training.classes().len() as f32).sqrt();
            splits.push(Split { kind: source.kind, share, training, held_out });
        }
        let total: f32 = splits.iter().map(|split| split.share).sum();
        splits.iter_mut().for_each(|split| split.share /= total);
        Ok(splits)
    }

    /// Writes up to `count` matching tasks, made of the held-out branches, as a track.
    pub fn write_tasks(&self, splits: &[Split], count: usize, folder: &Path) -> Result<()> {
        let random = &mut self.random(2);
        for number in 1..=count {
            // Real tasks are less often like the largest source than its share of the pairs is.
            let Ok(split) = splits.choose_weighted(random, |split| split.share.sqrt()) else { break };
            if let Some((ontologies, reference)) = tasks::generate(&split.held_out, random) {
                Case::create(&folder.join(format!("task-{number:03}")), &ontologies, &reference)?;
            }
        }
        Ok(())
    }

    fn examples(&self, ontology: &Ontology, kind: SourceKind, count: usize, random: &mut Random) -> Vec<Example> {
        match self.preset {
            Preset::Rich => rich::examples(ontology, count, random),
            Preset::Paper => paper::examples(ontology, kind, random),
        }
    }

    /// Builds the corpus, and counts each source's training pairs by label before any are cut.
    pub fn corpus(&self, splits: &[Split]) -> (Corpus, Vec<[usize; 7]>) {
        // Sources overlap, so a branch held out of one may be trained on through another.
        let trained = splits.iter().flat_map(|split| split.training.classes());
        let trained: FxHashSet<_> = trained.map(|class| singular(class.name())).collect();
        let (mut corpus, mut counts) = (Corpus { preset: self.preset, ..Corpus::default() }, Vec::new());
        let (random, mut alike) = (&mut self.random(1), Vec::new());
        for split in splits {
            let count = (self.pairs as f32 * split.share).ceil() as usize;
            let training = self.examples(&split.training, split.kind, count, random);
            let mut by_label = [0; 7];
            training.iter().for_each(|example| by_label[label_index(example.label)] += 1);
            counts.push(by_label);
            corpus.training.extend(training);
            if self.preset == Preset::Rich {
                alike.extend(alike::runs(&split.training, count, &mut self.random(3)));
            }
            let is_unseen =
                |class: usize| split.held_out[class].names.iter().all(|name| !trained.contains(&singular(&name.text)));
            let unseen = split.held_out.subset(is_unseen);
            corpus.validation.extend(self.examples(&unseen, split.kind, count.div_ceil(VALIDATION_RATIO), random));
        }
        for (examples, most) in
            [(&mut corpus.training, self.pairs), (&mut corpus.validation, self.pairs.div_ceil(VALIDATION_RATIO))]
        {
            examples.shuffle(random);
            examples.truncate(most);
        }
        corpus.alike = alike.into_flattened();
        (corpus, counts)
    }
}

impl Corpus {
    /// The pairs that a part learns from. Without pairs of its own, the embedder takes the equivalent ones.
    pub(super) fn for_part(&self, part: Part) -> Cow<'_, Self> {
        let equivalent = self.training.iter().filter(|example| example.label == Some(Relation::Equal));
        match part {
            Part::Classifier => Cow::Borrowed(self),
            Part::Embedder if self.alike.is_empty() => {
                Cow::Owned(Self { training: equivalent.cloned().collect(), ..Self::default() })
            }
            Part::Embedder => Cow::Owned(Self { training: self.alike.clone(), ..Self::default() }),
        }
    }

    /// Writes the corpus as a folder.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::create_folder(folder)?;
        write_examples(&folder.join(TRAINING), &self.training)?;
        write_examples(&folder.join(VALIDATION), &self.validation)?;
        write_examples(&folder.join(ALIKE), &self.alike)?;
        files::write_json(&folder.join(MANIFEST), &Manifest { format: FORMAT, preset: self.preset })
    }

    /// Reads a folder that [`Corpus::save`] wrote, or one file of pairs to train on.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Ok(Self { training: read_examples(path)?, ..Self::default() });
        }
        Ok(Self {
            preset: files::read_versioned::<Manifest>(&path.join(MANIFEST), FORMAT)?.preset,
            training: read_examples(&path.join(TRAINING))?,
            validation: read_examples(&path.join(VALIDATION))?,
            alike: if path.join(ALIKE).exists() { read_examples(&path.join(ALIKE))? } else { Vec::new() },
        })
    }
}
