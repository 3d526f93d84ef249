//! MELT's parameters. relata matches classes only, so one key applies.

use std::path::Path;

use serde::Deserialize;

use crate::{Error, Result, files};

#[derive(Deserialize)]
struct Parameters {
    #[serde(rename = "http://oaei.ontologymatching.org/matchingClasses")]
    matching_classes: Option<serde_json::Value>,
}

pub fn wants_classes(path: &Path) -> Result<bool> {
    const LARGEST: usize = 1 << 20;
    let text = files::read_text(path)?;
    if text.len() > LARGEST {
        return Err(Error::content(path, None, "larger than the limit of 1 MiB"));
    }
    let parameters = serde_json::from_str::<Parameters>(&text).or_else(|_| serde_norway::from_str(&text));
    let parameters =
        parameters.map_err(|error| Error::content(path, None, format!("neither a JSON nor a YAML map: {error}")))?;
    Ok(parameters.matching_classes.is_none_or(|flag| flag != false && flag != "false"))
}
