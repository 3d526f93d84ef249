//! The tasks that a fit learns from: the given cases, and others that are made of them.

use std::sync::Arc;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::reference::Reference;
use super::{Kind, Lesson, coarser, excerpt};
use crate::alignment::Alignment;
use crate::evaluation::{Case, Crosswalk};
use crate::matching::Matcher;
use crate::matching::index::{Index, Scope, key};
use crate::matching::task::Task;
use crate::model::are_english;
use crate::ontology::{Ontology, OntologyBuilder};
use crate::training::Random;
use crate::{Error, Result};

/// The share of the sources that are confirmed in a copy of a crosswalk, and the shares from which one is drawn
/// for other cases.
const USUALLY_REVEALED: f64 = 0.2;
const REVEALED: [f64; 5] = [0.03, 0.1, 0.2, 0.3, 0.5];
/// A larger crosswalk has no such copy, to bound the memory.
const MOST_CLASSES_REVEALED: usize = 9000;
/// The most terms in a list that is made of a crosswalk, and of another case.
const MOST_TERMS: [usize; 2] = [400, 60];
/// One in this many cases with a complete reference also meets the target of a case that it has nothing to do with.
const CASES_PER_UNRELATED: usize = 8;
const MOST_CLASSES_UNRELATED: usize = 2500;
/// The excerpts of each side of a crosswalk, and the share of the other cases that have one.
const EXCERPTS: usize = 4;
const EXCERPTED: f64 = 0.12;
/// A larger side has no excerpts against it, to bound the time.
const MOST_CLASSES_EXCERPTED: usize = 11_000;

/// Two ontologies with their reference.
pub struct Material {
    pub ontologies: [Ontology; 2],
    alignment: Alignment,
    /// Without it, the reference has every true pair.
    crosswalk: Option<Crosswalk>,
    is_derived: bool,
    lists: Vec<Part>,
    excerpts: Vec<Part>,
}

/// A source that was made of one side, the position of the side that is its target, and their reference.
type Part = (Ontology, usize, Alignment);

/// A task with its answers.
pub struct Exercise<'a> {
    pub task: Task<'a>,
    reference: Reference,
    /// The family of the crosswalk that it is made of.
    family: Option<&'a str>,
    kind: Kind,
    /// The position of an earlier exercise on the same indexes.
    pub original: Option<usize>,
}

#[derive(Default)]
pub struct Curriculum<'a> {
    pub searches: Vec<Exercise<'a>>,
    pub lists: Vec<Exercise<'a>>,
    /// The positions among the searches of the given cases as they are.
    pub plain: Vec<usize>,
}

impl Material {
    /// Reads the cases, and adds coarser copies of the crosswalks.
    pub fn read(matcher: &Matcher, [complete, partial]: [&[Case]; 2], seed: u64) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (number, case) in complete.iter().chain(partial).enumerate() {
            let (ontologies, random) = (case.ontologies()?, &mut Random::seed_from_u64(seed + number as u64));
            let alignment = case.reference()?.oriented(ontologies.each_ref());
            let crosswalk = case.crosswalk()?.or_else(|| (number >= complete.len()).then(Default::default));
            if crosswalk.is_some() && !are_english(ontologies.each_ref()) && !matcher.is_multilingual() {
                log::info!("{} is left out, since it is not in English", case.name());
                continue;
            }
            let (mut lists, sides) = (Vec::new(), if crosswalk.is_some() { 2 } else { 1 });
            for (own, alignment) in [alignment.clone(), alignment.mirrored()].iter().enumerate().take(sides) {
                let (terms, reference) = as_list(&ontologies[own], alignment, crosswalk.is_some(), random);
                lists.extend((!terms.classes().is_empty()).then_some((terms, 1 - own, reference)));
                let sides = [&ontologies[own], &ontologies[1 - own]];
                let derived = crosswalk.as_ref().and_then(|_| coarser::derived(sides, alignment, random));
                all.extend(derived.map(|(ontologies, alignment)| Self {
                    ontologies,
                    alignment,
                    crosswalk: crosswalk.clone(),
                    is_derived: true,
                    lists: Vec::new(),
                    excerpts: Vec::new(),
                }));
            }
            let excerpts = excerpts(&ontologies, &alignment, crosswalk.is_some(), random);
            all.push(Self { ontologies, alignment, crosswalk, is_derived: false, lists, excerpts });
        }
        Ok(all)
    }

    fn family(&self) -> Option<&str> {
        self.crosswalk.as_ref().map(|crosswalk| &*crosswalk.family)
    }

    fn exercise<'a>(&'a self, indexes: [Arc<Index<'a>>; 2], reference: &Alignment, given: &Alignment) -> Exercise<'a> {
        let task = Task::new(indexes, given);
        let reference = Reference::new(reference, task.ontologies(), self.crosswalk.clone());
        let kind = if self.crosswalk.is_some() { Kind::Crosswalk } else { Kind::Complete };
        Exercise { task, reference, kind, family: self.family(), original: None }
    }
}

