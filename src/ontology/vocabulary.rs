//! Which IRIs of RDF, OWL, SKOS and OBO mean a name, a parent, a whole or a kind of entity.

use super::builder::PropertyLink;
use super::{AnnotationKind, EntityKind, Link};

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const OBO_IN_OWL: &str = "http://www.geneontology.org/formats/oboInOwl#";
pub const OBO: &str = "http://purl.obolibrary.org/obo/";
const DCTERMS: &str = "http://purl.org/dc/terms/";
const DC: &str = "http://purl.org/dc/elements/1.1/";

pub const LABEL: f32 = 1.0;
pub const EXACT_SYNONYM: f32 = 0.95;
const LOOSE_SYNONYM: f32 = 0.9;

/// What a predicate says.
#[derive(Clone, Copy)]
pub enum Meaning {
    Type,
    Name(f32),
    Annotation(AnnotationKind),
    SubClassOf,
    /// `skos:broader`, or with `true` its inverse.
    Broader(bool),
    Link(Link),
    InverseLink(Link),
    PropertyLink(PropertyLink),
    DisjointWith,
    /// The object is a list.
    Members(Grouping),
    First,
    Rest,
    OnProperty,
    SomeValuesFrom,
    Deprecated,
}

/// What a list of classes stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    Union,
    Intersection,
    DisjointUnion,
    /// That of `owl:AllDisjointClasses`. Its kin list properties or individuals, which are no classes.
    Disjoint,
}

/// What an `rdf:type` declares.
#[derive(Clone, Copy)]
pub enum Declaration {
    Entity(EntityKind),
    /// A property of either kind, which its range tells.
    Property,
    Annotation,
    Ontology,
}

fn split(iri: &str) -> (&str, &str) {
    iri.split_at(iri.rfind(['#', '/']).map_or(0, |end| end + 1))
}

pub fn meaning(predicate: &str) -> Option<Meaning> {
    Some(match split(predicate) {
        (RDF, "type") => Meaning::Type,
        (RDFS, "label") | (SKOS | SKOS_XL, "prefLabel") | (SKOS_XL, "literalForm") => Meaning::Name(LABEL),
        (SKOS | SKOS_XL, "altLabel") | (OBO_IN_OWL, "hasExactSynonym") | (OBO, "IAO_0000118") => {
            Meaning::Name(EXACT_SYNONYM)
        }
        (SKOS | SKOS_XL, "hiddenLabel") | (OBO_IN_OWL, "hasRelatedSynonym" | "hasSynonym") => {
            Meaning::Name(LOOSE_SYNONYM)
        }
        (SKOS, "definition")
        | (OBO, "IAO_0000115" | "IAO_0000600")
        | (OBO_IN_OWL, "hasDefinition")
        | (DC | DCTERMS, "description") => Meaning::Annotation(AnnotationKind::Definition),
        (SKOS, "scopeNote") => Meaning::Annotation(AnnotationKind::ScopeNote),
        (RDFS, "comment") => Meaning::Annotation(AnnotationKind::Comment),
        (SKOS, "notation") => Meaning::Annotation(AnnotationKind::Notation),
        (OBO_IN_OWL, "hasBroadSynonym") => Meaning::Annotation(AnnotationKind::BroadSynonym),
        (OBO_IN_OWL, "hasNarrowSynonym") => Meaning::Annotation(AnnotationKind::NarrowSynonym),
        (SKOS, "exactMatch") | (OWL, "sameAs") => Meaning::Annotation(AnnotationKind::ExactMatch),
        (SKOS, "closeMatch") | (OBO_IN_OWL, "hasDbXref") => Meaning::Annotation(AnnotationKind::CrossReference),
        (SKOS, "broadMatch") => Meaning::Annotation(AnnotationKind::BroadMatch),
        (SKOS, "narrowMatch") => Meaning::Annotation(AnnotationKind::NarrowMatch),
        (RDFS, "subClassOf") => Meaning::SubClassOf,
        (OWL, "equivalentClass") => Meaning::Link(Link::Equivalent),
        (SKOS, "broader") => Meaning::Broader(false),
        (SKOS, "narrower") => Meaning::Broader(true),
        (SKOS, "related") => Meaning::Link(Link::Related),
        (DCTERMS, "isPartOf") => Meaning::Link(Link::Whole),
        (DCTERMS, "hasPart") => Meaning::InverseLink(Link::Whole),
        (RDFS, "subPropertyOf") => Meaning::PropertyLink(PropertyLink::Parent),
        (OWL, "inverseOf") => Meaning::PropertyLink(PropertyLink::Inverse),
        (RDFS, "domain") => Meaning::PropertyLink(PropertyLink::Domain),
        (RDFS, "range") => Meaning::PropertyLink(PropertyLink::Range),
        (OWL, "disjointWith") => Meaning::DisjointWith,
        (OWL, "unionOf") => Meaning::Members(Grouping::Union),
        (OWL, "intersectionOf") => Meaning::Members(Grouping::Intersection),
        (OWL, "disjointUnionOf") => Meaning::Members(Grouping::DisjointUnion),
        (OWL, "members") => Meaning::Members(Grouping::Disjoint),
        (RDF, "first") => Meaning::First,
        (RDF, "rest") => Meaning::Rest,
        (OWL, "onProperty") => Meaning::OnProperty,
        (OWL, "someValuesFrom") => Meaning::SomeValuesFrom,
        (OWL, "deprecated") => Meaning::Deprecated,
        _ => return None,
    })
}

