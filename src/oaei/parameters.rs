//! MELT's parameters: which kinds of entity are wanted.

use std::path::Path;

use serde::Deserialize;

use crate::ontology::EntityKind;
use crate::{Error, Result, files};

#[derive(Deserialize)]
struct Parameters {
    #[serde(rename = "http://oaei.ontologymatching.org/matchingClasses")]
    classes: Option<serde_json::Value>,
    #[serde(rename = "http://oaei.ontologymatching.org/matchingObjectProperties")]
    object_properties: Option<serde_json::Value>,
    #[serde(rename = "http://oaei.ontologymatching.org/matchingDataProperties")]
    data_properties: Option<serde_json::Value>,
    #[serde(rename = "http://oaei.ontologymatching.org/matchingRDFProperties")]
    rdf_properties: Option<serde_json::Value>,
}

/// The kinds of entity that the parameters say are not wanted.
pub fn unwanted(path: &Path) -> Result<Vec<EntityKind>> {
    const LARGEST: usize = 1 << 20;
    let text = files::read_text(path)?;
    if text.len() > LARGEST {
        return Err(Error::content(path, None, "larger than the limit of 1 MiB"));
    }
    let parameters = serde_json::from_str::<Parameters>(&text).or_else(|_| serde_norway::from_str(&text));
    let parameters =
        parameters.map_err(|error| Error::content(path, None, format!("neither a JSON nor a YAML map: {error}")))?;
    let is_off = |flag: &Option<serde_json::Value>| flag.as_ref().is_some_and(|flag| flag == false || flag == "false");
    let [classes, objects, data, plain] =
        [&parameters.classes, &parameters.object_properties, &parameters.data_properties, &parameters.rdf_properties]
            .map(is_off);
    let flags = [
        (EntityKind::Class, classes),
        (EntityKind::Concept, classes),
        (EntityKind::ObjectProperty, objects),
        (EntityKind::DataProperty, data),
        // Without a word of their own, plain properties go with the other two kinds.
        (EntityKind::RdfProperty, plain || parameters.rdf_properties.is_none() && objects && data),
    ];
    Ok(flags.into_iter().filter(|&(_, is_off)| is_off).map(|(kind, _)| kind).collect())
}
