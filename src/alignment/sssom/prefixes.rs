//! IRIs to CURIEs that expand to exactly those IRIs. A prefix depends on its namespace alone, so that it means
//! the same in every file and files can be merged.

use std::collections::{BTreeMap, BTreeSet};

use crate::alignment::fingerprint;
use crate::curies;

/// The prefixes of a set of IRIs.
#[derive(Default)]
pub struct Prefixes {
    /// For the start of each IRI, its prefix. That may stand for only a first part of the start.
    starts: BTreeMap<String, String>,
    /// The namespace of each prefix.
    pub(super) namespaces: BTreeMap<String, String>,
}

impl Prefixes {
    pub fn add<'a>(&mut self, iris: impl Iterator<Item = &'a str>) {
        let starts: BTreeSet<_> = iris.map(start).filter(|start| !self.starts.contains_key(*start)).collect();
        let mut last = None::<(String, &str)>;
        for start in starts {
            let reaches = |(_, namespace): &(String, &str)| start.strip_prefix(namespace).is_some_and(is_local);
            let registered = curies::registered(start).map(|(prefix, namespace)| (prefix.into(), namespace));
            // IRIs that are paths would otherwise have a prefix for each folder.
            let (prefix, namespace) =
                registered.filter(reaches).or(last.filter(reaches)).unwrap_or_else(|| (derived(start), start));
            self.starts.insert(start.into(), prefix.clone());
            self.namespaces.insert(prefix.clone(), namespace.into());
            last = Some((prefix, namespace));
        }
    }

    /// The CURIE of an IRI that was added.
    pub fn curie(&self, iri: &str) -> Option<String> {
        let prefix = self.starts.get(start(iri))?;
        Some(format!("{prefix}:{}", iri.strip_prefix(self.namespaces.get(prefix)?)?))
    }
}

/// `shop_sofas_1f0c3a` for `http://www.shop.example/range/sofas#`: its first and last word, and part of its hash.
fn derived(namespace: &str) -> String {
    const LONGEST_WORD: usize = 16;
    const FILLERS: [&str; 8] = ["www", "purl", "w3id", "org", "com", "net", "owl", "rdf"];
    let rest = namespace.split_once(':').map_or(namespace, |(_, rest)| rest).to_ascii_lowercase();
    let words = rest.split(|c: char| !c.is_ascii_alphanumeric());
    let mut words = words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()) && !FILLERS.contains(word));
    let (first, hash) = (words.next().unwrap_or("ns"), fingerprint(namespace.as_bytes()));
    let words = [first].into_iter().chain(words.next_back()).map(|word| &word[..word.len().min(LONGEST_WORD)]);
    Vec::from_iter(words.chain([&hash[..6]])).join("_")
}

/// An IRI up to its last segment. The `sssom` package drops a row whose CURIE has a space, a bracket
/// or a letter beyond ASCII, but takes those in a namespace: so the start reaches past them.
fn start(iri: &str) -> &str {
    let stem = iri.strip_suffix('/').filter(|stem| stem.matches('/').count() != 2).unwrap_or(iri);
    let last = stem.char_indices().rfind(|&(at, c)| matches!(c, '/' | ':') || !is_plain(c, &iri[at..]));
    let end = last.map_or(0, |(at, c)| at + c.len_utf8());
    let end = end.max(curies::registered(iri).map_or(0, |(_, namespace)| namespace.len()));
    // A host without a path is no local id.
    if iri[end..].starts_with('/') || iri[..end].ends_with("://") || end == 0 { iri } else { &iri[..end] }
}

fn is_local(text: &str) -> bool {
    !text.starts_with('/') && text.char_indices().all(|(at, c)| c == '/' || is_plain(c, &text[at..]))
}

/// Whether `c`, with which `rest` begins, may stand in a segment of a URI.
fn is_plain(c: char, rest: &str) -> bool {
    let is_escape = || rest.as_bytes().get(1..3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=@".contains(c) || c == '%' && is_escape()
}