/// The predicate that states an annotation.
pub fn predicate(kind: AnnotationKind) -> String {
    let (namespace, name) = match kind {
        AnnotationKind::Definition => (SKOS, "definition"),
        AnnotationKind::ScopeNote => (SKOS, "scopeNote"),
        AnnotationKind::Comment => (RDFS, "comment"),
        AnnotationKind::Notation => (SKOS, "notation"),
        AnnotationKind::BroadSynonym => (OBO_IN_OWL, "hasBroadSynonym"),
        AnnotationKind::NarrowSynonym => (OBO_IN_OWL, "hasNarrowSynonym"),
        AnnotationKind::ExactMatch => (SKOS, "exactMatch"),
        AnnotationKind::CrossReference => (OBO_IN_OWL, "hasDbXref"),
        AnnotationKind::BroadMatch => (SKOS, "broadMatch"),
        AnnotationKind::NarrowMatch => (SKOS, "narrowMatch"),
    };
    [namespace, name].concat()
}

pub fn declaration(kind: &str) -> Option<Declaration> {
    Some(match split(kind) {
        (OWL | RDFS, "Class") => Declaration::Entity(EntityKind::Class),
        (SKOS, "Concept") => Declaration::Entity(EntityKind::Concept),
        (OWL, "ObjectProperty" | "InverseFunctionalProperty" | "TransitiveProperty" | "SymmetricProperty") => {
            Declaration::Entity(EntityKind::ObjectProperty)
        }
        (OWL, "DatatypeProperty") => Declaration::Entity(EntityKind::DataProperty),
        (RDF, "Property") | (OWL, "FunctionalProperty") => Declaration::Property,
        (OWL, "Ontology") => Declaration::Ontology,
        (OWL, "AnnotationProperty") => Declaration::Annotation,
        _ => return None,
    })
}

/// Whether an IRI belongs to one of the languages, not to the ontology.
pub fn is_built_in(iri: &str) -> bool {
    matches!(split(iri).0, RDF | RDFS | OWL | XSD | SKOS | SKOS_XL | OBO_IN_OWL)
}

pub fn is_datatype(iri: &str) -> bool {
    matches!(split(iri), (XSD, _) | (RDFS, "Literal") | (RDF, "langString" | "PlainLiteral"))
}
