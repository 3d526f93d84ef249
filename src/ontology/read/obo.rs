//! OBO cut down to the clauses that bear on names and hierarchy. Real files break the grammar
//! mostly in their dates and cross-references, and the parser needs much memory for each line.

use std::borrow::Cow;

use crate::Result;
use crate::files::Text;

const KEPT: [&str; 17] = [
    "ontology",
    "idspace",
    "import",
    "id",
    "alt_id",
    "is_obsolete",
    "is_a",
    "relationship",
    "intersection_of",
    "union_of",
    "equivalent_to",
    "disjoint_from",
    "domain",
    "range",
    "inverse_of",
    "is_metadata_tag",
    "is_transitive",
];

/// Lines that are left out stay as empty ones, so that a fault keeps its line number.
pub fn essentials(text: Text, most: u64) -> Result<String> {
    let (mut kept, mut stanza, mut stanza_start) = (String::new(), String::new(), 0);
    text.for_each_line(|line| {
        let line = line.trim();
        if line.starts_with('[') {
            stanza = line.split_inclusive(']').next().unwrap_or_default().into();
        }
        let is_read = matches!(&*stanza, "" | "[Term]" | "[Typedef]");
        let clause = clause(line, &stanza).filter(|_| is_read).unwrap_or_default();
        // The grammar wants the id first.
        let place =
            if clause.starts_with("id:") { std::mem::replace(&mut stanza_start, usize::MAX) } else { usize::MAX };
        kept.insert_str(place.min(kept.len()), &format!("{clause}\n"));
        if line.starts_with('[') {
            stanza_start = kept.len();
        }
        if kept.len() as u64 > most {
            return Err(format!("its names and links are larger than the limit of {} MiB", most >> 20));
        }
        Ok(())
    })?;
    Ok(kept)
}

fn clause<'a>(line: &'a str, stanza: &str) -> Option<Cow<'a, str>> {
    let Some((tag, value)) = line.split_once(':').filter(|_| !line.starts_with(['!', '['])) else {
        return (!line.starts_with('!')).then_some(line.into());
    };
    Some(match tag {
        // A relation takes its IRI from its cross-reference.
        "xref" if stanza == "[Typedef]" => line.into(),
        "property_value" if value.trim_start().starts_with("IAO:0000118 ") => line.into(),
        // Chemical names hold braces, which would open a list of qualifiers.
        "name" if line.contains('{') && !line.contains("\"}") => line.replace("\\{", "{").replace('{', "\\{").into(),
        "name" if !value.is_empty() => line.into(),
        "synonym" | "exact_synonym" | "related_synonym" => without_sources(line).into(),
        _ if KEPT.contains(&tag) => line.into(),
        _ => return None,
    })
}

/// A synonym's text and scope.
fn without_sources(line: &str) -> String {
    let mut quotes = line.match_indices('"').filter(|&(place, _)| !line[..place].ends_with('\\'));
    let (text, rest) = line.split_at(quotes.nth(1).map_or(line.len(), |(place, _)| place + 1));
    let scope = ["EXACT", "NARROW", "BROAD"].into_iter().find(|scope| rest.trim_start().starts_with(scope));
    format!("{text} {} []", if line.starts_with("synonym") { scope.unwrap_or("RELATED") } else { "" })
}
