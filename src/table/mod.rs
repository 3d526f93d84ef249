//! A mapping as a table with a row for each candidate, and such a table as a reviewer gives it back.

mod decisions;
mod workbook;

use std::borrow::Cow;
use std::path::Path;

pub use decisions::read_decisions;

use crate::alignment::{Correspondence, Format};
use crate::files::guarded;
use crate::matching::Mapping;
use crate::ontology::{Ontology, Source};
use crate::{Error, Result};

/// The columns of every table. The source's other columns follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumCount, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Field {
    SourceId,
    SourceLabel,
    SourcePath,
    Rank,
    TargetId,
    TargetLabel,
    TargetPath,
    Relation,
    Confidence,
    Verdict,
}

/// A way to write a mapping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableFormat {
    /// CSV in UTF-8.
    #[default]
    Csv,
    /// The same after a byte-order mark, without which Excel garbles accents.
    CsvForExcel,
    /// An Excel workbook.
    Xlsx,
    /// The first candidates alone.
    Alignment(Format),
}

impl TableFormat {
    /// A workbook for `.xlsx`, an alignment for `.tsv`, `.ttl`, `.rdf`, `.owl` and `.xml`, and CSV for any other name.
    pub fn of_path(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("xlsx") => Self::Xlsx,
            Some("xls" | "ods" | "xlsm") => {
                return Err(Error::content(path, None, "a workbook is written as .xlsx only"));
            }
            Some("tsv" | "ttl" | "rdf" | "owl" | "xml") => Self::Alignment(Format::of_path(path)),
            Some("csv") => Self::CsvForExcel,
            _ => Self::Csv,
        })
    }

    /// Whether a table can be written part by part.
    pub fn is_csv(self) -> bool {
        matches!(self, Self::Csv | Self::CsvForExcel)
    }

    /// Refuses a table that the format cannot hold.
    pub fn check_size(self, rows: usize) -> Result<()> {
        match self {
            Self::Xlsx if rows > workbook::MOST_ROWS => Err(Error::Invalid(format!(
                "a workbook holds {} rows, and this table has {rows}; write CSV, or ask for fewer candidates",
                workbook::MOST_ROWS
            ))),
            _ => Ok(()),
        }
    }
}

/// A mapping with its two sides.
#[derive(Clone, Copy)]
pub struct MappingTable<'a> {
    /// What was mapped.
    pub source: &'a Source,
    /// What it was mapped to.
    pub target: &'a Ontology,
    /// The answers.
    pub mapping: &'a Mapping,
}

type Row<'a> = Vec<Cow<'a, str>>;

impl<'a> MappingTable<'a> {
    /// The file's content.
    pub fn to_bytes(&self, format: TableFormat) -> Result<Vec<u8>> {
        let with_titles = || [self.titles().into_iter().map(Cow::from).collect()].into_iter().chain(self.rows());
        match format {
            TableFormat::Csv => to_csv(Vec::new(), with_titles()),
            TableFormat::CsvForExcel => to_csv("\u{feff}".into(), with_titles()),
            TableFormat::Xlsx => workbook::write(&self.titles(), self.rows()).map_err(failure),
            TableFormat::Alignment(format) => {
                self.mapping.alignment(self.source).to_text(format, [&self.source.ontology, self.target]).map(Vec::from)
            }
        }
    }

    /// The lines that carry on the CSV of a list's earlier parts.
    pub fn to_further_csv(&self) -> Result<Vec<u8>> {
        to_csv(Vec::new(), self.rows())
    }

    /// No title stands twice, so that any program finds a column by its name.
    fn titles(&self) -> Vec<String> {
        let mut titles = Vec::from_iter(
            <Field as strum::VariantArray>::VARIANTS.iter().map(|&field| <&str>::from(field).to_owned()),
        );
        for mut title in self.source.titles.iter().cloned() {
            while titles.iter().any(|known| decisions::is_titled(&title, known) || known.eq_ignore_ascii_case(&title)) {
                title += " (source)";
            }
            titles.push(title);
        }
        titles
    }

    /// A source without any candidate has one row, with no target.
    fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        let Self { source, target, mapping } = *self;
        source.rows.iter().flat_map(move |row| {
            let (answer, path) = (&mapping.answers[row.class], source.ontology.path(row.class));
            (0..answer.candidates.len().max(1)).map(move |rank| {
                let own = [Cow::from(&row.id), source.ontology[row.class].label().into(), path.clone().into()];
                let candidate = answer.candidates.get(rank).map(|cell| candidate(cell, target)).unwrap_or_default();
                let cells = own.into_iter().chain([(rank + 1).to_string().into()]).chain(candidate);
                cells.chain([<&str>::from(answer.verdict).into()]).chain(row.others.iter().map(Cow::from)).collect()
            })
        })
    }
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot write the table: {error}"))
}

fn to_csv<'a>(start: Vec<u8>, rows: impl Iterator<Item = Row<'a>>) -> Result<Vec<u8>> {
    // A lone `=` and a number are no formulas.
    let is_plain = |cell: &str| cell == "=" || cell.parse::<f64>().is_ok_and(f64::is_finite) && !cell.starts_with('+');
    let mut table = csv::Writer::from_writer(start);
    for row in rows {
        let cells = row.iter().map(|cell| if is_plain(cell) { cell.to_string() } else { guarded(cell).into() });
        table.write_record(cells).map_err(failure)?;
    }
    table.into_inner().map_err(failure)
}

/// The cells from the target's id to the confidence.
fn candidate<'a>(cell: &'a Correspondence, target: &'a Ontology) -> [Cow<'a, str>; 5] {
    let named = |class| [target.id(class).into(), target[class].label().into(), target.path(class).into()];
    let [id, label, path] = target.find(&cell.target).map_or([Cow::from(&cell.target), "".into(), "".into()], named);
    [id, label, path, cell.predicate.symbol().into(), format!("{:.3}", cell.confidence).into()]
}
