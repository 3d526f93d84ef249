//! Which IRIs of RDF, OWL, SKOS and the common vocabularies mean a name, a parent, a whole or a kind of entity.

use super::builder::PropertyLink;
use super::{AnnotationKind, EntityKind, Link};
use crate::curies::{OBO, OBO_IN_OWL};

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const DCTERMS: &str = "http://purl.org/dc/terms/";
const DC: &str = "http://purl.org/dc/elements/1.1/";
const DCAM: &str = "http://purl.org/dc/dcam/";
const FOAF: &str = "http://xmlns.com/foaf/0.1/";
const SCHEMA: &str = "https://schema.org/";
const NCIT: &str = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#";
const FMA: &str = "http://purl.org/sig/ont/fma/";
const EFO: &str = "http://www.ebi.ac.uk/efo/";
const ISO_25964: &str = "http://purl.org/iso25964/skos-thes#";
const XKOS: &str = "http://rdf-vocabulary.ddialliance.org/xkos#";
const GETTY: &str = "http://vocab.getty.edu/ontology#";
const MADS: &str = "http://www.loc.gov/mads/rdf/v1#";
const MESH: &str = "http://id.nlm.nih.gov/mesh/vocab#";
const WIKIDATA: &str = "http://www.wikidata.org/prop/direct/";
const BIO_ML: &str = "http://oaei.ontologymatching.org/bio-ml/ann/";
const TERM_STATUS: &str = "http://www.w3.org/2003/06/sw-vocab-status/ns#";
const ADMS: &str = "http://www.w3.org/ns/adms#";
const EU_VOCABULARIES: &str = "http://publications.europa.eu/ontology/euvoc#";

pub const LABEL: f32 = 1.0;
pub const EXACT_SYNONYM: f32 = 0.95;
const LOOSE_SYNONYM: f32 = 0.9;

/// The ways to name an entity, from the most preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// By a property that the user chose.
    Chosen,
    Preferred,
    Label,
    /// A label where there is no other, and else a synonym.
    Title,
    Synonym,
    LooseSynonym,
}

impl Naming {
    pub fn weight(self) -> f32 {
        match self {
            Self::Chosen | Self::Preferred | Self::Label => LABEL,
            Self::Title | Self::Synonym => EXACT_SYNONYM,
            Self::LooseSynonym => LOOSE_SYNONYM,
        }
    }
}

/// What a predicate says.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Type,
    Name(Naming),
    Annotation(AnnotationKind),
    /// A link between classes, and what that makes its two ends.
    Link(Link, Option<EntityKind>),
    /// A broader concept at any distance.
    FarBroader,
    TopConceptOf,
    InScheme,
    /// The same with subject and object swapped.
    Inverse(&'static Meaning),
    PropertyLink(PropertyLink),
    /// One of several domains or ranges, as schema.org gives them.
    Includes(PropertyLink),
    DisjointWith,
    /// The object is a list.
    Members(Grouping),
    First,
    Rest,
    OnProperty,
    SomeValuesFrom,
    Deprecated,
    /// The object may say that the subject is obsolete.
    Status,
    /// Only an obsolete entity has this property.
    Replaced,
    UseInAlignment,
    Imports,
    Version,
}

const BROADER: Meaning = Meaning::Link(Link::Parent, Some(EntityKind::Concept));
const BROADER_WHOLE: Meaning = Meaning::Link(Link::Whole, Some(EntityKind::Concept));
const PART_OF: Meaning = Meaning::Link(Link::Whole, None);

/// What a list of classes stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grouping {
    Union,
    Intersection,
    DisjointUnion,
    /// That of `owl:AllDisjointClasses`, or of `owl:AllDifferent`, which is no disjointness.
    Disjoint,
}

/// What a resource is stated to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    Entity(EntityKind),
    Annotation,
    Datatype,
    Obsolete,
    Ontology,
    Importer,
    Imported,
    Scheme,
    InScheme,
    /// A SKOS collection or label, which may be in a scheme without being a concept.
    NoConcept,
    AllDifferent,
}

fn split(iri: &str) -> (&str, &str) {
    match iri.split_at(iri.rfind(['#', '/']).map_or(0, |end| end + 1)) {
        ("http://schema.org/", name) => (SCHEMA, name),
        (OBO, name) if let Some(code) = name.strip_prefix("NCIT_") => (NCIT, code),
        parts => parts,
    }
}

pub fn meaning(predicate: &str) -> Option<Meaning> {
    let parts = split(predicate);
    (naming(parts).map(Meaning::Name))
        .or_else(|| annotation(parts).map(Meaning::Annotation))
        .or_else(|| structure(parts))
}

