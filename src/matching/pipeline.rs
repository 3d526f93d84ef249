//! The order in which features are measured and scored. Matching and refining run it on one task with a stored
//! combiner. Fitting runs it on many, and fits each network when its turn comes.

use std::borrow::Borrow;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::features::classifier::{self, Opinions};
use super::features::properties::Signatures;
use super::features::{Evidence, Surroundings, context, measure_terms};
use super::pairs::{Pair, Scored, Side};
use super::retrieve::{Candidates, TargetTables};
use super::score::{Combiner, Network, Question, constraints, screen};
use super::task::Task;
use crate::Result;
use crate::alignment::Relation;
use crate::model::{Probabilities, Typer, cores};
use crate::sets::as_set;

/// Pairs are measured and scored this many at a time.
const BLOCK: usize = 256;

/// Gives the network for each question.
pub trait Scorer {
    /// `evidence` gives each task's pairs, with the features that the network will be asked about.
    fn network<'e>(&mut self, question: Question, evidence: &dyn Fn(usize) -> &'e [Evidence]) -> Result<&Network>;

    /// The mix of labels that the network for isolated pairs assumes.
    fn usual_mix(&self) -> Probabilities;
}

impl Scorer for &Combiner {
    fn network<'e>(&mut self, question: Question, _: &dyn Fn(usize) -> &'e [Evidence]) -> Result<&Network> {
        Ok(Combiner::network(self, question))
    }

    fn usual_mix(&self) -> Probabilities {
        Probabilities(self.usual_mix)
    }
}

/// A task with its candidates, and what has been learnt of them that no combiner changes.
pub struct Search<'a> {
    pub task: &'a Task<'a>,
    pub candidates: Candidates,
    measured: OnceLock<Vec<Evidence>>,
    opinions: Arc<Opinions>,
}

impl<'a> Search<'a> {
    pub fn new(task: &'a Task) -> Result<Self> {
        Self::sharing(task, None)
    }

    /// The same for one batch of a list.
    pub fn sharing(task: &'a Task, tables: Option<&TargetTables>) -> Result<Self> {
        Ok(Self {
            task,
            candidates: Candidates::new(task, tables)?,
            measured: OnceLock::new(),
            opinions: Arc::default(),
        })
    }

    /// Takes the classifier's answers from a search of the same two indexes.
    pub fn share_opinions(&mut self, other: &Self) {
        self.opinions = other.opinions.clone();
    }

    /// The features of all candidates at once.
    fn measured(&self) -> &[Evidence] {
        self.measured.get_or_init(|| {
            if self.task.is_list() {
                return measure_terms(self.task, &self.candidates, &self.candidates.all);
            }
            let surroundings = Surroundings::new(self.task, &self.candidates);
            self.candidates.all.par_iter().map(|candidate| surroundings.measure(candidate)).collect()
        })
    }
}

/// The features of the pairs that stay are measured twice, which costs less than holding those of all.
fn pre_ranked<'a>(handed: impl Borrow<Search<'a>>, network: &Network) -> Result<Vec<Evidence>> {
    const WAVE: usize = 1 << 18;
    let Search { task, candidates: candidates @ Candidates { all, .. }, measured, .. } = handed.borrow();
    let (task, position) = (*task, |scored: &Scored| all.partition_point(|candidate| candidate.pair < scored.pair));
    let likeliest = |measure: &(dyn Fn(usize) -> Evidence + Sync)| -> Result<Vec<Scored>> {
        let mut scored = Vec::new();
        for wave in (0..all.len()).step_by(WAVE) {
            let blocks = cores::map(&Vec::from_iter((wave..all.len().min(wave + WAVE)).step_by(BLOCK)), |&start| {
                let mut block = Vec::from_iter((start..all.len().min(start + BLOCK)).map(measure));
                network.score_each(&mut block);
                Ok(Vec::from_iter(block.iter().map(Evidence::scored)))
            });
            screen::add(task, &mut scored, blocks?.into_iter().flatten());
        }
        screen::keep(task, &mut scored);
        Ok(scored)
    };
    let with_scores =
        |(evidence, scored): (Evidence, Scored)| Evidence { probabilities: scored.probabilities, ..evidence };
    if let Some(measured) = measured.get() {
        let kept = likeliest(&|position| measured[position].clone())?.into_iter();
        return Ok(kept.map(|scored| (measured[position(&scored)].clone(), scored)).map(with_scores).collect());
    }
    let surroundings = Surroundings::new(task, candidates);
    let scored = likeliest(&|position| surroundings.measure(&all[position]))?;
    let kept: Vec<_> = scored.iter().map(|scored| all[position(scored)].clone()).collect();
    drop(handed);
    Ok(kept.par_iter().map(|candidate| surroundings.measure(candidate)).zip(scored).map(with_scores).collect())
}

fn score_all(
    question: Question,
    scorer: &mut impl Scorer,
    tasks: &[&Task],
    evidence: &mut [Vec<Evidence>],
) -> Result<()> {
    let network = scorer.network(question, &|task| &evidence[task])?;
    tasks.iter().zip(evidence).for_each(|(task, evidence)| network.score(task, evidence));
    Ok(())
}

