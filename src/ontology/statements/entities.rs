//! Completed statements to an ontology.

use rustc_hash::FxHashMap;

use super::{Node, Statements};
use crate::ontology::builder::PropertyLink;
use crate::ontology::vocabulary::{self, Declaration, Grouping, LABEL, Naming};
use crate::ontology::{
    Annotation, AnnotationKind, EntityKind, Header, Link, Name, Ontology, OntologyBuilder, local_name, normalize,
};

impl Statements {
    pub fn to_ontology(&self) -> Ontology {
        let mut builder = OntologyBuilder::default();
        self.add_entities(&mut builder);
        self.add_links(&mut builder);
        let mut ontology = builder.build();
        let headers = self.resources.iter().filter(|resource| resource.is(Declaration::Ontology));
        ontology.mark_borrowed(headers.filter_map(|header| header.iri.as_deref()));
        for iri in self.resources.iter().filter(|resource| resource.is_excluded).filter_map(|class| class.iri.as_ref())
        {
            ontology.find(iri).into_iter().for_each(|class| ontology.classes[class].is_excluded = true);
        }
        Ontology { header: self.header(), ..ontology }
    }

    /// The IRI of an entity that is the ontology's own: not a blank node, obsolete, or OWL's.
    fn own_iri(&self, node: Node) -> Option<&str> {
        self.iri(node).filter(|iri| self.resources[node].is_obsolete != Some(true) && !vocabulary::is_built_in(iri))
    }

    /// That of the ontology which no other imports, or else of the only concept scheme.
    fn header(&self) -> Header {
        let named = |declaration| {
            let nodes = (0..self.resources.len()).filter(move |&node| self.resources[node].is(declaration));
            nodes.filter_map(|node| Some((self.iri(node)?, node)))
        };
        let rank = |&(iri, node): &(_, Node)| {
            (self.resources[node].is(Declaration::Imported), !self.resources[node].is(Declaration::Importer), iri)
        };
        let scheme = || named(Declaration::Scheme).next().filter(|_| named(Declaration::Scheme).count() == 1);
        let Some((iri, node)) = named(Declaration::Ontology).min_by_key(rank).or_else(scheme) else {
            return Header::default();
        };
        let version = self.versions.iter().filter(|version| version.0 == node).min();
        Header { iri: Some(iri.into()), version: version.map(|version| version.2.clone()) }
    }

    fn add_entities(&self, builder: &mut OntologyBuilder) {
        let takes_literals = self.kinds_of_range();
        for (node, iri) in (0..self.resources.len()).filter_map(|node| Some((node, self.own_iri(node)?))) {
            let resource = &self.resources[node];
            match resource.class {
                Some(EntityKind::Concept) => builder.concept(iri, self.names(node, iri)),
                Some(_) => builder.class(iri, self.names(node, iri)),
                None => {}
            }
            if resource.class.is_some() {
                builder.annotate(iri, self.annotations(node));
            }
            match resource.property {
                Some(EntityKind::RdfProperty) if resource.is(Declaration::Annotation) => {}
                Some(EntityKind::RdfProperty) => {
                    builder.rdf_property(iri, takes_literals.get(&node).copied().flatten(), self.names(node, iri))
                }
                Some(kind) => builder.property(iri, kind, self.names(node, iri)),
                None => {}
            }
        }
    }

    /// For each property with a range, whether its values are literals, unless its ranges are of both kinds.
    fn kinds_of_range(&self) -> FxHashMap<Node, Option<bool>> {
        let mut kinds = FxHashMap::default();
        for &(property, _, range) in self.property_links.iter().filter(|link| link.1 == PropertyLink::Range) {
            let is_datatype = Some(
                self.resources[range].is(Declaration::Datatype) || self.iri(range).is_some_and(vocabulary::is_datatype),
            );
            let kind = kinds.entry(property).or_insert(is_datatype);
            *kind = kind.filter(|_| *kind == is_datatype);
        }
        kinds
    }

