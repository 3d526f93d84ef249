//! The many ways in which taxonomies write one class.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::model::CONTEXT_MARK;
use crate::ontology::words::{content_words, list_items, plural, singular};
use crate::ontology::{Class, ClassId, Name, Ontology};
use crate::training::Random;
use crate::wordnet::WordNet;

/// Any of a class's names, the likelier ones more often; in `language` if it has one in that.
pub fn any_name<'a>(class: &'a Class, language: &str, random: &mut Random) -> &'a Name {
    draw_name(class, |name| name.language == language, random)
        .or_else(|| draw_name(class, |_| true, random))
        .unwrap_or(&class.names[0])
}

/// A class's first name in `language`, or else its first.
pub fn preferred<'a>(class: &'a Class, language: &str) -> &'a Name {
    class.names.iter().find(|name| name.language == language).unwrap_or(&class.names[0])
}

pub fn draw_name<'a>(class: &'a Class, is_wanted: impl Fn(&Name) -> bool, random: &mut Random) -> Option<&'a Name> {
    let names: Vec<_> = class.names.iter().filter(|name| is_wanted(name)).collect();
    names.choose_weighted(random, |name| name.weight.powi(2)).ok().copied()
}

fn and(language: &str) -> &'static str {
    match language {
        "" => " and ",
        "de" => " und ",
        "fr" => " et ",
        _ => ", ",
    }
}

/// Joins names as `a, b & c` or the like, in any order.
pub fn list(names: &[&str], language: &str, random: &mut Random) -> String {
    let mut items: Vec<_> = names.iter().flat_map(|name| list_items(name)).collect();
    items.shuffle(random);
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            let conjunction = [" & ", " & ", and(language), and(language), ", "][random.random_range(0..5)];
            format!("{}{conjunction}{last}", rest.join(", "))
        }
        _ => names.concat(),
    }
}

/// The items of a list that can stand alone: in `coffee & tea makers` the first cannot.
pub fn separable_items(name: &str) -> Option<Vec<&str>> {
    let items = list_items(name);
    let stands_alone = |item: &&str| item.ends_with('s') || items.iter().all(|item| !item.contains(' '));
    (items.len() > 1 && items.iter().all(stands_alone)).then_some(items)
}