/// For each of some tasks, the candidates that the pre-ranking keeps, with all their features. Sorted by pair.
/// A search that is handed over is freed as soon as its candidates are pre-ranked.
pub fn prepare<'a>(
    searches: Vec<impl Borrow<Search<'a>>>,
    typer: &Typer,
    scorer: &mut impl Scorer,
) -> Result<Vec<Vec<Evidence>>> {
    let (tasks, opinions): (Vec<_>, Vec<_>) =
        searches.iter().map(|search| (search.borrow().task, search.borrow().opinions.clone())).unzip();
    let screen = scorer.network(Question::Screen, &|task| searches[task].borrow().measured())?;
    let mut all: Vec<_> = searches.into_iter().map(|search| pre_ranked(search, screen)).collect::<Result<_>>()?;
    for ((task, opinions), evidence) in tasks.iter().zip(opinions).zip(&mut all) {
        classifier::add_to_candidates(task, typer, &opinions, evidence)?;
    }
    score_all(Question::Typed, scorer, &tasks, &mut all)?;
    for (task, evidence) in tasks.iter().zip(&mut all) {
        // What the user has decided is certain.
        for evidence in evidence.iter_mut() {
            if let Some(&label) = task.given.get(&evidence.pair) {
                evidence.probabilities = Probabilities::certain(label);
            }
        }
        context::add_to_candidates(task, evidence);
    }
    Ok(all)
}

/// Scores prepared candidates for an alignment or for a mapping, as `question` says.
pub fn decide(tasks: &[&Task], all: &mut [Vec<Evidence>], question: Question, scorer: &mut impl Scorer) -> Result<()> {
    score_all(question, scorer, tasks, all)?;
    for (task, evidence) in tasks.iter().zip(all) {
        evidence.par_iter_mut().for_each(|evidence| {
            evidence.constrain();
            constraints::rule_out_strangers(evidence);
        });
        constraints::prefer_residuals(task, evidence);
    }
    Ok(())
}

/// Scores the candidates of some lists' terms, and returns each term's likeliest, sorted by pair.
pub fn search_lists(searches: &[Search], scorer: &mut impl Scorer) -> Result<Vec<Vec<Evidence>>> {
    const TERMS: usize = 8;
    let network = scorer.network(Question::List, &|task| searches[task].measured())?;
    let search = |Search { task, candidates, .. }: &Search| {
        let blocks = candidates.all.chunk_by(|a, b| a.pair[Side::Source] / TERMS == b.pair[Side::Source] / TERMS);
        let kept = cores::map(&Vec::from_iter(blocks), |block| {
            let mut evidence = measure_terms(task, candidates, block);
            network.score(task, &mut evidence);
            evidence.iter_mut().for_each(Evidence::constrain);
            screen::keep_likeliest_of_terms(&mut evidence);
            evidence.shrink_to_fit();
            Ok(evidence)
        });
        Ok(kept?.into_iter().flatten().collect())
    };
    searches.iter().map(search).collect()
}

/// Adds to scored pairs how likely each is to be a mere overlap.
pub fn add_overlaps(all: &mut [Vec<Evidence>], scorer: &mut impl Scorer) -> Result<()> {
    all.iter_mut().flatten().for_each(Evidence::keep_odds);
    let network = scorer.network(Question::Overlap, &|task| &all[task])?;
    all.iter_mut().flat_map(|evidence| evidence.chunks_mut(BLOCK)).par_bridge().for_each(|block| {
        let logits = network.local_logits(&network.inputs(block.iter()));
        for (evidence, logits) in block.iter_mut().zip(logits) {
            evidence.overlap = Probabilities::softmax(logits)[Some(Relation::Cohyponym)];
        }
    });
    Ok(())
}

/// Scores the candidates of a task whose entities are properties, and returns those that are likely to be related.
pub fn search_properties(task: &Task, signatures: &Signatures) -> Result<Vec<Evidence>> {
    let found = Candidates::new(task, None)?.all.into_iter().map(|candidate| candidate.pair);
    let pairs = as_set(found.flat_map(|pair| signatures.inverses(pair).chain([pair])).collect());
    let blocks = cores::map(&Vec::from_iter(pairs.chunks(BLOCK)), |block| {
        let mut evidence = Evidence::of_pairs(task, block);
        evidence.iter_mut().for_each(|evidence| signatures.add(task, evidence));
        Combiner::for_properties().score_each(&mut evidence);
        evidence.retain(|evidence| evidence.probabilities.best().0.is_some());
        evidence.shrink_to_fit();
        Ok(evidence)
    });
    Ok(blocks?.into_iter().flatten().collect())
}

/// The features of given pairs, each on its own. Their probabilities are the classifier's.
pub fn measure_given(task: &Task, typer: &Typer, pairs: &[Pair]) -> Result<Vec<Evidence>> {
    let mut evidence = Evidence::of_pairs(task, pairs);
    classifier::add_to_given(task, typer, &mut evidence)?;
    Ok(evidence)
}

/// Scores the measured pairs of some alignments: each on its own, and then, unless that is `last`, beside the others.
pub fn judge(tasks: &[&Task], evidence: &mut [Vec<Evidence>], last: Question, scorer: &mut impl Scorer) -> Result<()> {
    score_all(Question::Isolated, scorer, tasks, evidence)?;
    if last != Question::Isolated {
        tasks
            .iter()
            .zip(&mut *evidence)
            .for_each(|(task, evidence)| context::add_to_given(task, scorer.usual_mix(), evidence));
        score_all(Question::Refine, scorer, tasks, evidence)?;
    }
    evidence.iter_mut().flatten().for_each(Evidence::constrain);
    Ok(())
}
