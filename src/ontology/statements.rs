//! Triples to classes: which vocabulary means a name, a parent or a whole.

use oxrdf::{NamedOrBlankNode, Quad, Term};
use rustc_hash::FxHashMap;

use super::names::{Name, local_name, normalize};
use super::{Link, Ontology, OntologyBuilder};

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const OBO_IN_OWL: &str = "http://www.geneontology.org/formats/oboInOwl#";
const OBO: &str = "http://purl.obolibrary.org/obo/";
const DCTERMS: &str = "http://purl.org/dc/terms/";

const LABEL: f32 = 1.0;
const EXACT_SYNONYM: f32 = 0.95;
const LOOSE_SYNONYM: f32 = 0.9;

type Node = usize;

#[derive(Default)]
struct Resource {
    iri: Option<String>,
    is_class: bool,
    deprecated: bool,
    names: Vec<Name>,
    /// OBO and SKOS-XL keep a synonym's text on a node of its own.
    name_nodes: Vec<(Node, f32)>,
    restricted_property: Option<Node>,
    restricted_to: Option<Node>,
}

/// The statements that bear on classes, gathered in any order.
#[derive(Default)]
pub struct Statements {
    nodes: FxHashMap<NamedOrBlankNode, Node>,
    resources: Vec<Resource>,
    links: Vec<(Node, Link, Node)>,
}

enum Meaning {
    Type,
    Name(f32),
    SubClassOf,
    Link(Link),
    InverseLink(Link),
    OnProperty,
    SomeValuesFrom,
    Deprecated,
}

fn split(iri: &str) -> (&str, &str) {
    iri.split_at(iri.rfind(['#', '/']).map_or(0, |end| end + 1))
}

fn meaning(predicate: &str) -> Option<Meaning> {
    Some(match split(predicate) {
        (RDF, "type") => Meaning::Type,
        (RDFS, "label") | (SKOS | SKOS_XL, "prefLabel") | (SKOS_XL, "literalForm") => Meaning::Name(LABEL),
        (SKOS | SKOS_XL, "altLabel") | (OBO_IN_OWL, "hasExactSynonym") | (OBO, "IAO_0000118") => {
            Meaning::Name(EXACT_SYNONYM)
        }
        (SKOS | SKOS_XL, "hiddenLabel") | (OBO_IN_OWL, "hasRelatedSynonym" | "hasSynonym") => {
            Meaning::Name(LOOSE_SYNONYM)
        }
        (RDFS, "subClassOf") => Meaning::SubClassOf,
        (OWL, "equivalentClass") => Meaning::Link(Link::Equivalent),
        (SKOS, "broader") => Meaning::Link(Link::Parent),
        (SKOS, "narrower") => Meaning::InverseLink(Link::Parent),
        (SKOS, "related") => Meaning::Link(Link::Related),
        (DCTERMS, "isPartOf") => Meaning::Link(Link::Whole),
        (DCTERMS, "hasPart") => Meaning::InverseLink(Link::Whole),
        (OWL, "onProperty") => Meaning::OnProperty,
        (OWL, "someValuesFrom") => Meaning::SomeValuesFrom,
        (OWL, "deprecated") => Meaning::Deprecated,
        _ => return None,
    })
}

impl Extend<Quad> for Statements {
    fn extend<I: IntoIterator<Item = Quad>>(&mut self, quads: I) {
        for quad in quads {
            if let Some(meaning) = meaning(quad.predicate.as_str()) {
                self.add(quad.subject, meaning, quad.object);
            }
        }
    }
}

impl Statements {
    fn node(&mut self, term: NamedOrBlankNode) -> Node {
        *self.nodes.entry(term).or_insert_with_key(|term| {
            let iri = match term {
                NamedOrBlankNode::NamedNode(node) => Some(node.as_str().to_owned()),
                NamedOrBlankNode::BlankNode(_) => None,
            };
            self.resources.push(Resource { iri, ..Resource::default() });
            self.resources.len() - 1
        })
    }

