//! Ontologies back to RDF, for generated tasks.

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNodeRef, TripleRef};

use super::Ontology;

const SYNONYM: NamedNodeRef = NamedNodeRef::new_unchecked("http://www.w3.org/2004/02/skos/core#altLabel");

impl Ontology {
    /// The names and the hierarchy, as Turtle.
    pub(crate) fn to_turtle(&self) -> String {
        let mut text = String::new();
        let mut write = |triple: TripleRef| text.push_str(&format!("{triple} .\n"));
        for class in self.classes() {
            let subject = NamedNodeRef::new_unchecked(&class.iri);
            write(TripleRef::new(subject, rdf::TYPE, rdfs::CLASS));
            for (rank, name) in class.names.iter().enumerate() {
                let predicate = if rank == 0 { rdfs::LABEL } else { SYNONYM };
                write(TripleRef::new(subject, predicate, &Literal::from(name.text.as_str())));
            }
            for &parent in &class.parents {
                write(TripleRef::new(subject, rdfs::SUB_CLASS_OF, NamedNodeRef::new_unchecked(&self[parent].iri)));
            }
        }
        text
    }
}