/// The preferred names of some classes. Of a crosswalk, only classes that its reference has are taken.
fn as_list(
    ontology: &Ontology,
    alignment: &Alignment,
    is_crosswalk: bool,
    random: &mut Random,
) -> (Ontology, Alignment) {
    let mentioned: FxHashSet<_> = alignment.stated().map(|cell| &cell.source).collect();
    let is_taken =
        |class: &&crate::ontology::Class| !class.is_unnamed && (!is_crosswalk || mentioned.contains(&class.iri));
    let mut classes: Vec<_> = ontology.classes().iter().filter(is_taken).collect();
    classes.shuffle(random);
    let mut builder = OntologyBuilder::default();
    for class in classes.into_iter().take(MOST_TERMS[usize::from(!is_crosswalk)]) {
        builder.class(&class.iri, class.names.first().cloned());
    }
    let terms = builder.build();
    let reference = alignment.stated().filter(|cell| terms.find(&cell.source).is_some()).cloned().collect();
    (terms, reference)
}

/// Excerpts of a side against the other side, and against that side itself.
fn excerpts(ontologies: &[Ontology; 2], alignment: &Alignment, is_crosswalk: bool, random: &mut Random) -> Vec<Part> {
    let (mut all, count) =
        (Vec::new(), if is_crosswalk { 2 * EXCERPTS } else { usize::from(random.random_bool(EXCERPTED)) });
    for number in 0..count {
        let (own, is_across) = (number % 2, number / 2 % 2 == 1);
        let host = if is_across { 1 - own } else { own };
        let reference = match (is_across, own) {
            (false, _) => excerpt::identity(&ontologies[own]),
            (true, 0) => alignment.clone(),
            (true, _) => alignment.mirrored(),
        };
        let made = excerpt::draw(&ontologies[own], &reference, random);
        let made = made.filter(|_| ontologies[host].classes().len() <= MOST_CLASSES_EXCERPTED);
        all.extend(made.map(|(source, reference)| (source, host, reference)));
    }
    all
}

/// What a reviewer would have confirmed of a random share of the sources.
fn revealed(alignment: &Alignment, share: f64, random: &mut Random) -> Alignment {
    let salt: u64 = random.random();
    let is_reviewed = |source: &str| Random::seed_from_u64(key(source) ^ salt).random_bool(share);
    alignment.stated().filter(|cell| cell.confidence == 1.0 && is_reviewed(&cell.source)).cloned().collect()
}

fn share_name([first, second]: [&Index; 2]) -> bool {
    let names = |index: &Index| FxHashSet::from_iter(index.entities.iter().map(|entity| key(&entity.name().stems)));
    !names(first).is_disjoint(&names(second))
}

