//! A mediating ontology, looked up by name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ontology::words::{content_words, singular};
use crate::ontology::{Class, ClassId, Name, Ontology};
use crate::sets::as_set;
use crate::wordnet::{Senses, Synset, Weighted};

const MOST_ANCESTORS: usize = 32;

/// A name's words, whatever their order and number.
pub fn word_key<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    as_set(words.into_iter().map(singular).collect()).join(" ")
}

pub struct Background {
    ontology: Arc<Ontology>,
    /// Each name's class; none if several have the name.
    by_name: FxHashMap<String, Option<ClassId>>,
}

impl Background {
    pub fn new(ontology: Arc<Ontology>) -> Self {
        let mut by_name = FxHashMap::default();
        for class in ontology.ids() {
            for key in as_set(ontology[class].names.iter().map(|name| word_key(content_words(&name.text))).collect()) {
                by_name.entry(key).and_modify(|owner| *owner = None).or_insert(Some(class));
            }
        }
        Self { ontology, by_name }
    }

    /// The background's class with this one's IRI, or else with its best name that is known.
    fn counterpart(&self, class: &Class) -> Option<ClassId> {
        let by_name = || class.names.iter().find_map(|name| *self.by_name.get(&word_key(content_words(&name.text)))?);
        self.ontology.find(&class.iri).or_else(by_name)
    }

    pub fn synonyms(&self, class: &Class) -> impl Iterator<Item = &Name> {
        let equals = self.counterpart(class).into_iter().flat_map(|found| self.equals(found));
        equals.flat_map(|equal| &self.ontology[equal].names)
    }

    fn equals(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        [class].into_iter().chain(self.ontology[class].equivalents.iter().copied())
    }

    /// What the background says of a class, in the form that WordNet's look-ups have.
    pub fn senses(&self, class: &Class) -> Senses {
        let Some(found) = self.counterpart(class) else { return Senses::default() };
        let sure = |classes: &mut dyn Iterator<Item = ClassId>| {
            Weighted::new(classes.map(|class| (class as Synset, 1.0)).collect())
        };
        Senses {
            meant: sure(&mut self.equals(found)),
            parents: sure(&mut self.ontology[found].parents.iter().copied()),
            above: sure(&mut self.ontology.ancestors(found).take(MOST_ANCESTORS)),
            wholes: sure(&mut self.ontology[found].wholes.iter().copied()),
            is_list: false,
        }
    }
}
