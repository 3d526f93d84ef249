//! The matcher, which takes two ontologies through the stages.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::features::Evidence;
use super::features::properties::Signatures;
use super::index::{Background, Draft, Index, Scope, properties};
use super::mapping::{Answering, MapOptions, Mapping};
use super::pairs::{Pair, Selected, Side};
use super::pipeline::{self, Search};
use super::repair::repair;
use super::score::{Combiner, Network, Question};
use super::select::{Details, Homes, RelationKind, overlaps, select};
use super::statement::{self, cell, explained, stated};
use super::task::{Task, locate};
use crate::alignment::{Alignment, Correspondence, Predicate, Relation};
use crate::model::{Embedder, Engine, Model, Probabilities, Typer};
use crate::once::get_or_try;
use crate::ontology::mentions::Mentions;
use crate::ontology::{Class, Ontology, Source};
use crate::sets::as_set;
use crate::{Result, files};

const CANDIDATES_IN_REVIEW: usize = 5;

/// Finds and types correspondences. One matcher serves any number of tasks.
pub struct Matcher {
    model: Model,
    engine: Engine,
    /// Laid out by the first task that needs it. The terms of a list never do.
    typer: OnceLock<Typer>,
    pub(super) embedder: Embedder,
    /// Whether an index that another embedder made is worked out anew, and not refused.
    pub(crate) renews_indexes: bool,
    pub(super) combiner: Combiner,
    pub(super) background: Option<Background>,
    homes: Homes,
    pub(super) min_confidence: f32,
}

/// A candidate pair of classes, and how likely each relation is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredPair<'a> {
    /// The class of the source.
    pub source: &'a Class,
    /// The class of the target.
    pub target: &'a Class,
    /// Those of `<` and `>` are that the broader class is the most specific one, and the narrower has no equivalent.
    pub probabilities: Probabilities,
}

/// How much of a reference a search holds on its way. What it loses, nothing later recovers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recall {
    /// The reference's pairs of classes.
    pub expected: usize,
    /// The number of candidates, and of expected pairs among them.
    pub candidates: [usize; 2],
    /// The same for those that the pre-ranking keeps.
    pub screened: [usize; 2],
}

/// Whether two ontologies are to be worked on with their sides swapped. Ties and rounding depend on the order of the
/// sides, so one order serves for both, and swapping them gives exactly the mirrored answer.
pub(super) fn is_swapped([source, target]: [&Ontology; 2]) -> bool {
    fn keys(ontology: &Ontology) -> impl Iterator<Item = (&str, &str, &[usize])> {
        let properties =
            ontology.properties().iter().map(|property| (&*property.iri, property.name(), &*property.parents));
        ontology.classes().iter().map(|class| (&*class.iri, class.name(), &*class.parents)).chain(properties)
    }
    keys(source).gt(keys(target))
}

impl Matcher {
    /// A matcher with this model and the built-in combiner for it.
    pub fn new(model: &Model, engine: &Engine) -> Result<Self> {
        model.typer_weights()?;
        let (combiner, embedder) = rayon::join(|| Combiner::for_model(model), || Embedder::new(model, engine));
        Ok(Self {
            model: model.clone(),
            engine: engine.clone(),
            typer: OnceLock::new(),
            embedder: embedder?,
            renews_indexes: false,
            combiner: combiner?,
            background: None,
            homes: Homes::default(),
            min_confidence: 0.0,
        })
    }