    fn add(&mut self, subject: NamedOrBlankNode, meaning: Meaning, object: Term) {
        let subject = self.node(subject);
        let resource = &mut self.resources[subject];
        match (meaning, object) {
            (Meaning::Type, Term::NamedNode(kind)) => {
                resource.is_class |= matches!(split(kind.as_str()), (OWL | RDFS, "Class") | (SKOS, "Concept"));
            }
            (Meaning::Name(weight), Term::Literal(label)) => {
                let language = label.language().and_then(|tag| tag.split('-').next()).unwrap_or_default();
                let is_foreign = !language.is_empty() && !language.eq_ignore_ascii_case("en");
                resource.names.push(Name { is_foreign, ..Name::new(label.value(), weight) });
            }
            (Meaning::Deprecated, Term::Literal(flag)) => resource.deprecated |= matches!(flag.value(), "true" | "1"),
            (meaning, object) => {
                if let Ok(object) = NamedOrBlankNode::try_from(object) {
                    let object = self.node(object);
                    self.relate(subject, meaning, object);
                }
            }
        }
    }

    fn relate(&mut self, subject: Node, meaning: Meaning, object: Node) {
        match meaning {
            Meaning::Name(weight) => self.resources[subject].name_nodes.push((object, weight)),
            Meaning::SubClassOf => {
                self.resources[subject].is_class = true;
                self.resources[object].is_class = true;
                self.links.push((subject, Link::Parent, object));
            }
            Meaning::Link(link) => self.links.push((subject, link, object)),
            Meaning::InverseLink(link) => self.links.push((object, link, subject)),
            Meaning::OnProperty => self.resources[subject].restricted_property = Some(object),
            Meaning::SomeValuesFrom => self.resources[subject].restricted_to = Some(object),
            Meaning::Type | Meaning::Deprecated => {}
        }
    }

    /// The IRI of a class that is the ontology's own: not a blank node, obsolete, or OWL's.
    fn class_iri(&self, node: Node) -> Option<&str> {
        let resource = &self.resources[node];
        let iri = resource.iri.as_deref().filter(|_| resource.is_class && !resource.deprecated)?;
        (!matches!(split(iri).0, RDF | RDFS | OWL | XSD | SKOS | OBO_IN_OWL)).then_some(iri)
    }

    /// The whole that a restriction such as `part_of some Leg` names.
    fn whole(&self, restriction: Node) -> Option<Node> {
        let restriction = &self.resources[restriction];
        let property = &self.resources[restriction.restricted_property?];
        let local = normalize(&local_name(property.iri.as_deref()?));
        let mut names = property.names.iter().map(|name| &name.text).chain([&local]);
        let is_part_of = local == "bfo 0000050" || names.any(|name| name.ends_with("part of"));
        restriction.restricted_to.filter(|_| is_part_of)
    }

    /// All the names of a class, the preferred one first, in an order that the file's does not change.
    fn names(&self, node: Node, iri: &str) -> Vec<Name> {
        let resource = &self.resources[node];
        let mut names = resource.names.clone();
        for &(holder, weight) in &resource.name_nodes {
            let held = self.resources[holder].names.iter();
            names.extend(held.map(|name| Name { weight, ..name.clone() }));
        }
        names.retain(|name| !name.text.is_empty());
        if !names.iter().any(|name| name.weight == LABEL) {
            names.push(Name::new(&local_name(iri), LABEL));
        }
        names.sort_by(|a, b| {
            b.weight.total_cmp(&a.weight).then(a.is_foreign.cmp(&b.is_foreign)).then_with(|| a.text.cmp(&b.text))
        });
        names
    }

    pub fn into_ontology(self) -> Ontology {
        let mut builder = OntologyBuilder::default();
        for node in 0..self.resources.len() {
            if let Some(iri) = self.class_iri(node) {
                builder.class(iri, self.names(node, iri));
            }
        }
        for &(subject, link, object) in &self.links {
            let (link, object) = self.whole(object).map_or((link, object), |whole| (Link::Whole, whole));
            if let (Some(subject), Some(object)) = (self.class_iri(subject), self.class_iri(object)) {
                builder.link(subject, link, object);
            }
        }
        builder.build()
    }
}
