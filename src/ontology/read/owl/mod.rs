//! OWL/XML and the functional and Manchester syntaxes, through Horned-OWL.

mod axioms;

use std::io;
use std::path::Path;

use horned_owl::error::{HornedError, Location};
use horned_owl::io::{ParserConfiguration, StreamComponent, ofn, omn, owx};
use horned_owl::model::RcStr;
use horned_owl::ontology::set::SetOntology;
use quick_xml::events::{BytesStart, BytesText, Event};

use self::axioms::Axioms;
use super::Sink;
use super::limits::{DEEPEST, LARGEST_HELD, check_brackets};
use super::markup::{self, Markup};
use super::terms::is_absolute;
use crate::files::{Text, line_at};
use crate::{Error, Result, curies};

/// The prefixes that OWL 2 declares for every file, each as `declare` writes it with its namespace.
fn built_in_prefixes(declare: impl Fn(&str, &str) -> String) -> String {
    ["rdf", "rdfs", "xsd", "owl"].map(|prefix| declare(prefix, &curies::namespace(prefix).unwrap_or_default())).concat()
}

pub fn read_xml(mut markup: Markup, sink: Sink) -> Result<()> {
    let root = markup.root();
    let base = ["xml:base", "ontologyIRI"].iter().find_map(|name| root.try_get_attribute(name).ok().flatten());
    let mut repairs = Repairs {
        base: base.map(|base| String::from_utf8_lossy(&base.value).into()).unwrap_or_default(),
        in_iri: false,
    };
    markup.insert_after_root(&built_in_prefixes(|prefix, iri| {
        format!(r#"<Prefix xmlns="http://www.w3.org/2002/07/owl#" name="{prefix}" IRI="{iri}"/>"#)
    }));
    markup.rewrite(DEEPEST, move |event, output| repairs.write(event, output));
    let mut axioms = Axioms::new(sink);
    let outcome = owx::reader::read_to_stream(&mut markup, ParserConfiguration::default()).try_for_each(|item| {
        if let StreamComponent::Component(axiom) = item? {
            axioms.add(axiom.component);
        }
        Ok(())
    });
    axioms.finish();
    outcome.map_err(|error| {
        markup.take_failure().unwrap_or_else(|| markup.text().fault(format!("not valid OWL/XML: {}", reason(&error))))
    })
}

/// Horned-OWL takes a relative IRI for an abbreviated one, and reads on past `<Literal/>`.
struct Repairs {
    /// Escaped, as it stands in the file.
    base: String,
    in_iri: bool,
}

impl Repairs {
    fn write(&mut self, event: Event, output: &mut Vec<u8>) -> io::Result<()> {
        let opens_iri = matches!(&event, Event::Start(tag) if tag.local_name().as_ref() == b"IRI");
        let in_iri = std::mem::replace(&mut self.in_iri, opens_iri);
        let event = match event {
            Event::Empty(tag) if tag.local_name().as_ref() == b"Literal" => {
                markup::write(Event::Start(tag.borrow()), output)?;
                Event::End(tag.to_end().into_owned())
            }
            Event::Empty(tag) => Event::Empty(self.resolve_attribute(tag)),
            Event::Start(tag) => Event::Start(self.resolve_attribute(tag)),
            Event::Text(iri) if in_iri => Event::Text(BytesText::from_escaped(self.resolve(iri.trim_ascii()))),
            event => event,
        };
        markup::write(event, output)
    }

    /// An entity's element has no other attribute that matters.
    fn resolve_attribute<'a>(&self, mut tag: BytesStart<'a>) -> BytesStart<'a> {
        let iri = tag.try_get_attribute("IRI").ok().flatten().filter(|_| tag.local_name().as_ref() != b"Prefix");
        if let Some(iri) = iri.map(|iri| self.resolve(&iri.value).replace('"', "&quot;")) {
            tag.clear_attributes().push_attribute((&b"IRI"[..], iri.as_bytes()));
        }
        tag
    }

    /// Protégé shortens an IRI by cutting the base off its front.
    fn resolve(&self, iri: &[u8]) -> String {
        match String::from_utf8_lossy(iri) {
            iri if is_absolute(&iri) => iri.into(),
            iri if iri.starts_with('#') => [self.base.trim_end_matches('#'), &iri].concat(),
            iri => [&*self.base, &iri].concat(),
        }
    }
}

pub fn read_functional(text: Text, sink: Sink) -> Result<()> {
    let (name, text) = (text.name().to_owned(), text.limited(LARGEST_HELD)?.into_string()?);
    check_brackets(&text, &name)?;
    let text = built_in_prefixes(|prefix, iri| format!("Prefix({prefix}:=<{iri}>) ")) + &text;
    read_whole(&text, &name, "OWL functional syntax", sink, |text| {
        Ok(ofn::reader::read(&mut text.as_bytes(), Default::default())?.0)
    })
}

pub fn read_manchester(text: Text, sink: Sink) -> Result<()> {
    let (name, text) = (text.name().to_owned(), text.limited(LARGEST_HELD)?.into_string()?);
    let text = built_in_prefixes(|prefix, iri| format!("Prefix: {prefix}: <{iri}> ")) + &text;
    read_whole(&text, &name, "Manchester syntax", sink, |text| {
        check_manchester_depth(text)?;
        Ok(omn::reader::read(text.as_bytes(), Default::default())?.0)
    })
}

/// `p some p some …` nests without brackets, so the depth is taken from the grammar's rules.
fn check_manchester_depth(text: &str) -> Result<(), HornedError> {
    const RULES_PER_LEVEL: usize = 4;
    let mut open_ends = Vec::new();
    for rule in omn::reader::ManchesterLexer::lex(omn::reader::Rule::ManchesterDocument, text.trim_end())?.flatten() {
        let span = rule.as_span();
        while open_ends.pop_if(|end| *end <= span.start()).is_some() {}
        open_ends.push(span.end());
        if open_ends.len() > RULES_PER_LEVEL * DEEPEST {
            return Err(HornedError::invalid_at("expressions are nested deeper than the limit", span));
        }
    }
    Ok(())
}

fn read_whole(
    text: &str,
    name: &Path,
    syntax: &str,
    sink: Sink,
    parse: fn(&str) -> Result<SetOntology<RcStr>, HornedError>,
) -> Result<()> {
    let ontology = parse(text).map_err(|error| {
        let line = offset(&error).map(|offset| line_at(text, offset as usize));
        Error::content(name, line, format!("not valid {syntax}: {}", reason(&error)))
    })?;
    let mut axioms = Axioms::new(sink);
    ontology.into_iter().for_each(|axiom| axioms.add(axiom.component));
    axioms.finish();
    Ok(())
}

fn offset(error: &HornedError) -> Option<u64> {
    let (HornedError::ParserError(_, location) | HornedError::ValidityError(_, location)) = error else { return None };
    match location {
        Location::BytePosition(offset) => Some(*offset),
        Location::ByteSpan(span) => Some(span.start),
        Location::Unknown => None,
    }
}

/// The message without its position, or the drawing of the line that a grammar's fault opens with.
fn reason(error: &HornedError) -> String {
    match error {
        HornedError::ValidityError(message, _) => message.clone(),
        HornedError::ParserError(error, _) => {
            error.to_string().lines().last().unwrap_or_default().trim_start_matches([' ', '=']).into()
        }
        error => error.to_string(),
    }
}
