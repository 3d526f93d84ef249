//! XML cut down to what the RDF/XML and OWL/XML parsers read rightly. Left alone they take a file
//! that was cut short, expand entities without bound or not at all, and trip on a comment in a label.

use std::io::{self, BufRead, Read};

use quick_xml::Writer;
use quick_xml::events::{BytesStart, Event};

use crate::files::Text;
use crate::xml::Events;
use crate::{Error, Result};

type Rewrite = Box<dyn FnMut(Event, &mut Vec<u8>) -> io::Result<()>>;

/// A document as elements and plain text. It is handed on an event at a time, so that the line
/// reached in the file is the line of the parser's fault.
pub struct Markup {
    events: Events<Text>,
    buffer: Vec<u8>,
    pending: Vec<u8>,
    consumed: usize,
    root: BytesStart<'static>,
    rewrite: Rewrite,
    /// Kept here, since a parser may pass on no more than that a read failed.
    failure: Option<Error>,
}

impl Markup {
    /// Reads as far as the root, which must be RDF's or OWL's.
    pub fn open(text: Text) -> Result<Self> {
        let (mut events, mut buffer, mut pending) = (Events::new(text), Vec::new(), Vec::new());
        let root = loop {
            let event = events.next(&mut buffer).map_err(|error| events.source().failure(error))?;
            match &event {
                Event::Start(root) | Event::Empty(root) => {
                    write(event.borrow(), &mut pending).map_err(|error| events.source().failure(error))?;
                    break root.to_owned();
                }
                Event::Eof => return Err(events.source().fault("the XML has no element; the file was cut short")),
                _ => {}
            }
        };
        let markup = Self { events, buffer, pending, consumed: 0, root, rewrite: Box::new(write), failure: None };
        if !markup.is_rdf() && !markup.is_owl() {
            let name = String::from_utf8_lossy(markup.root.name().into_inner());
            return Err(markup.text().fault(format!("this XML is not RDF: its root is <{name}>, not <rdf:RDF>")));
        }
        Ok(markup)
    }

    pub fn text(&self) -> &Text {
        self.events.source()
    }

    #[cfg(feature = "owl")]
    pub fn root(&self) -> &BytesStart<'static> {
        &self.root
    }

    /// Sets how deep the rest may go, and what takes the place of [`write`] for it.
    #[cfg(feature = "owl")]
    pub fn rewrite(&mut self, deepest: usize, rewrite: impl FnMut(Event, &mut Vec<u8>) -> io::Result<()> + 'static) {
        self.events.limit_depth(deepest);
        self.rewrite = Box::new(rewrite);
    }

    /// Puts elements first in the root, before anything has been read.
    #[cfg(feature = "owl")]
    pub fn insert_after_root(&mut self, elements: &str) {
        self.pending.extend(elements.as_bytes());
    }

    /// Why reading failed, if it did.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    fn is_rdf(&self) -> bool {
        self.root.local_name().as_ref() == b"RDF"
            || self.root.attributes().flatten().any(|attribute| attribute.key.as_ref().starts_with(b"rdf:"))
    }

    pub fn is_owl(&self) -> bool {
        self.root.local_name().as_ref() == b"Ontology" && !self.is_rdf()
    }
}

pub fn write(event: Event, output: &mut Vec<u8>) -> io::Result<()> {
    let event = match event {
        Event::CData(data) => Event::Text(data.escape().map_err(io::Error::other)?),
        // Indentation is half of all events.
        Event::Text(text) if text.starts_with(b"\n") && text.trim_ascii().is_empty() => return Ok(()),
        Event::Start(_) | Event::Empty(_) | Event::End(_) | Event::Text(_) => event,
        _ => return Ok(()),
    };
    Writer::new(output).write_event(event)
}

impl BufRead for Markup {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.pending.len() {
            self.pending.clear();
            self.consumed = 0;
            match self.events.next(&mut self.buffer) {
                Ok(Event::Eof) => break,
                Ok(event) => (self.rewrite)(event, &mut self.pending)?,
                Err(error) => {
                    self.failure = Some(self.text().failure(error));
                    return Err(io::ErrorKind::InvalidData.into());
                }
            }
        }
        Ok(&self.pending[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Markup {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
