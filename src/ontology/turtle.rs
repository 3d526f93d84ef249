//! Ontologies back to RDF, for generated tasks.

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNodeRef, TripleRef};

use super::{Ontology, vocabulary};

const PART_OF: NamedNodeRef = NamedNodeRef::new_unchecked("http://purl.org/dc/terms/isPartOf");
const SYNONYM: NamedNodeRef = NamedNodeRef::new_unchecked("http://www.w3.org/2004/02/skos/core#altLabel");

impl Ontology {
    /// The names, annotations and hierarchy, as Turtle.
    pub(crate) fn to_turtle(&self) -> String {
        let mut text = String::new();
        let mut write = |triple: TripleRef| text.push_str(&format!("{triple} .\n"));
        for class in self.classes() {
            let subject = NamedNodeRef::new_unchecked(&class.iri);
            write(TripleRef::new(subject, rdf::TYPE, rdfs::CLASS));
            for (rank, name) in class.names.iter().enumerate() {
                let predicate = if rank == 0 { rdfs::LABEL } else { SYNONYM };
                write(TripleRef::new(subject, predicate, &Literal::from(name.label.as_str())));
            }
            for annotation in &class.annotations {
                let (predicate, value) = (vocabulary::predicate(annotation.kind), Literal::from(&*annotation.value));
                write(TripleRef::new(subject, NamedNodeRef::new_unchecked(&predicate), &value));
            }
            for &whole in &class.wholes {
                write(TripleRef::new(subject, PART_OF, NamedNodeRef::new_unchecked(&self[whole].iri)));
            }
            for &parent in &class.parents {
                write(TripleRef::new(subject, rdfs::SUB_CLASS_OF, NamedNodeRef::new_unchecked(&self[parent].iri)));
            }
        }
        text
    }
}
