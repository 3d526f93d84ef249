//! SSSOM as tools write it and as spreadsheets save it again: padded, quoted, and with any separator. Bio-ML's
//! tables are read as SSSOM with other titles.

use std::collections::BTreeSet;
use std::path::Path;

use csv::StringRecord;

use super::header::Header;
use super::provenance::{AGREEMENT, COLUMNS, Column, Provenance};
use crate::alignment::{Alignment, Correspondence, NO_TERM, Predicate, parse_confidence};
use crate::{Error, Result, files};

const SUBJECT: &str = "subject_id";
const LITERAL: &str = "rdfs literal";
const BIO_ML_SUBJECT: &str = "SrcEntity";
const BIO_ML: [[&str; 2]; 4] =
    [[SUBJECT, BIO_ML_SUBJECT], ["object_id", "TgtEntity"], ["predicate_id", "Relation"], ["confidence", "Score"]];

fn is_titled(field: &str, title: &str) -> bool {
    field.trim().trim_matches('"').replace(' ', "_").eq_ignore_ascii_case(title)
}

/// Whether a field is a title that only the header has. A table of literals has no `subject_id`.
fn is_header(field: &str) -> bool {
    [SUBJECT, "object_id", BIO_ML_SUBJECT].iter().any(|title| is_titled(field, title))
}

/// Whether the start of a file has the header, or a block of YAML that may be too long to show it.
pub fn may_open(start: &str) -> bool {
    separator(start).is_some() || start.contains("curie_map:")
}

