//! Fitting the combiner's tables on cases with references.

use clap::ValueEnum;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::Random;
use super::optimizer::AdamW;
use crate::alignment::{Alignment, Ground, LABELS, Label, Relation};
use crate::evaluation::Case;
use crate::matching::combiner::Table;
use crate::matching::evidence::{Evidence, Feature};
use crate::matching::screening::screen;
use crate::matching::task::{Pair, Task, locate};
use crate::matching::{Combiner, Homes, Matcher, RelationKind};
use crate::model::Probabilities;
use crate::ontology::Ontology;
use crate::{Error, Result};

/// How many different alignments are drawn from each reference.
const ALIGNMENTS_PER_CASE: usize = 6;

/// Evidence, the right answer, and how much the pair counts.
type Sample = (Evidence, Label, f32);
/// Each true pair's relation, and whether it is a nearest one.
type Reference = FxHashMap<Pair, (Relation, bool)>;

/// Fits a combiner for the matcher's typer.
///
/// The references of `complete` cases hold every true pair: with measure 1 if an alignment would
/// state it, less for a farther ancestor, and 0 if only a search for it should find it. Those of
/// `partial` cases may leave pairs out, so they teach only how to type given pairs.
pub fn fit_combiner(matcher: Matcher, complete: &[Case], partial: &[Case], seed: u64) -> Result<Combiner> {
    fit_with_ablations(matcher, complete, partial, &[], seed).map(|(combiner, _)| combiner)
}

/// The same, and for each of some kinds of evidence a combiner that `match` decides with as if it lacked that
/// kind. The candidates and their screen stay the same.
pub fn fit_with_ablations(
    matcher: Matcher,
    complete: &[Case],
    partial: &[Case],
    ablated: &[Ground],
    seed: u64,
) -> Result<(Combiner, Vec<(Ground, Combiner)>)> {
    let mut matcher = matcher.with_combiner(Combiner::unfitted());
    let random = &mut Random::seed_from_u64(seed);
    let cases: Vec<_> = complete.iter().chain(partial).collect();
    let ontologies: Vec<_> = cases.iter().map(|case| case.ontologies()).collect::<Result<_>>()?;
    let (mut tasks, mut alignments, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (case, [source, target])) in cases.iter().zip(&ontologies).enumerate() {
        let all = case.reference()?;
        let stated = all.correspondences().iter().filter(|cell| cell.confidence > 0.0).cloned().collect();
        let reference = located(&stated, source, target);
        let wrong = wrong_pairs(case.hierarchies()?.implied_by(&stated)?, &reference, [source, target], random);
        let given = [sorted(&reference), wrong].concat();
        let task = matcher.task([source, target], (index >= complete.len()).then_some(&given[..]))?;
        let (evidence, _) = matcher.isolated_evidence(&task, &given)?;
        for _ in 0..ALIGNMENTS_PER_CASE {
            alignments.push((index, drawn_alignment(&evidence, &reference, index < complete.len(), random)));
        }
        log::info!("typed the pairs of {}", case.name());
        tasks.push((task, reference));
        answers.push(sought(located(&all, source, target)));
    }
    let samples = |alignments: &[(usize, Vec<Evidence>)]| -> Vec<Sample> {
        alignments.iter().flat_map(|(index, evidence)| labelled(evidence.clone(), &tasks[*index].1)).collect()
    };
    let isolated = samples(&alignments);
    if isolated.is_empty() {
        return Err(Error::Invalid("the references have no pairs of classes to fit on".into()));
    }
    let mix = LABELS
        .map(|label| isolated.iter().filter(|sample| sample.1 == label).map(|sample| sample.2).sum::<f32>() + 1.0);
    let mix = Probabilities::normalized(mix);
    matcher.combiner.usual_mix = mix.averaged_with(mix.mirrored()).0;
    matcher.combiner.isolated = regress("isolated", &isolated, None, random);
    alignments.iter_mut().for_each(|(index, evidence)| matcher.add_joint_evidence(&tasks[*index].0, evidence));
    matcher.combiner.refine = regress("refine", &samples(&alignments), None, random);
    let searched: Vec<_> =
        tasks.into_iter().zip(answers).take(complete.len()).map(|((task, _), answer)| (task, answer)).collect();
    let ablations = fit_search(&mut matcher, &searched, ablated, random)?;
    Ok((matcher.combiner, ablations))
}

