//! The syntaxes of RDF.

use std::io::{BufRead, Read};
use std::path::Path;

use oxrdfio::{JsonLdProfileSet, RdfFormat, RdfParseError, RdfParser, RdfSyntaxError};

use super::markup::Markup;
use super::{Sink, limits};
use crate::files::Text;
use crate::{Error, Result};

/// Lenient, because real IRIs hold characters that the standard forbids.
fn parser(format: RdfFormat) -> RdfParser {
    RdfParser::from_format(format).lenient()
}

fn feed(format: RdfFormat, reader: impl Read, sink: Sink) -> Result<(), RdfParseError> {
    parser(format).for_reader(reader).try_for_each(|quad| quad.map(&mut *sink))
}

pub fn read_xml(mut markup: Markup, sink: Sink) -> Result<()> {
    feed(RdfFormat::RdfXml, &mut markup, sink).map_err(|error| {
        markup.take_failure().unwrap_or_else(|| markup.text().fault(format!("not valid RDF/XML: {error}")))
    })
}

/// Not streamed: a context may come last, so the parser holds each object anyway.
pub fn read_json_ld(text: Text, sink: Sink) -> Result<()> {
    let name = text.name().to_owned();
    let json = text.into_string()?;
    limits::check_brackets(&json, &name)?;
    let quads = parser(RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() }).for_slice(&json);
    quads.into_iter().try_for_each(|quad| quad.map(&mut *sink)).map_err(|error| fault(&error, &name, 1))
}

/// Reads Turtle and its kin, which look alike.
pub fn read_turtle(mut text: Text, sink: Sink) -> Result<()> {
    // TriG takes in Turtle and N-Triples.
    let mut formats = [RdfFormat::TriG, RdfFormat::N3, RdfFormat::NQuads];
    if read_plain_lines(&mut text, sink)? {
        formats.rotate_right(1);
    } else if text.name().to_string_lossy().trim_end_matches(".gz").ends_with(".n3") {
        formats.swap(0, 1);
    }
    let (format, first_line) = (best_fit(formats, &text), text.line());
    feed(format, &mut text, sink).map_err(|error| match error {
        RdfParseError::Io(error) => text.failure(error),
        RdfParseError::Syntax(error) => fault(&error, text.name(), first_line),
    })
}

/// Reads on while each line is a statement, and tells whether any was. Such a start does not
/// show whether graph names or abbreviations will follow.
fn read_plain_lines(text: &mut Text, sink: Sink) -> Result<bool> {
    let (mut batch, mut has_read) = (Vec::new(), false);
    while let Some(end) = text.ahead().rfind('\n') {
        let mut quads = parser(RdfFormat::NQuads).for_slice(&text.ahead()[..=end]);
        if quads.try_for_each(|quad| quad.map(|quad| batch.push(quad))).is_err() {
            break;
        }
        has_read |= !batch.is_empty();
        batch.drain(..).for_each(&mut *sink);
        text.consume(end + 1);
        text.look_ahead()?;
    }
    Ok(has_read)
}

/// The first of the formats that gets furthest in what lies ahead.
fn best_fit(formats: [RdfFormat; 3], text: &Text) -> RdfFormat {
    let sample = text.ahead();
    // The sample may stop anywhere, so a fault on its last line tells nothing.
    let last_line = if text.is_all_ahead() { usize::MAX } else { sample.lines().count().saturating_sub(1) };
    let mut best = (0, formats[0]);
    for format in formats {
        let Some(error) = parser(format).for_slice(sample).find_map(Result::err) else { return format };
        match lines_before(&error).unwrap_or_default() {
            reached if reached >= last_line => return format,
            reached if reached > best.0 => best = (reached, format),
            _ => {}
        }
    }
    best.1
}

fn lines_before(error: &RdfSyntaxError) -> Option<usize> {
    error.location().map(|range| range.start.line as usize)
}

fn fault(error: &RdfSyntaxError, name: &Path, first_line: usize) -> Error {
    let message = error.to_string();
    // The parser counts its lines from where it started.
    let reason = message.strip_prefix("Parser error ").and_then(|rest| Some(rest.split_once(": ")?.1));
    if message.contains("remote contexts") {
        return Error::content(name, None, "its @context is at a URL, which is never fetched; paste the context in");
    }
    let column = error.location().map(|range| format!(" at column {}", range.start.column + 1));
    let message = format!("not valid RDF{}: {}", column.unwrap_or_default(), reason.unwrap_or(&message));
    Error::content(name, lines_before(error).map(|lines| first_line + lines), message)
}
