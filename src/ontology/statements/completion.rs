//! What follows from a file's own declarations, once all of it has been read.

use rustc_hash::FxHashSet;

use super::{Below, Node, Statements};
use crate::ontology::builder::PropertyLink;
use crate::ontology::vocabulary::{self, Declaration, Meaning, Naming};
use crate::ontology::{EntityKind, Link};

impl Statements {
    pub fn complete(&mut self) {
        self.read_subproperties();
        self.find_concepts();
        self.link_to_nearest_ancestors();
        self.mark_obsolete();
    }

    /// Reads a property that is declared a kind of label or of hierarchical link as one.
    fn read_subproperties(&mut self) {
        let links = self.property_links.iter().filter(|(_, link, _)| *link == PropertyLink::Parent);
        let below = Below::new(links.map(|&(lower, _, upper)| [lower, upper]));
        let known = below.0.keys().filter_map(|&upper| {
            let meaning = match vocabulary::meaning(self.iri(upper)?)? {
                Meaning::Name(naming) => Meaning::Name(naming.max(Naming::Title)),
                meaning @ (Meaning::Link(Link::Parent, _) | Meaning::Inverse(Meaning::Link(Link::Parent, _))) => {
                    meaning
                }
                _ => return None,
            };
            Some((meaning, upper))
        });
        // A property under both a label and a synonym is the more special of the two.
        let mut known: Vec<_> = known.collect();
        known.sort_by_key(|&(meaning, _)| std::cmp::Reverse(meaning));
        for (meaning, upper) in known {
            for lower in below.all([upper]) {
                let statements = self.resources[lower].iri.as_ref().and_then(|iri| self.unknown.remove(iri));
                statements.into_iter().flatten().for_each(|(subject, object)| self.state(subject, meaning, object));
            }
        }
    }

    /// Declares the concepts that are known as such by a type of the file's own, or by their scheme.
    fn find_concepts(&mut self) {
        let is_concept_type = |&node: &Node| {
            self.iri(node).and_then(vocabulary::declaration) == Some(Declaration::Entity(EntityKind::Concept))
        };
        let below = Below::new(self.parent_links());
        let types = below.all(below.0.keys().copied().filter(is_concept_type));
        let typings: Vec<_> = self.instances.iter().copied().filter(|[_, kind]| types.contains(kind)).collect();
        // A type of concepts is no subject of the thesaurus.
        let above = Below::new(self.parent_links().map(|[lower, upper]| [upper, lower]));
        let used = typings.iter().map(|&[_, kind]| kind);
        for kind in used.clone().chain(above.all(used)).filter(|kind| types.contains(kind)) {
            self.resources[kind].class = None;
        }
        let far_ends = self.far_links.iter().flatten();
        for &concept in typings.iter().map(|[concept, _]| concept).chain(far_ends) {
            self.resources[concept].declare(EntityKind::Concept);
        }
        for resource in &mut self.resources {
            let is_only_in_scheme = resource.declarations == [Declaration::InScheme] && resource.property.is_none();
            let namings = resource.names.iter().map(|name| name.0).chain(resource.name_nodes.iter().map(|name| name.1));
            if is_only_in_scheme && namings.min().is_some_and(|naming| naming <= Naming::Preferred) {
                resource.declare(EntityKind::Concept);
            }
        }
    }

    /// Gives a concept that has only `skos:broaderTransitive` links the nearest of those as its parents.
    fn link_to_nearest_ancestors(&mut self) {
        let has_parent: FxHashSet<_> = self.parent_links().map(|[child, _]| child).collect();
        let links = self.far_links.iter().copied().chain(self.parent_links()).filter(|[lower, upper]| lower != upper);
        let above = Below::new(links.map(|[lower, upper]| [upper, lower]));
        for (&concept, ancestors) in above.0.iter().filter(|(concept, _)| !has_parent.contains(concept)) {
            let far: FxHashSet<_> = ancestors.iter().flat_map(|&ancestor| above.directly(ancestor)).collect();
            let nearest = ancestors.iter().filter(|ancestor| !far.contains(ancestor));
            self.links.extend(nearest.map(|&parent| (concept, Link::Parent, parent)));
        }
    }
}
