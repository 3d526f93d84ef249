//! Finding a class by what a user calls it.

use rustc_hash::FxHashMap;

use super::identifiers::canonical;
use super::{AnnotationKind, ClassId, Ontology};
use crate::sets::as_set;

/// The classes of an ontology by their ids and by their names.
pub struct Lookup {
    /// Each id as it is written, and after a space in its one spelling.
    by_id: FxHashMap<String, Vec<ClassId>>,
    by_name: FxHashMap<String, Vec<ClassId>>,
}

fn name_key(text: &str) -> String {
    text.split('>').flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Lookup {
    /// `aliases` are further ids, each with its class.
    pub fn new<'a>(ontology: &'a Ontology, aliases: impl Iterator<Item = (&'a str, ClassId)>) -> Self {
        let (mut by_id, mut by_name) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        let ids = ontology.ids().flat_map(|class| {
            ontology[class]
                .annotated(AnnotationKind::Notation)
                .chain([&*ontology[class].iri])
                .map(move |id| (id, class))
        });
        for (id, class) in ids.chain(aliases) {
            [id.into(), format!(" {}", canonical(id))]
                .into_iter()
                .for_each(|id| by_id.entry(id).or_default().push(class));
        }
        for class in ontology.ids() {
            for name in [ontology[class].label(), &ontology.path(class)] {
                by_name.entry(name_key(name)).or_default().push(class);
            }
        }
        Self { by_id, by_name }
    }

    /// The classes with an IRI, a CURIE or a code.
    pub fn with_id(&self, id: &str) -> Vec<ClassId> {
        let found = self.by_id.get(id).or_else(|| self.by_id.get(&format!(" {}", canonical(id))));
        as_set(found.cloned().unwrap_or_default())
    }

    /// The classes with a label or a path.
    pub fn with_name(&self, name: &str) -> Vec<ClassId> {
        as_set(self.by_name.get(&name_key(name)).cloned().unwrap_or_default())
    }
}
