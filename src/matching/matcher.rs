//! The stages, in their order.

use std::sync::Arc;

use super::background::Background;
use super::candidates::Candidates;
use super::combiner::Combiner;
use super::decision::{Decided, LIKELY, RelationKind, decide, equals_above};
use super::evidence::neighbourhood::Neighbourhoods;
use super::evidence::typing::Readings;
use super::evidence::{Evidence, pair, search, shape, typing};
use super::grain::{Detail, Homes};
use super::lexical::Lexical;
use super::properties;
use super::repair::repair;
use super::screening::screen;
use super::statement::stated;
use super::task::{Pair, Task, locate};
use crate::Result;
use crate::alignment::{Alignment, Correspondence, Ground, Reason};
use crate::model::{Embedder, Engine, Model, Probabilities, Typer};
use crate::ontology::Ontology;
use crate::wordnet::WordNet;

/// Finds and types correspondences. One matcher serves any number of tasks.
pub struct Matcher {
    typer: Typer,
    embedder: Embedder,
    pub(crate) combiner: Combiner,
    background: Option<Background>,
    homes: Homes,
}

/// How much of a reference a search holds on its way. What it loses, nothing later recovers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recall {
    /// The reference's pairs of classes.
    pub expected: usize,
    /// The number of candidates, and of expected pairs among them.
    pub candidates: [usize; 2],
    /// The same for those that pass the screen.
    pub screened: [usize; 2],
}

