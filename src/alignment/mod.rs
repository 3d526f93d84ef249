//! Alignments and their file formats.

mod fit;
mod predicate;
mod reason;
mod relation;
pub(crate) mod sssom;
mod statements;
mod turtle;
mod xml;

use std::path::Path;

use sha2::{Digest, Sha256};

pub use predicate::Predicate;
pub use reason::{Ground, Reason};
pub use relation::{LABELS, Label, Relation, label_symbol};
pub(crate) use relation::{label_index, parse_label};
pub use sssom::Provenance;

use crate::files::Text;
use crate::ontology::Ontology;
use crate::ontology::syntax::Syntax;
use crate::sets::as_set;
use crate::{Error, Result, files};

/// SSSOM's target for a source that nothing fits.
pub(crate) const NO_TERM: &str = "https://w3id.org/sssom/NoTermFound";

/// A way to write an alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The Alignment format.
    #[default]
    Xml,
    /// SSSOM/TSV.
    Sssom,
    /// OWL and SKOS statements.
    Turtle,
}

impl Format {
    /// SSSOM for `.tsv`, Turtle for `.ttl`, and the Alignment format for any other name.
    pub fn of_path(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("tsv") => Self::Sssom,
            Some("ttl") => Self::Turtle,
            _ => Self::Xml,
        }
    }
}

/// One cell of an alignment.
#[derive(Clone, Debug, PartialEq)]
pub struct Correspondence {
    /// The IRI on the source side.
    pub source: String,
    /// The IRI on the target side.
    pub target: String,
    /// How the source entity relates to the target entity.
    pub predicate: Predicate,
    /// From 0 to 1.
    pub confidence: f32,
    /// The evidence that decided it, the strongest first. Empty if it was read from a file.
    pub reasons: Vec<Reason>,
    /// The source's and the target's name that were most alike, unless those are the preferred ones.
    pub names: Option<Box<[String; 2]>>,
    /// What each row of SSSOM that states it says of its author, date and justification.
    pub provenance: Vec<Provenance>,
}

impl Correspondence {
    /// A correspondence with one of the six relations.
    pub fn new(source: &str, target: &str, relation: Relation, confidence: f32) -> Self {
        Self::stating(source.into(), target.into(), Predicate::Known(relation), confidence)
    }

    pub(crate) fn stating(source: String, target: String, predicate: Predicate, confidence: f32) -> Self {
        Self { source, target, predicate, confidence, reasons: Vec::new(), names: None, provenance: Vec::new() }
    }

    /// Says that nothing in the target fits a source entity.
    pub fn no_match(source: &str, confidence: f32) -> Self {
        Self::new(source, NO_TERM, Relation::Equal, confidence)
    }

    /// Whether it says that nothing fits.
    pub fn is_no_match(&self) -> bool {
        self.target == NO_TERM
    }

    pub(crate) fn is_stated(&self) -> bool {
        self.predicate.rejected().is_none() && !self.is_no_match()
    }

    /// The same statement with the sides swapped. A relation that relata does not know stays as it is.
    pub(crate) fn mirrored(mut self) -> Self {
        let predicate = self.predicate.known().map(Relation::mirrored).map_or(self.predicate, Predicate::Known);
        self.names.iter_mut().for_each(|names| names.reverse());
        Self { source: self.target, target: self.source, predicate, ..self }
    }

    /// The IRIs, by side.
    pub(crate) fn ends(&self) -> [&str; 2] {
        [&self.source, &self.target]
    }

    pub(crate) fn identity(&self) -> (&str, &str, &Predicate) {
        (&self.source, &self.target, &self.predicate)
    }
}

/// A set of correspondences, sorted by source, target and relation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    correspondences: Vec<Correspondence>,
    /// Whether it was read from statements, whose subjects may be of either side.
    is_undirected: bool,
}

