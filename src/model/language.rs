//! Which built-in model suits some names. Language tags are often wrong or absent, so the words decide.

use crate::ontology::Ontology;
use crate::ontology::words::singular;
use crate::wordnet::WordNet;

/// WordNet has over half of the words of English names, even in medicine, and under a quarter of German,
/// French or Spanish ones.
const LEAST_KNOWN: f32 = 0.4;
/// A few unknown words, such as brands, are not yet another language.
const BENEFIT_OF_DOUBT: usize = 2;
const SAMPLE: usize = 2000;

/// Whether the classes of both ontologies are mostly named in English.
pub(crate) fn are_english(ontologies: [&Ontology; 2]) -> bool {
    ontologies.iter().all(|ontology| {
        is_english(ontology.classes().iter().map(|class| if class.is_unnamed { "" } else { class.name() }))
    })
}

/// Whether names, as [`normalize`](crate::ontology::normalize) gives them, are mostly English.
pub fn is_english<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let step = names.len() / SAMPLE + 1;
    let words = names.step_by(step).flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
    // Short words and codes belong to no language.
    let words = words.filter(|word| word.len() > 3 && word.chars().all(char::is_alphabetic));
    let (mut known, mut all) = (BENEFIT_OF_DOUBT, BENEFIT_OF_DOUBT);
    for word in words {
        known += usize::from([word, &singular(word)].iter().any(|word| !WordNet::built_in().senses(word).is_empty()));
        all += if word.is_ascii() { 1 } else { BENEFIT_OF_DOUBT };
    }
    known as f32 >= LEAST_KNOWN * all as f32
}
