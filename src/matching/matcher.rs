//! The stages, in their order.

use super::candidates::candidates;
use super::combiner::Combiner;
use super::decision::{RelationKind, decide};
use super::evidence::typing::Readings;
use super::evidence::{Evidence, pair, search, shape, typing};
use super::lexical::Lexical;
use super::screening::screen;
use super::task::{Pair, Task, locate};
use crate::Result;
use crate::alignment::{Alignment, Correspondence};
use crate::model::{Embedder, Engine, Model, Probabilities, Typer};
use crate::ontology::Ontology;
use crate::wordnet::WordNet;

/// Finds and types correspondences. One matcher serves any number of tasks.
pub struct Matcher {
    typer: Typer,
    embedder: Embedder,
    pub(crate) combiner: Combiner,
}

impl Matcher {
    /// A matcher with this typer and the built-in combiner.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        let (typer, embedder) = rayon::join(
            || Typer::new(model, engine),
            || {
                // Unpacked now, while the other core lays the typer out.
                WordNet::built_in();
                Embedder::new(model, engine)
            },
        );
        Ok(Self { typer: typer?, embedder: embedder?, combiner: Combiner::built_in()? })
    }

    /// Weighs the evidence with another combiner.
    #[must_use]
    pub fn with_combiner(self, combiner: Combiner) -> Self {
        Self { combiner, ..self }
    }

    /// Finds the related classes of two ontologies.
    pub fn align(&self, source: &Ontology, target: &Ontology, kinds: &[RelationKind]) -> Result<Alignment> {
        self.extend(source, target, &Alignment::default(), kinds)
    }

    /// The same, starting from trusted correspondences. They all stay in the result, and their
    /// equivalences anchor the search.
    pub fn extend(
        &self,
        source: &Ontology,
        target: &Ontology,
        trusted: &Alignment,
        kinds: &[RelationKind],
    ) -> Result<Alignment> {
        if kinds.is_empty() {
            return Ok(trusted.clone());
        }
        let mut task = self.task([source, target], None)?;
        task.trusted = trusted
            .correspondences()
            .iter()
            .filter_map(|cell| Some((locate(cell, [source, target])?, cell.predicate.known())))
            .collect();
        let candidates = Self::candidates(&task)?;
        let found = candidates.len();
        let evidence = self.examine(&task, kinds, candidates)?;
        log::info!("{found} candidate pairs, {} of them typed", evidence.len());
        let judged: Vec<_> =
            evidence.iter().map(|evidence| (evidence.pair, self.combiner.search.judge(evidence))).collect();
        let decided = decide(&task, &judged, kinds).into_iter();
        let cells = decided.map(|([a, b], relation, confidence)| {
            Correspondence::new(&source[a].iri, &target[b].iri, relation, confidence)
        });
        Ok(cells.chain(trusted.correspondences().iter().cloned()).collect())
    }

    pub(crate) fn task<'a>(&self, ontologies: [&'a Ontology; 2], only: Option<&[Pair]>) -> Result<Task<'a>> {
        Task::new(ontologies, &self.embedder, only)
    }

    /// The candidates, with all the evidence that needs no typer.
    pub(crate) fn candidates(task: &Task) -> Result<Vec<Evidence>> {
        let lexical = Lexical::new(task);
        let mut evidence = pair::gather(task, &candidates(task, &lexical)?);
        search::add(task, &lexical, &mut evidence);
        shape::add_generality(task, &mut evidence);
        Ok(evidence)
    }

    /// The candidates that pass the screen, with the rest of their evidence.
    pub(crate) fn examine(
        &self,
        task: &Task,
        kinds: &[RelationKind],
        candidates: Vec<Evidence>,
    ) -> Result<Vec<Evidence>> {
        let mut evidence = screen(task, &self.combiner.screen, kinds, candidates);
        typing::add(task, &self.typer, Readings::One, &mut evidence)?;
        shape::add(task, &self.combiner.isolated.judge_all(&evidence), &mut evidence);
        Ok(evidence)
    }

    /// The evidence of each given pair on its own, and the typer's opinion.
    pub(crate) fn isolated_evidence(&self, task: &Task, pairs: &[Pair]) -> Result<(Vec<Evidence>, Vec<Probabilities>)> {
        let mut evidence = pair::gather(task, pairs);
        let opinions = typing::add(task, &self.typer, Readings::Both, &mut evidence)?;
        Ok((evidence, opinions))
    }

    /// Adds what the given pairs say of one another.
    pub(crate) fn add_joint_evidence(&self, task: &Task, evidence: &mut [Evidence]) {
        let isolated = self.combiner.isolated.judge_all(evidence);
        let judgements = shape::add_prior(&isolated, Probabilities(self.combiner.usual_mix), evidence);
        shape::add(task, &judgements, evidence);
        shape::add_generality(task, evidence);
    }

    /// Judges given pairs.
    pub(super) fn judge(
        &self,
        ontologies: [&Ontology; 2],
        pairs: &[Pair],
        isolated: bool,
    ) -> Result<Vec<Probabilities>> {
        let task = self.task(ontologies, Some(pairs))?;
        let (mut evidence, opinions) = self.isolated_evidence(&task, pairs)?;
        if !isolated {
            self.add_joint_evidence(&task, &mut evidence);
            return Ok(self.combiner.refine.judge_all(&evidence));
        }
        // A typer of labels alone, like the paper's, answers alone, so that its figures compare.
        Ok(if self.typer.reads_context() { self.combiner.isolated.judge_all(&evidence) } else { opinions })
    }
}
