//! A copy of a graph file with some statements changed, streamed from the original.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use oxrdfio::{RdfFormat, RdfSerializer};

use super::faithful::prepared;
use super::statement::{Source, Statement};
use crate::{Error, Result, files};

type Edit<'a> = Box<dyn FnMut(Statement, &mut dyn FnMut(Statement)) + 'a>;

/// A changed copy of a graph, ready to be written.
pub struct Rewrite<'a> {
    source: Source,
    original: PathBuf,
    edit: Edit<'a>,
}

impl<'a> Rewrite<'a> {
    /// Refuses what can be read only once: a copy is planned in one pass and written in a second.
    pub fn check_original(path: &Path) -> Result<()> {
        let is_stream = files::local_path(path)?.metadata().is_ok_and(|entry| !entry.is_file() && !entry.is_dir());
        if is_stream || files::is_standard_input(path) {
            return Err(Error::content(path, None, "the graph is read twice, so save it to a file first"));
        }
        Ok(())
    }

    /// `edit` gets each statement, and hands on those that take its place.
    pub(in crate::synonyms) fn new(
        original: &Path,
        edit: impl FnMut(Statement, &mut dyn FnMut(Statement)) + 'a,
    ) -> Result<Self> {
        Ok(Self { source: Source::open(original)?, original: original.into(), edit: Box::new(edit) })
    }

    /// Writes TSV for TSV, and otherwise the RDF syntax of the file's extension. A last `.gz` compresses it.
    pub fn save(self, path: &Path) -> Result<()> {
        let is_zipped = path.extension().is_some_and(|extension| extension == "gz");
        let name = if is_zipped { path.with_extension("") } else { path.into() };
        let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match &*extension {
            "txt" => None,
            "owl" => Some(RdfFormat::RdfXml),
            other => RdfFormat::from_extension(other),
        };
        let refusal = match self.source.is_table() {
            true if format.is_some() || extension == "csv" => Some("is a table, so name its copy .tsv"),
            false if extension == "tsv" || extension == "csv" => Some("is RDF, so name its copy .nt, .nq or .ttl"),
            _ => None,
        };
        if let Some(refusal) = refusal {
            return Err(Error::content(&self.original, None, format!("this graph {refusal}")));
        }
        let format = format.unwrap_or(RdfFormat::NQuads);
        files::write_with(path, |file| {
            if !is_zipped {
                return self.write_as(format, file);
            }
            let mut encoder = GzEncoder::new(file, Compression::default());
            self.write_as(format, &mut encoder)?;
            encoder.try_finish()
        })
    }

    /// Writes TSV for TSV, and otherwise N-Quads, which is N-Triples unless the original has named graphs.
    pub fn write(self, writer: impl Write) -> io::Result<()> {
        self.write_as(RdfFormat::NQuads, writer)
    }

    fn write_as(mut self, format: RdfFormat, writer: impl Write) -> io::Result<()> {
        let mut writer = BufWriter::new(writer);
        let mut rows = self.source.is_table().then_some(&mut writer);
        let mut outcome = Ok(());
        let copy = |write: &mut dyn FnMut(Statement) -> io::Result<()>| {
            let mut emit = |statement: Statement| {
                if outcome.is_ok() {
                    outcome = write(statement);
                }
            };
            self.source.for_each(|statement| (self.edit)(statement, &mut emit)).map_err(io::Error::other)?;
            outcome
        };
        if let Some(rows) = &mut rows {
            copy(&mut |statement| match statement {
                Statement::Row([subject, property, object]) => writeln!(rows, "{subject}\t{property}\t{object}"),
                Statement::Rdf(_) => Err(io::Error::other("a table cannot hold RDF")),
            })?;
        } else {
            let mut serializer = RdfSerializer::from_format(format).for_writer(&mut writer);
            copy(&mut |statement| match statement {
                Statement::Rdf(quad) => serializer.serialize_quad(&prepared(quad, format).map_err(io::Error::other)?),
                Statement::Row(_) => Err(io::Error::other("RDF cannot hold a table's rows")),
            })?;
            serializer.finish()?;
        }
        writer.flush()
    }
}
