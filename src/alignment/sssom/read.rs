//! SSSOM as tools write it and as spreadsheets save it again: padded, quoted, and with any separator.

use std::collections::BTreeMap;
use std::path::Path;

use csv::StringRecord;

use crate::alignment::vocabulary::namespace;
use crate::alignment::{Alignment, Correspondence, LONGEST_NAMESPACE, Predicate, parse_confidence};
use crate::{Error, Result, files};

const SUBJECT: &str = "subject_id";
const NO_TERM: &str = "https://w3id.org/sssom/NoTermFound";

fn is_named(field: &str, column: &str) -> bool {
    field.trim().trim_matches('"').replace(' ', "_").eq_ignore_ascii_case(column)
}

/// What separates the columns, if the text has SSSOM's header.
pub fn separator(text: &str) -> Option<char> {
    let mut lines = text.lines().filter(|line| !line.trim_start_matches('"').starts_with('#'));
    lines.find_map(|line| ['\t', ',', ';'].into_iter().find(|&c| line.split(c).any(|field| is_named(field, SUBJECT))))
}

pub fn parse(text: &str, separator: char, path: &Path) -> Result<Alignment> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut yaml, mut table) = (String::new(), None);
    let (mut cells, mut skipped) = (Vec::new(), 0);
    for record in reader.records() {
        let record = record.map_err(|error| Error::content(path, None, error))?;
        let fault = |message| {
            // A record's position is before the blank lines that lead up to it.
            let offset = record
                .position()
                .map(|position| text.len() - text[position.byte() as usize..].trim_start_matches('\n').len());
            Error::content(path, offset.map(|offset| files::line_at(text, offset)), message)
        };
        let is_comment = record.get(0).is_some_and(|first| first.starts_with('#'));
        match &table {
            None if is_comment => {
                let line = Vec::from_iter(&record).join(&separator.to_string());
                yaml.extend([line[1..].trim_end_matches(separator), "\n"]);
            }
            None if record.iter().any(|field| is_named(field, SUBJECT)) => {
                table = Some(Table::new(&record, separator, curie_map(&yaml, path)?).map_err(fault)?);
            }
            Some(table) if !is_comment && record.iter().any(|field| !field.trim().is_empty()) => {
                match table.read(&record).map_err(fault)? {
                    Some(cell) => cells.push(cell),
                    None => skipped += 1,
                }
            }
            _ => {}
        }
    }
    if table.is_none() {
        return Err(Error::content(path, None, "the header of the table is inside quotes that were never closed"));
    }
    if skipped > 0 {
        log::warn!("{}: {skipped} rows map a literal or no term, and are left out", path.display());
    }
    Ok(cells.into_iter().collect())
}

#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
struct Namespace(String);

impl TryFrom<String> for Namespace {
    type Error = String;

    fn try_from(iri: String) -> Result<Self, String> {
        let fits = iri.len() <= LONGEST_NAMESPACE;
        fits.then_some(Self(iri)).ok_or_else(|| format!("a namespace is over the limit of {LONGEST_NAMESPACE} bytes"))
    }
}

/// The prefixes, or why they cannot be read. That matters only if a row needs one.
type CurieMap = Result<BTreeMap<String, Namespace>, String>;

fn curie_map(embedded: &str, path: &Path) -> Result<CurieMap> {
    #[derive(serde::Deserialize)]
    struct Metadata {
        curie_map: Option<BTreeMap<String, Namespace>>,
    }

    let path = files::local_path(path)?;
    let mut external = ["yml", "sssom.yml", "yaml"].into_iter().map(|extension| path.with_extension(extension));
    let external = external.find(|file| embedded.is_empty() && file.is_file()).map(|file| files::read_text(&file));
    let metadata = serde_norway::from_str::<Option<Metadata>>(external.transpose()?.as_deref().unwrap_or(embedded));
    Ok(metadata
        .map(|metadata| metadata.and_then(|metadata| metadata.curie_map).unwrap_or_default())
        .map_err(|error| format!("cannot read the curie_map from the YAML above the header: {error}")))
}

