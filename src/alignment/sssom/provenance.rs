//! The columns that say who made a row, when and why. They are carried from an input to the result.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Prefixes;
use crate::files::escapes::{guarded, unguarded};

pub const JUSTIFICATION: &str = "mapping_justification";
pub const AGREEMENT: &str = "reviewer_agreement";
pub const OTHER: &str = "other";
pub const UNSPECIFIED: &str = "semapv:UnspecifiedMatching";
/// Those of SSSOM 1.0, and then those that 1.1 added.
const JUSTIFICATIONS: [&[&str]; 2] = [
    &[
        "CompositeMatching",
        "LexicalMatching",
        "LexicalSimilarityThresholdMatching",
        "LogicalReasoning",
        "ManualMappingCuration",
        "MappingChaining",
        "MappingReview",
        "SemanticSimilarityThresholdMatching",
        "UnspecifiedMatching",
    ],
    &["BackgroundKnowledgeBasedMatching", "InstanceBasedMatching", "MappingInversion", "StructuralMatching"],
];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    Justification,
    /// CURIEs, parted by bars. They are held as IRIs.
    Entities,
    Urls,
    Date,
    Number,
    Text,
}

pub struct Column {
    pub name: &'static str,
    range: Range,
    /// Whether a value above the table stands for every row.
    pub is_propagated: bool,
    is_since_1_1: bool,
}

const fn column(name: &'static str, range: Range) -> Column {
    Column { name, range, is_propagated: false, is_since_1_1: false }
}

const fn propagated(name: &'static str, range: Range) -> Column {
    Column { is_propagated: true, ..column(name, range) }
}

const fn since_1_1(name: &'static str, range: Range) -> Column {
    Column { is_since_1_1: true, ..column(name, range) }
}

/// In the order of the standard.
pub const COLUMNS: [Column; 25] = [
    column(JUSTIFICATION, Range::Justification),
    column("author_id", Range::Entities),
    column("author_label", Range::Text),
    column("reviewer_id", Range::Entities),
    column("reviewer_label", Range::Text),
    column("creator_id", Range::Entities),
    column("creator_label", Range::Text),
    column("license", Range::Urls),
    propagated("mapping_provider", Range::Urls),
    column("mapping_source", Range::Entities),
    propagated("mapping_tool", Range::Text),
    propagated("mapping_tool_version", Range::Text),
    propagated("mapping_date", Range::Date),
    column("publication_date", Range::Date),
    since_1_1("review_date", Range::Date),
    since_1_1(AGREEMENT, Range::Number),
    column("curation_rule", Range::Entities),
    column("curation_rule_text", Range::Text),
    propagated("subject_match_field", Range::Entities),
    propagated("object_match_field", Range::Entities),
    column("match_string", Range::Text),
    column("see_also", Range::Urls),
    column("issue_tracker_item", Range::Entities),
    column(OTHER, Range::Text),
    column("comment", Range::Text),
];

/// What a row of SSSOM says of its own making.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Provenance(BTreeMap<&'static str, String>);

/// `key=value`, as the column `other` takes it. A spreadsheet may start a new cell at a separator.
pub fn key_and_value(key: &str, value: &str) -> String {
    const SEPARATORS: &AsciiSet = &CONTROLS.add(b'|').add(b',').add(b';').add(b'%');
    format!("{key}={}", utf8_percent_encode(value, SEPARATORS))
}

