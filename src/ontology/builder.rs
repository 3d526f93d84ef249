use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Annotation, Class, EntityKind, Name, Ontology, Property, local_name};
use crate::sets::as_set;

/// What one class is to another within an ontology.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// The second class is broader.
    Parent,
    /// The first class is a part of the second.
    Whole,
    /// The classes are equivalent.
    Equivalent,
    /// The classes are `skos:related`.
    Related,
}

/// What a property or a class is to a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PropertyLink {
    /// A broader property.
    Parent,
    /// An inverse property.
    Inverse,
    /// A class of its subjects.
    Domain,
    /// A class of its objects.
    Range,
}

/// Makes an [`Ontology`] from entities and links given in any order.
#[derive(Default)]
pub struct OntologyBuilder {
    classes: BTreeMap<String, (EntityKind, Vec<Name>)>,
    links: Vec<(String, Link, String)>,
    annotations: BTreeMap<String, Vec<Annotation>>,
    disjoint: Vec<Vec<String>>,
    properties: BTreeMap<String, Property>,
    property_links: Vec<(String, PropertyLink, String)>,
}

impl OntologyBuilder {
    /// Adds a class, or more names for one. The first name is the preferred one; without any, the
    /// IRI's last segment serves.
    pub fn class(&mut self, iri: &str, names: impl IntoIterator<Item = Name>) {
        self.classes.entry(iri.into()).or_default().1.extend(names);
    }

    /// The same for a SKOS concept.
    pub fn concept(&mut self, iri: &str, names: impl IntoIterator<Item = Name>) {
        self.classes.entry(iri.into()).or_insert((EntityKind::Concept, Vec::new())).1.extend(names);
    }

    /// Adds a property, or more names for one.
    pub fn property(&mut self, iri: &str, kind: EntityKind, names: impl IntoIterator<Item = Name>) {
        let takes_literals = (kind != EntityKind::RdfProperty).then_some(kind == EntityKind::DataProperty);
        self.properties
            .entry(iri.into())
            .or_insert(Property { kind, takes_literals, ..Property::default() })
            .names
            .extend(names);
    }

    /// The same for a plain RDF property, whose ranges may tell whether its values are literals.
    pub fn rdf_property(&mut self, iri: &str, takes_literals: Option<bool>, names: impl IntoIterator<Item = Name>) {
        self.property(iri, EntityKind::RdfProperty, names);
        self.properties.entry(iri.into()).and_modify(|property| property.takes_literals = takes_literals);
    }

    /// Annotates a class. Annotations of a class that is never added are left out.
    pub fn annotate(&mut self, iri: &str, annotations: impl IntoIterator<Item = Annotation>) {
        let filled = annotations.into_iter().filter(|annotation| !annotation.value.is_empty());
        self.annotations.entry(iri.into()).or_default().extend(filled);
    }

    /// Links a property to another or to a class. A link to one that is never added is left out.
    pub fn link_property(&mut self, from: &str, link: PropertyLink, to: &str) {
        self.property_links.push((from.into(), link, to.into()));
    }

    /// States that no two of these classes have an instance in common.
    pub fn disjoint<'a>(&mut self, classes: impl IntoIterator<Item = &'a str>) {
        self.disjoint.push(classes.into_iter().map(String::from).collect());
    }

    /// Links two classes. A link to a class that is never added is left out.
    pub fn link(&mut self, from: &str, link: Link, to: &str) {
        self.links.push((from.into(), link, to.into()));
    }

    /// Finishes the ontology.
    pub fn build(mut self) -> Ontology {
        let classes = self.classes.into_iter().map(|(iri, (kind, names))| Class {
            names: distinct_names(&iri, names),
            annotations: as_set(self.annotations.remove(&iri).unwrap_or_default()),
            iri,
            kind,
            ..Class::default()
        });
        let properties = self.properties.into_iter().map(|(iri, property)| Property {
            names: distinct_names(&iri, property.names),
            iri,
            ..property
        });
        let mut ontology =
            Ontology { classes: classes.collect(), properties: properties.collect(), ..Ontology::default() };
        link_classes(&mut ontology, self.links);
        link_properties(&mut ontology, self.property_links);
        let sets = self.disjoint.iter().map(|set| as_set(set.iter().filter_map(|iri| ontology.find(iri)).collect()));
        ontology.disjoint = as_set(sets.filter(|set| set.len() > 1).collect());
        ontology.mark_unnamed();
        ontology
    }
}

/// An English synonym stays even where another language's label is spelt the same.
fn distinct_names(iri: &str, mut names: Vec<Name>) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    names.retain(|name| !name.text.is_empty() && seen.insert((name.text.clone(), name.is_foreign())));
    if names.is_empty() {
        names.push(Name::new(&local_name(iri), 1.0));
    }
    names.shrink_to_fit();
    names
}

fn link_classes(ontology: &mut Ontology, links: Vec<(String, Link, String)>) {
    for (from, link, to) in links {
        let (Some(from), Some(to)) = (ontology.find(&from), ontology.find(&to)) else { continue };
        let Ok([first, second]) = ontology.classes.get_disjoint_mut([from, to]) else { continue };
        let (forward, backward) = match link {
            Link::Parent => (&mut first.parents, Some(&mut second.children)),
            Link::Whole => (&mut first.wholes, None),
            Link::Equivalent => (&mut first.equivalents, Some(&mut second.equivalents)),
            Link::Related => (&mut first.related, Some(&mut second.related)),
        };
        forward.push(to);
        if let Some(backward) = backward {
            backward.push(from);
        }
    }
    for Class { parents, children, wholes, equivalents, related, .. } in &mut ontology.classes {
        for linked in [parents, children, wholes, equivalents, related] {
            *linked = as_set(std::mem::take(linked));
        }
    }
}

fn link_properties(ontology: &mut Ontology, links: Vec<(String, PropertyLink, String)>) {
    for (from, link, to) in links {
        let Some(from) = ontology.find_property(&from) else { continue };
        let (class, other) = (ontology.find(&to), ontology.find_property(&to).filter(|&other| other != from));
        let property = &mut ontology.properties[from];
        match link {
            PropertyLink::Parent => property.parents.extend(other),
            PropertyLink::Domain => property.domains.extend(class),
            PropertyLink::Range => property.ranges.extend(class),
            PropertyLink::Inverse => {
                property.inverses.extend(other);
                other.into_iter().for_each(|other| ontology.properties[other].inverses.push(from));
            }
        }
    }
    for Property { parents, inverses, domains, ranges, .. } in &mut ontology.properties {
        for linked in [parents, inverses, domains, ranges] {
            *linked = as_set(std::mem::take(linked));
        }
    }
}
