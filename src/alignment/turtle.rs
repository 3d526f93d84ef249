//! An alignment as statements that load beside its ontologies: OWL where that can say it, SKOS elsewhere.

use std::collections::BTreeSet;

use oxrdf::{NamedNodeRef, TripleRef};
use oxrdfio::{RdfFormat, RdfSerializer};

use super::predicate::{SYMBOLS, expand};
use super::{Alignment, Correspondence, Relation};
use crate::curies::{MELT, namespace};
use crate::files::escapes::escaped_iri;
use crate::ontology::{EntityKind, Ontology};

type Statement = [String; 3];

pub fn write(alignment: &Alignment, ontologies: [&Ontology; 2]) -> std::io::Result<Vec<u8>> {
    let (mut statements, mut unsayable) = (BTreeSet::new(), BTreeSet::new());
    for cell in alignment.stated() {
        let predicate = cell.predicate.iri();
        if let Some(axiom) = axiom(cell, ontologies) {
            statements.extend(axiom);
        } else if [SYMBOLS, MELT].iter().any(|private| predicate.starts_with(private)) {
            unsayable.insert(cell.predicate.symbol());
        } else {
            statements.insert([cell.source.clone(), predicate, cell.target.clone()]);
        }
    }
    if !unsayable.is_empty() {
        log::warn!(
            "OWL and SKOS have no predicate for {unsayable:?}, so those cells are left out; XML and SSSOM keep them"
        );
    }
    if statements.is_empty() {
        // An empty file would look like a failed copy.
        return Ok(b"# No correspondences.\n".into());
    }
    let mut serializer = RdfSerializer::from_format(RdfFormat::Turtle);
    for prefix in ["dcterms", "owl", "rdfs", "skos"] {
        serializer =
            serializer.with_prefix(prefix, namespace(prefix).unwrap_or_default()).map_err(std::io::Error::other)?;
    }
    let mut writer = serializer.for_writer(Vec::new());
    for statement in statements {
        let iris = statement.map(|iri| escaped_iri(iri.to_string()));
        let [subject, predicate, object] = iris.each_ref().map(|iri| NamedNodeRef::new_unchecked(iri));
        writer.serialize_triple(TripleRef::new(subject, predicate, object))?;
    }
    writer.finish()
}

/// An equivalence or a subsumption of two entities of one kind. It comes with their declarations,
/// without which OWL parsers cannot tell what kind of axiom it is.
fn axiom(cell: &Correspondence, [source, target]: [&Ontology; 2]) -> Option<[Statement; 3]> {
    let kinds = [source.entity(&cell.source)?.0, target.entity(&cell.target)?.0];
    let (equal, below) = match kinds {
        [EntityKind::Class, EntityKind::Class] => ("owl:equivalentClass", "rdfs:subClassOf"),
        [a, b] if a.is_property() && b.is_property() && (a == b || a.max(b) == EntityKind::RdfProperty) => {
            ("owl:equivalentProperty", "rdfs:subPropertyOf")
        }
        _ => return None,
    };
    // A plain property is of the kind of its partner.
    let kind = match kinds[0].min(kinds[1]) {
        EntityKind::ObjectProperty => "owl:ObjectProperty",
        EntityKind::DataProperty => "owl:DatatypeProperty",
        EntityKind::RdfProperty => "rdf:Property",
        EntityKind::Class | EntityKind::Concept => "owl:Class",
    };
    let (subject, predicate, object) = match cell.predicate.known()? {
        Relation::Equal => (&cell.source, equal, &cell.target),
        Relation::Narrower => (&cell.source, below, &cell.target),
        Relation::Broader => (&cell.target, below, &cell.source),
        _ => return None,
    };
    let declaration = |iri: &String| [iri.clone(), expand("rdf:type").into(), expand(kind).into()];
    Some([declaration(subject), declaration(object), [subject.clone(), expand(predicate).into(), object.clone()]])
}