impl Matcher {
    /// A matcher with this typer and the built-in combiner for it.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        let (typer, embedder) = rayon::join(
            || Typer::new(model, engine),
            || {
                // Unpacked now, while the other core lays the typer out.
                WordNet::built_in();
                Embedder::new(model, engine)
            },
        );
        let combiner = Combiner::for_model(model)?;
        Ok(Self { typer: typer?, embedder: embedder?, combiner, background: None, homes: Homes::Auto })
    }

    /// Weighs the evidence with another combiner.
    #[must_use]
    pub fn with_combiner(self, combiner: Combiner) -> Self {
        Self { combiner, ..self }
    }

    /// Looks names up in a mediating ontology too, for its synonyms and its hierarchy.
    #[must_use]
    pub fn with_background(self, background: Arc<Ontology>) -> Self {
        Self { background: Some(Background::new(background)), ..self }
    }

    /// Sets which classes are given a broader class.
    #[must_use]
    pub fn with_homes(self, homes: Homes) -> Self {
        Self { homes, ..self }
    }

    /// Finds the related classes and properties of two ontologies.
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
        let reasons = || vec![Reason { ground: Ground::Trusted, weight: 0.0 }];
        let given = trusted.correspondences().iter().map(|cell| Correspondence { reasons: reasons(), ..cell.clone() });
        if kinds.is_empty() {
            return Ok(given.collect());
        }
        let ontologies = [source, target];
        let mut task = self.task(ontologies, None)?;
        task.trusted = trusted
            .correspondences()
            .iter()
            .filter_map(|cell| Some((locate(cell, ontologies)?, cell.predicate.known())))
            .collect();
        let (mut cells, mut decided, details) = self.match_classes(&task, kinds)?;
        if details == [Detail::None; 2]
            && kinds.contains(&RelationKind::Subsumption)
            && kinds.contains(&RelationKind::Equivalence)
        {
            log::info!("the ontologies are alike in grain, so no subsumptions are sought; `--homes new` finds them");
        }
        decided.extend(task.trusted_relations().map(|(pair, relation)| (pair, relation, 1.0)));
        let with_homes = details.map(|detail| RelationKind::Subsumption.detail(kinds, detail) != Detail::None);
        cells.extend(properties::correspondences(ontologies, &decided, trusted, with_homes, &self.embedder)?);
        cells.retain(|cell| cell.predicate.known().is_some_and(|relation| kinds.contains(&RelationKind::of(relation))));
        Ok(cells.into_iter().chain(given).collect())
    }

    fn match_classes(
        &self,
        task: &Task,
        kinds: &[RelationKind],
    ) -> Result<(Vec<Correspondence>, Vec<Decided>, [Detail; 2])> {
        let (neighbourhoods, candidates) = Self::candidates(task, kinds)?;
        let found = candidates.len();
        let (mut evidence, details) = screen(task, &self.combiner.screen, kinds, self.homes, candidates);
        log::info!("{found} candidate pairs, {} of them typed", evidence.len());
        self.add_typing(task, &mut evidence)?;
        self.add_rivals(task, &neighbourhoods, &mut evidence);
        let judged = self.combiner.search.judge_pairs(&evidence);
        let decided = decide(task, &judged, kinds, details);
        let ontologies = task.sides.each_ref().map(|side| side.ontology);
        let repaired = repair(ontologies, task.trusted_relations(), &decided);
        Ok((stated(ontologies, &decided, repaired, &self.combiner.search, &evidence), decided, details))
    }

    /// Counts the reference's pairs among the candidates, before and after the screen.
    pub fn recall(&self, source: &Ontology, target: &Ontology, reference: &Alignment) -> Result<Recall> {
        let expected = crate::sets::as_set(
            reference.correspondences().iter().filter_map(|cell| locate(cell, [source, target])).collect(),
        );
        let count = |evidence: &[Evidence]| {
            [evidence.len(), evidence.iter().filter(|evidence| expected.binary_search(&evidence.pair).is_ok()).count()]
        };
        let task = self.task([source, target], None)?;
        let (_, found) = Self::candidates(&task, &RelationKind::DEFAULT)?;
        let candidates = count(&found);
        let (screened, _) = screen(&task, &self.combiner.screen, &RelationKind::DEFAULT, self.homes, found);
        Ok(Recall { expected: expected.len(), candidates, screened: count(&screened) })
    }

    pub(crate) fn task<'a>(&self, ontologies: [&'a Ontology; 2], only: Option<&[Pair]>) -> Result<Task<'a>> {
        Task::new(ontologies, self.background.as_ref(), &self.embedder, only)
    }

    /// The candidates, with all the evidence that needs no typer.
    pub(crate) fn candidates<'a>(
        task: &'a Task,
        kinds: &[RelationKind],
    ) -> Result<(Neighbourhoods<'a>, Vec<Evidence>)> {
        let (lexical, neighbourhoods) = rayon::join(|| Lexical::new(task), || Neighbourhoods::new(task));
        let Candidates { pairs, guides } = Candidates::new(task, &lexical, kinds != [RelationKind::Equivalence])?;
        let mut evidence = pair::gather(task, &pairs);
        search::add(task, &lexical, &mut evidence);
        neighbourhoods.add(&guides, &mut evidence);
        shape::add_generality(task, &mut evidence);
        Ok((neighbourhoods, evidence))
    }

    pub(crate) fn add_typing(&self, task: &Task, evidence: &mut [Evidence]) -> Result<()> {
        typing::add(task, &self.typer, Readings::One, evidence).map(drop)
    }

    /// Adds what the typed candidates say of one another. The sure equivalences among them now anchor the rest.
    pub(crate) fn add_rivals(&self, task: &Task, neighbourhoods: &Neighbourhoods, evidence: &mut [Evidence]) {
        let judged = self.combiner.typed.judge_pairs(evidence);
        neighbourhoods.add(&equals_above(task, &judged, LIKELY), evidence);
        shape::add(task, &judged.iter().map(|judged| judged.1).collect::<Vec<_>>(), evidence);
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

    /// Judges given pairs, and keeps the evidence.
    pub(super) fn judge(
        &self,
        ontologies: [&Ontology; 2],
        pairs: &[Pair],
        isolated: bool,
    ) -> Result<(Vec<Evidence>, Vec<Probabilities>)> {
        let task = self.task(ontologies, Some(pairs))?;
        let (mut evidence, opinions) = self.isolated_evidence(&task, pairs)?;
        let judgements = if !isolated {
            self.add_joint_evidence(&task, &mut evidence);
            self.combiner.refine.judge_all(&evidence)
        } else if self.typer.reads_context() {
            self.combiner.isolated.judge_all(&evidence)
        } else {
            // A typer of labels alone, like the paper's, answers alone, so that its figures compare.
            opinions
        };
        Ok((evidence, judgements))
    }
}
