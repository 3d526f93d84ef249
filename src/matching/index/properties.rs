//! Properties as entities: a hierarchy with names, like that of the classes.

use crate::ontology::words::{content_words, singular};
use crate::ontology::{Link, Name, Ontology, OntologyBuilder, Property};

/// Words that only make a property's name read like a sentence.
const FILLERS: [&str; 8] = ["has", "have", "is", "are", "was", "been", "a", "an"];
/// Words that turn a relation round: `member` and `member of`, `reviews` and `reviewed by`.
const INVERTERS: [&str; 2] = ["of", "by"];

/// Whether a property's name reads from its object to its subject.
pub fn is_inverted(property: &Property) -> bool {
    property.takes_literals != Some(true)
        && property.name().split(' ').next_back().is_some_and(|word| INVERTERS.contains(&word))
}

/// An ontology with a class for each property, at the same position. Its names are the property's without
/// fillers, and the preferred one without the words of its domain and range too.
pub fn hierarchy(ontology: &Ontology) -> Ontology {
    let mut builder = OntologyBuilder::default();
    for property in ontology.properties() {
        let bare = |name: &Name, implied: &[String]| {
            let is_kept = |word: &&str| {
                !FILLERS.contains(word) && !INVERTERS.contains(word) && !implied.contains(&singular(word))
            };
            let words: Vec<_> = name.text.split(' ').filter(is_kept).collect();
            Name { text: words.join(" "), ..name.clone() }
        };
        let ends = property.domains.iter().chain(&property.ranges).map(|&class| ontology[class].name());
        let implied: Vec<_> = ends.flat_map(content_words).map(singular).collect();
        let names = property.names.iter().map(|name| bare(name, &[]));
        builder.class(&property.iri, names.chain([bare(&property.names[0], &implied)]));
        for &parent in &property.parents {
            builder.link(&property.iri, Link::Parent, &ontology.properties()[parent].iri);
        }
    }
    builder.build()
}
