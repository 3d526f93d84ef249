//! Training pairs and their file format.

use std::path::Path;

use crate::alignment::{Label, Relation, label_symbol, parse_label};
use crate::ontology::normalize;
use crate::{Result, files};

/// The embedder's pairs come in runs of this many related classes, which stay together in a batch.
pub(crate) const RUN: usize = 4;

/// Two texts and how the first relates to the second.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Example {
    /// A name, perhaps followed by ` | ` and a parent's name.
    pub first: String,
    /// The same for the second class.
    pub second: String,
    /// The right answer.
    pub label: Label,
}

impl Example {
    pub(crate) fn new(first: impl Into<String>, second: impl Into<String>, label: Label) -> Self {
        Self { first: first.into(), second: second.into(), label }
    }

    pub(crate) fn mirrored(self) -> Self {
        Self { first: self.second, second: self.first, label: self.label.map(Relation::mirrored) }
    }
}

/// Reads lines of `first`, `second` and label, separated by tabs.
pub fn read_examples(path: &Path) -> Result<Vec<Example>> {
    let rows = files::read_rows(path, |[first, second, symbol]| {
        let label = parse_label(symbol)
            .ok_or_else(|| format!("`{symbol}` is not one of =, <, >, PartOf, HasA, Related and none"))?;
        Ok(Example::new(normalize(first), normalize(second), label))
    })?;
    Ok(rows.into_iter().flatten().collect())
}

pub(crate) fn write_examples(path: &Path, examples: &[Example]) -> Result<()> {
    let lines = examples
        .iter()
        .map(|Example { first, second, label }| format!("{first}\t{second}\t{}\n", label_symbol(*label)));
    files::write_atomically(path, String::from_iter(lines).as_bytes())
}