impl Range {
    /// The value as it is held, if it is valid.
    fn read(self, text: &str, expand: impl Fn(&str) -> Option<String>) -> Option<String> {
        match self {
            Self::Justification => {
                let name = text.rsplit([':', '/']).next()?;
                JUSTIFICATIONS
                    .concat()
                    .into_iter()
                    .find(|known| known.eq_ignore_ascii_case(name))
                    .map(|name| format!("semapv:{name}"))
            }
            Self::Entities => {
                text.split('|').map(|id| expand(id.trim())).collect::<Option<Vec<_>>>().map(|iris| iris.join("|"))
            }
            Self::Urls => text.split('|').all(|url| oxrdf::NamedNodeRef::new(url).is_ok()).then(|| text.into()),
            Self::Date => super::dates::standard(text),
            Self::Number => text
                .replace(',', ".")
                .parse()
                .ok()
                .filter(|number: &f32| number.abs() <= 1.0)
                .map(|number| number.to_string()),
            Self::Text => Some(unguarded(text).into()),
        }
    }
}

impl Provenance {
    /// The value of a column, with whole IRIs for CURIEs.
    pub fn get(&self, column: &str) -> Option<&str> {
        self.0.get(column).map(String::as_str)
    }

    /// Takes each column's value. One that its column does not allow goes to `other`, and `misfit` hears of it.
    pub(super) fn read<'a>(
        values: impl Iterator<Item = (&'static Column, &'a str)>,
        expand: impl Fn(&str) -> Option<String>,
        mut misfit: impl FnMut(&'static str),
    ) -> Self {
        let (mut provenance, mut others) = (Self::default(), Vec::new());
        for (column, text) in values.filter(|(_, text)| !text.is_empty()) {
            let has_reviewer = ["reviewer_id", "reviewer_label"].iter().any(|name| provenance.0.contains_key(name));
            match column.range.read(text, &expand).filter(|_| has_reviewer || !column.is_since_1_1) {
                Some(value) => drop(provenance.0.insert(column.name, value)),
                None => {
                    misfit(column.name);
                    others.push(key_and_value(column.name, text));
                }
            }
        }
        others.into_iter().for_each(|pair| provenance.add_other(&pair));
        provenance
    }

    pub(super) fn of_relata(justification: &str) -> Self {
        let values = [
            (JUSTIFICATION, justification),
            ("mapping_tool", "relata"),
            ("mapping_tool_version", env!("CARGO_PKG_VERSION")),
        ];
        Self(values.into_iter().map(|(column, value)| (column, value.into())).collect())
    }

    /// Adds `key=value` to the column `other`, unless that has the key.
    pub(super) fn add_other(&mut self, pair: &str) {
        let (other, key) = (self.0.entry(OTHER).or_default(), pair.split_inclusive('=').next().unwrap_or(pair));
        if !other.split('|').any(|known| known.starts_with(key)) {
            other.extend([if other.is_empty() { "" } else { "|" }, pair]);
        }
    }

    /// Whether it says no more than that the justification is not known.
    pub(super) fn is_empty(&self) -> bool {
        self.0.values().all(|value| value == UNSPECIFIED)
    }

    pub(crate) fn needs_1_1(&self) -> bool {
        let name = self.get(JUSTIFICATION).and_then(|curie| curie.strip_prefix("semapv:"));
        name.is_some_and(|name| JUSTIFICATIONS[1].contains(&name))
            || COLUMNS.iter().any(|column| column.is_since_1_1 && self.0.contains_key(column.name))
    }

    /// The IRIs that need a prefix.
    pub(crate) fn iris(&self) -> impl Iterator<Item = &str> {
        let lists =
            COLUMNS.iter().filter(|column| column.range == Range::Entities).filter_map(|column| self.get(column.name));
        lists.flat_map(|list| list.split('|'))
    }

    /// Each column that has a value, with its cell.
    pub(crate) fn cells(&self, prefixes: &Prefixes) -> BTreeMap<&'static str, String> {
        let cells = COLUMNS.iter().filter_map(|column| {
            let value = self.get(column.name)?;
            Some((
                column.name,
                match column.range {
                    Range::Entities => Vec::from_iter(value.split('|').filter_map(|iri| prefixes.curie(iri))).join("|"),
                    Range::Text => guarded(value).into(),
                    _ => value.into(),
                },
            ))
        });
        cells.collect()
    }
}
