//! Mapping: each source's best targets, in one direction.

use rustc_hash::FxHashMap;

use super::Matcher;
use super::features::Evidence;
use super::lists::ListMapper;
use super::pairs::{EntityId, Side};
use super::pipeline::{self, Search};
use super::score::Question;
use super::select::ranking::{Choice, Verdict, rank};
use super::select::restriction::{Restriction, Targets};
use super::statement::{self, explained};
use super::task::Task;
use crate::alignment::{Alignment, Correspondence, Relation};
use crate::model::{cores, nearest_exactly};
use crate::ontology::{Ontology, Source};
use crate::{Result, progress};

/// What a mapping is to hold.
#[derive(Clone, Debug)]
pub struct MapOptions {
    /// The number of candidates for each source.
    pub top: usize,
    /// Which targets they may be.
    pub restriction: Restriction,
    /// Whether each candidate gets its reasons, which takes time.
    pub explains: bool,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { top: 3, restriction: Restriction::default(), explains: false }
    }
}

/// What is said of one class of the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// How far the first candidate can be trusted.
    pub verdict: Verdict,
    /// The best first. A class that has no name has none.
    pub candidates: Vec<Correspondence>,
    /// How many of the first candidates the input alignment states.
    pub confirmed: usize,
}

/// The best targets of each class of a source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping {
    /// By [`ClassId`](crate::ontology::ClassId) of the source.
    pub answers: Vec<Answer>,
    /// For each class of the target, whether the restriction allows it.
    pub allowed: Vec<bool>,
}

/// Makes answers of a task's scored pairs.
pub(super) struct Answering<'a> {
    matcher: &'a Matcher,
    /// That by which the pairs were scored.
    question: Question,
    options: &'a MapOptions,
    targets: Targets,
    /// The input alignment's cells, by source.
    decided: FxHashMap<&'a str, &'a [Correspondence]>,
}

impl Mapping {
    /// Each row's first candidate, or that nothing fits it; and all that the input alignment gave it.
    pub fn alignment(&self, source: &Source) -> Alignment {
        let cells = source.rows.iter().flat_map(|row| {
            let Answer { verdict, candidates, confirmed } = &self.answers[row.class];
            let doubt = candidates.first().map_or(0.0, |first| first.confidence);
            match verdict {
                Verdict::None => vec![Correspondence::no_match(&source.ontology[row.class].iri, 1.0 - doubt)],
                _ => candidates.iter().take(1.max(*confirmed)).cloned().collect(),
            }
        });
        cells.collect()
    }
}

impl Matcher {
    /// Ranks the targets for each class of a source. What `trusted` says of a class is its answer, and informs its
    /// relatives and the classes that are worded like it.
    pub fn map(
        &self,
        source: &Source,
        target: &Ontology,
        trusted: &Alignment,
        options: &MapOptions,
    ) -> Result<Mapping> {
        let target = &*options.restriction.within_branches(target)?;
        let trusted = &trusted.clone().oriented([&source.ontology, target]);
        let question = if source.is_list { Question::List } else { Question::Place };
        let answering = Answering::new(self, question, target, trusted, options)?;
        let answers = if source.is_list {
            let bar = progress::start("mapping", source.ontology.classes().len());
            ListMapper::new(self, target, &answering)?.answers(&source.ontology, trusted, &bar)?
        } else {
            let task = self.task([&source.ontology, target], trusted, None)?.for_mapping();
            let mut evidence = self.search(Search::new(&task)?, question)?;
            pipeline::add_overlaps(std::slice::from_mut(&mut evidence), &mut &self.combiner)?;
            answering.answers(&task, Side::Source, &evidence)?
        };
        Ok(answering.mapping(target, answers))
    }

    /// Maps a plain list part by part, and hands each part's mapping to `take`, so that the memory does not grow with
    /// the list. `length` is about how many terms there are in all, if that is known.
    pub fn map_in_parts(
        &self,
        parts: impl Iterator<Item = Result<Source>>,
        length: Option<usize>,
        target: &Ontology,
        options: &MapOptions,
        mut take: impl FnMut(&Source, &Mapping) -> Result<()>,
    ) -> Result<()> {
        let (target, nothing) = (&*options.restriction.within_branches(target)?, Alignment::default());
        let answering = Answering::new(self, Question::List, target, &nothing, options)?;
        let (mapper, bar) = (ListMapper::new(self, target, &answering)?, progress::start("mapping", length));
        for part in parts {
            let part = part?;
            take(&part, &answering.mapping(target, mapper.answers(&part.ontology, &nothing, &bar)?))?;
            // A term that a part repeats is mapped once.
            bar.advance(part.rows.len().saturating_sub(part.ontology.classes().len()));
        }
        Ok(())
    }
}

