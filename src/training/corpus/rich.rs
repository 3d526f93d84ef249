//! relata's own recipe: pairs as they look between two real taxonomies.

use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::pairs::PairSampler;
use super::wording::{any_name, in_context, list, other_name, reworded, separable_items};
use crate::alignment::{Label, Relation};
use crate::ontology::{ClassId, Ontology};
use crate::training::{Example, Random};

/// Longer names cost training time and are seldom met.
const LONGEST_NAME: usize = 56;
const SHARE_WITH_CONTEXT: f64 = 0.5;

/// A name for a class, and the class whose parents give it context.
type Mention = (String, ClassId);
type Draw = Option<(Mention, Mention)>;
type Kind<'a> = (u32, Label, fn(&Generator<'a>, &mut Random) -> Draw);

struct Generator<'a> {
    ontology: &'a Ontology,
    sampler: PairSampler<'a>,
}

/// Up to `count` distinct examples; fewer if the ontology runs out of them.
pub fn examples(ontology: &Ontology, count: usize, random: &mut Random) -> Vec<Example> {
    let generator = Generator { ontology, sampler: PairSampler::new(ontology) };
    let kinds: [Kind; 9] = [
        (10, Some(Relation::Equal), Generator::synonyms),
        (8, Some(Relation::Equal), Generator::same_name),
        (31, Some(Relation::Narrower), Generator::ancestor),
        (5, Some(Relation::Narrower), Generator::list_member),
        (3, Some(Relation::Narrower), Generator::list_item),
        (2, Some(Relation::Narrower), Generator::compound),
        (12, Some(Relation::PartOf), Generator::part),
        (12, Some(Relation::Cohyponym), Generator::siblings),
        (44, None, Generator::strangers),
    ];
    let mut seen = FxHashSet::default();
    let drawn = (0..10 * count).filter_map(|_| {
        let &(_, label, draw) = kinds.choose_weighted(random, |kind| kind.0).ok()?;
        let (first, second) = draw(&generator, random)?;
        let is_usable = first.0.len().max(second.0.len()) <= LONGEST_NAME
            && (label == Some(Relation::Equal) || first.0 != second.0);
        let with_context = random.random_bool(SHARE_WITH_CONTEXT);
        let [first, second] = [first, second].map(|(name, class)| {
            let name = reworded(&name, random);
            if with_context { in_context(&name, ontology, class, random) } else { name }
        });
        let example = Example::new(first, second, label);
        let example = if random.random() { example.mirrored() } else { example };
        (is_usable && seen.insert(example.clone())).then_some(example)
    });
    drawn.take(count).collect()
}

impl Generator<'_> {
    fn mention(&self, class: ClassId, random: &mut Random) -> Mention {
        (any_name(&self.ontology[class], random).into(), class)
    }

    /// A list of a class and a sibling, which is broader than either.
    fn with_sibling(&self, (name, class): &Mention, random: &mut Random) -> Option<(Mention, ClassId)> {
        let sibling = self.sampler.sibling(*class, random)?;
        Some(((list(&[name, &self.mention(sibling, random).0], random), *class), sibling))
    }

    fn synonyms(&self, random: &mut Random) -> Draw {
        let (name, class) = self.mention(self.sampler.class_with_synonyms(random)?, random);
        let other = other_name(&self.ontology[class], &name, random)?;
        Some(((name, class), (other.into(), class)))
    }

    fn same_name(&self, random: &mut Random) -> Draw {
        let mut mention = self.mention(self.sampler.class(random)?, random);
        if random.random_bool(0.1) {
            mention = self.with_sibling(&mention, random)?.0;
        }
        Some((mention.clone(), mention))
    }

    fn ancestor(&self, random: &mut Random) -> Draw {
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
    fn list_member(&self, random: &mut Random) -> Draw {
        let mut low = self.mention(self.sampler.class(random)?, random);
        let mut same = if random.random_bool(0.3) { self.mention(low.1, random) } else { low.clone() };
        if random.random_bool(0.25) {
            low = self.with_sibling(&low, random)?.0;
            same = low.clone();
        }
        Some((low, self.with_sibling(&same, random)?.0))
    }

    /// One item of a list that the source itself has.
    fn list_item(&self, random: &mut Random) -> Draw {
        (0..8).find_map(|_| {
            let (name, class) = self.mention(self.sampler.class(random)?, random);
            let item = separable_items(&name)?.choose(random)?.to_string();
            Some(((item, class), (name, class)))
        })
    }

    /// A made-up kind, with a modifier borrowed from a neighbour.
    fn compound(&self, random: &mut Random) -> Draw {
        let (name, class) = self.mention(self.sampler.class(random)?, random);
        let (neighbour, _) = self.mention(self.sampler.stranger(class, random)?, random);
        let modifier = neighbour.split_once(' ')?.0;
        let is_plain = modifier.chars().all(char::is_alphabetic) && !name.contains(modifier);
        is_plain.then(|| ((format!("{modifier} {name}"), class), (name.clone(), class)))
    }

    fn part(&self, random: &mut Random) -> Draw {
        let (part, whole) = self.sampler.part_and_whole(random)?;
        Some((self.mention(part, random), self.mention(whole, random)))
    }

    fn siblings(&self, random: &mut Random) -> Draw {
        let class = self.sampler.class(random)?;
        Some((self.mention(class, random), self.mention(self.sampler.sibling(class, random)?, random)))
    }

    fn strangers(&self, random: &mut Random) -> Draw {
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
