//! The block of YAML above the table.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_norway::Value;

use super::Prefixes;
use crate::curies::LONGEST_NAMESPACE;
use crate::ontology::Ontology;
use crate::{Result, curies, files};

/// What the block of a file that is read says.
#[derive(Default, Deserialize)]
pub struct Header {
    curie_map: Option<BTreeMap<String, String>>,
    #[serde(flatten)]
    slots: BTreeMap<String, Value>,
    /// Why the block cannot be read. That matters only if a row needs a prefix from it.
    #[serde(skip)]
    fault: Option<String>,
}

impl Header {
    /// Reads the embedded block, or else a file of YAML beside the table.
    pub fn read(embedded: &str, path: &Path) -> Result<Self> {
        let path = files::local_path(path)?;
        let mut external = ["yml", "sssom.yml", "yaml"].into_iter().map(|extension| path.with_extension(extension));
        let external = external.find(|file| embedded.is_empty() && file.is_file()).map(|file| files::read_text(&file));
        let header = serde_norway::from_str::<Option<Self>>(external.transpose()?.as_deref().unwrap_or(embedded));
        let fault = match header.map(Option::unwrap_or_default) {
            Ok(header) if header.curie_map.iter().flatten().all(|(_, iri)| iri.len() <= LONGEST_NAMESPACE) => {
                return Ok(header);
            }
            Ok(_) => format!("a namespace is over the limit of {LONGEST_NAMESPACE} bytes"),
            Err(error) => error.to_string(),
        };
        Ok(Self {
            fault: Some(format!("cannot read the curie_map from the YAML above the header: {fault}")),
            ..Self::default()
        })
    }

    /// A value as a cell would hold it. Every row may get a copy, so a long one is ignored.
    pub fn slot(&self, name: &str) -> String {
        let scalar = |value: &Value| match value {
            Value::Number(number) => number.to_string(),
            value => value.as_str().unwrap_or_default().into(),
        };
        let text = self.slots.get(name).map(|value| {
            value
                .as_sequence()
                .map_or_else(|| scalar(value), |values| Vec::from_iter(values.iter().map(scalar)).join("|"))
        });
        text.filter(|text| text.len() <= LONGEST_NAMESPACE).unwrap_or_default()
    }

    /// The standard allows only CURIEs, but MELT and people write whole IRIs too.
    pub fn expand(&self, identifier: &str) -> Result<String, String> {
        if let Some(iri) = identifier.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            return Ok(iri.into());
        }
        let (prefix, local) =
            identifier.split_once(':').ok_or_else(|| format!("`{identifier}` is neither a CURIE nor an IRI"))?;
        match (self.curie_map.as_ref().and_then(|prefixes| prefixes.get(prefix)), &self.fault) {
            (Some(namespace), _) => Ok(format!("{namespace}{local}")),
            _ if local.starts_with('/') || prefix == "urn" => Ok(identifier.into()),
            // The block may give another prefix a meaning of its own.
            (None, Some(fault)) if !BUILT_IN.contains(&prefix) => Err(fault.clone()),
            _ => undeclared(identifier).ok_or_else(|| {
                format!("the prefix of `{identifier}` is not in the curie_map; keep the lines with # above the header")
            }),
        }
    }
}

const BUILT_IN: [&str; 8] = ["dcterms", "melt", "owl", "rdf", "rdfs", "semapv", "skos", "sssom"];

/// The IRI of a CURIE that no `curie_map` declares: one with a known prefix, or an id as OBO files have them.
fn undeclared(curie: &str) -> Option<String> {
    let (prefix, local) = curie.split_once(':')?;
    let is_obo = prefix.starts_with(|c: char| c.is_ascii_uppercase())
        && prefix.chars().all(|c| c.is_ascii_alphabetic())
        && !local.is_empty()
        && local.bytes().all(|byte| byte.is_ascii_digit());
    curies::expand(curie).or_else(|| is_obo.then(|| format!("{}{prefix}_{local}", curies::OBO)))
}

/// The block of a file that is written.
pub struct Metadata<'a> {
    pub ontologies: [&'a Ontology; 2],
    pub needs_1_1: bool,
    /// Whether relata made every row.
    pub names_tool: bool,
}

/// An ontology's IRI, or else the namespace of its middle class.
fn source(ontology: &Ontology) -> Option<&str> {
    let middle = ontology.classes().iter().map(|class| &class.iri).nth(ontology.classes().len() / 2);
    let namespace = || {
        middle.and_then(|iri| {
            curies::registered(iri).map(|known| known.1).or_else(|| Some(&iri[..=iri.rfind(['#', '/', ':'])?]))
        })
    };
    ontology.header().iri.as_deref().filter(|iri| !iri.is_empty()).or_else(namespace)
}

impl Metadata<'_> {
    /// Adds the prefixes that the block needs. The set is named by its content, so that it needs no date or chance.
    pub fn to_yaml(&self, mut prefixes: Prefixes, fingerprint: &str) -> String {
        prefixes.add(self.ontologies.into_iter().filter_map(source));
        let mut lines = Vec::from_iter(self.needs_1_1.then(|| "sssom_version: \"1.1\"".into()));
        lines.push(format!("curie_map:{}", if prefixes.namespaces.is_empty() { " {}" } else { "" }));
        lines.extend(
            prefixes.namespaces.iter().map(|(prefix, namespace)| format!("  {}: {}", key(prefix), quoted(namespace))),
        );
        lines.push(format!("mapping_set_id: urn:relata:mappings:{fingerprint}"));
        lines.push("license: https://w3id.org/sssom/license/unspecified".into());
        for (side, ontology) in ["subject", "object"].into_iter().zip(self.ontologies) {
            let curie = source(ontology).and_then(|iri| prefixes.curie(iri));
            lines.extend(curie.map(|curie| format!("{side}_source: {}", quoted(&curie))));
            lines.extend(
                ontology.header().version.iter().map(|version| format!("{side}_source_version: {}", quoted(version))),
            );
        }
        if self.names_tool {
            lines.extend([
                "mapping_tool: relata".into(),
                format!("mapping_tool_version: {}", env!("CARGO_PKG_VERSION")),
            ]);
        }
        lines.iter().map(|line| format!("#{line}\n")).collect()
    }
}

/// YAML takes a bare `NO` or `ON` for a truth value.
fn key(prefix: &str) -> String {
    let is_special = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&&*prefix.to_lowercase());
    if is_special { quoted(prefix) } else { prefix.into() }
}

/// A YAML string on one line. Separators are escaped too: a spreadsheet would start a new cell there,
/// and that cell could be a formula.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"'
        | '\\'
        | ','
        | ';'
        | '\0'..' '
        | '\x7f'..='\u{9f}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04X}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}
