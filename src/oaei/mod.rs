//! A matching request as MELT makes it, over HTTP or on the command line.

mod input;
mod parameters;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use input::{Input, file_url};

use crate::Result;
use crate::alignment::{Alignment, Correspondence, Ground};
use crate::matching::{Matcher, RelationKind};
use crate::ontology::{EntityKind, Ontology, Reader};

/// The inputs of one match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// An ontology.
    pub source: Input,
    /// The other ontology.
    pub target: Input,
    /// Trusted pairs.
    pub input_alignment: Option<Input>,
    /// MELT's parameters, in JSON or YAML.
    pub parameters: Option<Input>,
}

/// A request whose inputs have been read.
pub struct Inputs {
    /// The source and the target.
    pub ontologies: [Ontology; 2],
    /// The input alignment, or an empty one.
    pub trusted: Alignment,
    /// The relations to look for.
    pub kinds: Vec<RelationKind>,
    /// The kinds of entity that the parameters rule out.
    pub unwanted: Vec<EntityKind>,
}

impl Inputs {
    /// Matches the ontologies. Of the unwanted kinds of entity, only the input alignment's cells stay.
    pub fn align(&self, matcher: &Matcher) -> Result<Alignment> {
        let [source, target] = &self.ontologies;
        let found = matcher.extend(source, target, &self.trusted, &self.kinds)?;
        let is_wanted = |cell: &&Correspondence| {
            cell.reasons.iter().any(|reason| reason.ground == Ground::Trusted)
                || source.entity(&cell.source).is_none_or(|(kind, _)| !self.unwanted.contains(&kind))
        };
        Ok(found.correspondences().iter().filter(is_wanted).cloned().collect())
    }
}

impl Request {
    /// Reads the inputs. Downloads go to `folder`, each of `limit` bytes at most, and import nothing.
    pub fn read(&self, reader: &Reader, kinds: &[RelationKind], folder: &Path, limit: u64) -> Result<Inputs> {
        let are_local = matches!((&self.source, &self.target), (Input::File(_), Input::File(_)));
        let reader = if are_local { reader.clone() } else { reader.clone().untrusted() };
        let local = |input: &Input, name| input.to_local(&folder.join(name), limit);
        let ontologies = reader.read_both(&local(&self.source, "source")?, &local(&self.target, "target")?)?;
        let trusted = self.input_alignment.as_ref().map(|input| Alignment::from_path(local(input, "inputAlignment")?));
        let unwanted = self.parameters.iter().flat_map(|input| {
            local(input, "parameters").and_then(|path| parameters::unwanted(&path)).unwrap_or_else(|error| {
                log::warn!("the parameters are ignored: {error}");
                Vec::new()
            })
        });
        Ok(Inputs {
            ontologies,
            trusted: trusted.transpose()?.unwrap_or_default(),
            kinds: kinds.into(),
            unwanted: unwanted.collect(),
        })
    }
}
