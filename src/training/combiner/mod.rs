//! Fitting the combiner's networks on cases with references.

mod alignments;
mod descent;
mod gradient;
mod pieces;
mod reference;

use rand::SeedableRng;

use self::descent::Recipe;
use self::reference::Reference;
use super::Random;
use crate::alignment::{Alignment, Ground, LABELS};
use crate::evaluation::Case;
use crate::matching::features::Evidence;
use crate::matching::pipeline::{self, Scorer, Search};
use crate::matching::score::{Network, Question};
use crate::matching::task::Task;
use crate::matching::{Combiner, Matcher};
use crate::model::{Probabilities, are_english};
use crate::{Error, Result};

/// What a fit leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Omission {
    /// The family whose cases are not fitted on.
    pub family: Option<String>,
    /// A kind of evidence that the scoring of a search's kept candidates does without.
    pub evidence: Option<Ground>,
}

impl Omission {
    /// One for each family of these cases.
    pub fn folds<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Result<Vec<Self>> {
        let crosswalks: Vec<_> = cases.into_iter().map(Case::crosswalk).collect::<Result<_>>()?;
        let families =
            crate::sets::as_set(crosswalks.into_iter().flatten().map(|crosswalk| crosswalk.family).collect());
        Ok(families.into_iter().map(|family| Self { family: Some(family), evidence: None }).collect())
    }
}

/// A task to fit on, with its answers.
#[derive(Clone, Copy)]
struct Lesson<'a> {
    task: &'a Task<'a>,
    reference: &'a Reference,
}

/// Fits each network when the pipeline asks for it.
struct Fitter<'a> {
    combiner: Combiner,
    omission: &'a Omission,
    /// For each task of the pipeline's present run.
    lessons: Vec<Lesson<'a>>,
    random: Random,
}

impl Scorer for Fitter<'_> {
    fn network<'e>(&mut self, question: Question, evidence: &dyn Fn(usize) -> &'e [Evidence]) -> Result<&Network> {
        let is_fitted_on = |lesson: &Lesson| {
            self.omission.family.is_none() || lesson.reference.family() != self.omission.family.as_ref()
        };
        let lessons = self.lessons.iter().enumerate().filter(|(_, lesson)| is_fitted_on(lesson));
        let material: Vec<_> = lessons.map(|(number, &lesson)| (lesson, evidence(number))).collect();
        if question == Question::Isolated {
            self.combiner.usual_mix = usual_mix(&material).0;
        }
        let without = self.omission.evidence.filter(|_| matches!(question, Question::Typed | Question::Search));
        self.combiner.set(question, descent::fit(&Recipe::new(question, without), &material, &mut self.random)?);
        Ok(self.combiner.network(question))
    }

    fn usual_mix(&self) -> Probabilities {
        Probabilities(self.combiner.usual_mix)
    }
}

/// The mean over some alignments of their mix of labels, with the sides alike.
fn usual_mix(material: &[(Lesson, &[Evidence])]) -> Probabilities {
    let mix = Probabilities::normalized(LABELS.map(|label| {
        let shares = material.iter().map(|(lesson, evidence)| {
            evidence.iter().filter(|evidence| lesson.reference.label(evidence.pair) == label).count() as f32
                / evidence.len().max(1) as f32
        });
        shares.sum::<f32>() + 0.1
    }));
    mix.averaged_with(mix.mirrored())
}

/// Fits a combiner for the matcher's model once for each omission.
///
/// The references of `complete` cases hold every true pair: with measure 1 if an alignment would state it, less for
/// a farther ancestor, and 0 if only a search for it should find it. Those of `partial` cases, and any case with a
/// `case.json`, are crosswalks, which teach only what they can judge.
pub fn fit_combiners(
    matcher: &Matcher,
    [complete, partial]: [&[Case]; 2],
    omissions: &[Omission],
    seed: u64,
) -> Result<Vec<Combiner>> {
    let mut cases = Vec::new();
    for (case, is_complete) in complete.iter().map(|case| (case, true)).chain(partial.iter().map(|case| (case, false)))
    {
        let ontologies = case.ontologies()?;
        let reference = Reference::new(case, ontologies.each_ref(), is_complete)?;
        if reference.family().is_some() && !are_english(ontologies.each_ref()) && !matcher.is_multilingual() {
            log::info!("{} is left out, since it is not in English", case.name());
        } else {
            cases.push((ontologies, reference));
        }
    }
    if cases.iter().all(|(_, reference)| reference.true_pairs().is_empty()) {
        return Err(Error::Invalid("the references have no pairs of classes to fit on".into()));
    }
    log::info!("indexing {} cases", cases.len());
    let tasks = cases.iter().map(|(ontologies, _)| matcher.task(ontologies.each_ref(), &Alignment::default(), None));
    let tasks: Vec<_> = tasks.collect::<Result<_>>()?;
    let lessons: Vec<_> = tasks.iter().zip(&cases).map(|(task, (_, reference))| Lesson { task, reference }).collect();
    log::info!("retrieving their candidates");
    let searches: Vec<_> = tasks.iter().map(Search::new).collect::<Result<_>>()?;
    log::info!("classifying their references' pairs");
    let drawn = alignments::drawn(&lessons, &matcher.typer, &mut Random::seed_from_u64(seed))?;
    let fit = |omission| {
        let mut fitter = Fitter {
            combiner: Combiner::unfitted(),
            omission,
            lessons: lessons.clone(),
            random: Random::seed_from_u64(seed),
        };
        pipeline::search(&searches, &matcher.typer, &mut fitter)?;
        let (lessons, mut evidence): (Vec<_>, Vec<_>) = drawn.iter().cloned().unzip();
        let tasks: Vec<_> = lessons.iter().map(|lesson| lesson.task).collect();
        fitter.lessons = lessons;
        pipeline::judge(&tasks, &mut evidence, Question::Refine, &mut fitter)?;
        Ok(fitter.combiner)
    };
    omissions.iter().map(fit).collect()
}
