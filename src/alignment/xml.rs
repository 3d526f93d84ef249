//! The Alignment format. It is read as plain XML, since many references are not valid RDF.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use super::{Alignment, Correspondence, Predicate, Relation};
use crate::xml::{escape, walk};
use crate::{Error, Result};

const HEADER: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
         xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Alignment>
<xml>yes</xml>
<level>0</level>
<type>??</type>
"#;

pub fn write(alignment: &Alignment) -> String {
    let cells = alignment.correspondences().iter().map(|cell| {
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
    format!("{HEADER}{}</Alignment>\n</rdf:RDF>\n", String::from_iter(cells))
}

#[derive(Default)]
struct Cell {
    entities: [Option<String>; 2],
    relation: Option<String>,
    measure: Option<f32>,
}

pub fn parse(text: &str, path: &Path) -> Result<Alignment> {
    let mut correspondences = Vec::new();
    let mut entities = Entities::default();
    let mut cell = Cell::default();
    let mut content = String::new();
    let mut is_alignment = false;
    walk(text, path, |event| {
        match event {
            Event::DocType(doctype) => entities = Entities::declared_in(&String::from_utf8_lossy(&doctype)),
            Event::Start(element) => {
                content.clear();
                match element.local_name().as_ref() {
                    b"Alignment" => is_alignment = true,
                    b"Cell" => cell = Cell::default(),
                    b"entity1" => cell.entities[0] = entities.resource(&element)?,
                    b"entity2" => cell.entities[1] = entities.resource(&element)?,
                    _ => {}
                }
            }
            Event::Text(text) => content += &entities.unescape(&text)?,
            Event::CData(text) => content += &String::from_utf8_lossy(&text),
            Event::End(element) => match (element.local_name().as_ref(), content.trim()) {
                (b"relation", symbol) => cell.relation = Some(symbol.into()),
                (b"measure", number) => {
                    let measure = number.parse().ok().filter(|measure: &f32| measure.is_finite());
                    cell.measure = Some(measure.ok_or(format!("the measure `{number}` is not a number like 0.5"))?);
                }
                (b"Cell", _) => correspondences.push(std::mem::take(&mut cell).finish()?),
                _ => {}
            },
            _ => {}
        }
        Ok(())
    })?;
    if !is_alignment {
        return Err(Error::content(path, None, "not in the Alignment format: it has no <Alignment> element"));
    }
    Ok(correspondences.into_iter().collect())
}

impl Cell {
    fn finish(self) -> Result<Correspondence, String> {
        let [Some(source), Some(target)] = self.entities else {
            return Err("a <Cell> needs an <entity1> and an <entity2>, each with rdf:resource".into());
        };
        let symbol = self.relation.unwrap_or_else(|| "=".into());
        let predicate = Relation::from_symbol(&symbol).map_or(Predicate::Other(symbol), Predicate::Known);
        Ok(Correspondence { source, target, predicate, confidence: self.measure.unwrap_or(1.0), reasons: Vec::new() })
    }
}

/// The abbreviations that a document type declares, as the Alignment API writes them. They are
/// not expanded within one another, so they cannot grow without bound.
#[derive(Default)]
struct Entities(rustc_hash::FxHashMap<String, String>);

impl Entities {
    fn declared_in(doctype: &str) -> Self {
        const LONGEST: usize = 1024;
        let declarations = doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let quote = rest.trim_start().chars().next().filter(|c| matches!(c, '"' | '\''))?;
            let value = quick_xml::escape::unescape(rest.split(quote).nth(1)?).ok()?;
            (value.len() <= LONGEST).then(|| (name.into(), value.into()))
        });
        Self(declarations.collect())
    }

    fn unescape(&self, raw: &[u8]) -> Result<String, String> {
        use quick_xml::escape::{resolve_xml_entity, unescape_with};
        let resolve = |name: &str| resolve_xml_entity(name).or_else(|| self.0.get(name).map(String::as_str));
        unescape_with(&String::from_utf8_lossy(raw), resolve)
            .map(Into::into)
            .map_err(|error| format!("broken XML: {error}; a plain `&` must be written `&amp;`"))
    }

    fn resource(&self, element: &BytesStart) -> Result<Option<String>, String> {
        for attribute in element.attributes() {
            let attribute = attribute.map_err(|error| format!("broken XML: {error}"))?;
            if attribute.key.local_name().as_ref() == b"resource" {
                return self.unescape(&attribute.value).map(Some);
            }
        }
        Ok(None)
    }
}