impl<'a> Answering<'a> {
    pub fn new(
        matcher: &'a Matcher,
        question: Question,
        target: &Ontology,
        trusted: &'a Alignment,
        options: &'a MapOptions,
    ) -> Result<Self> {
        let decided = trusted.correspondences().chunk_by(|a, b| a.source == b.source);
        let decided = decided.map(|cells| (&*cells[0].source, cells)).collect();
        Ok(Self { matcher, question, options, targets: options.restriction.targets(target)?, decided })
    }

    pub fn mapping(&self, target: &Ontology, answers: Vec<Answer>) -> Mapping {
        Mapping { answers, allowed: target.ids().map(|class| self.targets.allows(class)).collect() }
    }

    /// One for each entity of `side`, with that side as the source.
    pub fn answers(&self, task: &Task, side: Side, evidence: &[Evidence]) -> Result<Vec<Answer>> {
        let [own, other] = [side, side.other()].map(|side| task.ontologies()[side]);
        let decided = |id: EntityId| self.decided.get(&*own[id].iri).copied().unwrap_or_default();
        let is_open = |id, partner: EntityId| decided(id).iter().all(|cell| cell.target != other[partner].iri);
        let mut pairs = vec![Vec::new(); own.classes().len()];
        for evidence in evidence.iter().filter(|evidence| is_open(evidence.pair[side], evidence.pair[side.other()])) {
            pairs[evidence.pair[side]].push(evidence);
        }
        let mut ranked: Vec<_> =
            pairs.into_iter().map(|pairs| rank(task, side, pairs.into_iter(), &self.targets)).collect();
        for (id, similar) in self.similar(task, side, |id| ranked[id].0.len() < self.options.top)? {
            let choices = &mut ranked[id].0;
            let is_new =
                |&partner: &EntityId| is_open(id, partner) && choices.iter().all(|known| known.partner != partner);
            let further: Vec<_> = similar.into_iter().filter(is_new).map(Choice::unscored).collect();
            choices.extend(further);
        }
        cores::map(&Vec::from_iter(ranked.iter().enumerate()), |&(id, (choices, verdict))| {
            let mut candidates =
                Vec::from_iter(decided(id).iter().filter(|cell| cell.is_stated()).map(statement::trusted));
            candidates.sort_by(|a, b| a.predicate.cmp(&b.predicate));
            let confirmed = candidates.len();
            let choices = choices.iter().take(self.options.top.saturating_sub(confirmed));
            candidates.extend(choices.map(|choice| self.candidate(task, side, id, choice)));
            let verdict = match candidates.first() {
                _ if confirmed > 0 => Verdict::Sure,
                Some(first) if first.confidence >= self.matcher.min_confidence => *verdict,
                _ => Verdict::None,
            };
            Ok(Answer { verdict, candidates, confirmed })
        })
    }

    /// The allowed targets that are nearest by their embeddings, for the entities that have too few scored ones.
    fn similar(
        &self,
        task: &Task,
        side: Side,
        lacks: impl Fn(EntityId) -> bool,
    ) -> Result<Vec<(EntityId, Vec<EntityId>)>> {
        const SPARE: usize = 4;
        let embedded = |side: Side, is_wanted: &dyn Fn(EntityId) -> bool| -> (Vec<_>, Vec<_>) {
            let all = task.indexes[side].entities.iter().map(|entity| &entity.embeddings.overall).enumerate();
            all.filter(|&(id, vector)| is_wanted(id) && !vector.is_empty()).unzip()
        };
        let ((asking, queries), (allowed, keys)) =
            (embedded(side, &lacks), embedded(side.other(), &|id| self.targets.allows(id)));
        let found = nearest_exactly(&queries, &keys, self.options.top.min(keys.len()) + SPARE)?;
        Ok(asking
            .into_iter()
            .zip(found)
            .map(|(id, found)| (id, found.into_iter().map(|key| allowed[key]).collect()))
            .collect())
    }

    fn candidate(&self, task: &Task, side: Side, id: EntityId, choice: &Choice) -> Correspondence {
        let (relation, confidence) = choice.relation();
        let predicate = choice.predicate();
        let turned = |cell: Correspondence| if side == Side::Source { cell } else { cell.mirrored() };
        let [source, target] =
            [(side, id), (side.other(), choice.partner)].map(|(side, id)| task.ontologies()[side][id].iri.clone());
        let plain = Correspondence::stating(source, target, predicate, confidence);
        let Some(evidence) = choice.evidence.filter(|_| self.options.explains) else { return plain };
        let (question, relation) = match relation {
            Some(relation) => (self.question, side.relation(relation)),
            None => (Question::Overlap, Relation::Cohyponym),
        };
        turned(explained(turned(plain), task, self.matcher.combiner.network(question), evidence, relation))
    }
}