fn fit_search(
    matcher: &mut Matcher,
    tasks: &[(Task, Reference)],
    ablated: &[Ground],
    random: &mut Random,
) -> Result<Vec<(Ground, Combiner)>> {
    let kinds = RelationKind::value_variants();
    let searches = tasks.iter().map(|(task, _)| Matcher::candidates(task, kinds));
    let (neighbourhoods, candidates): (Vec<_>, Vec<_>) = searches.collect::<Result<_>>()?;
    let samples = |evidence: &[Vec<Evidence>]| -> Vec<Sample> {
        evidence
            .iter()
            .zip(tasks)
            .flat_map(|(evidence, (_, reference))| labelled(evidence.clone(), reference))
            .collect()
    };
    matcher.combiner.screen = regress("screen", &samples(&candidates), None, random);
    let typed = tasks.iter().zip(candidates).map(|((task, _), candidates)| {
        let (mut evidence, _) = screen(task, &matcher.combiner.screen, kinds, Homes::All, candidates);
        matcher.add_typing(task, &mut evidence).map(|()| evidence)
    });
    let typed: Vec<_> = typed.collect::<Result<_>>()?;
    let mut fit = |without: Option<Ground>| {
        let (random, mut evidence) = (&mut random.clone(), typed.clone());
        matcher.combiner.typed = regress("typed", &samples(&evidence), without, random);
        for (((task, _), neighbourhoods), evidence) in tasks.iter().zip(&neighbourhoods).zip(&mut evidence) {
            matcher.add_rivals(task, neighbourhoods, evidence);
        }
        matcher.combiner.search = regress("search", &samples(&evidence), without, random);
        matcher.combiner.clone()
    };
    let ablations = ablated.iter().map(|&ground| (ground, fit(Some(ground)))).collect();
    fit(None);
    Ok(ablations)
}

/// A search does not look for the broader classes of a class that has an equal.
fn sought(mut reference: Reference) -> Reference {
    let equals = reference.iter().filter(|(_, cell)| cell.0 == Relation::Equal);
    let has_equal: FxHashSet<_> =
        equals.flat_map(|(pair, _)| [(Relation::Narrower, pair[0]), (Relation::Broader, pair[1])]).collect();
    reference.retain(|pair, &mut (relation, _)| {
        !has_equal.contains(&(relation, pair[usize::from(relation == Relation::Broader)]))
    });
    reference
}

fn located(reference: &Alignment, source: &Ontology, target: &Ontology) -> Reference {
    let cells = reference
        .correspondences()
        .iter()
        .filter_map(|cell| Some((locate(cell, [source, target])?, (cell.predicate.known()?, cell.confidence == 1.0))));
    cells.collect()
}

fn sorted(reference: &Reference) -> Vec<Pair> {
    let mut pairs: Vec<_> = reference.keys().copied().collect();
    pairs.sort_unstable();
    pairs
}

/// About as many pairs as the reference has, none implied by it: random pairings, and near misses
/// that replace one class of a true pair by a relative.
fn wrong_pairs(
    is_implied: impl Fn(&str, &str) -> bool,
    reference: &Reference,
    ontologies: [&Ontology; 2],
    random: &mut Random,
) -> Vec<Pair> {
    let pairs: Vec<_> = sorted(reference).into_iter().filter(|pair| reference[pair].1).collect();
    let mut draw = |&pair: &Pair| {
        let (mut pair, side) = (pair, random.random_range(0..2));
        let ontology = ontologies[side];
        pair[side] = match random.random_range(0..4) {
            0 => *ontology[ontology.ancestors(pair[side]).take(2).last()?].children.choose(random)?,
            1 => random.random_range(ontology.ids()),
            _ => pairs.choose(random)?[side],
        };
        (!is_implied(&ontologies[0][pair[0]].iri, &ontologies[1][pair[1]].iri)).then_some(pair)
    };
    let mut wrong: Vec<_> = pairs.iter().filter_map(|pair| (0..4).find_map(|_| draw(pair))).collect();
    wrong.sort_unstable();
    wrong.dedup();
    wrong
}