struct Table {
    /// The columns of the subject, the predicate and the object.
    statement: [usize; 3],
    types: [Option<usize>; 2],
    modifier: Option<usize>,
    confidence: Option<usize>,
    width: usize,
    separator: char,
    prefixes: CurieMap,
}

impl Table {
    fn new(header: &StringRecord, separator: char, prefixes: CurieMap) -> Result<Self, String> {
        let column = |name| header.iter().position(|field| is_named(field, name));
        let required = |name| column(name).ok_or(format!("the header has no column `{name}`"));
        Ok(Self {
            statement: [required(SUBJECT)?, required("predicate_id")?, required("object_id")?],
            types: ["subject_type", "object_type"].map(column),
            modifier: column("predicate_modifier"),
            confidence: column("confidence"),
            width: header.len(),
            separator,
            prefixes,
        })
    }

    /// The row's cell, unless it maps something that is not an entity.
    fn read(&self, row: &StringRecord) -> Result<Option<Correspondence>, String> {
        let field = |column: Option<usize>| column.and_then(|column| row.get(column)).unwrap_or_default().trim();
        if row.iter().skip(self.width).any(|field| !field.trim().is_empty()) {
            return Err(format!("this row has {} fields, but the header has {}", row.len(), self.width));
        }
        // A stray quote swallows the rows up to the next one.
        if row.iter().any(|field| field.contains('\n') && field.matches(self.separator).count() + 1 >= self.width) {
            return Err("a quote opens in this row and runs on into the next rows; close it".into());
        }
        if self.types.into_iter().any(|column| field(column) == "rdfs literal") {
            return Ok(None);
        }
        let [subject, predicate, object] = self.statement.map(|column| field(Some(column)));
        if [subject, predicate, object].contains(&"") {
            return Err("a row needs a subject_id, a predicate_id and an object_id".into());
        }
        let (source, target) = (self.expand(subject)?, self.expand(object)?);
        let predicate =
            Predicate::parse(&if predicate.contains(':') { self.expand(predicate)? } else { predicate.into() });
        let predicate = match field(self.modifier) {
            "" => predicate,
            modifier if modifier.eq_ignore_ascii_case("not") => predicate.negated(),
            modifier => return Err(format!("the predicate_modifier `{modifier}` is neither empty nor `Not`")),
        };
        let written = field(self.confidence);
        let confidence = parse_confidence(written)
            .filter(|confidence| (0.0..=1.0).contains(confidence))
            .ok_or_else(|| format!("the confidence `{written}` is not a number from 0 to 1, such as 0.5"))?;
        let is_mapping = source != NO_TERM && target != NO_TERM;
        Ok(is_mapping.then(|| Correspondence { source, target, predicate, confidence, reasons: Vec::new() }))
    }

    /// The standard allows only CURIEs, but MELT and people write whole IRIs too.
    fn expand(&self, identifier: &str) -> Result<String, String> {
        if let Some(iri) = identifier.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            return Ok(iri.into());
        }
        let (prefix, local) =
            identifier.split_once(':').ok_or_else(|| format!("`{identifier}` is neither a CURIE nor an IRI"))?;
        let declared = self.prefixes.as_ref().ok().and_then(|prefixes| prefixes.get(prefix));
        match declared.map(|namespace| &*namespace.0).or_else(|| namespace(prefix)) {
            Some(namespace) => Ok(format!("{namespace}{local}")),
            None if local.starts_with('/') || prefix == "urn" => Ok(identifier.into()),
            None => Err(self.prefixes.as_ref().err().cloned().unwrap_or_else(|| {
                format!("the prefix of `{identifier}` is not in the curie_map; keep the lines with # above the header")
            })),
        }
    }
}
