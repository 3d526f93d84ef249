use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Class, Name, Ontology, local_name};

/// What one class is to another within an ontology.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Makes an [`Ontology`] from classes and links given in any order.
#[derive(Default)]
pub struct OntologyBuilder {
    names: BTreeMap<String, Vec<Name>>,
    links: Vec<(String, Link, String)>,
}

impl OntologyBuilder {
    /// Adds a class, or more names for one. The first name is the preferred one; without any, the
    /// IRI's last segment serves.
    pub fn class(&mut self, iri: &str, names: impl IntoIterator<Item = Name>) {
        self.names.entry(iri.into()).or_default().extend(names);
    }

    /// Links two classes. A link to a class that is never added is left out.
    pub fn link(&mut self, from: &str, link: Link, to: &str) {
        self.links.push((from.into(), link, to.into()));
    }

    /// Finishes the ontology.
    pub fn build(self) -> Ontology {
        let classes = self.names.into_iter().map(|(iri, mut names)| {
            let mut seen = FxHashSet::default();
            names.retain(|name| !name.text.is_empty() && seen.insert(name.text.clone()));
            if names.is_empty() {
                names.push(Name::new(&local_name(&iri), 1.0));
            }
            Class { iri, names, ..Class::default() }
        });
        let mut ontology = Ontology { classes: classes.collect() };
        for (from, link, to) in self.links {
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
                linked.sort_unstable();
                linked.dedup();
            }
        }
        ontology
    }
}
