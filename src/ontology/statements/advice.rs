//! Why a file may hold less than its user expects.

use super::Statements;
use crate::ontology::Ontology;
use crate::ontology::vocabulary::{self, Declaration};

impl Statements {
    pub fn obsolete_classes(&self) -> usize {
        let classes = self.resources.iter().filter(|resource| resource.class.is_some());
        let obsolete = classes.filter(|class| class.is_obsolete == Some(true)).filter_map(|class| class.iri.as_ref());
        obsolete.filter(|iri| !vocabulary::is_built_in(iri)).count()
    }

    /// The likely reason that the statements give no class and no property.
    pub fn why_empty(&self) -> String {
        let any = |declaration| self.resources.iter().any(|resource| resource.is(declaration));
        let mut types = self.instances.iter().filter_map(|&[_, kind]| self.iri(kind));
        if self.obsolete_classes() > 0 {
            "all its classes are marked obsolete".into()
        } else if types.clone().any(|kind| kind.ends_with("Alignment")) {
            "it is an alignment, not an ontology".into()
        } else if any(Declaration::Importer) {
            "it only imports other ontologies, and those were not read".into()
        } else if let Some(kind) = types.by_ref().min() {
            format!("it has only instances, such as those of <{kind}>; give the ontology that declares their classes")
        } else if self.resources.is_empty() {
            "it holds no rows or statements; if it is JSON, it needs a JSON-LD @context or OBO Graphs' `graphs`".into()
        } else {
            "nothing in it is declared an owl:Class or a skos:Concept, or has a parent".into()
        }
    }

    /// The unknown property that gives the most unnamed classes a text of words.
    pub fn likely_name_property(&self, ontology: &Ontology) -> Option<&str> {
        let is_unnamed =
            |node| self.iri(node).and_then(|iri| ontology.find(iri)).is_some_and(|class| ontology[class].is_unnamed);
        let counts = self.unknown.iter().map(|(property, statements)| {
            let is_words = |value: &oxrdf::Term| matches!(value, oxrdf::Term::Literal(text) if text.value().chars().filter(|c| c.is_alphabetic()).count() * 2 > text.value().chars().count());
            (statements.iter().filter(|(subject, value)| is_words(value) && is_unnamed(*subject)).count(), property.as_str())
        });
        counts.max().filter(|&(count, _)| count > 0).map(|(_, property)| property)
    }
}
