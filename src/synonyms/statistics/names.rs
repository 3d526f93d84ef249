//! How alike the names of two properties are.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::model::{Embedder, Embedding, Engine, nearest};
use crate::ontology::{local_name, normalize};
use crate::sets::{as_set, shared};
use crate::synonyms::graph::statement::fingerprint;
use crate::synonyms::graph::{Graph, Property, PropertyId};

/// Meaning counts for this much, and spelling for the rest.
const MEANING_SHARE: f32 = 0.7;
const MOST_CHARACTERS: usize = 200;

struct Name {
    meaning: Embedding,
    trigrams: Vec<[char; 3]>,
    digits: String,
    /// The fingerprint of all but the digits.
    unnumbered: u64,
}

/// The names of a graph's properties, embedded. A code such as `P19` is no name.
pub struct Names(Vec<Option<Name>>);

impl Names {
    /// Loads the encoder only if the graph has names to read.
    pub fn new(graph: &Graph, engine: &Engine) -> Result<Self> {
        let texts = readable(graph.properties().iter().map(wording).collect());
        let count = texts.iter().flatten().count();
        log::info!("{count} properties have names in words");
        let mut meanings = match count {
            0 | 1 => Vec::new(),
            _ => Embedder::published(engine)?.embed(texts.iter().flatten().map(String::as_str))?,
        }
        .into_iter();
        let names = texts.iter().map(|text| {
            let text = text.as_ref()?;
            let (digits, rest): (String, String) = text.chars().partition(|c| c.is_numeric());
            Some(Name {
                meaning: meanings.next()?.0,
                trigrams: trigrams(text),
                digits,
                unnumbered: fingerprint(rest.trim()),
            })
        });
        Ok(Self(names.collect()))
    }

    /// Up to 1, where both have a name. Names such as `line1` and `line2` say nothing: they
    /// are alike whether the numbers count one thing or tell two apart.
    pub(super) fn similarity(&self, pair: [PropertyId; 2]) -> Option<f32> {
        let [Some(a), Some(b)] = pair.map(|id| &self.0[id as usize]) else { return None };
        if a.unnumbered == b.unnumbered && a.digits != b.digits {
            return None;
        }
        let spelling =
            shared(&a.trigrams, &b.trigrams).count() as f32 / ((a.trigrams.len() * b.trigrams.len()) as f32).sqrt();
        Some(MEANING_SHARE * a.meaning.cosine(&b.meaning) + (1.0 - MEANING_SHARE) * spelling)
    }

    /// For each property, those of the nearest names.
    pub(super) fn neighbours(&self, count: usize) -> Result<Vec<Vec<PropertyId>>> {
        let named = (0..).zip(&self.0).filter_map(|(id, name)| Some((id, name.as_ref()?.meaning.clone())));
        let (ids, meanings): (Vec<PropertyId>, Vec<_>) = named.unzip();
        let mut neighbours = vec![Vec::new(); self.0.len()];
        for (&id, found) in ids.iter().zip(nearest(&meanings, &meanings, count)?) {
            neighbours[id as usize] = found.into_iter().map(|position| ids[position]).collect();
        }
        Ok(neighbours)
    }
}

fn wording(property: &Property) -> String {
    let text = match &property.label {
        Some(label) => label.clone(),
        // Every step of a path, such as `/music/artist/genre`, is part of the name.
        None if property.iri.starts_with('/') => property.iri.replace(['/', '.'], " "),
        None => local_name(&property.iri),
    };
    normalize(&text).chars().take(MOST_CHARACTERS).collect()
}

/// Drops the codes: names that are largely digits, or that have no word but one that numbers them all.
fn readable(texts: Vec<String>) -> Vec<Option<String>> {
    let words = |text: &str| -> Vec<String> {
        as_set(text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3).map(String::from).collect())
    };
    let mut numbered = FxHashMap::<String, usize>::default();
    for word in texts.iter().filter(|text| text.contains(char::is_numeric)).flat_map(|text| words(text)) {
        *numbered.entry(word).or_default() += 1;
    }
    let count = texts.len();
    let is_readable = |text: &String| {
        let digits = text.chars().filter(|c| c.is_numeric()).count();
        let says_something = |word: &String| numbered.get(word).is_none_or(|uses| 2 * uses <= count);
        4 * digits < text.chars().count() && words(text).iter().any(says_something)
    };
    texts.into_iter().map(|text| Some(text).filter(is_readable)).collect()
}

/// Of the words run together, so that `birth place` meets `birthplace`.
fn trigrams(text: &str) -> Vec<[char; 3]> {
    let letters: Vec<_> = format!(" {} ", text.replace(' ', "")).chars().collect();
    as_set(letters.windows(3).map(|three| [three[0], three[1], three[2]]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_no_names() {
        let kept = |texts: &[&str]| {
            Vec::from_iter(readable(texts.iter().map(|&text| text.into()).collect()).into_iter().flatten())
        };
        assert_eq!(
            kept(&["p19", "ro 0002162", "3fa85fbc", "birth place", "leader2", "出生地"]),
            ["birth place", "leader2", "出生地"]
        );
        assert_eq!(kept(&["relation 1", "relation 2", "spouse"]), ["spouse"]);
    }
}
