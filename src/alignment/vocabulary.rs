//! The namespaces that mappings are stated in.

use std::borrow::Cow;

pub const MELT: &str = "http://melt.dws.uni-mannheim.de/relation#";

pub const NAMESPACES: [(&str, &str); 8] = [
    ("dcterms", "http://purl.org/dc/terms/"),
    ("melt", MELT),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("semapv", "https://w3id.org/semapv/vocab/"),
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("sssom", "https://w3id.org/sssom/"),
];

pub fn namespace(prefix: &str) -> Option<&'static str> {
    NAMESPACES.iter().find(|(known, _)| *known == prefix).map(|(_, namespace)| *namespace)
}

/// The IRI of a CURIE in one of these namespaces. Any other text stays as it is.
pub fn expand(text: &str) -> Cow<'_, str> {
    let expanded = text.split_once(':').and_then(|(prefix, local)| Some(format!("{}{local}", namespace(prefix)?)));
    expanded.map_or(text.into(), Cow::Owned)
}
