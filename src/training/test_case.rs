//! Fine-tuning on the two ontologies of a task, as in the TaSeR paper's section 4.4.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::corpus::{SourceKind, paper};
use super::progress::Progress;
use super::trainer::Trainer;
use super::{Example, Hyperparameters, Method, Part, Random, Setup};
use crate::Result;
use crate::alignment::Relation;
use crate::model::{Engine, Model};
use crate::ontology::Ontology;
use crate::wordnet::WordNet;

/// Bounds the time that fine-tuning takes, however large the ontologies are.
const MOST_SHOWN: usize = 6000;
const EPOCHS: usize = 3;
const SEED: u64 = 1;

/// Which examples to fine-tune on.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::IntoStaticStr, strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum FineTuning {
    /// The statements within each ontology, and their reverses.
    TestCase,
    /// Those, and as many pairs of WordNet synonyms.
    #[strum(serialize = "test-case+")]
    TestCasePlus,
}

impl FineTuning {
    fn examples(self, ontologies: [&Ontology; 2]) -> Vec<Example> {
        let random = &mut Random::seed_from_u64(SEED);
        let mut examples: Vec<_> =
            ontologies.iter().flat_map(|ontology| paper::asserted(ontology, SourceKind::Rdf)).collect();
        // In an order that does not depend on which ontology is the source.
        examples.sort();
        examples.dedup();
        examples.shuffle(random);
        examples.truncate(MOST_SHOWN);
        if self == Self::TestCasePlus {
            let synsets = WordNet::built_in().synonyms();
            let synonyms = |_| {
                let words = synsets.choose(random)?;
                Some(Example::new(*words.choose(random)?, *words.choose(random)?, Some(Relation::Equal)))
            };
            examples.extend((0..examples.len()).filter_map(synonyms));
        }
        examples
    }

    /// A copy of the model that has learnt from the ontologies. Nothing is stored. If they are both
    /// flat, the copy is unchanged.
    pub fn apply(self, model: &Model, ontologies: [&Ontology; 2], engine: &Engine) -> Result<Model> {
        let examples = self.examples(ontologies);
        if examples.is_empty() {
            log::warn!("neither ontology links any of its classes, so there is nothing to fine-tune on");
            return Ok(model.clone());
        }
        let method = Method::Adapter { rank: 8 };
        let trainer = Trainer::new(
            model,
            Setup {
                part: Part::Classifier,
                method,
                loss: model.loss,
                exits: false,
                engine: engine.clone(),
                seed: SEED,
            },
            &examples,
        )?;
        let shown = (EPOCHS * examples.len()).min(MOST_SHOWN);
        let settings = Hyperparameters {
            learning_rate: 5e-4,
            epochs: shown as f32 / examples.len() as f32,
            ..Hyperparameters::suggested(method, shown, SEED)
        };
        let (mut run, mut progress) = (trainer.start(settings), Progress::new(0));
        let length = trainer.length(&run);
        trainer.advance(&mut run, length, |run, loss| {
            progress.step(run.seen, length, loss);
            Ok(())
        })?;
        trainer.model(&run)
    }
}