/// The same meaning in another number, word order, conjunction or spelling.
pub fn reworded(name: &str, language: &str, random: &mut Random) -> String {
    if !language.is_empty() {
        // IRIs and old files have no letters beyond ASCII.
        return match (random.random_range(0..10), language) {
            (0..=2, "de") => [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ß", "ss")]
                .iter()
                .fold(name.into(), |name, (from, to)| name.replace(from, to)),
            (3..=5, _) => name.replace(" & ", and(language)),
            _ => name.into(),
        };
    }
    if let Some(items) = separable_items(name) {
        return if random.random_bool(0.5) { list(&items, language, random) } else { name.into() };
    }
    match (random.random_range(0..20), name.split_once(" of ")) {
        (0..=5, Some((head, modifier))) => format!("{} {head}", modifier.trim_start_matches("the ")),
        (0..=4, None) => plural(name),
        (5..=7, None) => singular(name),
        (8..=14, _) if name.contains(" & ") => name.replace(" & ", " and "),
        _ => name.into(),
    }
}

/// A name without the words that its parent already has: `cocktail` under `dresses`.
pub fn elided(name: &str, parent: &str) -> Option<String> {
    let known: Vec<_> = content_words(parent).into_iter().map(singular).collect();
    let rest: Vec<_> = name.split(' ').filter(|word| !known.contains(&singular(word))).collect();
    let is_whole = |word: &&str| !content_words(&format!("{word} x")).starts_with(&["x"]);
    let is_shorter = rest.len() < name.split(' ').count();
    (is_shorter && rest.first().is_some_and(is_whole) && rest.last().is_some_and(is_whole)).then(|| rest.join(" "))
}

/// A name followed by a parent's. Another taxonomy would often file the class elsewhere, so the
/// context is now and then a grandparent or an uncle.
pub fn in_context(name: &str, language: &str, ontology: &Ontology, class: ClassId, random: &mut Random) -> String {
    let Some(&parent) = ontology[class].parents.choose(random) else { return name.into() };
    let parent_name = &preferred(&ontology[parent], language).text;
    if random.random_bool(0.4)
        && let Some(short) = elided(name, parent_name)
    {
        return format!("{short}{CONTEXT_MARK}{parent_name}");
    }
    // Directories file `oak tables` as `oak` under `tables`, or as `tables` under `oak`.
    if let [modifier, head] = name.split(' ').collect::<Vec<_>>()[..]
        && list_items(name).len() == 1
        && random.random_bool(0.08)
    {
        return if random.random() { [modifier, head] } else { [head, modifier] }.join(CONTEXT_MARK);
    }
    let grandparent = ontology[parent].parents.choose(random).copied();
    let context = match random.random_range(0..20) {
        0..=2 => return name.into(),
        3..=7 => grandparent,
        8 => grandparent.and_then(|grandparent| ontology[grandparent].children.choose(random).copied()),
        9 => ontology.ancestors(class).nth(2),
        _ => None,
    };
    let context = any_name(&ontology[context.unwrap_or(parent)], language, random);
    format!("{name}{CONTEXT_MARK}{}", reworded(&context.text, &context.language, random))
}

/// A name as another author might put it: with a word more or less, another ending or another spelling.
pub fn paraphrased(name: &str, language: &str, ontology: &Ontology, class: ClassId, random: &mut Random) -> String {
    let mut words: Vec<String> = name.split(' ').map(String::from).collect();
    let place = random.random_range(0..words.len());
    let is_long = words[place].len() > 5 && words[place].bytes().all(|byte| byte.is_ascii_lowercase());
    let parent = ontology[class]
        .parents
        .first()
        .and_then(|&parent| content_words(&preferred(&ontology[parent], language).text).pop());
    match (random.random_range(0..4), parent) {
        (0, _) if is_long => {
            let stem = words[place].len() - random.random_range(1..=2);
            words[place].replace_range(stem.., ["al", "ic", "ar", "ous", "eal", "ing"][random.random_range(0..6)]);
        }
        (1, _) if is_long => {
            let letter = random.random_range(2..words[place].len());
            words[place].remove(letter);
        }
        (2, _) if words.len() > 2 && place + 1 < words.len() => drop(words.remove(place)),
        (_, Some(head)) if !name.contains(&singular(head)) => words.push(head.into()),
        _ => words.rotate_right(1),
    }
    let text = words.join(" ");
    // A shorter name may be another class's.
    let is_taken = ontology.classes().iter().flat_map(|class| &class.names).any(|name| name.text == text);
    if is_taken { name.into() } else { text }
}

/// For a `share` of the words that several names have, a WordNet synonym that none has.
pub fn substitutes<'a>(ontology: &'a Ontology, share: f64, random: &mut Random) -> BTreeMap<&'a str, &'static str> {
    const COMMON: usize = 3;
    let mut uses = BTreeMap::<_, usize>::new();
    ontology
        .classes()
        .iter()
        .flat_map(|class| content_words(class.name()))
        .for_each(|word| *uses.entry(word).or_default() += 1);
    let chosen = uses.iter().filter(|&(_, &count)| count >= COMMON).filter_map(|(&word, _)| {
        let synonyms: Vec<_> = WordNet::built_in()
            .synonyms_of(&singular(word))
            .filter(|other| !uses.contains_key(other) && !other.contains(' '))
            .collect();
        Some((word, *synonyms.choose(random).filter(|_| random.random_bool(share))?))
    });
    chosen.collect()
}

/// A name for a kind of `parent` that has to do with the class called `name`.
pub fn named_after(name: &str, parent: &str, random: &mut Random) -> String {
    let (name, head) = (singular(name), content_words(parent).pop().map(singular).unwrap_or_default());
    let derived = format!("{}{}", name.trim_end_matches('e'), ["ing", "er", "ed", "ion"][random.random_range(0..4)]);
    match random.random_range(0..6) {
        0 => name,
        1 => derived,
        2 | 3 => format!("{derived} {head}"),
        _ => format!("{name} {head}"),
    }
}