/// What separates the columns, if the text has SSSOM's header.
pub fn separator(text: &str) -> Option<char> {
    let mut lines = text.lines().filter(|line| !line.trim_start_matches('"').starts_with('#'));
    lines.find_map(|line| ['\t', ',', ';'].into_iter().find(|&c| line.split(c).any(is_header)))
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
        match &mut table {
            None if is_comment => {
                let line = Vec::from_iter(&record).join(&separator.to_string());
                yaml.extend([line[1..].trim_end_matches(separator), "\n"]);
            }
            None if record.iter().any(is_header) => {
                table = Some(Table::new(&record, separator, Header::read(&yaml, path)?).map_err(fault)?);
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
    let Some(table) = table else {
        return Err(Error::content(path, None, "the header of the table is inside quotes that were never closed"));
    };
    if skipped > 0 {
        log::warn!(
            "{}: {skipped} rows map a literal or have no subject, or were reviewed without a verdict, and are left out",
            path.display()
        );
    }
    for column in table.misfits {
        log::warn!("{}: values that SSSOM does not allow under `{column}` are kept under `other`", path.display());
    }
    Ok(cells.into_iter().collect())
}

/// Where a value stands: in a column, or else once for all rows.
struct Slot {
    column: Option<usize>,
    usual: String,
}

impl Slot {
    fn of<'a>(&'a self, row: &'a StringRecord) -> &'a str {
        self.column.map_or(&self.usual, |column| row.get(column).unwrap_or_default().trim())
    }
}

struct Table {
    /// The subject, the predicate and the object.
    statement: [Slot; 3],
    types: [Slot; 2],
    modifier: Slot,
    confidence: Slot,
    agreement: Slot,
    provenance: Vec<(&'static Column, Slot)>,
    width: usize,
    separator: char,
    header: Header,
    /// The columns that had a value which they do not allow.
    misfits: BTreeSet<&'static str>,
}

impl Table {
    fn new(titles: &StringRecord, separator: char, header: Header) -> Result<Self, String> {
        let position = |title| titles.iter().position(|field| is_titled(field, title));
        let is_bio_ml = position(BIO_ML_SUBJECT).is_some();
        let slot = |name, usual: String| {
            let alias = BIO_ML.iter().find(|titles| is_bio_ml && titles[0] == name);
            Slot { column: position(alias.map_or(name, |titles| titles[1])), usual }
        };
        let types = ["subject_type", "object_type"].map(|name| slot(name, header.slot(name)));
        let has_literals = types.iter().any(|slot| slot.usual == LITERAL);
        let required = |name, usual: &str| {
            Some(slot(name, usual.into()))
                .filter(|slot| slot.column.is_some() || !usual.is_empty() || has_literals)
                .ok_or(format!("the header has no column `{name}`"))
        };
        let carried = |column: &'static Column| {
            (column, slot(column.name, if column.is_propagated { header.slot(column.name) } else { String::new() }))
        };
        Ok(Self {
            statement: [
                required(SUBJECT, "")?,
                required("predicate_id", if is_bio_ml { "=" } else { "" })?,
                required("object_id", "")?,
            ],
            modifier: slot("predicate_modifier", String::new()),
            confidence: slot("confidence", String::new()),
            agreement: slot(AGREEMENT, String::new()),
            provenance: COLUMNS.iter().map(carried).collect(),
            width: titles.len(),
            misfits: BTreeSet::new(),
            types,
            separator,
            header,
        })
    }

    /// The row's cell, unless it maps something that is not an entity, or says nothing definite.
    fn read(&mut self, row: &StringRecord) -> Result<Option<Correspondence>, String> {
        if row.iter().skip(self.width).any(|field| !field.trim().is_empty()) {
            return Err(format!("this row has {} fields, but the header has {}", row.len(), self.width));
        }
        // A stray quote swallows the rows up to the next one.
        if row.iter().any(|field| field.contains('\n') && field.matches(self.separator).count() + 1 >= self.width) {
            return Err("a quote opens in this row and runs on into the next rows; close it".into());
        }
        if self.types.iter().any(|slot| slot.of(row) == LITERAL) {
            return Ok(None);
        }
        let [subject, predicate, object] = self.statement.each_ref().map(|slot| slot.of(row));
        if [subject, predicate, object].contains(&"") {
            return Err("a row needs a subject_id, a predicate_id and an object_id".into());
        }
        let (source, target) = (self.header.expand(subject)?, self.header.expand(object)?);
        let predicate =
            Predicate::parse(&if predicate.contains(':') { self.header.expand(predicate)? } else { predicate.into() });
        let is_negated = match self.modifier.of(row) {
            "" => false,
            modifier if modifier.eq_ignore_ascii_case("not") => true,
            modifier => return Err(format!("the predicate_modifier `{modifier}` is neither empty nor `Not`")),
        };
        let number = |slot: &Slot, name, least: f32| {
            let number =
                parse_confidence(slot.of(row).trim_start_matches('\'')).filter(|number| (least..=1.0).contains(number));
            number
                .ok_or_else(|| format!("the {name} `{}` is not a number from {least} to 1, such as 0.5", slot.of(row)))
        };
        let (confidence, agreement) =
            (number(&self.confidence, "confidence", 0.0)?, number(&self.agreement, AGREEMENT, -1.0)?);
        let is_disputed = agreement < 0.0;
        let lacks_term = source == NO_TERM || target == NO_TERM && (is_negated || is_disputed);
        if lacks_term || agreement == 0.0 || is_negated && is_disputed {
            return Ok(None);
        }
        // A disputed row becomes a negated one, with which its reviewer does not disagree.
        let values = self.provenance.iter().filter(|(column, _)| !(is_disputed && column.name == AGREEMENT));
        let values = values.map(|(column, slot)| (*column, slot.of(row)));
        let provenance =
            Provenance::read(values, |id| self.header.expand(id).ok(), |column| _ = self.misfits.insert(column));
        let predicate = if is_negated || is_disputed { predicate.negated() } else { predicate };
        let provenance = Vec::from_iter((!provenance.is_empty()).then_some(provenance));
        Ok(Some(Correspondence { provenance, ..Correspondence::stating(source, target, predicate, confidence) }))
    }
}
