//! WordNet's own files, as its manual page `wndb(5)` describes them.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::ontology::{Annotation, AnnotationKind, Link, Name, Ontology, OntologyBuilder};
use crate::{Error, Result, files};

/// People, places and Latin taxa are a third of the nouns, and are seldom classes.
pub const PROPER_NAME: f32 = 0.15;

/// Reads the nouns as an ontology. A name's weight tells how likely a reader is to know the word
/// and to take it in this sense.
pub fn read(folder: &Path) -> Result<Ontology> {
    let senses = senses(folder)?;
    let path = folder.join("data.noun");
    let mut builder = OntologyBuilder::default();
    for (number, line) in entries(&files::read_text(&path)?) {
        add_synset(line, &senses, &mut builder)
            .ok_or_else(|| Error::content(&path, Some(number), "not a WordNet synset"))?;
    }
    Ok(builder.build())
}

/// The numbered lines after the licence, which is indented.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with(' ') && !line.is_empty())
}

pub fn iri(offset: &str) -> String {
    format!("urn:wordnet:{offset}")
}

/// The weight of each word in each of its synsets.
type Senses = FxHashMap<(String, String), f32>;

fn senses(folder: &Path) -> Result<Senses> {
    const UNTAGGED_WORD: f32 = 0.4;
    let counts = files::read_text(&folder.join("cntlist.rev"))?;
    let counts = counts.lines().filter_map(|line| {
        let [key, sense, count] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(((key.split_once("%1:")?.0, sense.parse().ok()?), count.parse().ok()?))
    });
    let counts: FxHashMap<(&str, usize), f32> = counts.collect();
    let mut senses = Senses::default();
    for (_, line) in entries(&files::read_text(&folder.join("index.noun"))?) {
        let word = line.split(' ').next().unwrap_or_default();
        let offsets = line.split(' ').skip(1).filter(|field| field.len() == 8).zip(1..);
        // Senses are listed commonest first, which stands in where there are no counts.
        let uses =
            offsets.map(|(offset, rank)| (offset, counts.get(&(word, rank)).unwrap_or(&0.0) + 2.0 / rank as f32));
        let most = uses.clone().map(|(_, uses)| uses).fold(0.0, f32::max);
        let familiarity = if counts.contains_key(&(word, 1)) { 1.0 } else { UNTAGGED_WORD };
        senses.extend(uses.map(|(offset, uses)| ((word.into(), offset.into()), familiarity * uses / most)));
    }
    Ok(senses)
}

/// One line of a data file.
pub(super) struct Entry<'a> {
    pub offset: &'a str,
    pub words: Vec<&'a str>,
    /// Each has its symbol, the other synset's offset and part of speech, and the numbers of the two words.
    pub pointers: Vec<[&'a str; 4]>,
    definition: &'a str,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (fields, gloss) = line.split_once(" | ").unwrap_or((line, ""));
        let fields: Vec<_> = fields.split(' ').collect();
        let (words, pointers) = fields.get(4..)?.split_at_checked(2 * usize::from_str_radix(fields[3], 16).ok()?)?;
        Some(Self {
            offset: fields[0],
            words: words.iter().step_by(2).copied().collect(),
            pointers: pointers.get(1..)?.as_chunks().0.to_vec(),
            // Examples follow in quotes.
            definition: gloss.split("; \"").next()?,
        })
    }
}

fn add_synset(line: &str, senses: &Senses, builder: &mut OntologyBuilder) -> Option<()> {
    let Entry { offset, words, pointers, definition } = Entry::parse(line)?;
    let names = words.iter().map(|word| {
        let weight = senses.get(&(word.to_lowercase(), offset.into())).unwrap_or(&1.0);
        Name::new(
            &word.to_lowercase(),
            if word.starts_with(char::is_uppercase) { PROPER_NAME * weight } else { *weight },
        )
    });
    builder.class(&iri(offset), names);
    builder.annotate(&iri(offset), [Annotation::new(AnnotationKind::Definition, definition)]);
    for pointer in pointers {
        match pointer {
            ["@" | "@i", other, "n", _] => builder.link(&iri(offset), Link::Parent, &iri(other)),
            ["#p", other, "n", _] => builder.link(&iri(offset), Link::Whole, &iri(other)),
            _ => {}
        }
    }
    Some(())
}
