//! RDF text to triples, in whichever syntax the content shows.

use std::io::Read;
use std::path::Path;

use oxrdf::Quad;
use oxrdfio::{JsonLdProfileSet, RdfFormat, RdfParseError, RdfParser};
use quick_xml::events::Event;

use crate::{Error, Result, xml};

/// The most text that a document type's entities may stand for, as a multiple of the file's size.
const ENTITY_GROWTH: usize = 20;

/// Collects the statements of a document into a `T`.
pub fn parse<T: Default + Extend<Quad>>(text: &str, path: &Path) -> Result<T> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(Error::content(path, None, "the file is empty"));
    }
    if is_xml(start) {
        return parse_xml(text, path);
    }
    if start.trim_start_matches(|c: char| c == '[' || c.is_whitespace()).starts_with('{') {
        let json_ld = RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() };
        return parse_text(text, path, &[json_ld, RdfFormat::TriG]);
    }
    // TriG takes in Turtle and N-Triples.
    parse_text(text, path, &[RdfFormat::TriG, RdfFormat::NQuads, RdfFormat::N3])
}

/// Turtle can open with `<` too, but then an IRI follows, not a declaration or a tag.
fn is_xml(start: &str) -> bool {
    let Some(rest) = start.strip_prefix('<') else { return false };
    let tag = rest.split('>').next().unwrap_or_default();
    tag.starts_with(['?', '!']) || tag.split_whitespace().skip(1).any(|word| word.starts_with("xmlns"))
}

fn collect<T: Default + Extend<Quad>>(format: RdfFormat, reader: impl Read) -> Result<T, RdfParseError> {
    let mut statements = T::default();
    // Lenient, because real IRIs hold characters that the standard forbids.
    for quad in RdfParser::from_format(format).lenient().for_reader(reader) {
        statements.extend([quad?]);
    }
    Ok(statements)
}

/// Tries syntaxes that look alike. If none fits, the one that read furthest names the fault.
fn parse_text<T: Default + Extend<Quad>>(text: &str, path: &Path, formats: &[RdfFormat]) -> Result<T> {
    let mut furthest: Option<(Option<usize>, String)> = None;
    for &format in formats {
        let error = match collect(format, text.as_bytes()) {
            Ok(statements) => return Ok(statements),
            Err(error) => error,
        };
        let line = match &error {
            RdfParseError::Syntax(error) => error.location().map(|range| range.start.line as usize + 1),
            RdfParseError::Io(_) => None,
        };
        if furthest.as_ref().is_none_or(|(best, _)| line > *best) {
            furthest = Some((line, error.to_string()));
        }
    }
    let (line, reason) = furthest.unwrap_or_default();
    let message = format!("not valid RDF ({reason}); mend the file, or save it as RDF/XML or Turtle");
    Err(Error::content(path, line, message))
}

fn parse_xml<T: Default + Extend<Quad>>(text: &str, path: &Path) -> Result<T> {
    check_xml(text, path)?;
    // The text is decoded by now, so the declaration's encoding no longer holds.
    let declared = text.trim_start().strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    let body = declared.map_or(text, |(_, body)| body);
    collect(RdfFormat::RdfXml, body.as_bytes()).map_err(|error| {
        // The parser gives no position: run it again, a line at a time, to see where it stops.
        let mut lines = LineByLine(body.as_bytes());
        let _ = collect::<T>(RdfFormat::RdfXml, &mut lines);
        let line = crate::files::line_at(text, (text.len() - lines.0.len()).saturating_sub(1));
        Error::content(path, Some(line), format!("not valid RDF/XML: {error}"))
    })
}

/// Refuses what the RDF/XML parser would let through: a file cut short, other XML, entity bombs.
fn check_xml(text: &str, path: &Path) -> Result<()> {
    let mut root_seen = false;
    xml::walk(text, path, |event| match event {
        Event::DocType(doctype) => check_entities(&String::from_utf8_lossy(&doctype), text),
        Event::Start(root) if !std::mem::replace(&mut root_seen, true) => {
            let name = String::from_utf8_lossy(root.local_name().into_inner()).into_owned();
            let has_rdf_attribute = root.attributes().flatten().any(|a| a.key.as_ref().starts_with(b"rdf:"));
            match name.as_str() {
                _ if name == "RDF" || has_rdf_attribute => Ok(()),
                "Ontology" => Err("this is OWL/XML; save the ontology as RDF/XML or Turtle".into()),
                _ => Err(format!("this XML is not RDF: its root is <{name}>, not <rdf:RDF>")),
            }
        }
        _ => Ok(()),
    })
}

fn check_entities(doctype: &str, text: &str) -> Result<(), String> {
    let mut sizes = rustc_hash::FxHashMap::<&str, usize>::default();
    let expanded = |text: &str, sizes: &rustc_hash::FxHashMap<&str, usize>| {
        let references = text.split('&').skip(1).filter_map(|rest| sizes.get(rest.split_once(';')?.0));
        references.fold(text.len(), |sum, &size| sum.saturating_add(size))
    };
    for declaration in doctype.split("<!ENTITY").skip(1) {
        let name = declaration.split_whitespace().find(|&word| word != "%").unwrap_or_default();
        sizes.insert(name, expanded(declaration, &sizes));
    }
    if expanded(text, &sizes) > ENTITY_GROWTH * text.len() {
        return Err(format!("its entities expand to over {ENTITY_GROWTH} times the size of the file"));
    }
    Ok(())
}

/// Yields one line a call, so that what is left shows how far a parser has got.
struct LineByLine<'a>(&'a [u8]);

impl Read for LineByLine<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let line = self.0.iter().take(buffer.len()).position(|&byte| byte == b'\n');
        let length = line.map_or(buffer.len(), |end| end + 1);
        self.0.read(&mut buffer[..length])
    }
}
