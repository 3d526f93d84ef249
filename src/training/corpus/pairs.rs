//! Drawing pairs of classes that stand in a known relation.

use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use crate::ontology::words::content_words;
use crate::ontology::{Class, ClassId, Ontology};
use crate::training::Random;

/// Far enough for any real taxonomy, and a bound on the work for a strange one.
const MOST_ANCESTORS: usize = 64;

pub struct PairSampler<'a> {
    ontology: &'a Ontology,
    any: Pool,
    with_synonyms: Pool,
    parts: Pool,
    by_word: FxHashMap<&'a str, Vec<ClassId>>,
    by_name: FxHashMap<&'a str, Vec<ClassId>>,
}

/// Draws classes, the familiar ones more often.
struct Pool(Option<WeightedIndex<f32>>);

impl Pool {
    fn new(ontology: &Ontology, weight: impl Fn(&Class) -> f32) -> Self {
        Self(WeightedIndex::new(ontology.classes().iter().map(weight)).ok())
    }

    fn draw(&self, random: &mut Random) -> Option<ClassId> {
        Some(self.0.as_ref()?.sample(random))
    }
}

fn familiarity(class: &Class) -> f32 {
    class.names.iter().map(|name| name.weight).fold(0.0, f32::max)
}

impl<'a> PairSampler<'a> {
    pub fn new(ontology: &'a Ontology) -> Self {
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for class in ontology.ids() {
            ontology[class].names.iter().for_each(|name| by_name.entry(&*name.text).or_default().push(class));
            content_words(ontology[class].name())
                .into_iter()
                .for_each(|word| by_word.entry(word).or_default().push(class));
        }
        let second_name = |class: &Class| {
            let weights = class.names.iter().map(|name| name.weight);
            (weights.sum::<f32>() - familiarity(class)).clamp(0.0, familiarity(class))
        };
        Self {
            ontology,
            any: Pool::new(ontology, familiarity),
            with_synonyms: Pool::new(ontology, second_name),
            parts: Pool::new(ontology, |class| if class.wholes.is_empty() { 0.0 } else { familiarity(class) }),
            by_word,
            by_name,
        }
    }

    pub fn class(&self, random: &mut Random) -> Option<ClassId> {
        self.any.draw(random)
    }

    pub fn class_with_synonyms(&self, random: &mut Random) -> Option<ClassId> {
        self.with_synonyms.draw(random)
    }

    fn choose(&self, classes: &[ClassId], random: &mut Random) -> Option<ClassId> {
        classes.choose_weighted(random, |&class| familiarity(&self.ontology[class])).ok().copied()
    }

    /// Often a parent, else an ancestor at any distance.
    pub fn ancestor(&self, class: ClassId, random: &mut Random) -> Option<ClassId> {
        if random.random_bool(0.4) {
            return self.choose(&self.ontology[class].parents, random);
        }
        let ancestors: Vec<_> = self.ontology.ancestors(class).take(MOST_ANCESTORS).collect();
        // The tops of a deep hierarchy are above nearly everything, and teach little.
        let weight = |&ancestor: &ClassId| {
            let is_top = ancestors.len() > 5 && self.ontology.ancestors(ancestor).nth(2).is_none();
            familiarity(&self.ontology[ancestor]) * if is_top { 0.1 } else { 1.0 }
        };
        ancestors.choose_weighted(random, weight).ok().copied()
    }

    pub fn sibling(&self, class: ClassId, random: &mut Random) -> Option<ClassId> {
        let parent = *self.ontology[class].parents.choose(random)?;
        self.choose(&self.ontology[parent].children, random).filter(|&sibling| !self.are_nested(class, sibling))
    }

    /// A part and its whole. A whole's own wholes, and its kinds, have the part too.
    pub fn part_and_whole(&self, random: &mut Random) -> Option<(ClassId, ClassId)> {
        let part = self.parts.draw(random)?;
        let whole = self.choose(&self.ontology[part].wholes, random)?;
        let further = match random.random_range(0..10) {
            0 => self.choose(&self.ontology[whole].wholes, random),
            1 | 2 => self.choose(&self.ontology[whole].children, random),
            _ => None,
        };
        Some((part, further.unwrap_or(whole))).filter(|&(part, whole)| !self.are_nested(part, whole))
    }

    /// An unrelated class, mostly of a kind that retrieval would offer.
    pub fn stranger(&self, class: ClassId, random: &mut Random) -> Option<ClassId> {
        let other = match random.random_range(0..10) {
            0..=3 => self.cousin(class, random)?,
            4..=6 => self.choose_sharing_a_word(class, random)?,
            7 | 8 => self.ancestor(self.class(random)?, random)?,
            _ => self.class(random)?,
        };
        self.are_strangers(class, other).then_some(other)
    }

    /// Another class with this name.
    pub fn namesake(&self, class: ClassId, name: &str, random: &mut Random) -> Option<ClassId> {
        self.by_name.get(name)?.choose(random).copied().filter(|&other| other != class)
    }

    /// Whether both classes have parents, and no near ancestor in common.
    pub fn are_far_apart(&self, a: ClassId, b: ClassId) -> bool {
        let [own, other] =
            [a, b].map(|class| self.ontology.ancestors(class).take(4).chain([class]).collect::<Vec<_>>());
        own.len().min(other.len()) > 1 && !own.iter().any(|class| other.contains(class))
    }

    fn cousin(&self, class: ClassId, random: &mut Random) -> Option<ClassId> {
        let mut cousin = *self.ontology[class].parents.choose(random)?;
        for _ in 0..random.random_range(1..=3) {
            cousin = self.ontology[cousin].parents.choose(random).copied().unwrap_or(cousin);
        }
        for _ in 0..random.random_range(1..=3) {
            cousin = self.choose(&self.ontology[cousin].children, random).unwrap_or(cousin);
        }
        Some(cousin)
    }

    fn choose_sharing_a_word(&self, class: ClassId, random: &mut Random) -> Option<ClassId> {
        self.choose(&self.by_word[content_words(self.ontology[class].name()).choose(random)?], random)
    }

    fn are_nested(&self, a: ClassId, b: ClassId) -> bool {
        let is_below = |low, high| self.ontology.ancestors(low).take(MOST_ANCESTORS).any(|ancestor| ancestor == high);
        a == b || is_below(a, b) || is_below(b, a)
    }

    pub fn are_strangers(&self, a: ClassId, b: ClassId) -> bool {
        let (first, second) = (&self.ontology[a], &self.ontology[b]);
        let is_linked = |class: &Class, other| class.links().any(|(_, linked)| linked == other);
        // A taxonomy files `patio chairs` far from `chairs`, but they are still chairs.
        let is_kind = |long: &Class, short: &Class| {
            long.names.iter().any(|long| {
                short.names.iter().any(|short| content_words(&long.text).ends_with(&content_words(&short.text)))
            })
        };
        !(self.are_nested(a, b)
            || first.parents.iter().any(|parent| second.parents.contains(parent))
            || is_linked(first, b)
            || is_linked(second, a)
            || is_kind(first, second)
            || is_kind(second, first))
    }
}
