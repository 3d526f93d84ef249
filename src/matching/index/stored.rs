//! An index as a part of an index file.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Entity, Index, Key, Vocabulary, key};
use crate::model::{Centre, StoredEmbeddings};
use crate::ontology::index_file::{self, IndexFile};
use crate::ontology::mentions::Mentions;
use crate::ontology::{Ontology, Source};
use crate::{Error, Result};

/// Goes up with every change to what an index holds, or to how that is worked out.
const VERSION: u32 = 1;

/// What must agree for a stored index to equal a new one.
#[derive(Serialize, Deserialize)]
struct Stamp<'a> {
    version: u32,
    /// Keys are hashes, and differ between 32-bit and 64-bit programs.
    probe: Key,
    embedder: Cow<'a, str>,
}

type Analysis = (Vec<Entity>, Vocabulary, Vec<(Key, u32)>, Centre, StoredEmbeddings);

fn stamp(embedder: &str) -> Stamp<'_> {
    Stamp { version: VERSION, probe: key("a name of some length"), embedder: embedder.into() }
}

impl<'a> Index<'a> {
    /// Writes the index file of `source`, whose ontology this is the index of.
    pub fn write(mut self, source: &Source, mentions: Option<Mentions>, embedder: &str, path: &Path) -> Result<()> {
        let embeddings: Vec<_> = self.embeddings_mut().map(std::mem::take).collect();
        let (places, rows) = StoredEmbeddings::of(embeddings.iter());
        let bearers = crate::sets::as_set(self.bearers.into_iter().collect());
        let analysis: Analysis = (self.entities, self.vocabulary, bearers, self.centre, places);
        index_file::write(path, source, mentions, &(stamp(embedder), analysis), &rows)
    }

    /// Refuses a file that another version or another embedder made.
    pub fn check(file: &IndexFile, embedder: &str) -> Result<()> {
        let (theirs, ours): (Stamp, _) = (file.analysis()?, stamp(embedder));
        if (theirs.version, theirs.probe) != (ours.version, ours.probe) {
            return Err(index_file::stale(&file.path));
        }
        if theirs.embedder != ours.embedder {
            let message = format!(
                "this index is stale: it was made with {}, and this run has {embedder}; give both the same --model and --precision",
                theirs.embedder
            );
            return Err(Error::content(&file.path, None, message));
        }
        Ok(())
    }

    /// The index in a file that has passed [`Index::check`]. Its embeddings stay in the file.
    pub fn read(ontology: &'a Ontology, file: &IndexFile) -> Result<Self> {
        let (_, (entities, vocabulary, bearers, centre, places)): (Stamp, Analysis) = file.analysis()?;
        let mut index =
            Self { ontology, entities, vocabulary, bearers: FxHashMap::from_iter(bearers), centre, is_list: false };
        let stored = places.mapped(file.bytes.clone(), file.vectors());
        index.embeddings_mut().zip(stored).for_each(|(place, embedding)| *place = embedding);
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use crate::matching::index::Draft;
    use crate::matching::index::Scope::Whole;
    use crate::ontology::{Ontology, Source};

    /// When this fails, raise `VERSION` or the index file's `FORMAT`, so that stored indexes are refused.
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn what_is_stored_changes_only_with_a_version() {
        let source = Source::from(Ontology::from_path("testcases/transport/source.rdf").unwrap());
        let index = Draft::new(&source.ontology, None, Whole).index;
        let bytes = postcard::to_stdvec(&(&source, index.entities, index.vocabulary)).unwrap();
        assert_eq!((super::VERSION, crc32fast::hash(&bytes)), (1, 2_256_196_513));
    }
}
