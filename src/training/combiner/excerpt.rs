//! Small sources as people keep them: a few dozen rows from all over a large taxonomy, with terse names of their own
//! and a line of description. No crosswalk at hand is like that.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::alignment::Relation::{Equal, Narrower};
use crate::alignment::{Alignment, Correspondence, Predicate};
use crate::ontology::words::{content_words, plural, singular};
use crate::ontology::{Annotation, AnnotationKind, ClassId, Link, Name, Ontology, OntologyBuilder};
use crate::sets::as_set;
use crate::training::Random;
use crate::training::corpus::wording::{any_name, elided, reworded, separable_items};
use crate::wordnet::WordNet;

const DEPARTMENTS: std::ops::Range<usize> = 3..12;
const ROWS_OF_DEPARTMENT: std::ops::Range<usize> = 2..9;
const FEWEST_ROWS: usize = 6;
/// The shares of the excerpts that have descriptions, and that have no hierarchy.
const DESCRIBED: f64 = 0.7;
const FLAT: f64 = 0.12;

/// How a row is worded.
struct Wording {
    name: String,
    /// Whether the name is only one item of the class's list, so that the row is narrower.
    is_item: bool,
    /// Whether the name alone does not tell what is meant.
    is_obscure: bool,
}

/// Each class as its own equivalent.
pub fn identity(ontology: &Ontology) -> Alignment {
    let own = ontology.classes().iter().filter(|class| !class.is_borrowed);
    own.map(|class| Correspondence::new(&class.iri, &class.iri, Equal, 1.0)).collect()
}

/// Some classes that the reference places, worded anew, with their part of the reference.
pub fn draw(ontology: &Ontology, reference: &Alignment, random: &mut Random) -> Option<(Ontology, Alignment)> {
    let cells = || reference.stated().filter_map(|cell| Some((ontology.find(&cell.source)?, cell)));
    let placed = cells().filter(|(_, cell)| matches!(cell.predicate.known(), Some(Equal | Narrower)));
    let placed = as_set(placed.map(|(class, _)| class).filter(|&class| !ontology[class].is_unnamed).collect());
    let (rows, is_described, is_flat) =
        (rows(ontology, &placed, random)?, random.random_bool(DESCRIBED), random.random_bool(FLAT));
    let (iri, mut builder, mut items) =
        (|class| format!("urn:excerpt:{class}"), OntologyBuilder::default(), BTreeMap::new());
    for &class in &rows {
        let parent = ontology.ancestors(class).find(|above| !is_flat && rows.contains(above));
        let wording = wording(ontology, class, parent, is_described, random);
        builder.class(&iri(class), [Name::new(&wording.name, 1.0)]);
        parent.into_iter().for_each(|parent| builder.link(&iri(class), Link::Parent, &iri(parent)));
        let description =
            is_described.then(|| description(ontology, class, &wording, random)).filter(|text| !text.is_empty());
        builder.annotate(&iri(class), description.map(|text| Annotation::new(AnnotationKind::Definition, &text)));
        items.insert(class, wording.is_item);
    }
    let cells = cells().filter_map(|(class, cell)| {
        let predicate = match (items.get(&class)?, cell.predicate.known()) {
            (false, _) => cell.predicate.clone(),
            (true, Some(Equal | Narrower)) => Predicate::Known(Narrower),
            (true, _) => Predicate::overlap(),
        };
        Some(Correspondence::stating(iri(class), cell.target.clone(), predicate, 1.0))
    });
    Some((builder.build(), cells.collect()))
}

/// A few departments, each with some of the classes below it, and now and then a level in between. Sorted.
fn rows(ontology: &Ontology, placed: &[ClassId], random: &mut Random) -> Option<Vec<ClassId>> {
    let mut rows = Vec::new();
    for _ in 0..random.random_range(DEPARTMENTS) {
        let first = *placed.choose(random)?;
        let department = ontology.ancestors(first).take(random.random_range(1..=3)).last().unwrap_or(first);
        let below =
            Vec::from_iter(ontology.descendants(department).filter(|class| placed.binary_search(class).is_ok()));
        let count = random.random_range(ROWS_OF_DEPARTMENT);
        for &class in below.choose_multiple(random, count).chain([&first]) {
            let parent = ontology[class].parents.first().filter(|_| random.random_bool(0.15));
            rows.extend(parent.into_iter().chain([&class, &department]));
        }
    }
    rows.retain(|&class| !ontology[class].is_unnamed);
    Some(as_set(rows)).filter(|rows| rows.len() >= FEWEST_ROWS)
}