/// An alignment as a person or a matcher might hand it in: clean or with wrong pairs mixed in, and
/// with all of a complete reference's subsumptions or only some.
fn drawn_alignment(
    evidence: &[Evidence],
    reference: &Reference,
    is_complete: bool,
    random: &mut Random,
) -> Vec<Evidence> {
    let mut one_of = |choices: &[f64]| choices[random.random_range(0..choices.len())];
    let (wrong, unequal) =
        (one_of(&[0.0, 0.0, 0.2, 1.0]), if is_complete { one_of(&[0.05, 0.2, 0.6, 1.0, 1.0]) } else { 1.0 });
    let farther = if is_complete { one_of(&[0.0, 0.0, 0.1, 0.5]) } else { 1.0 };
    let keeps = |evidence: &Evidence| match reference.get(&evidence.pair) {
        Some((Relation::Equal, _)) => 1.0,
        Some((_, true)) => unequal,
        Some((_, false)) => unequal * farther,
        None => wrong * unequal.sqrt(),
    };
    evidence.iter().filter(|evidence| random.random_bool(keeps(evidence))).cloned().collect()
}

/// A large case counts for more than a small one, but not in proportion.
fn labelled(evidence: Vec<Evidence>, reference: &Reference) -> impl Iterator<Item = Sample> {
    let weight = (evidence.len() as f32).sqrt().recip();
    evidence.into_iter().map(move |evidence| {
        let label = reference.get(&evidence.pair).map(|&(relation, _)| relation);
        (evidence, label, weight)
    })
}

/// Logistic regression over the features that the samples have.
fn regress(name: &str, samples: &[Sample], without: Option<Ground>, random: &mut Random) -> Table {
    const STEPS: usize = 4000;
    const BATCH: usize = 256;
    const LEARNING_RATE: f32 = 0.03;
    /// Generated tasks are tidier than real ones, so no single feature may be trusted too far.
    const PENALTY: f32 = 1e-4;
    let is_measured = |feature: &Feature| samples.iter().any(|(evidence, ..)| evidence.views[0][*feature] != 0.0);
    let features: Vec<_> = Feature::VARIANTS
        .iter()
        .copied()
        .filter(|feature| is_measured(feature) && (without.is_none() || feature.ground() != without))
        .collect();
    let table = |weights: &[f32]| Table(features.iter().copied().zip(weights.as_chunks().0.iter().copied()).collect());
    let mut optimizer = AdamW::new(vec![0.0; features.len() * Relation::ALL.len()]);
    let mut order: Vec<_> = samples.iter().collect();
    order.shuffle(random);
    let total: f32 = samples.iter().map(|sample| sample.2).sum();
    let mut stream = order.iter().cycle();
    for step in 0..STEPS {
        let current = table(&optimizer.parameters);
        let mut gradient: Vec<_> = optimizer.parameters.iter().map(|weight| PENALTY * weight).collect();
        for (evidence, label, weight) in stream.by_ref().take(BATCH) {
            let (judgement, weight) = (current.judge(evidence), weight * samples.len() as f32 / (total * BATCH as f32));
            let error = |relation| weight * (judgement[Some(relation)] - f32::from(*label == Some(relation)));
            let errors = [Relation::ALL.map(error), Relation::ALL.map(|relation| error(relation.mirrored()))];
            for (row, &feature) in gradient.chunks_mut(Relation::ALL.len()).zip(&features) {
                for (view, errors) in evidence.views.iter().zip(errors) {
                    row.iter_mut().zip(errors).for_each(|(gradient, error)| *gradient += error * view[feature]);
                }
            }
        }
        let rate = LEARNING_RATE * (1.0 - step as f32 / STEPS as f32);
        optimizer.step(&gradient, rate, 0.0, &vec![false; gradient.len()]);
    }
    let fitted =
        table(&optimizer.parameters.iter().map(|weight| (weight * 1000.0).round() / 1000.0).collect::<Vec<_>>());
    let loss =
        samples.iter().map(|(evidence, label, weight)| -weight * fitted.judge(evidence)[*label].ln()).sum::<f32>();
    log::info!("fitted `{name}` on {} pairs, loss {:.3}", samples.len(), loss / total);
    fitted
}