fn naming(predicate: (&str, &str)) -> Option<Naming> {
    Some(match predicate {
        (SKOS | SKOS_XL, "prefLabel") => Naming::Preferred,
        (RDFS, "label") | (SKOS_XL, "literalForm") => Naming::Label,
        (DC | DCTERMS, "title")
        | (FOAF | SCHEMA, "name")
        | (NCIT, "P107" | "P108" | "Preferred_Name")
        | (FMA, "preferred_name")
        | (OBO, "IAO_0000111")
        | (MADS, "authoritativeLabel")
        | (RDF, "value") => Naming::Title,
        (SKOS | SKOS_XL, "altLabel")
        | (OBO_IN_OWL, "hasExactSynonym")
        | (OBO, "IAO_0000118")
        | (NCIT, "P90" | "Synonym")
        | (FMA, "synonym")
        | (EFO, "alternative_term")
        | (DCTERMS, "alternative")
        | (SCHEMA, "alternateName")
        | (MADS, "variantLabel") => Naming::Synonym,
        (SKOS | SKOS_XL, "hiddenLabel") | (OBO_IN_OWL, "hasRelatedSynonym" | "hasSynonym") => Naming::LooseSynonym,
        _ => return None,
    })
}

fn annotation(predicate: (&str, &str)) -> Option<AnnotationKind> {
    Some(match predicate {
        (SKOS | FMA | EFO, "definition")
        | (OBO, "IAO_0000115" | "IAO_0000600")
        | (OBO_IN_OWL, "hasDefinition")
        | (NCIT, "P97")
        | (DC | DCTERMS | SCHEMA, "description") => AnnotationKind::Definition,
        (SKOS, "scopeNote") | (XKOS, "coreContentNote" | "inclusionNote") => AnnotationKind::ScopeNote,
        (RDFS, "comment") => AnnotationKind::Comment,
        (SKOS, "notation") => AnnotationKind::Notation,
        (OBO_IN_OWL, "hasBroadSynonym") => AnnotationKind::BroadSynonym,
        (OBO_IN_OWL, "hasNarrowSynonym") => AnnotationKind::NarrowSynonym,
        (SKOS, "exactMatch") | (OWL, "sameAs") => AnnotationKind::ExactMatch,
        (SKOS, "closeMatch") | (OBO_IN_OWL, "hasDbXref") => AnnotationKind::CrossReference,
        (SKOS, "broadMatch") => AnnotationKind::BroadMatch,
        (SKOS, "narrowMatch") => AnnotationKind::NarrowMatch,
        _ => return None,
    })
}

fn structure(predicate: (&str, &str)) -> Option<Meaning> {
    Some(match predicate {
        (RDF, "type") => Meaning::Type,
        (RDFS, "subClassOf") | (WIKIDATA, "P279") => Meaning::Link(Link::Parent, Some(EntityKind::Class)),
        (OWL, "equivalentClass") => Meaning::Link(Link::Equivalent, None),
        (SKOS | GETTY, "broader")
        | (ISO_25964 | GETTY, "broaderGeneric" | "broaderInstantial")
        | (GETTY, "broaderPreferred")
        | (XKOS, "specializes")
        | (MADS, "hasBroaderAuthority")
        | (MESH, "broaderDescriptor") => BROADER,
        (SKOS | GETTY, "narrower")
        | (ISO_25964, "narrowerGeneric" | "narrowerInstantial")
        | (XKOS, "generalizes")
        | (MADS, "hasNarrowerAuthority") => Meaning::Inverse(&BROADER),
        (ISO_25964 | GETTY, "broaderPartitive") | (XKOS, "isPartOf") => BROADER_WHOLE,
        (ISO_25964, "narrowerPartitive") | (XKOS, "hasPart") => Meaning::Inverse(&BROADER_WHOLE),
        (SKOS, "broaderTransitive") => Meaning::FarBroader,
        (SKOS, "narrowerTransitive") => Meaning::Inverse(&Meaning::FarBroader),
        (SKOS, "topConceptOf") => Meaning::TopConceptOf,
        (SKOS, "hasTopConcept") => Meaning::Inverse(&Meaning::TopConceptOf),
        (SKOS, "inScheme") => Meaning::InScheme,
        (SKOS, "related") => Meaning::Link(Link::Related, None),
        (DCTERMS, "isPartOf") => PART_OF,
        (DCTERMS, "hasPart") => Meaning::Inverse(&PART_OF),
        (RDFS, "subPropertyOf") => Meaning::PropertyLink(PropertyLink::Parent),
        (OWL | SCHEMA, "inverseOf") => Meaning::PropertyLink(PropertyLink::Inverse),
        (RDFS, "domain") => Meaning::PropertyLink(PropertyLink::Domain),
        (RDFS, "range") => Meaning::PropertyLink(PropertyLink::Range),
        (SCHEMA | DCAM, "domainIncludes") => Meaning::Includes(PropertyLink::Domain),
        (SCHEMA | DCAM, "rangeIncludes") => Meaning::Includes(PropertyLink::Range),
        (OWL, "disjointWith") => Meaning::DisjointWith,
        (OWL, "unionOf") => Meaning::Members(Grouping::Union),
        (OWL, "intersectionOf") => Meaning::Members(Grouping::Intersection),
        (OWL, "disjointUnionOf") => Meaning::Members(Grouping::DisjointUnion),
        (OWL, "members") => Meaning::Members(Grouping::Disjoint),
        (RDF, "first") => Meaning::First,
        (RDF, "rest") => Meaning::Rest,
        (OWL, "onProperty") => Meaning::OnProperty,
        (OWL, "someValuesFrom") => Meaning::SomeValuesFrom,
        (OWL, "deprecated") | (OBO_IN_OWL, "is_obsolete") => Meaning::Deprecated,
        (TERM_STATUS, "term_status") | (ADMS | EU_VOCABULARIES | ISO_25964, "status") | (NCIT, "P310") => {
            Meaning::Status
        }
        (DCTERMS, "isReplacedBy") | (SCHEMA, "supersededBy") | (OBO, "IAO_0100001" | "IAO_0000231") => {
            Meaning::Replaced
        }
        (BIO_ML, "use_in_alignment") => Meaning::UseInAlignment,
        (OWL, "imports") => Meaning::Imports,
        (OWL, "versionIRI" | "versionInfo") | (DCTERMS, "hasVersion") | (SCHEMA, "version") => Meaning::Version,
        _ => return None,
    })
}

