//! Triples to classes and properties.

use oxrdf::{Literal, NamedOrBlankNode, Quad, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::PropertyLink;
use super::names::{Name, local_name, normalize};
use super::vocabulary::{self, Declaration, Grouping, LABEL, Meaning};
use super::{Annotation, AnnotationKind, EntityKind, Link, Ontology, OntologyBuilder};

type Node = usize;

#[derive(Default)]
struct Resource {
    iri: Option<String>,
    /// A class or a concept. One IRI may be a property too.
    class: Option<EntityKind>,
    property: Option<EntityKind>,
    is_plain_property: bool,
    is_annotation: bool,
    is_ontology: bool,
    has_literal_range: bool,
    deprecated: bool,
    names: Vec<Name>,
    /// OBO and SKOS-XL keep a synonym's text on a node of its own.
    name_nodes: Vec<(Node, f32)>,
    annotations: Vec<Annotation>,
    /// The entities that it is stated to match, and the nodes that hold an annotation's text.
    annotation_nodes: Vec<(Node, AnnotationKind)>,
    restricted_property: Option<Node>,
    restricted_to: Option<Node>,
}

impl Resource {
    /// Of two declarations the same one wins in any order.
    fn declare(&mut self, kind: EntityKind) {
        let declared = match kind {
            EntityKind::Class | EntityKind::Concept => &mut self.class,
            EntityKind::ObjectProperty | EntityKind::DataProperty => &mut self.property,
        };
        *declared = Some(declared.map_or(kind, |declared| declared.min(kind)));
    }
}

/// The first part of a literal's language tag, in lower case.
fn language(text: &Literal) -> String {
    text.language().and_then(|tag| tag.split('-').next()).unwrap_or_default().to_ascii_lowercase()
}

/// The statements that bear on classes and properties, gathered in any order.
#[derive(Default)]
pub struct Statements {
    nodes: FxHashMap<NamedOrBlankNode, Node>,
    resources: Vec<Resource>,
    links: Vec<(Node, Link, Node)>,
    property_links: Vec<(Node, PropertyLink, Node)>,
    disjoint: Vec<[Node; 2]>,
    /// The lists that each class or class expression is made of.
    groups: FxHashMap<Node, Vec<(Grouping, Node)>>,
    firsts: FxHashMap<Node, Node>,
    rests: FxHashMap<Node, Node>,
}

impl Extend<Quad> for Statements {
    fn extend<I: IntoIterator<Item = Quad>>(&mut self, quads: I) {
        for quad in quads {
            if let Some(meaning) = vocabulary::meaning(quad.predicate.as_str()) {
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
            (Meaning::Type, Term::NamedNode(kind)) => match vocabulary::declaration(kind.as_str()) {
                Some(Declaration::Entity(kind)) => resource.declare(kind),
                Some(Declaration::Property) => resource.is_plain_property = true,
                Some(Declaration::Annotation) => resource.is_annotation = true,
                Some(Declaration::Ontology) => resource.is_ontology = true,
                None => {}
            },
            (Meaning::Annotation(kind), Term::Literal(text)) => {
                let is_foreign = !matches!(&*language(&text), "" | "en");
                resource.annotations.push(Annotation { is_foreign, ..Annotation::new(kind, text.value()) });
            }
            (Meaning::Name(weight), Term::Literal(label)) => {
                resource.names.push(Name { language: language(&label), ..Name::new(label.value(), weight) });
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
            Meaning::Annotation(kind) => self.resources[subject].annotation_nodes.push((object, kind)),
            Meaning::Link(Link::Equivalent) => {
                self.links.push((subject, Link::Equivalent, object));
                for [own, other] in [[subject, object], [object, subject]] {
                    self.resources[own].annotation_nodes.push((other, AnnotationKind::ExactMatch));
                }
            }
            Meaning::SubClassOf => self.nest(subject, object, EntityKind::Class),
            Meaning::Broader(false) => self.nest(subject, object, EntityKind::Concept),
            Meaning::Broader(true) => self.nest(object, subject, EntityKind::Concept),
            Meaning::Link(link) => self.links.push((subject, link, object)),
            Meaning::InverseLink(link) => self.links.push((object, link, subject)),
            Meaning::PropertyLink(link) => {
                let is_datatype = self.resources[object].iri.as_deref().is_some_and(vocabulary::is_datatype);
                self.resources[subject].has_literal_range |= link == PropertyLink::Range && is_datatype;
                self.property_links.push((subject, link, object));
            }
            Meaning::DisjointWith => self.disjoint.push([subject, object]),
            Meaning::Members(grouping) => self.groups.entry(subject).or_default().push((grouping, object)),
            Meaning::First => drop(self.firsts.insert(subject, object)),
            Meaning::Rest => drop(self.rests.insert(subject, object)),
            Meaning::OnProperty => self.resources[subject].restricted_property = Some(object),
            Meaning::SomeValuesFrom => self.resources[subject].restricted_to = Some(object),
            Meaning::Type | Meaning::Deprecated => {}
        }
    }

    fn nest(&mut self, child: Node, parent: Node, kind: EntityKind) {
        self.resources[child].declare(kind);
        self.resources[parent].declare(kind);
        self.links.push((child, Link::Parent, parent));
    }

    /// The IRI of an entity that is the ontology's own: not a blank node, obsolete, or OWL's.
    fn own_iri(&self, node: Node) -> Option<&str> {
        let resource = &self.resources[node];
        resource.iri.as_deref().filter(|iri| !resource.deprecated && !vocabulary::is_built_in(iri))
    }

    fn property_kind(&self, node: Node) -> Option<EntityKind> {
        let resource = &self.resources[node];
        let by_range = if resource.has_literal_range { EntityKind::DataProperty } else { EntityKind::ObjectProperty };
        resource.property.or((resource.is_plain_property && !resource.is_annotation).then_some(by_range))
    }

    /// The members of a list, which may be malformed.
    fn list(&self, head: Node) -> impl Iterator<Item = Node> {
        let mut seen = FxHashSet::default();
        let cells = std::iter::successors(Some(head), |cell| self.rests.get(cell).copied());
        cells.take_while(move |&cell| seen.insert(cell)).filter_map(|cell| self.firsts.get(&cell).copied())
    }

    fn members(&self, node: Node, wanted: &[Grouping]) -> impl Iterator<Item = Node> {
        let groups = self.groups.get(&node).into_iter().flatten();
        groups.filter(|(grouping, _)| wanted.contains(grouping)).flat_map(|&(_, head)| self.list(head))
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

    /// All the names of an entity, the preferred one first, in an order that the file's does not change.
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
            b.weight
                .total_cmp(&a.weight)
                .then(a.is_foreign().cmp(&b.is_foreign()))
                .then_with(|| (&a.text, &a.language, &a.label).cmp(&(&b.text, &b.language, &b.label)))
        });
        names
    }

    fn annotations(&self, node: Node) -> impl Iterator<Item = Annotation> {
        let resource = &self.resources[node];
        let held = resource.annotation_nodes.iter().filter_map(|&(holder, kind)| {
            let holder = &self.resources[holder];
            let is_text = kind < AnnotationKind::ExactMatch;
            let value = if is_text { holder.names.iter().map(|name| &name.label).min() } else { holder.iri.as_ref() };
            Some(Annotation::new(kind, value?))
        });
        resource.annotations.iter().cloned().chain(held)
    }

    /// The links as stated, and those that a class's definition by a union or an intersection states.
    fn class_links(&self) -> Vec<(Node, Link, Node)> {
        let mut links = self.links.clone();
        let unnamed = |node: Node| self.resources[node].iri.is_none();
        let defined = self.links.iter().flat_map(|&(subject, link, object)| match link {
            Link::Parent => vec![(subject, object, false)],
            Link::Equivalent => vec![(subject, object, true), (object, subject, true)],
            Link::Whole | Link::Related => Vec::new(),
        });
        let definitions = defined.filter(|&(_, expression, _)| unnamed(expression));
        for (class, expression, is_exact) in definitions.chain(self.groups.keys().map(|&node| (node, node, true))) {
            links.extend(self.members(expression, &[Grouping::Intersection]).map(|part| (class, Link::Parent, part)));
            if is_exact {
                let kinds = self.members(expression, &[Grouping::Union, Grouping::DisjointUnion]);
                links.extend(kinds.map(|kind| (kind, Link::Parent, class)));
            }
        }
        links
    }

    pub fn into_ontology(self) -> Ontology {
        let mut builder = OntologyBuilder::default();
        for (node, iri) in (0..self.resources.len()).filter_map(|node| Some((node, self.own_iri(node)?))) {
            match self.resources[node].class {
                Some(EntityKind::Concept) => builder.concept(iri, self.names(node, iri)),
                Some(_) => builder.class(iri, self.names(node, iri)),
                None => {}
            }
            if self.resources[node].class.is_some() {
                builder.annotate(iri, self.annotations(node));
            }
            if let Some(kind) = self.property_kind(node) {
                builder.property(iri, kind, self.names(node, iri));
            }
        }
        for (subject, link, object) in self.class_links() {
            let (link, object) = self.whole(object).map_or((link, object), |whole| (Link::Whole, whole));
            if let (Some(subject), Some(object)) = (self.own_iri(subject), self.own_iri(object)) {
                builder.link(subject, link, object);
            }
        }
        for &(subject, link, object) in &self.property_links {
            let Some(subject) = self.own_iri(subject) else { continue };
            let named = self.resources[object].iri.is_some().then_some(object);
            let objects = named.into_iter().chain(self.members(object, &[Grouping::Union]).filter(|_| named.is_none()));
            objects
                .filter_map(|object| self.own_iri(object))
                .for_each(|object| builder.link_property(subject, link, object));
        }
        let listed = self.groups.values().flatten();
        let listed = listed.filter(|(grouping, _)| matches!(grouping, Grouping::Disjoint | Grouping::DisjointUnion));
        for members in listed.map(|&(_, head)| self.list(head).collect()).chain(self.disjoint.iter().map(Vec::from)) {
            builder.disjoint(members.into_iter().filter_map(|member| self.own_iri(member)));
        }
        let mut ontology = builder.build();
        let headers = self.resources.iter().filter(|resource| resource.is_ontology);
        ontology.mark_borrowed(headers.filter_map(|header| header.iri.as_deref()));
        ontology
    }
}
