//! IRIs to CURIEs that expand to exactly those IRIs.

use std::collections::{BTreeMap, BTreeSet};

use crate::alignment::vocabulary::NAMESPACES;

/// The prefixes of a set of IRIs.
#[derive(Default)]
pub struct Prefixes {
    /// For the start of each IRI, its prefix. That may stand for only a first part of the start.
    starts: BTreeMap<String, String>,
    /// The namespace of each prefix.
    pub(super) namespaces: BTreeMap<String, String>,
}

impl Prefixes {
    /// Gives new namespaces the prefixes `role`, `role2` and so on.
    pub fn add<'a>(&mut self, role: &str, iris: impl Iterator<Item = &'a str>) {
        let starts: BTreeSet<_> = iris.map(start).filter(|start| !self.starts.contains_key(*start)).collect();
        let (mut count, mut last) = (0, None::<(&str, String)>);
        for start in starts {
            // IRIs that are paths would otherwise have a prefix for each folder.
            let shorter = last.clone().filter(|(shorter, _)| start.strip_prefix(shorter).is_some_and(is_local));
            let common = NAMESPACES.iter().find(|known| known.1 == start).map(|&(prefix, iri)| (iri, prefix.into()));
            let (namespace, prefix) = common.or(shorter).unwrap_or_else(|| {
                count += 1;
                (start, if count == 1 { role.into() } else { format!("{role}{count}") })
            });
            self.starts.insert(start.into(), prefix.clone());
            self.starts.insert(namespace.into(), prefix.clone());
            self.namespaces.insert(prefix.clone(), namespace.into());
            last = Some((namespace, prefix));
        }
    }

    /// The CURIE of an IRI that was added.
    pub fn curie(&self, iri: &str) -> Option<String> {
        let prefix = self.starts.get(start(iri))?;
        Some(format!("{prefix}:{}", iri.strip_prefix(self.namespaces.get(prefix)?)?))
    }
}

/// An IRI up to its last segment. The `sssom` package drops a row whose CURIE has a space, a bracket
/// or a letter beyond ASCII, but takes those in a namespace: so the start reaches past them.
fn start(iri: &str) -> &str {
    let stem = iri.strip_suffix('/').unwrap_or(iri);
    let last = stem.char_indices().rfind(|&(at, c)| matches!(c, '/' | ':') || !is_plain(c, &iri[at..]));
    let end = last.map_or(0, |(at, c)| at + c.len_utf8());
    if iri[end..].starts_with('/') { iri } else { &iri[..end] }
}

fn is_local(text: &str) -> bool {
    !text.starts_with('/') && text.char_indices().all(|(at, c)| c == '/' || is_plain(c, &text[at..]))
}

/// Whether `c`, with which `rest` begins, may stand in a segment of a URI.
fn is_plain(c: char, rest: &str) -> bool {
    let is_escape = || rest.as_bytes().get(1..3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=@".contains(c) || c == '%' && is_escape()
}
