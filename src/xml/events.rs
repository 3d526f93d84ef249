//! XML that is whole, of bounded depth, and free of declared entities.

use std::io::{self, BufRead};
use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, BytesText, Event};

use super::entities::Entities;

/// The RDF/XML parser looks through all open elements for each new one.
const DEEPEST: usize = 4096;

/// The events of a document that is already UTF-8.
pub struct Events<R> {
    reader: Reader<R>,
    entities: Entities,
    depth: usize,
    deepest: usize,
}

impl<R: BufRead> Events<R> {
    pub fn new(source: R) -> Self {
        Self { reader: Reader::from_reader(source), entities: Entities::default(), depth: 0, deepest: DEEPEST }
    }

    pub fn source(&self) -> &R {
        self.reader.get_ref()
    }

    #[cfg(feature = "owl")]
    pub fn limit_depth(&mut self, deepest: usize) {
        self.deepest = deepest;
    }

    pub fn next<'a>(&mut self, buffer: &'a mut Vec<u8>) -> io::Result<Event<'a>> {
        buffer.clear();
        let event = self.reader.read_event_into(buffer).map_err(|error| match error {
            quick_xml::Error::Io(error) => Arc::try_unwrap(error).unwrap_or_else(io::Error::other),
            error => io::Error::other(format!("broken XML: {error}")),
        })?;
        self.check(&event).and_then(|()| self.expand(event)).map_err(io::Error::other)
    }

    fn check(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::DocType(doctype) => self.entities.declare(&String::from_utf8_lossy(doctype)),
            Event::Start(_) if self.depth == self.deepest => {
                return Err(format!("elements are nested deeper than the limit of {}", self.deepest));
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth -= 1,
            Event::Eof if self.depth > 0 => {
                return Err("the XML ends inside an element; the file was cut short, so copy it again".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn expand<'a>(&mut self, event: Event<'a>) -> Result<Event<'a>, String> {
        let (Event::Start(_) | Event::Empty(_) | Event::Text(_)) = event else { return Ok(event) };
        let Some(raw) = self.entities.expand(&event, self.reader.buffer_position())? else { return Ok(event) };
        Ok(match event {
            Event::Start(tag) => Event::Start(BytesStart::from_content(raw, tag.name().as_ref().len())),
            Event::Empty(tag) => Event::Empty(BytesStart::from_content(raw, tag.name().as_ref().len())),
            _ => Event::Text(BytesText::from_escaped(raw)),
        })
    }
}
