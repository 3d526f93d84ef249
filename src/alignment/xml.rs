//! The Alignment format. It is read as plain XML, since many references are not valid RDF.

use std::path::Path;
use std::rc::Rc;

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;
use rustc_hash::FxHashSet;
use url::Url;

use super::{Alignment, Correspondence, Predicate, parse_confidence};
use crate::curies::LONGEST_NAMESPACE;
use crate::xml::{can_hold, escape, walk};
use crate::{Error, Result};

const HEADER: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
         xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Alignment>
<xml>yes</xml>
<level>0</level>
"#;

pub fn write(alignment: &Alignment) -> String {
    let (cells, unwritable): (Vec<_>, Vec<_>) = alignment
        .stated()
        .partition(|cell| [&cell.source, &cell.target, cell.predicate.symbol()].into_iter().all(can_hold));
    if let Some(cell) = unwritable.first() {
        log::warn!(
            "XML cannot hold control characters, so {} cells such as that of {:?} are left out; SSSOM keeps them",
            unwritable.len(),
            cell.ends()
        );
    }
    let is_one_to_one =
        (0..2).all(|side| FxHashSet::from_iter(cells.iter().map(|cell| cell.ends()[side])).len() == cells.len());
    let arity = if is_one_to_one { "??" } else { "**" };
    let cells = cells.iter().map(|cell| {
        format!(
            r#"<map><Cell>
  <entity1 rdf:resource="{}"/>
  <entity2 rdf:resource="{}"/>
  <relation>{}</relation>
  <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{:.3}</measure>
</Cell></map>
"#,
            escape(&cell.source),
            escape(&cell.target),
            escape(cell.predicate.symbol()),
            cell.confidence,
        )
    });
    format!("{HEADER}<type>{arity}</type>\n{}</Alignment>\n</rdf:RDF>\n", String::from_iter(cells))
}

/// Whether the start of a file has the format's root element or one of its cells.
pub fn is_alignment(start: &str) -> bool {
    let tags =
        start.split('<').skip(1).filter_map(|tag| tag.split([' ', '\n', '\t', '>', '/']).next()?.rsplit(':').next());
    tags.into_iter().any(|name| ["Alignment", FIELDS[0]].contains(&name))
        || start.contains("heterogeneity/alignment") && start.contains("<rdf:RDF")
}

const FIELDS: [&str; 4] = ["entity1", "entity2", "relation", "measure"];

/// One of a cell's [`FIELDS`], from an element or an attribute.
struct Field {
    prefix: String,
    name: &'static str,
    /// `None` for an expression, such as EDOAL's unions.
    value: Option<String>,
}

/// An open element. Any that has an `entity1` is a cell, since RDF libraries write `rdf:Description`.
#[derive(Default)]
struct Element {
    base: Option<Rc<str>>,
    about: Option<String>,
    /// What its `rdf:resource`, or the element within it, names.
    resource: Option<String>,
    has_children: bool,
    fields: Vec<Field>,
}

