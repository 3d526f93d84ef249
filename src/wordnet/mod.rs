//! WordNet's nouns: its own files, and the extract that is built in.

pub mod database;

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// WordNet's licence, then a synset on each line. `models/wordnet/extract` makes it.
const EXTRACT: &[u8] = include_bytes!("../../models/wordnet/synonyms.tsv.gz");

/// The words of each common noun synset that has several.
pub fn synonyms() -> Result<Vec<Vec<String>>> {
    let mut text = String::new();
    let unpacked = flate2::read::GzDecoder::new(EXTRACT).read_to_string(&mut text);
    unpacked.map_err(Error::reading(Path::new("the built-in WordNet extract")))?;
    Ok(database::entries(&text).map(|(_, line)| line.split('\t').map(crate::ontology::normalize).collect()).collect())
}
