//! OBO cut down to the clauses that bear on names and hierarchy. Real files break the grammar
//! mostly in their dates and cross-references, and the parser needs much memory for each line.

use std::borrow::Cow;

use oxrdf::vocab::rdfs;
use oxrdf::{Quad, Term};

use super::Sink;
use super::terms::annotation;
use crate::Result;
use crate::files::Text;
use crate::ontology::AnnotationKind;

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

/// The terms' definitions, comments and cross-references, which bypass the parser. It sees a comment
/// with the term's number here in their place.
#[derive(Default)]
pub struct SetAside(Vec<Vec<(AnnotationKind, String)>>);

impl SetAside {
    /// Takes a term's clause if it is an annotation, and returns the clause that stands for it.
    fn take(&mut self, line: &str) -> Option<String> {
        let (tag, value) = line.split_once(':')?;
        let (kind, text) = match tag {
            "def" => (AnnotationKind::Definition, quoted(value).0.trim().trim_matches('"')),
            "comment" => (AnnotationKind::Comment, value),
            "xref" => (AnnotationKind::CrossReference, value.split_whitespace().next()?),
            "property_value" => {
                let (property, rest) = value.trim().split_once(' ')?;
                let kind = match property.rsplit([':', '#']).next()? {
                    "exactMatch" => AnnotationKind::ExactMatch,
                    "closeMatch" => AnnotationKind::CrossReference,
                    "broadMatch" => AnnotationKind::BroadMatch,
                    "narrowMatch" => AnnotationKind::NarrowMatch,
                    _ => return None,
                };
                (kind, rest.split_whitespace().next()?.trim_matches('"'))
            }
            _ => return None,
        };
        let (number, term) = self.0.iter_mut().enumerate().next_back()?;
        term.push((kind, text.replace("\\n", " ").replace('\\', "")));
        Some(if term.len() == 1 { format!("comment: {number}") } else { String::new() })
    }

    /// Passes a statement on, or the annotations that it stands for.
    pub fn restore(&self, quad: Quad, sink: Sink) {
        let number = match &quad.object {
            Term::Literal(number) if quad.predicate == rdfs::COMMENT => number.value().trim().parse().ok(),
            _ => None,
        };
        match number.and_then(|number: usize| self.0.get(number)) {
            Some(term) => term.iter().for_each(|(kind, text)| sink(annotation(quad.subject.clone(), *kind, text))),
            None => sink(quad),
        }
    }
}

/// Lines that are left out stay as empty ones, so that a fault keeps its line number.
pub fn essentials(text: Text, most: u64) -> Result<(String, SetAside)> {
    let (mut kept, mut stanza, mut stanza_start) = (String::new(), String::new(), 0);
    let mut set_aside = SetAside::default();
    text.for_each_line(|line| {
        let line = line.trim();
        if line.starts_with('[') {
            stanza = line.split_inclusive(']').next().unwrap_or_default().into();
            set_aside.0.push(Vec::new());
        }
        let is_read = matches!(&*stanza, "" | "[Term]" | "[Typedef]");
        let annotation = (stanza == "[Term]").then(|| set_aside.take(line)).flatten().map(Cow::from);
        let clause = annotation.or_else(|| clause(line, &stanza)).filter(|_| is_read).unwrap_or_default();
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
    Ok((kept, set_aside))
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

/// A line up to its closing quote, and the rest.
fn quoted(line: &str) -> (&str, &str) {
    let mut quotes = line.match_indices('"').filter(|&(place, _)| !line[..place].ends_with('\\'));
    line.split_at(quotes.nth(1).map_or(line.len(), |(place, _)| place + 1))
}

/// A synonym's text and scope.
fn without_sources(line: &str) -> String {
    let (text, rest) = quoted(line);
    let scope = ["EXACT", "NARROW", "BROAD"].into_iter().find(|scope| rest.trim_start().starts_with(scope));
    format!("{text} {} []", if line.starts_with("synonym") { scope.unwrap_or("RELATED") } else { "" })
}