fn synonym(words: &str, random: &mut Random) -> Option<String> {
    let all = Vec::from_iter(WordNet::built_in().synonyms_of(&singular(words)));
    all.choose(random).map(|word| if singular(words) == words { (*word).into() } else { plural(word) })
}

fn any_word<'a>(ontology: &'a Ontology, classes: &[ClassId], random: &mut Random) -> Option<&'a str> {
    content_words(ontology[*classes.choose(random)?].name()).choose(random).copied()
}

fn wording(
    ontology: &Ontology,
    class: ClassId,
    parent: Option<ClassId>,
    is_described: bool,
    random: &mut Random,
) -> Wording {
    let Name { text: name, language, .. } = any_name(&ontology[class], &ontology[class].names[0].language, random);
    let item = separable_items(name).filter(|_| ontology[class].children.is_empty() && random.random_bool(0.5));
    let item = item.and_then(|items| items.choose(random).copied());
    let (name, words) = (item.unwrap_or(name), content_words(item.unwrap_or(name)));
    // Without a description, more names must speak for themselves.
    let habit = random.random_range(0..if is_described { 20 } else { 36 });
    let changed = match (habit, &words[..]) {
        (0..=2, [_, .., head]) if is_described || parent.is_some() => Some((*head).into()),
        (3, [first, _]) => Some(plural(first)),
        (3..=4, [_, _, _, ..]) if is_described => {
            Some(Vec::from_iter(words.choose_multiple(random, 2).copied()).join(" "))
        }
        (5, _) => parent.and_then(|parent| elided(name, ontology[parent].name())),
        (6..=9, [.., head]) if language.is_empty() => synonym(name, random).or_else(|| {
            let other = synonym(head, random)?;
            Some(if random.random() { name.replace(head, &other) } else { other })
        }),
        // A word of the trade, which the target has in another sense.
        (10..=11, _) if is_described && item.is_none() => {
            any_word(ontology, &[random.random_range(ontology.ids())], random).map(plural)
        }
        _ => None,
    };
    let is_obscure = changed.is_some() && habit >= 10;
    Wording { name: changed.unwrap_or_else(|| reworded(name, language, random)), is_item: item.is_some(), is_obscure }
}

/// The class's definition, or some of: its name or a word of it, its kinds, a word of its parent, and stray words.
fn description(ontology: &Ontology, class: ClassId, wording: &Wording, random: &mut Random) -> String {
    let entry = &ontology[class];
    if let Some(definition) = entry.definition().filter(|_| !wording.is_item && random.random_bool(0.4)) {
        let words = definition.split(' ').filter(|_| random.random_bool(0.8));
        return Vec::from_iter(words.take(12)).join(" ");
    }
    let name = if wording.is_item { &wording.name } else { &any_name(entry, &entry.names[0].language, random).text };
    let (own, mut parts) = (content_words(name), Vec::<String>::new());
    let siblings = entry.parents.first().map_or(&[][..], |&parent| &ontology[parent].children);
    for _ in 0..random.random_range(0..3) {
        let anyone = [random.random_range(ontology.ids())];
        parts.extend(
            any_word(ontology, if random.random_bool(0.3) { siblings } else { &anyone }, random).map(String::from),
        );
    }
    let kinds = random.random_range(0..4);
    for &kind in entry.children.choose_multiple(random, kinds) {
        let kind = ontology[kind].name();
        parts.push(elided(kind, name).filter(|_| random.random()).unwrap_or_else(|| kind.into()));
    }
    match random.random_range(0..if wording.is_obscure { 6 } else { 10 }) {
        0..=3 => parts.push(name.clone()),
        4 => parts.push(synonym(name, random).unwrap_or_else(|| name.clone())),
        5 => parts.push(own[own.len() / 3..].join(" ")),
        6..=7 => parts.extend(own.choose(random).map(|word| (*word).into())),
        _ => {}
    }
    let purpose = any_word(ontology, &entry.parents, random).filter(|_| random.random_bool(0.35));
    let listed = if random.random() { parts.join(", ") } else { parts.join(" ") };
    purpose.map_or_else(|| listed.clone(), |word| format!("{listed} for {word}"))
}
