//! What an IRI tells of its class: whether it holds a name, and which ontology the class belongs to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::LABEL;
use super::{Ontology, local_name};
use crate::curies::{self, OBO, obo_prefix};

/// One spelling for the IRIs and CURIEs of an entity: `go:0005634` for its OBO IRI and its resolvers' URLs.
pub fn canonical(identifier: &str) -> String {
    let bare = identifier.trim().trim_start_matches("https://").trim_start_matches("http://");
    let registered = ["http://", "https://"].into_iter().filter(|_| bare.contains('/')).find_map(|scheme| {
        let iri = [scheme, bare].concat();
        curies::registered(&iri).map(|(prefix, namespace)| format!("{prefix}:{}", &iri[namespace.len()..]))
    });
    let resolvers = ["identifiers.org/", "bioregistry.io/"];
    let resolved = resolvers.into_iter().find_map(|resolver| {
        let curie = bare.strip_prefix(resolver)?;
        Some(if curie.contains(':') { curie.into() } else { curie.replacen('/', ":", 1) })
    });
    match registered.or(resolved).as_deref().unwrap_or(bare).split_once(':') {
        Some(("NCIThesaurus" | "NCI", code)) => format!("ncit:{code}"),
        Some((prefix, local)) => format!("{}:{local}", curies::usual_prefix(prefix)),
        None => bare.into(),
    }
    .to_lowercase()
}

/// What the IRIs of one ontology have in common.
pub fn namespace(iri: &str) -> &str {
    obo_prefix(iri).unwrap_or_else(|| &iri[..iri.rfind(['#', '/', ':']).unwrap_or(0)])
}

impl Ontology {
    /// Marks the classes whose only name is an opaque id, such as `C101` or `BFO_0000030`. A class that has other
    /// names loses the id.
    pub(super) fn mark_unnamed(&mut self) {
        // One `MP3` or `B12` is a name. A series of them, or a long number, is an id.
        const SERIES: usize = 3;
        let ids: Vec<_> = (self.classes.iter())
            .map(|class| Some(local_name(&class.iri)).filter(|id| class.label() == id))
            .map(|id| id.filter(|id| id.contains(|c: char| c.is_ascii_digit())))
            .collect();
        let pattern = |id: &str| id.replace(|c: char| c.is_ascii_digit(), "");
        let mut series = FxHashMap::<String, usize>::default();
        ids.iter().flatten().for_each(|id| *series.entry(pattern(id)).or_default() += 1);
        let total = self.classes.len();
        for (class, id) in self.classes.iter_mut().zip(ids).filter_map(|(class, id)| Some((class, id?))) {
            let (digits, alike) = (id.matches(|c: char| c.is_ascii_digit()).count(), series[&pattern(&id)]);
            let is_word = |run: &str| run.len() > 3 && !run.chars().all(|c| c.is_ascii_hexdigit());
            let is_opaque = match id.split(|c: char| !c.is_alphabetic()).filter(|run| is_word(run)).count() {
                0 => digits >= SERIES || alike >= SERIES,
                1 => digits > 4 || alike >= SERIES && 2 * alike >= total,
                _ => false,
            };
            class.is_unnamed = is_opaque && class.names.len() == 1;
            // A short code may be the name in use, as `SLC25A4` is.
            if is_opaque && !class.is_unnamed && (digits > 4 || 2 * alike >= total) {
                class.names.remove(0);
                class.names[0].weight = LABEL;
            }
        }
    }

    /// Marks the OBO terms of other ontologies. `declared` are the IRIs of the ontologies that were read.
    pub(super) fn mark_borrowed<'a>(&mut self, declared: impl Iterator<Item = &'a str>) {
        let mut sizes = FxHashMap::<&str, usize>::default();
        self.classes.iter().for_each(|class| *sizes.entry(namespace(&class.iri)).or_default() += 1);
        let titles = declared.filter_map(|iri| iri.strip_prefix(OBO)?.split(['/', '.', '-']).next());
        let titles: Vec<_> = titles.collect();
        let is_titled = |namespace: &str| titles.iter().any(|title| title.eq_ignore_ascii_case(namespace));
        let borrowed: FxHashSet<_> = if sizes.keys().any(|namespace| is_titled(namespace)) {
            self.ids().filter(|&class| obo_prefix(&self[class].iri).is_some_and(|own| !is_titled(own))).collect()
        } else {
            // Without a header, a term is borrowed if the file's main namespace only builds on it.
            let main = sizes.into_iter().max_by_key(|&(namespace, size)| (size, namespace)).unwrap_or_default().0;
            let mut open: Vec<_> = self.ids().filter(|&class| namespace(&self[class].iri) == main).collect();
            let mut above = FxHashSet::default();
            while let Some(class) = open.pop() {
                open.extend(self[class].parents.iter().chain(&self[class].wholes).filter(|&&up| above.insert(up)));
            }
            above.retain(|&class| obo_prefix(&self[class].iri).is_some_and(|own| own != main));
            above
        };
        borrowed.into_iter().for_each(|class| self.classes[class].is_borrowed = true);
    }
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn an_entity_has_one_spelling() {
        for spelling in [
            "GO:0005634",
            "http://purl.obolibrary.org/obo/GO_0005634",
            "https://purl.obolibrary.org/obo/GO_0005634",
            "https://identifiers.org/GO:0005634",
            "https://bioregistry.io/go:0005634",
        ] {
            assert_eq!(canonical(spelling), "go:0005634");
        }
        assert_eq!(canonical("ORPHA:558"), canonical("http://www.orpha.net/ORDO/Orphanet_558"));
        assert_eq!(canonical("https://a.example/x#B"), canonical("http://a.example/x#B"));
    }
}