pub fn parse(text: &str, path: &Path) -> Result<Alignment> {
    // Scripts that print the format forget to escape this one symbol.
    let text = text.replace("relation><</", "relation>&lt;</");
    let (mut cells, mut is_alignment) = (Vec::new(), false);
    let (mut open, mut content) = (Vec::<Element>::new(), String::new());
    walk(&text, path, |event| {
        match event {
            Event::Start(start) => {
                content.clear();
                let element = Element::open(&start, open.last().and_then(|parent| parent.base.clone()))?;
                is_alignment |= match start.local_name().as_ref() {
                    b"type" => element.resource.as_ref().is_some_and(|class| class.ends_with("Alignment")),
                    name => name == b"Alignment",
                };
                open.push(element);
            }
            Event::Text(text) => content += &unescape(&text)?,
            Event::CData(text) => content += &String::from_utf8_lossy(&text),
            Event::End(end) => {
                let Element { about, resource, has_children, fields, .. } = open.pop().unwrap_or_default();
                if end.local_name().as_ref() == b"Cell" || fields.iter().any(|field| field.name == FIELDS[0]) {
                    cells.push(cell(&fields)?);
                }
                if let Some(parent) = open.last_mut() {
                    let is_blank = resource.is_none() && !has_children && content.trim().is_empty();
                    let value = || resource.or_else(|| (!has_children).then(|| content.trim().into()));
                    let field = Field::new(end.name(), value);
                    parent.fields.extend(field.filter(|field| !(is_blank && FIELDS[..2].contains(&field.name))));
                    parent.resource = parent.resource.take().or(about);
                    parent.has_children = true;
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    if !is_alignment {
        return Err(Error::content(path, None, "not in the Alignment format: it has no <Alignment> element"));
    }
    let complex = cells.iter().filter(|cell| cell.is_none()).count();
    if complex > 0 {
        log::warn!("{}: {complex} cells relate expressions, not named entities, and are left out", path.display());
    }
    Ok(cells.into_iter().flatten().collect())
}

impl Field {
    fn new(name: QName, value: impl FnOnce() -> Option<String>) -> Option<Self> {
        let (local, prefix) = name.decompose();
        let name = FIELDS.into_iter().find(|field| field.as_bytes() == local.as_ref())?;
        let prefix = prefix.map(|prefix| String::from_utf8_lossy(prefix.as_ref()).into()).unwrap_or_default();
        Some(Self { prefix, name, value: value() })
    }
}

impl Element {
    fn open(start: &BytesStart, base: Option<Rc<str>>) -> Result<Self, String> {
        let mut element = Self { base, ..Self::default() };
        for attribute in start.attributes() {
            let Attribute { key, value } = attribute.map_err(|error| format!("broken XML: {error}"))?;
            let length = value.len();
            // Attributes that say nothing of a cell may be as broken as they like.
            let value = || unescape(&value);
            match key.local_name().as_ref() {
                b"base" if length > LONGEST_NAMESPACE => {
                    return Err(format!("an xml:base is over the limit of {LONGEST_NAMESPACE} bytes"));
                }
                b"base" => element.base = Some(value()?.into()),
                b"about" => element.about = value().ok(),
                b"resource" => element.resource = Some(value()?),
                _ => element.fields.extend(Field::new(key, || value().ok())),
            }
        }
        if let Some(base) = &element.base {
            for iri in [&mut element.about, &mut element.resource].into_iter().flatten() {
                resolve(base, iri);
            }
        }
        Ok(element)
    }
}

/// Leaves the last segment as it was written, which a URL parser would escape.
fn resolve(base: &str, iri: &mut String) {
    let is_absolute = iri.split(['/', '#', '?']).next().is_some_and(|first| first.contains(':'));
    if iri.starts_with('#') {
        iri.insert_str(0, base.split('#').next().unwrap_or(base));
    } else if !is_absolute {
        let end = iri.split('#').next().and_then(|path| path.rfind('/')).map_or(0, |slash| slash + 1);
        let folder = Url::parse(base).and_then(|base| base.join(if end == 0 { "." } else { &iri[..end] }));
        if let Ok(folder) = folder {
            iri.replace_range(..end, folder.as_str());
        }
    }
}

/// The correspondence, unless an end of it is an expression.
fn cell(fields: &[Field]) -> Result<Option<Correspondence>, String> {
    // An extension in another namespace may have a field's name.
    let prefix = fields.iter().find(|field| field.name == FIELDS[0]).map(|field| &field.prefix);
    let [source, target, relation, measure] = FIELDS.map(|name| {
        let named = fields.iter().filter(|field| field.name == name);
        named.min_by_key(|field| Some(&field.prefix) != prefix).map(|field| field.value.clone())
    });
    let (Some(source), Some(target)) = (source, target) else {
        return Err("a <Cell> needs an <entity1> and an <entity2>, each with rdf:resource".into());
    };
    let predicate = Predicate::parse(&relation.map_or_else(|| "=".into(), Option::unwrap_or_default));
    let measure = measure.flatten().unwrap_or_default();
    let confidence =
        parse_confidence(&measure).ok_or_else(|| format!("the measure `{measure}` is not a number like 0.5"))?;
    Ok(source.zip(target).map(|(source, target)| Correspondence::stating(source, target, predicate, confidence)))
}

/// Scripts that print the format forget to escape `&`, so one that opens no reference stands for itself.
fn unescape(raw: &[u8]) -> Result<String, String> {
    let raw = String::from_utf8_lossy(raw);
    let mut pieces = raw.split('&');
    let mut repaired = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let is_reference =
            piece.trim_start_matches(|c: char| c.is_alphanumeric() || "#._-".contains(c)).starts_with(';');
        repaired.extend([if is_reference { "&" } else { "&amp;" }, piece]);
    }
    quick_xml::escape::unescape(&repaired).map(Into::into).map_err(|error| format!("broken XML: {error}"))
}
