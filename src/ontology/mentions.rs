//! What the closure measure takes from one file. Unlike an ontology, it has `owl:Thing` and blank nodes.

use std::path::Path;

use oxrdf::vocab::rdfs;
use oxrdf::{Quad, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::index_file::IndexFile;
use super::syntax::Syntax;
use crate::files::Text;
use crate::sets::as_set;
use crate::{Error, Result};

const EQUIVALENT_CLASS: &str = "http://www.w3.org/2002/07/owl#equivalentClass";

#[derive(Serialize, Deserialize)]
pub struct Mentions {
    /// Every IRI, sorted.
    pub iris: Vec<String>,
    /// Each IRI or blank node with one that it is stated to be under. Blank nodes are numbered from `_:0`.
    pub below: Vec<[String; 2]>,
}

impl Mentions {
    pub fn from_path(path: &Path) -> Result<Self> {
        if let Some(file) = IndexFile::open(path)? {
            let refusal =
                "this index was made from a pipe, a list or named columns, which the closure measure cannot read";
            return file.mentions()?.ok_or_else(|| Error::content(path, None, refusal));
        }
        let (mut iris, mut below, mut blanks) = (FxHashSet::default(), Vec::new(), FxHashMap::default());
        let text = Text::open(path)?;
        Syntax::of(&text).read(text, &mut |Quad { subject, predicate, object, .. }| {
            let ends = [subject.into(), object];
            let mut name = |term: &Term| match term {
                Term::NamedNode(node) => Some(node.as_str().to_owned()),
                Term::BlankNode(node) => {
                    let next = blanks.len();
                    Some(format!("_:{}", blanks.entry(node.clone()).or_insert(next)))
                }
                Term::Literal(_) => None,
            };
            if (predicate == rdfs::SUB_CLASS_OF || predicate == EQUIVALENT_CLASS)
                && let [Some(lower), Some(upper)] = ends.each_ref().map(&mut name)
            {
                below.extend((predicate == EQUIVALENT_CLASS).then(|| [upper.clone(), lower.clone()]));
                below.push([lower, upper]);
            }
            let named = ends.into_iter().filter_map(|end| oxrdf::NamedNode::try_from(end).ok());
            iris.extend(named.chain([predicate]).map(oxrdf::NamedNode::into_string));
        })?;
        Ok(Self { iris: as_set(iris.into_iter().collect()), below })
    }
}