    pub(crate) fn typer(&self) -> Result<&Typer> {
        get_or_try(&self.typer, || Typer::new(&self.model, &self.engine))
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

    /// Leaves out the correspondences with a lower confidence. Trusted ones stay.
    #[must_use]
    pub fn with_min_confidence(self, min_confidence: f32) -> Self {
        Self { min_confidence, ..self }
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
        self.conclude([source, target], trusted, kinds, None).map(|(alignment, _)| alignment)
    }

    /// The same, with each source class's best candidates from the same search, as a review needs them.
    pub fn extend_with_candidates(
        &self,
        ontologies: [&Ontology; 2],
        trusted: &Alignment,
        kinds: &[RelationKind],
    ) -> Result<(Alignment, Mapping)> {
        let options = MapOptions { top: CANDIDATES_IN_REVIEW, explains: true, ..MapOptions::default() };
        let has_classes = ontologies.iter().all(|ontology| ontology.classes().iter().any(|class| !class.is_excluded));
        self.conclude(ontologies, trusted, kinds, has_classes.then_some(&options))
    }

    fn conclude(
        &self,
        [source, target]: [&Ontology; 2],
        trusted: &Alignment,
        kinds: &[RelationKind],
        candidates: Option<&MapOptions>,
    ) -> Result<(Alignment, Mapping)> {
        let trusted = &trusted.clone().oriented([source, target]);
        let (mut cells, mut mapping) = (Vec::new(), Mapping::default());
        if !kinds.is_empty() {
            let (task, side, given) = self.task_in_order([source, target], trusted)?;
            let mut evidence = self.search(Search::new(&task)?, Question::Search)?;
            if candidates.is_some() || kinds.contains(&RelationKind::Overlap) {
                pipeline::add_overlaps(std::slice::from_mut(&mut evidence), &mut &self.combiner)?;
            }
            if let Some(options) = candidates {
                let answering = Answering::new(self, Question::Search, target, trusted, options)?;
                mapping = answering.mapping(target, answering.answers(&task, side, &evidence)?);
            }
            let found = self.find(&task, &evidence, &given, kinds)?.into_iter();
            cells.extend(found.map(|cell| if side == Side::Source { cell } else { cell.mirrored() }));
        }
        cells.retain(|cell| {
            let kind = cell.predicate.known().map_or(RelationKind::Overlap, RelationKind::of);
            cell.confidence >= self.min_confidence && kinds.contains(&kind)
        });
        Ok((cells.into_iter().chain(trusted.correspondences().iter().map(statement::trusted)).collect(), mapping))
    }

    /// The task with its sides in the order that serves for both, the side that the source has there, and the
    /// input alignment turned to fit.
    fn task_in_order<'a>(
        &self,
        [source, target]: [&'a Ontology; 2],
        trusted: &Alignment,
    ) -> Result<(Task<'a>, Side, Alignment)> {
        let (ontologies, side, given) = match is_swapped([source, target]) {
            true => ([target, source], Side::Target, trusted.mirrored()),
            false => ([source, target], Side::Source, trusted.clone()),
        };
        Ok((self.task(ontologies, &given, None)?, side, given))
    }

    /// Selects among the scored classes, and then matches the properties under the repaired alignment of those.
    fn find(
        &self,
        task: &Task,
        evidence: &[Evidence],
        trusted: &Alignment,
        kinds: &[RelationKind],
    ) -> Result<Vec<Correspondence>> {
        let ontologies = task.ontologies();
        let details = Details::new(task, &Vec::from_iter(evidence.iter().map(Evidence::scored)), self.homes, kinds);
        let conclude = |task: &Task, network: &Network, evidence: &[Evidence]| {
            let selected = select(task, &Vec::from_iter(evidence.iter().map(Evidence::scored)), kinds, details);
            let repaired = repair(task.ontologies(), task.given_relations(), &selected);
            stated(task, &repaired, &selected, network, evidence).map(|cells| (cells, repaired))
        };
        let (mut cells, mut classes) = conclude(task, self.combiner.network(Question::Search), evidence)?;
        if kinds.contains(&RelationKind::Overlap) {
            cells.extend(overlaps(task, evidence, &classes).into_iter().map(|evidence| {
                let cell = cell(task, evidence.pair, Predicate::overlap(), evidence.overlap);
                explained(cell, task, self.combiner.network(Question::Overlap), evidence, Relation::Cohyponym)
            }));
        }
        if ontologies.iter().all(|ontology| !ontology.properties().is_empty()) {
            classes.extend(task.given_relations().map(|(pair, relation)| Selected { pair, relation, confidence: 1.0 }));
            let hierarchies = ontologies.map(properties::hierarchy);
            let task = self.task(hierarchies.each_ref(), trusted, None)?;
            let evidence = pipeline::search_properties(&task, &Signatures::new(ontologies, &classes))?;
            cells.extend(conclude(&task, Combiner::for_properties(), &evidence)?.0);
        }
        Ok(cells)
    }

    pub(super) fn search(&self, search: Search, question: Question) -> Result<Vec<Evidence>> {
        let (task, candidates) = (search.task, search.candidates.all.len());
        let mut all = pipeline::prepare(vec![search], self.typer()?, &mut &self.combiner)?;
        pipeline::decide(&[task], &mut all, question, &mut &self.combiner)?;
        let evidence = all.swap_remove(0);
        log::info!("{candidates} candidate pairs, {} after the pre-ranking", evidence.len());
        Ok(evidence)
    }

    /// Every plausible pair of classes with its probabilities, before any is selected. Sorted by source and target.
    pub fn score<'a>(
        &self,
        source: &'a Ontology,
        target: &'a Ontology,
        trusted: &Alignment,
    ) -> Result<Vec<ScoredPair<'a>>> {
        let trusted = &trusted.clone().oriented([source, target]);
        let (task, side, _) = self.task_in_order([source, target], trusted)?;
        let mut evidence = self.search(Search::new(&task)?, Question::Search)?;
        evidence.sort_by_key(|evidence| evidence.pair[side]);
        let scored = evidence.iter().map(|Evidence { pair, probabilities, .. }| ScoredPair {
            source: &source[pair[side]],
            target: &target[pair[side.other()]],
            probabilities: side.view(*probabilities),
        });
        Ok(scored.collect())
    }

    /// Counts the reference's pairs among the candidates, before and after the pre-ranking.
    pub fn recall(&self, source: &Ontology, target: &Ontology, reference: &Alignment) -> Result<Recall> {
        let cells = reference.correspondences().iter().filter(|cell| cell.predicate.known().is_some());
        let expected = as_set(cells.filter_map(|cell| locate(cell, [source, target])).collect());
        let count = |pairs: Vec<Pair>| [pairs.len(), crate::sets::shared(&pairs, &expected).count()];
        let task = self.task([source, target], &Alignment::default(), None)?;
        let search = Search::new(&task)?;
        Ok(Recall {
            expected: expected.len(),
            candidates: count(search.candidates.all.iter().map(|candidate| candidate.pair).collect()),
            screened: count(self.search(search, Question::Search)?.iter().map(|evidence| evidence.pair).collect()),
        })
    }

    pub(crate) fn is_multilingual(&self) -> bool {
        self.embedder.is_multilingual()
    }

    /// Writes all that is known of a source's ontology to an index file. [`Reader`](crate::ontology::Reader) takes
    /// that wherever it takes an ontology, and a matcher with the same embedder then need not read the names again.
    ///
    /// `original` is the source's file. What the closure measure needs is taken from it, if it can be read again.
    pub fn write_index(&self, source: &Source, original: &Path, path: &Path) -> Result<()> {
        let is_file = !files::is_standard_input(original) && files::local_path(original)?.is_file();
        let (index, mentions) = rayon::join(
            || Draft::embed(vec![Draft::new(&source.ontology, None, Scope::Whole)], &self.embedder),
            || is_file.then(|| Mentions::from_path(original).ok()).flatten(),
        );
        index?.swap_remove(0).write(source, mentions, &self.embedder.description()?, path)
    }

    /// The index in an ontology's file, if that is what would be worked out.
    fn stored_index<'a>(&self, ontology: &'a Ontology, scope: Scope) -> Result<Option<Index<'a>>> {
        let Some(file) = ontology.index_file() else { return Ok(None) };
        match Index::check(file, &self.embedder.description()?) {
            Err(_) if self.renews_indexes => {
                log::info!(
                    "{} is embedded anew; `relata index --model multilingual` would save that",
                    file.path.display()
                );
                Ok(None)
            }
            Ok(()) if matches!(scope, Scope::Whole) && self.background.is_none() => {
                Index::read(ontology, file).map(Some)
            }
            checked => checked.map(|()| None),
        }
    }

    pub(crate) fn indexes<'a, const N: usize>(&self, sides: [(&'a Ontology, Scope); N]) -> Result<[Arc<Index<'a>>; N]> {
        let stored = sides.par_iter().map(|&(ontology, scope)| self.stored_index(ontology, scope));
        let stored = Vec::from_par_iter(stored).into_iter().collect::<Result<Vec<_>>>()?;
        let missing = sides.par_iter().zip(&stored).filter(|(_, stored)| stored.is_none());
        let drafts = missing.map(|(&(ontology, scope), _)| Draft::new(ontology, self.background.as_ref(), scope));
        let mut made = Draft::embed(drafts.collect(), &self.embedder)?.into_iter();
        let all = Vec::from_iter(stored.into_iter().filter_map(|stored| stored.or_else(|| made.next())).map(Arc::new));
        Ok(std::array::from_fn(|side| all[side].clone()))
    }

    pub(crate) fn index<'a>(&self, ontology: &'a Ontology, scope: Scope) -> Result<Arc<Index<'a>>> {
        self.indexes([(ontology, scope)]).map(|[index]| index)
    }

    /// With `only`, just the entities of those pairs and their context are embedded.
    pub(crate) fn task<'a>(
        &self,
        ontologies: [&'a Ontology; 2],
        trusted: &Alignment,
        only: Option<&[Pair]>,
    ) -> Result<Task<'a>> {
        let only = Side::BOTH.map(|side| only.map(|pairs| Vec::from_iter(pairs.iter().map(|pair| pair[side]))));
        let sides = Side::BOTH.map(|side| (ontologies[side], only[side].as_deref().map_or(Scope::Whole, Scope::Only)));
        let task = Task::new(self.indexes(sides)?, trusted);
        Ok(task)
    }
}
