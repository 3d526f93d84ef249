//! Matching tasks with a known answer, made of branches that the classifier was not trained on. Each side is
//! another author's taxonomy of the same classes.

mod author;
mod identifiers;
mod reference;
mod truth;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use self::author::Style;
use self::truth::Truth;
use super::wording::preferred;
use crate::alignment::Alignment;
use crate::matching::pairs::Side;
use crate::ontology::{Class, Ontology};
use crate::training::Random;

/// A language for each side, as often as the names have it. If any is foreign, one side's mostly is.
fn drawn_languages<'a>(ontology: &'a Ontology, random: &mut Random) -> Option<[&'a str; 2]> {
    let names = ontology.classes().iter().flat_map(|class| &class.names);
    let foreign: Vec<_> = names.map(|name| name.language.as_str()).filter(|language| !language.is_empty()).collect();
    let Some(&first) = foreign.choose(random).filter(|_| random.random_bool(0.8)) else { return Some([""; 2]) };
    let mut languages = [first, [first, first, "", "", "", *foreign.choose(random)?][random.random_range(0..6)]];
    languages.shuffle(random);
    Some(languages)
}

/// Two ontologies and their complete reference, if the held-out classes are enough for that.
pub fn generate(held_out: &Ontology, random: &mut Random) -> Option<([Ontology; 2], Alignment)> {
    let languages = drawn_languages(held_out, random)?;
    // Where a source is translated only in part, both sides keep to that part.
    let is_spoken = |class: &Class| languages.iter().all(|&language| preferred(class, language).language == language);
    let spoken =
        held_out.subset(|class| held_out.descendants(class).chain([class]).any(|class| is_spoken(&held_out[class])));
    let size = *[12, 25, 50, 120, 350, 350].choose(random)?;
    let truth = Truth::draw(&spoken, size, languages, random)?;
    let coarse_side = Side::BOTH.get(random.random_range(0..if size < 100 { 6 } else { 3 })).copied();
    // Two releases of one taxonomy, or two short lists by like minds, differ in little.
    let is_tidy = coarse_side.is_none() && random.random_bool(if size < 100 { 0.6 } else { 0.25 });
    let mut sides = Side::BOTH.map(|side| {
        let style = if is_tidy { Style::tidy(random) } else { Style::draw(Some(side) == coarse_side, random) };
        author::write(&truth, side, languages[side], &style, random)
    });
    identifiers::add(&truth, &mut sides, random);
    let reference = reference::of(&truth, &sides, random);
    (!reference.correspondences().is_empty()).then(|| (sides.each_ref().map(|side| author::ontology(side)), reference))
}
