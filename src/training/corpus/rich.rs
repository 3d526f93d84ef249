//! relata's own recipe: pairs as they look between two real taxonomies.

use std::hash::BuildHasher;

use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::contrasts;
use super::pairs::PairSampler;
use super::wording::{any_name, draw_name, in_context, list, reworded, separable_items};
use crate::alignment::{Label, Relation};
use crate::model::CONTEXT_MARK;
use crate::ontology::words::content_words;
use crate::ontology::{ClassId, Name, Ontology};
use crate::training::{Example, Random, random_stream};

/// Longer names cost training time and are seldom met.
const LONGEST_NAME: usize = 56;
const SHARE_WITH_CONTEXT: f64 = 0.5;
const DRAWS_PER_EXAMPLE: usize = 5;

/// Work is dealt to the cores in pieces that do not depend on their number.
const PIECES: usize = 64;

/// A name for a class, and the class whose parents give it context.
#[derive(Clone)]
struct Mention<'a> {
    name: String,
    language: &'a str,
    class: ClassId,
}

type Draw<'a> = Option<(Mention<'a>, Mention<'a>)>;
type Kind<'a> = (u32, Label, fn(&Generator<'a>, &mut Random) -> Draw<'a>);

struct Generator<'a> {
    ontology: &'a Ontology,
    sampler: PairSampler<'a>,
}

/// Up to `count` distinct examples; fewer if the ontology runs out of them.
pub fn examples(ontology: &Ontology, count: usize, random: &mut Random) -> Vec<Example> {
    let generator = Generator { ontology, sampler: PairSampler::new(ontology) };
    let kinds: [Kind; 15] = [
        (10, Some(Relation::Equal), Generator::synonyms),
        (8, Some(Relation::Equal), Generator::same_name),
        (31, Some(Relation::Narrower), Generator::ancestor),
        (5, Some(Relation::Narrower), Generator::list_member),
        (3, Some(Relation::Narrower), Generator::list_item),
        (2, Some(Relation::Narrower), Generator::compound),
        (22, Some(Relation::PartOf), Generator::part),
        (17, Some(Relation::Cohyponym), Generator::siblings),
        (40, None, Generator::strangers),
        (3, None, Generator::look_alikes),
        (4, None, Generator::homonyms),
        (10, Some(Relation::Cohyponym), |generator, random| generator.contrast(Relation::Cohyponym, random)),
        (5, Some(Relation::Equal), |generator, random| generator.contrast(Relation::Equal, random)),
        (3, Some(Relation::Narrower), |generator, random| generator.contrast(Relation::Narrower, random)),
        (2, Some(Relation::Narrower), Generator::residual),
    ];
    let draw = |random: &mut Random| {
        let &(_, label, draw) = kinds.choose_weighted(random, |kind| kind.0).ok()?;
        let (first, second) = draw(&generator, random)?;
        let are_homonyms = label.is_none() && first.name == second.name && first.class != second.class;
        let is_usable = first.name.len().max(second.name.len()) <= LONGEST_NAME
            && (label == Some(Relation::Equal) || first.name != second.name || are_homonyms);
        let with_context = are_homonyms || random.random_bool(SHARE_WITH_CONTEXT);
        let [first, second] = [first, second].map(|Mention { name, language, class }| {
            let name = reworded(&name, language, random);
            if with_context { in_context(&name, language, ontology, class, random) } else { name }
        });
        // Only their parents tell homonyms apart.
        let is_usable = is_usable
            && (!are_homonyms || first != second && [&first, &second].iter().all(|text| text.contains(CONTEXT_MARK)));
        let example = Example::new(first, second, label);
        is_usable.then(|| if random.random() { example.mirrored() } else { example })
    };
    let rounds = (0..2 * DRAWS_PER_EXAMPLE).flat_map(|_| {
        let seed = random.random();
        let pieces = (0..PIECES as u64).into_par_iter().flat_map_iter(|piece| {
            let mut random = random_stream(seed, piece);
            (0..count.div_ceil(2 * PIECES)).filter_map(move |_| draw(&mut random))
        });
        pieces.collect::<Vec<_>>()
    });
    let mut seen = FxHashSet::default();
    rounds.filter(|example| seen.insert(FxBuildHasher.hash_one(example))).take(count).collect()
}