impl Alignment {
    /// Reads the Alignment format, SSSOM, one of Bio-ML's tables, or SKOS and OWL statements in any syntax. The content
    /// tells which, not the file's name.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_text(Text::open(path.as_ref())?, path.as_ref())
    }

    pub(crate) fn from_text(text: Text, path: &Path) -> Result<Self> {
        let text = text.limited(files::LARGEST_TEXT)?;
        let refusal = || {
            Error::content(
                path,
                None,
                "not in the Alignment format, nor SSSOM with a column `subject_id`, nor statements that map",
            )
        };
        let (syntax, head) = (Syntax::of(&text), text.ahead());
        let is_alignment_xml = xml::is_alignment(head);
        if !is_alignment_xml && syntax != Syntax::Table && !head.trim().is_empty() && !sssom::may_open(head) {
            return statements::read(syntax, text)?.ok_or_else(refusal);
        }
        let text = text.into_string()?;
        let is_xml = text.trim_start().starts_with('<');
        match (!is_xml).then(|| sssom::separator(&text)).flatten() {
            Some(separator) => sssom::parse(&text, separator, path),
            None if is_xml || is_alignment_xml => xml::parse(&text, path),
            None if text.trim().is_empty() => Err(Error::content(path, None, "the file is empty")),
            None => Err(refusal()),
        }
    }

    /// The stated correspondences in the Alignment format, as MELT reads it.
    pub fn to_xml(&self) -> String {
        xml::write(self)
    }

    /// The stated correspondences in any format. The source and the target give names and kinds to the IRIs.
    pub fn to_text(&self, format: Format, ontologies: [&Ontology; 2]) -> Result<String> {
        let written = match format {
            Format::Xml => return Ok(self.to_xml()),
            Format::Sssom => sssom::write(self, ontologies),
            Format::Turtle => turtle::write(self, ontologies),
        };
        let text = written.and_then(|bytes| String::from_utf8(bytes).map_err(std::io::Error::other));
        text.map_err(|error| Error::Invalid(format!("cannot write the alignment: {error}")))
    }

    /// The correspondences other than rejections and those that say that nothing fits. No rejection is ever written,
    /// since MELT and other tools take even a negated row for a mapping.
    pub fn stated(&self) -> impl Iterator<Item = &Correspondence> {
        self.correspondences.iter().filter(|cell| cell.is_stated())
    }

    /// The same, with each `skos:closeMatch` as the overlap that a mapping writes that way.
    #[must_use]
    pub fn with_close_matches_as_overlaps(mut self) -> Self {
        let close = Predicate::overlap().iri();
        for cell in self.correspondences.iter_mut().filter(|cell| cell.is_stated() && cell.predicate.iri() == close) {
            cell.predicate = Predicate::overlap();
        }
        self.correspondences.into_iter().collect()
    }

    /// The cells that say that nothing fits a source entity. Only SSSOM can hold them.
    pub fn no_matches(&self) -> impl Iterator<Item = &Correspondence> {
        self.correspondences.iter().filter(|cell| cell.is_no_match())
    }

    /// The stated correspondences as an alignment of their own, to be scored.
    #[must_use]
    pub fn without_rejections(&self) -> Self {
        Self { correspondences: self.stated().cloned().collect(), ..*self }
    }

    /// Leaves out what another alignment states.
    #[must_use]
    pub fn without(mut self, other: &Self) -> Self {
        self.correspondences.retain(|cell| other.find(cell).is_none());
        self
    }

    /// The cell that says the same as another.
    pub(crate) fn find(&self, cell: &Correspondence) -> Option<&Correspondence> {
        let found = self.correspondences.binary_search_by(|own| own.identity().cmp(&cell.identity()));
        found.ok().map(|position| &self.correspondences[position])
    }

    /// The same statements with the sides swapped.
    pub(crate) fn mirrored(&self) -> Self {
        self.correspondences.iter().cloned().map(Correspondence::mirrored).collect()
    }

    /// The correspondences, in order.
    pub fn correspondences(&self) -> &[Correspondence] {
        &self.correspondences
    }
}

impl FromIterator<Correspondence> for Alignment {
    /// Of cells that say the same, the most confident stays, with the provenance of all.
    fn from_iter<I: IntoIterator<Item = Correspondence>>(cells: I) -> Self {
        let mut correspondences = Vec::from_iter(cells);
        correspondences.sort_by(|a, b| a.identity().cmp(&b.identity()).then(b.confidence.total_cmp(&a.confidence)));
        correspondences.dedup_by(|later, kept| {
            let is_same = later.identity() == kept.identity();
            kept.provenance.extend(later.provenance.drain(..if is_same { later.provenance.len() } else { 0 }));
            is_same
        });
        correspondences.iter_mut().for_each(|cell| cell.provenance = as_set(std::mem::take(&mut cell.provenance)));
        Self { correspondences, is_undirected: false }
    }
}

/// Reads `0.5`, `0,5` or `50%`. No number means no doubt.
pub(crate) fn parse_confidence(text: &str) -> Option<f32> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent.trim_end(), 100.0));
    let number = if text.is_empty() { Some(1.0) } else { number.replace(',', ".").parse().ok() };
    number.filter(|number: &f32| number.is_finite()).map(|number| number / whole)
}

/// Names a set of mappings by its content.
pub(crate) fn fingerprint(content: &[u8]) -> String {
    files::hexadecimal(&Sha256::digest(content)[..16])
}
