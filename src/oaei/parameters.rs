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
    let flags = [
        (EntityKind::Class, &parameters.classes),
        (EntityKind::Concept, &parameters.classes),
        (EntityKind::ObjectProperty, &parameters.object_properties),
        (EntityKind::DataProperty, &parameters.data_properties),
    ];
    let is_off = |flag: &Option<serde_json::Value>| flag.as_ref().is_some_and(|flag| flag == false || flag == "false");
    Ok(flags.into_iter().filter(|(_, flag)| is_off(flag)).map(|(kind, _)| kind).collect())
}
