//! Triples to classes and properties: gathered in any order, completed, and then built.

mod advice;
mod completion;
mod entities;
mod obsolete;

use oxrdf::vocab::{rdf, xsd};
use oxrdf::{Literal, NamedOrBlankNode, Quad, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::PropertyLink;
use super::names::Name;
use super::vocabulary::{self, Declaration, Grouping, Meaning, Naming};
use super::{Annotation, AnnotationKind, EntityKind, Link};

type Node = usize;

/// In bytes. A longer value of an unknown property is no name, and is not kept.
const LONGEST_NAME: usize = 256;

#[derive(Default)]
struct Resource {
    iri: Option<String>,
    /// A class or a concept. One IRI may be a property too.
    class: Option<EntityKind>,
    property: Option<EntityKind>,
    /// What else it is declared to be.
    declarations: Vec<Declaration>,
    /// Absent unless the file says either.
    is_obsolete: Option<bool>,
    is_excluded: bool,
    names: Vec<(Naming, Name)>,
    /// OBO and SKOS-XL keep a synonym's text on a node of its own.
    name_nodes: Vec<(Node, Naming)>,
    annotations: Vec<Annotation>,
    /// The entities that it is stated to match, and the nodes that hold an annotation's text.
    annotation_nodes: Vec<(Node, AnnotationKind)>,
    restricted_property: Option<Node>,
    restricted_to: Option<Node>,
}

impl Resource {
    /// Of two declarations the same one wins in any order.
    fn declare(&mut self, kind: EntityKind) {
        let declared = if kind.is_property() { &mut self.property } else { &mut self.class };
        *declared = Some(declared.map_or(kind, |declared| declared.min(kind)));
    }

    fn note(&mut self, declaration: Declaration) {
        match declaration {
            Declaration::Entity(kind) => self.declare(kind),
            Declaration::Obsolete => self.is_obsolete = Some(true),
            _ if self.is(declaration) => {}
            _ => self.declarations.push(declaration),
        }
    }

    fn is(&self, declaration: Declaration) -> bool {
        self.declarations.contains(&declaration)
    }
}

/// The first part of a literal's language tag, in lower case.
fn language(text: &Literal) -> String {
    let language = text.language().and_then(|tag| tag.split('-').next()).unwrap_or_default().to_ascii_lowercase();
    if language == "eng" { "en".into() } else { language }
}

/// The statements that bear on classes and properties.
#[derive(Default)]
pub struct Statements {
    /// The IRIs of the properties that the user chose for the preferred names.
    name_properties: Vec<String>,
    nodes: FxHashMap<NamedOrBlankNode, Node>,
    resources: Vec<Resource>,
    links: Vec<(Node, Link, Node)>,
    /// Concepts with an ancestor that need not be their parent.
    far_links: Vec<[Node; 2]>,
    property_links: Vec<(Node, PropertyLink, Node)>,
    disjoint: Vec<[Node; 2]>,
    /// The lists that each class or class expression is made of.
    groups: FxHashMap<Node, Vec<(Grouping, Node)>>,
    firsts: FxHashMap<Node, Node>,
    rests: FxHashMap<Node, Node>,
    /// Things with a type that is not of the languages.
    instances: Vec<[Node; 2]>,
    /// Each ontology's versions, an IRI before a text.
    versions: Vec<(Node, bool, String)>,
    /// The statements of unknown properties, by property. The file may yet declare one a kind of label.
    unknown: FxHashMap<String, Vec<(Node, Term)>>,
}

impl Statements {
    pub fn new(name_properties: &[String]) -> Self {
        Self { name_properties: name_properties.into(), ..Self::default() }
    }

    pub fn add(&mut self, Quad { subject, predicate, object, .. }: Quad) {
        if self.name_properties.iter().any(|chosen| chosen == predicate.as_str()) {
            let subject = self.node(subject.clone());
            self.state(subject, Meaning::Name(Naming::Chosen), object.clone());
        }
        let may_matter = || match &object {
            Term::Literal(text) => {
                text.value().len() <= LONGEST_NAME && [xsd::STRING, rdf::LANG_STRING].contains(&text.datatype())
            }
            _ => object.is_named_node(),
        };
        if let Some(meaning) = vocabulary::meaning(predicate.as_str()) {
            let subject = self.node(subject);
            self.state(subject, meaning, object);
        } else if subject.is_named_node() && may_matter() {
            let subject = self.node(subject);
            self.unknown.entry(predicate.into_string()).or_default().push((subject, object));
        }
    }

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

    fn state(&mut self, subject: Node, meaning: Meaning, object: Term) {
        let resource = &mut self.resources[subject];
        let is_true = |flag: &Literal| ["true", "1", "yes"].contains(&&*flag.value().trim().to_ascii_lowercase());
        match (meaning, object) {
            (Meaning::Type, Term::NamedNode(kind)) if let Some(known) = vocabulary::declaration(kind.as_str()) => {
                resource.note(known);
            }
            (Meaning::Annotation(kind), Term::Literal(text)) => {
                let is_foreign = !matches!(&*language(&text), "" | "en");
                resource.annotations.push(Annotation { is_foreign, ..Annotation::new(kind, text.value()) });
            }
            (Meaning::Name(naming), Term::Literal(label)) => {
                let name = Name { language: language(&label), ..Name::new(label.value(), naming.weight()) };
                resource.names.push((naming, name));
            }
            (Meaning::Deprecated, Term::Literal(flag)) => {
                resource.is_obsolete = resource.is_obsolete.max(Some(is_true(&flag)))
            }
            (Meaning::UseInAlignment, Term::Literal(flag)) => resource.is_excluded |= !is_true(&flag),
            (Meaning::Status, Term::Literal(status)) if vocabulary::is_retired(status.value()) => {
                resource.note(Declaration::Obsolete)
            }
            (Meaning::Status, Term::NamedNode(status)) if vocabulary::is_retired(status.as_str()) => {
                resource.note(Declaration::Obsolete)
            }
            (Meaning::Replaced, _) => resource.note(Declaration::Obsolete),
            (Meaning::Version, Term::Literal(version)) => self.versions.push((subject, true, version.value().into())),
            (Meaning::Version, Term::NamedNode(version)) => self.versions.push((subject, false, version.into_string())),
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
            Meaning::Type => self.instances.push([subject, object]),
            Meaning::Name(naming) => self.resources[subject].name_nodes.push((object, naming)),
            Meaning::Annotation(kind) => self.resources[subject].annotation_nodes.push((object, kind)),
            Meaning::Inverse(meaning) => self.relate(object, *meaning, subject),
            Meaning::Link(link, ends) => {
                ends.into_iter()
                    .for_each(|kind| [subject, object].into_iter().for_each(|end| self.resources[end].declare(kind)));
                self.links.push((subject, link, object));
                for [own, other] in
                    [[subject, object], [object, subject]].into_iter().filter(|_| link == Link::Equivalent)
                {
                    self.resources[own].annotation_nodes.push((other, AnnotationKind::ExactMatch));
                }
            }
            Meaning::FarBroader => self.far_links.push([subject, object]),
            Meaning::TopConceptOf => self.resources[subject].declare(EntityKind::Concept),
            Meaning::InScheme => self.resources[subject].note(Declaration::InScheme),
            Meaning::Imports => {
                self.resources[subject].note(Declaration::Importer);
                self.resources[object].note(Declaration::Imported);
            }
            Meaning::PropertyLink(link) => self.property_links.push((subject, link, object)),
            Meaning::Includes(link) => {
                self.resources[subject].declare(EntityKind::RdfProperty);
                self.property_links.push((subject, link, object));
            }
            Meaning::DisjointWith => self.disjoint.push([subject, object]),
            Meaning::Members(grouping) => self.groups.entry(subject).or_default().push((grouping, object)),
            Meaning::First => drop(self.firsts.insert(subject, object)),
            Meaning::Rest => drop(self.rests.insert(subject, object)),
            Meaning::OnProperty => self.resources[subject].restricted_property = Some(object),
            Meaning::SomeValuesFrom => self.resources[subject].restricted_to = Some(object),
            Meaning::Deprecated | Meaning::UseInAlignment | Meaning::Status | Meaning::Replaced | Meaning::Version => {}
        }
    }

    fn iri(&self, node: Node) -> Option<&str> {
        self.resources[node].iri.as_deref()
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

    /// Each class with a parent.
    fn parent_links(&self) -> impl Iterator<Item = [Node; 2]> {
        self.links.iter().filter(|(_, link, _)| *link == Link::Parent).map(|&(child, _, parent)| [child, parent])
    }
}

/// For each node, those that lie directly under it.
struct Below(FxHashMap<Node, Vec<Node>>);

impl Below {
    /// Takes each lower node with an upper one.
    fn new(links: impl Iterator<Item = [Node; 2]>) -> Self {
        let mut below = FxHashMap::<_, Vec<_>>::default();
        links.for_each(|[lower, upper]| below.entry(upper).or_default().push(lower));
        Self(below)
    }

    fn directly(&self, upper: Node) -> &[Node] {
        self.0.get(&upper).map_or(&[], Vec::as_slice)
    }

    /// All that lie under some nodes, at any depth.
    fn all(&self, tops: impl IntoIterator<Item = Node>) -> FxHashSet<Node> {
        let (mut open, mut found) = (Vec::from_iter(tops), FxHashSet::default());
        while let Some(upper) = open.pop() {
            open.extend(self.directly(upper).iter().filter(|&&lower| found.insert(lower)));
        }
        found
    }
}