impl<'a> Mention<'a> {
    fn of(name: &'a Name, class: ClassId) -> Self {
        Self { name: name.text.clone(), language: &name.language, class }
    }
}

impl<'a> Generator<'a> {
    fn mention(&self, class: ClassId, random: &mut Random) -> Mention<'a> {
        let names = &self.ontology[class];
        Mention::of(draw_name(names, |_| true, random).unwrap_or(&names.names[0]), class)
    }

    /// Any name of a class in the language of another mention.
    fn mention_beside(&self, class: ClassId, other: &Mention, random: &mut Random) -> Mention<'a> {
        Mention::of(any_name(&self.ontology[class], other.language, random), class)
    }

    /// A list of a class and a sibling, which is broader than either.
    fn with_sibling(&self, mention: &Mention<'a>, random: &mut Random) -> Option<(Mention<'a>, ClassId)> {
        let sibling = self.sampler.sibling(mention.class, random)?;
        let name =
            list(&[&mention.name, &self.mention_beside(sibling, mention, random).name], mention.language, random);
        Some((Mention { name, ..*mention }, sibling))
    }

    fn synonyms(&self, random: &mut Random) -> Draw<'a> {
        let first = self.mention(self.sampler.class_with_synonyms(random)?, random);
        let second =
            Mention::of(draw_name(&self.ontology[first.class], |name| name.text != first.name, random)?, first.class);
        // Two lists of the same siblings.
        if let Some((longer, sibling)) = self.with_sibling(&first, random).filter(|_| random.random_bool(0.05)) {
            let name =
                list(&[&second.name, &self.mention_beside(sibling, &second, random).name], second.language, random);
            return Some((longer, Mention { name, ..second }));
        }
        Some((first, second))
    }

    fn same_name(&self, random: &mut Random) -> Draw<'a> {
        let mut mention = self.mention(self.sampler.class(random)?, random);
        if random.random_bool(0.1) {
            mention = self.with_sibling(&mention, random)?.0;
        }
        Some((mention.clone(), mention))
    }

    fn ancestor(&self, random: &mut Random) -> Draw<'a> {
        let class = self.sampler.class(random)?;
        let ancestor = self.sampler.ancestor(class, random)?;
        let (mut low, mut high) = (self.mention(class, random), self.mention(ancestor, random));
        match random.random_range(0..20) {
            0..=2 => high = self.with_sibling(&high, random).map_or(high, |(list, _)| list),
            3 if self.ontology[class].parents.len() == 1 => low = self.with_sibling(&low, random)?.0,
            _ => {}
        }
        Some((low, high))
    }

    /// `sofas` or `sofas & stools`, against a list with one sibling more.
    fn list_member(&self, random: &mut Random) -> Draw<'a> {
        let mut low = self.mention(self.sampler.class(random)?, random);
        let mut same = if random.random_bool(0.3) { self.mention(low.class, random) } else { low.clone() };
        if random.random_bool(0.25) {
            low = self.with_sibling(&low, random)?.0;
            same = low.clone();
        }
        Some((low, self.with_sibling(&same, random)?.0))
    }

    /// One item of a list that the source itself has.
    fn list_item(&self, random: &mut Random) -> Draw<'a> {
        (0..8).find_map(|_| {
            let whole = self.mention(self.sampler.class(random)?, random);
            let name = separable_items(&whole.name)?.choose(random)?.to_string();
            Some((Mention { name, ..whole }, whole))
        })
    }

    /// A made-up kind, with a modifier borrowed from a neighbour.
    fn compound(&self, random: &mut Random) -> Draw<'a> {
        let head = self.mention(self.sampler.class(random)?, random);
        let neighbour = self.mention_beside(self.sampler.stranger(head.class, random)?, &head, random);
        let modifier = neighbour.name.split_once(' ')?.0;
        let is_plain = modifier.chars().all(char::is_alphabetic) && !head.name.contains(modifier);
        is_plain.then(|| (Mention { name: format!("{modifier} {}", head.name), ..head }, head))
    }

    fn part(&self, random: &mut Random) -> Draw<'a> {
        let (part, whole) = self.sampler.part_and_whole(random)?;
        Some((self.mention(part, random), self.mention(whole, random)))
    }

    fn siblings(&self, random: &mut Random) -> Draw<'a> {
        let class = self.sampler.class(random)?;
        Some((self.mention(class, random), self.mention(self.sampler.sibling(class, random)?, random)))
    }

    /// Two names that curators kept apart, unless one may be a kind of the other.
    fn look_alikes(&self, random: &mut Random) -> Draw<'a> {
        let class = self.sampler.class(random)?;
        let pair = [class, *self.ontology[class].related.choose(random)?].map(|class| self.mention(class, random));
        let has_all =
            |long: &Mention, short: &Mention| content_words(&short.name).iter().all(|word| long.name.contains(word));
        (!has_all(&pair[0], &pair[1]) && !has_all(&pair[1], &pair[0])).then(|| pair.into())
    }

    /// One short name, under its own parent and under an unrelated one.
    fn homonyms(&self, random: &mut Random) -> Draw<'a> {
        let mention = self.mention(self.sampler.class(random)?, random);
        let class =
            self.sampler.namesake(mention.class, &mention.name, random).or_else(|| self.sampler.class(random))?;
        let are_apart = self.sampler.are_far_apart(mention.class, class) && !mention.name.contains(' ');
        are_apart.then(|| (Mention { class, ..mention.clone() }, mention))
    }

    /// One half of a minimal pair, against the other half, against itself reworded, or against their parent.
    fn contrast(&self, relation: Relation, random: &mut Random) -> Draw<'a> {
        let parent = self.mention(self.sampler.class(random)?, random);
        let others =
            [self.sampler.class(random)?, self.sampler.class(random)?].map(|class| self.ontology[class].name());
        let contrast = contrasts::draw(&parent.name, others, random).filter(|_| parent.language.is_empty())?;
        let half = random.random_range(0..2);
        let mut named = |half: usize| Some(Mention { name: contrast.names[half].choose(random)?.clone(), ..parent });
        match relation {
            Relation::Equal => Some((named(half)?, named(half)?)),
            Relation::Narrower => Some((named(half)?, parent.clone())).filter(|_| contrast.are_kinds),
            _ => Some((named(half)?, named(1 - half)?)),
        }
    }

    /// `other fruit n.e.c.`, against `fruit`.
    fn residual(&self, random: &mut Random) -> Draw<'a> {
        let class = self.sampler.class(random)?;
        let parent = self.mention(*self.ontology[class].parents.choose(random)?, random);
        let name = contrasts::residual(&parent.name, random);
        (parent.language.is_empty() && name.contains(&parent.name))
            .then_some((Mention { name, language: "", class }, parent))
    }

    fn strangers(&self, random: &mut Random) -> Draw<'a> {
        let class = self.sampler.class(random)?;
        let mut other = self.mention(self.sampler.stranger(class, random)?, random);
        // Lists must not come to mean "broader" on their own.
        if random.random_bool(0.2) {
            let longer =
                self.with_sibling(&other, random).filter(|&(_, sibling)| self.sampler.are_strangers(class, sibling));
            other = longer.map_or(other, |(list, _)| list);
        }
        Some((self.mention(class, random), other))
    }
}