impl<'a> Exercise<'a> {
    pub fn lesson(&self) -> Lesson<'_> {
        Lesson { task: &self.task, reference: &self.reference, family: self.family, kind: self.kind }
    }

    /// Nothing of the source belongs anywhere in the target.
    fn unrelated(indexes: [Arc<Index<'a>>; 2], family: Option<&'a str>) -> Self {
        let task = Task::new(indexes, &Alignment::default());
        let reference = Reference::new(&Alignment::default(), task.ontologies(), None);
        Self { task, reference, family, kind: Kind::Complete, original: None }
    }
}

impl<'a> Curriculum<'a> {
    pub fn new(matcher: &Matcher, materials: &'a [Material], random: &mut Random) -> Result<Self> {
        let (mut all, nothing) = (Self::default(), Alignment::default());
        let (mut strangers, mut hosts) = (Vec::new(), Vec::new());
        for material @ Material { ontologies, alignment, crosswalk, is_derived, lists, excerpts, .. } in materials {
            let indexes = matcher.indexes(ontologies.each_ref().map(|ontology| (ontology, Scope::Whole)))?;
            let is_real = crosswalk.is_some() && !is_derived;
            let share = if is_real { USUALLY_REVEALED } else { REVEALED[random.random_range(0..REVEALED.len())] };
            let is_revealed = !is_real && random.random_bool(if *is_derived { 0.5 } else { 0.15 });
            let (given, position) = (revealed(alignment, share, random), all.searches.len());
            all.plain.extend((!is_revealed && !is_derived).then_some(position));
            all.searches.push(material.exercise(
                indexes.clone(),
                alignment,
                if is_revealed { &given } else { &nothing },
            ));
            let is_small = indexes[0].entities.len() + indexes[1].entities.len() <= MOST_CLASSES_REVEALED;
            if is_real && is_small {
                let exercise = material.exercise(indexes.clone(), alignment, &given);
                all.searches.push(Exercise { original: Some(position), ..exercise });
            }
            for (source, host, reference) in excerpts {
                let given = revealed(reference, if random.random_bool(0.2) { share } else { 0.0 }, random);
                let task =
                    Task::new([matcher.index(source, Scope::Whole)?, indexes[*host].clone()], &given).for_mapping();
                let reference = Reference::new(
                    reference,
                    task.ontologies(),
                    Some(Crosswalk { complete: true, ..Default::default() }),
                );
                all.searches.push(Exercise {
                    task,
                    reference,
                    kind: Kind::Excerpt,
                    family: material.family(),
                    original: None,
                });
            }
            for (terms, other, reference) in lists {
                let indexes = [matcher.index(terms, Scope::List)?, indexes[*other].clone()];
                all.lists.push(material.exercise(indexes.clone(), reference, &nothing));
                if random.random_bool(if is_real { 0.6 } else { 0.15 }) {
                    all.lists.push(material.exercise(indexes.clone(), reference, &revealed(reference, share, random)));
                }
                strangers.extend(
                    crosswalk.is_none().then(|| [indexes[0].clone(), all.searches[position].task.indexes[0].clone()]),
                );
            }
            if !is_derived && indexes[1].entities.len() <= MOST_CLASSES_UNRELATED {
                hosts.push((indexes[1].clone(), material.family()));
            }
        }
        if all.searches.iter().all(|exercise| exercise.reference.true_pairs().is_empty()) {
            return Err(Error::Invalid("the references have no pairs of classes to fit on".into()));
        }
        let (real, generated): (Vec<_>, Vec<_>) = hosts.into_iter().partition(|(_, family)| family.is_some());
        for [list, whole] in strangers.into_iter().step_by(CASES_PER_UNRELATED) {
            let hosts = if random.random_bool(0.3) { &real } else { &generated };
            let host = hosts.choose_multiple(random, 8).find(|(host, _)| !share_name([&whole, host]));
            if let Some((host, family)) = host {
                all.searches.push(Exercise::unrelated([whole, host.clone()], *family));
                all.lists.push(Exercise::unrelated([list, host.clone()], *family));
            }
        }
        Ok(all)
    }
}