    fn add_links(&self, builder: &mut OntologyBuilder) {
        for (subject, link, object) in self.class_links() {
            let (link, object) = self.whole(object).map_or((link, object), |whole| (Link::Whole, whole));
            if let (Some(subject), Some(object)) = (self.own_iri(subject), self.own_iri(object)) {
                builder.link(subject, link, object);
            }
        }
        for &(subject, link, object) in &self.property_links {
            let Some(subject) = self.own_iri(subject) else { continue };
            let named = self.iri(object).map(|_| object);
            let objects = named.into_iter().chain(self.members(object, &[Grouping::Union]).filter(|_| named.is_none()));
            objects
                .filter_map(|object| self.own_iri(object))
                .for_each(|object| builder.link_property(subject, link, object));
        }
        let groups = self.groups.iter().filter(|&(&node, _)| !self.resources[node].is(Declaration::AllDifferent));
        let listed = groups
            .flat_map(|(_, lists)| lists)
            .filter(|(grouping, _)| matches!(grouping, Grouping::Disjoint | Grouping::DisjointUnion));
        for members in listed.map(|&(_, head)| self.list(head).collect()).chain(self.disjoint.iter().map(Vec::from)) {
            builder.disjoint(members.into_iter().filter_map(|member| self.own_iri(member)));
        }
    }

    /// The whole that a restriction such as `part_of some Leg` names.
    fn whole(&self, restriction: Node) -> Option<Node> {
        let restriction = &self.resources[restriction];
        let property = &self.resources[restriction.restricted_property?];
        let local = normalize(&local_name(property.iri.as_deref()?));
        let says_part_of = |name: &String| {
            let words: Vec<_> = name.split(' ').collect();
            words.ends_with(&["part", "of"]) && !words.iter().any(|word| ["not", "never", "no"].contains(word))
        };
        let is_part_of = local == "bfo 0000050"
            || property.names.iter().map(|(_, name)| &name.text).chain([&local]).any(says_part_of);
        restriction.restricted_to.filter(|_| is_part_of)
    }

    /// All the names of an entity, the preferred one first, in an order that the file's does not change.
    fn names(&self, node: Node, iri: &str) -> Vec<Name> {
        let resource = &self.resources[node];
        let mut names = resource.names.clone();
        for &(holder, naming) in &resource.name_nodes {
            let held = self.resources[holder].names.iter();
            names.extend(held.map(|(_, name)| (naming, Name { weight: naming.weight(), ..name.clone() })));
        }
        names.retain(|(_, name)| !name.text.is_empty());
        match names.iter().map(|name| name.0).min() {
            Some(Naming::Title) => {
                names.iter_mut().filter(|name| name.0 == Naming::Title).for_each(|name| name.1.weight = LABEL)
            }
            Some(naming) if naming < Naming::Title => {}
            _ => names.push((Naming::Label, Name::new(&local_name(iri), LABEL))),
        }
        let rank =
            |(naming, name): &(Naming, Name)| (*naming != Naming::Chosen, -name.weight, name.is_foreign(), *naming);
        names.sort_by(|first @ (_, a), second @ (_, b)| {
            let by_rank = rank(first).partial_cmp(&rank(second)).unwrap_or(std::cmp::Ordering::Equal);
            by_rank.then_with(|| (&a.text, &a.language, &a.label).cmp(&(&b.text, &b.language, &b.label)))
        });
        names.into_iter().map(|(_, name)| name).collect()
    }

    fn annotations(&self, node: Node) -> impl Iterator<Item = Annotation> {
        let resource = &self.resources[node];
        let held = resource.annotation_nodes.iter().filter_map(|&(holder, kind)| {
            let holder = &self.resources[holder];
            if kind >= AnnotationKind::ExactMatch {
                return Some(Annotation::new(kind, holder.iri.as_ref()?));
            }
            let (is_foreign, text) = holder.names.iter().map(|(_, name)| (name.is_foreign(), &name.label)).min()?;
            Some(Annotation { is_foreign, ..Annotation::new(kind, text) })
        });
        resource.annotations.iter().cloned().chain(held)
    }

    /// The links as stated, and those that a class's definition by a union or an intersection states.
    fn class_links(&self) -> Vec<(Node, Link, Node)> {
        let mut links = self.links.clone();
        let defined = self.links.iter().flat_map(|&(subject, link, object)| match link {
            Link::Parent => vec![(subject, object, false)],
            Link::Equivalent => vec![(subject, object, true), (object, subject, true)],
            Link::Whole | Link::Related => Vec::new(),
        });
        let definitions = defined.filter(|&(_, expression, _)| self.iri(expression).is_none());
        for (class, expression, is_exact) in definitions.chain(self.groups.keys().map(|&node| (node, node, true))) {
            links.extend(self.members(expression, &[Grouping::Intersection]).map(|part| (class, Link::Parent, part)));
            if is_exact {
                let kinds = self.members(expression, &[Grouping::Union, Grouping::DisjointUnion]);
                links.extend(kinds.map(|kind| (kind, Link::Parent, class)));
            }
        }
        links
    }
}