/// Whether a status, as a word or an IRI, is that of an entity that is no longer used.
pub fn is_retired(status: &str) -> bool {
    let status = split(status).1.to_ascii_lowercase();
    ["deprecated", "obsolete", "retired", "withdrawn", "superseded"].iter().any(|word| status.starts_with(word))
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
        (OWL | RDFS | SCHEMA, "Class") => Declaration::Entity(EntityKind::Class),
        (SKOS | GETTY, "Concept") | (SCHEMA, "DefinedTerm" | "CategoryCode") => {
            Declaration::Entity(EntityKind::Concept)
        }
        (OWL, "ObjectProperty" | "InverseFunctionalProperty" | "TransitiveProperty" | "SymmetricProperty") => {
            Declaration::Entity(EntityKind::ObjectProperty)
        }
        (OWL, "DatatypeProperty") => Declaration::Entity(EntityKind::DataProperty),
        (RDF | SCHEMA, "Property") | (OWL, "FunctionalProperty") => Declaration::Entity(EntityKind::RdfProperty),
        (OWL, "Ontology") => Declaration::Ontology,
        (OWL, "AnnotationProperty") => Declaration::Annotation,
        (RDFS, "Datatype") | (SCHEMA, "DataType") => Declaration::Datatype,
        (OWL, "DeprecatedClass" | "DeprecatedProperty")
        | (OBO_IN_OWL, "ObsoleteClass" | "ObsoleteProperty")
        | (GETTY, "ObsoleteSubject")
        | (MADS, "DeprecatedAuthority") => Declaration::Obsolete,
        (SKOS, "ConceptScheme") => Declaration::Scheme,
        (SKOS, "Collection" | "OrderedCollection")
        | (SKOS_XL, "Label")
        | (ISO_25964, "ConceptGroup" | "ThesaurusArray")
        | (XKOS, "ClassificationLevel") => Declaration::NoConcept,
        (OWL, "AllDifferent") => Declaration::AllDifferent,
        _ => return None,
    })
}

/// Whether an IRI belongs to one of the languages, not to the ontology.
pub fn is_built_in(iri: &str) -> bool {
    matches!(split(iri).0, RDF | RDFS | OWL | XSD | SKOS | SKOS_XL | OBO_IN_OWL)
}

pub fn is_datatype(iri: &str) -> bool {
    matches!(
        split(iri),
        (XSD, _)
            | (RDFS, "Literal")
            | (RDF, "langString" | "PlainLiteral")
            | (SCHEMA, "Text" | "URL" | "Number" | "Integer" | "Float" | "Boolean" | "Date" | "DateTime" | "Time")
    )
}

pub fn is_label(predicate: &str) -> bool {
    naming(split(predicate)).is_some_and(|naming| naming <= Naming::Label)
}
