//! The XML handling that ontologies and alignments share.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::files::line_at;
use crate::{Error, Result};

pub fn declared_encoding(bytes: &[u8]) -> Option<Vec<u8>> {
    match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => Some(declaration.encoding()?.ok()?.into_owned()),
        _ => None,
    }
}

/// Hands each event to `visit`, and puts the line on any fault, the visitor's too. An empty
/// element comes as a start and an end.
pub fn walk<'a>(text: &'a str, path: &Path, mut visit: impl FnMut(Event<'a>) -> Result<(), String>) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let fault = |offset: u64, message| Error::content(path, Some(line_at(text, offset as usize)), message);
    let mut depth = 0_usize;
    loop {
        let event =
            reader.read_event().map_err(|error| fault(reader.error_position(), format!("broken XML: {error}")))?;
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => {
                let message = "the XML ends inside an element; the file was cut short, so copy it again";
                return Err(fault(reader.buffer_position(), message.into()));
            }
            _ => {}
        }
        visit(event).map_err(|message| fault(reader.buffer_position(), message))?;
    }
}

/// Escapes text for an element or a quoted attribute. White space is written as references,
/// which a parser does not fold.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}
