//! The properties' representations, and their file.

use std::collections::BTreeMap;
use std::path::Path;

use crate::files::Text;
use crate::synonyms::graph::{Graph, PropertyId};
use crate::synonyms::tsv;
use crate::{Error, Result};

const HEADING: &str = "# relata vectors, format ";
const FORMAT: u32 = 1;

/// All the parameters that an embedding has for each property, end to end. Sorted by property.
pub struct Vectors(pub(super) Vec<(PropertyId, Vec<f32>)>);

impl Vectors {
    /// Reads what [`Vectors::to_tsv`] writes. Another tool's vectors may lack the first line.
    pub fn from_path(graph: &Graph, path: impl AsRef<Path>) -> Result<Self> {
        let (mut vectors, mut width) = (BTreeMap::new(), None);
        Text::open(path.as_ref())?.for_each_line(|line| {
            if let Some(format) = line.trim_matches(['"', '\t']).strip_prefix(HEADING) {
                let is_known = format.trim().parse().is_ok_and(|format: u32| format <= FORMAT);
                return is_known
                    .then_some(())
                    .ok_or(format!("format {format} is from a newer relata; upgrade to open it"));
            }
            let mut cells = tsv::cells(line).map(tsv::unquoted);
            let Some(iri) = cells.next() else { return Ok(()) };
            let id = graph.require(tsv::unguarded(&iri))?;
            let vector = cells.map(|cell| tsv::number(&cell)).collect::<Result<Vec<_>, _>>()?;
            let width = *width.get_or_insert(vector.len().max(1));
            if vector.len() != width {
                return Err(format!("expected {width} numbers, found {}", vector.len()));
            }
            vectors.insert(id, vector).map_or(Ok(()), |_| Err(format!("`{iri}` has a vector already")))
        })?;
        if vectors.is_empty() {
            return Err(Error::content(path.as_ref(), None, "the file holds no vectors"));
        }
        Ok(Self(Vec::from_iter(vectors)))
    }

    /// The vector of a property, if it has one.
    pub fn get(&self, property: PropertyId) -> Option<&[f32]> {
        self.0.binary_search_by_key(&property, |(id, _)| *id).ok().map(|position| &*self.0[position].1)
    }

    /// A line that gives the format, then a row for each property: its IRI and its numbers.
    pub fn to_tsv(&self, graph: &Graph) -> String {
        let rows = self.0.iter().map(|(id, vector)| {
            format!("{}{}\n", tsv::guarded(&graph[*id].iri), String::from_iter(vector.iter().map(|x| format!("\t{x}"))))
        });
        format!("{HEADING}{FORMAT}\n{}", String::from_iter(rows))
    }
}
