//! The XML handling that ontologies and alignments share.

mod entities;
mod events;

use std::path::Path;

use quick_xml::events::Event;

pub use events::Events;

use crate::files::line_at;
use crate::{Error, Result};

/// Hands each event to `visit`, with declared entities expanded, and puts the line on any fault,
/// the visitor's too. An empty element comes as a start and an end.
pub fn walk(text: &str, path: &Path, mut visit: impl FnMut(Event) -> Result<(), String>) -> Result<()> {
    let mut events = Events::new(text.as_bytes());
    let mut buffer = Vec::new();
    loop {
        let outcome = match events.next(&mut buffer) {
            Ok(Event::Eof) => return Ok(()),
            Ok(Event::Empty(tag)) => visit(Event::Start(tag.borrow())).and_then(|()| visit(Event::End(tag.to_end()))),
            Ok(event) => visit(event),
            Err(error) => Err(error.to_string()),
        };
        let line = || line_at(text, text.len() - events.source().len());
        outcome.map_err(|message| Error::content(path, Some(line()), message))?;
    }
}

/// Escapes text for an element or a quoted attribute. White space is written as references,
/// which a parser does not fold.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// Whether XML 1.0 allows every character of a text.
pub fn can_hold(text: &str) -> bool {
    !text.contains(|c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'))
}
