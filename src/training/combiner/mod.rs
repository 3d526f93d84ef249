//! Fitting the combiner's networks on cases with references.

mod alignments;
mod coarser;
mod curriculum;
mod descent;
mod excerpt;
mod gradient;
mod pieces;
mod reference;

use rand::SeedableRng;

use self::curriculum::{Curriculum, Exercise, Material};
use self::descent::Recipe;
use self::reference::Reference;
use super::Random;
use crate::Result;
use crate::alignment::{Ground, LABELS};
use crate::evaluation::Case;
use crate::matching::features::Evidence;
use crate::matching::pipeline::{self, Scorer, Search};
use crate::matching::score::{Network, Question};
use crate::matching::task::Task;
use crate::matching::{Combiner, Matcher};
use crate::model::Probabilities;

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
    /// The family of the crosswalk that it is made of.
    family: Option<&'a str>,
    kind: Kind,
}

/// Each kind of lesson has its share of every step of a fit.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
enum Kind {
    Crosswalk,
    Complete,
    Excerpt,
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
        let without = self.omission.evidence.filter(|_| matches!(question, Question::Typed | Question::Search));
        let recipe = Recipe::new(question, without);
        let is_fitted_on =
            |lesson: &Lesson| lesson.family.is_none() || lesson.family != self.omission.family.as_deref();
        let lessons =
            self.lessons.iter().enumerate().filter(|(_, lesson)| is_fitted_on(lesson) && recipe.takes(lesson));
        let material: Vec<_> = lessons.map(|(number, &lesson)| (lesson, evidence(number))).collect();
        if question == Question::Isolated {
            self.combiner.usual_mix = usual_mix(&material).0;
        }

        if question != Question::Overlap || material.iter().any(|(lesson, _)| lesson.reference.has_overlaps()) {
            self.combiner.set(question, descent::fit(&recipe, &material, &mut self.random)?);
        }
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

/// Fits a combiner for the matcher's model once for each omission, and hands each to `take` as it is finished.
///
/// The references of the first cases hold every true pair: with measure 1 if an alignment would state it, less for
/// a farther ancestor, and 0 if only a search for it should find it. Those of the second, and any case with a
/// `case.json`, are crosswalks, which teach only what they can judge.
pub fn fit_combiners(
    matcher: &Matcher,
    cases: [&[Case]; 2],
    omissions: &[Omission],
    seed: u64,
    mut take: impl FnMut(&Omission, Combiner) -> Result<()>,
) -> Result<()> {
    let (materials, random) = (Material::read(matcher, cases, seed)?, &mut Random::seed_from_u64(seed));
    log::info!("indexing {} cases", materials.len());
    let curriculum = Curriculum::new(matcher, &materials, random)?;
    log::info!("retrieving their candidates");
    let (searches, lists) = (searches_of(&curriculum.searches)?, searches_of(&curriculum.lists)?);
    let [lessons, list_lessons] =
        [&curriculum.searches, &curriculum.lists].map(|all| Vec::from_iter(all.iter().map(Exercise::lesson)));
    log::info!("classifying their references' pairs");
    let plain: Vec<_> = curriculum.plain.iter().map(|&position| lessons[position]).collect();
    let drawn = alignments::drawn(&plain, matcher.typer()?, random)?;
    let tasks: Vec<_> = lessons.iter().map(|lesson| lesson.task).collect();
    let fit = |omission| -> Result<Combiner> {
        let random = Random::seed_from_u64(seed);
        let mut fitter = Fitter { combiner: Combiner::unfitted(), omission, lessons: lessons.clone(), random };
        let mut scored = pipeline::prepare(searches.iter().collect(), matcher.typer()?, &mut fitter)?;
        // The pieces are cut by the probabilities that the pairs have so far, so both networks start from the same.
        let typed = Vec::from_iter(scored.iter().flatten().map(|evidence| evidence.probabilities));
        pipeline::decide(&tasks, &mut scored, Question::Place, &mut fitter)?;
        scored.iter_mut().flatten().zip(typed).for_each(|(evidence, typed)| evidence.probabilities = typed);
        pipeline::decide(&tasks, &mut scored, Question::Search, &mut fitter)?;
        fitter.lessons = list_lessons.clone();
        scored.extend(pipeline::search_lists(&lists, &mut fitter)?);
        fitter.lessons = [&lessons[..], &list_lessons].concat();
        pipeline::add_overlaps(&mut scored, &mut fitter)?;
        drop(scored);
        let (lessons, mut evidence): (Vec<_>, Vec<_>) = drawn.iter().cloned().unzip();
        let tasks: Vec<_> = lessons.iter().map(|lesson| lesson.task).collect();
        fitter.lessons = lessons;
        pipeline::judge(&tasks, &mut evidence, Question::Refine, &mut fitter)?;
        Ok(fitter.combiner)
    };
    omissions.iter().try_for_each(|omission| take(omission, fit(omission)?))
}

fn searches_of<'a>(exercises: &'a [Exercise]) -> Result<Vec<Search<'a>>> {
    let mut searches = Vec::new();
    for exercise in exercises {
        let mut search = Search::new(&exercise.task)?;
        exercise.original.into_iter().for_each(|original| search.share_opinions(&searches[original]));
        searches.push(search);
    }
    Ok(searches)
}
