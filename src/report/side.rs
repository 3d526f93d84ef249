//! An ontology as the page shows it: a forest of its classes and properties.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::page::Entity;
use crate::alignment::sssom::entity_type;
use crate::model::shortened;
use crate::ontology::{AnnotationKind, Ontology, local_name};

/// In bytes.
const LONGEST_DEFINITION: usize = 800;
const MOST_SYNONYMS: usize = 32;

/// The entities of one side, and where each IRI is among them.
#[derive(Default)]
pub struct Entities<'a> {
    pub all: Vec<Entity<'a>>,
    places: FxHashMap<&'a str, usize>,
}

impl<'a> Entities<'a> {
    pub fn of(ontology: &'a Ontology) -> Self {
        let mut entities = Self::default();
        let (classes, properties) = (ontology.classes(), ontology.properties());
        let forests: [Vec<_>; 2] = [
            classes.iter().map(|class| (&class.iri, class.label(), class.kind, &class.parents)).collect(),
            properties
                .iter()
                .map(|property| (&property.iri, property.label(), property.kind, &property.parents))
                .collect(),
        ];
        for members in forests {
            let first = entities.all.len();
            let parents = one_parent_each(&Vec::from_iter(members.iter().map(|member| member.3.as_slice())));
            for ((iri, name, kind, _), parent) in members.into_iter().zip(parents) {
                entities.places.entry(iri).or_insert(entities.all.len());
                let (kind, parent) = (Some(entity_type(kind)), parent.map(|parent| first + parent));
                entities.all.push(Entity { iri, name: name.into(), kind, parent, ..Entity::default() });
            }
        }
        for (entity, class) in entities.all.iter_mut().zip(classes) {
            entity.definition = class.definition().map(|text| shortened(text, LONGEST_DEFINITION));
            entity.synonyms = class.names.iter().skip(1).take(MOST_SYNONYMS).map(|name| &*name.label).collect();
            entity.codes = class.annotated(AnnotationKind::Notation).take(MOST_SYNONYMS).collect();
        }
        entities
    }

    /// Adds the IRI if it is new.
    pub fn place(&mut self, iri: &'a str) -> usize {
        *self.places.entry(iri).or_insert_with(|| {
            self.all.push(Entity { iri, name: local_name(iri), ..Entity::default() });
            self.all.len() - 1
        })
    }
}

/// Keeps each member's parent on a shortest way to a root. A cycle with nothing above it is cut.
fn one_parent_each(parents: &[&[usize]]) -> Vec<Option<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (child, parents) in parents.iter().enumerate() {
        parents.iter().for_each(|&parent| children[parent].push(child));
    }
    let (mut kept, mut is_placed, mut is_climbed) =
        (vec![None; parents.len()], vec![false; parents.len()], vec![false; parents.len()]);
    let mut queue: VecDeque<_> = (0..parents.len()).filter(|&member| parents[member].is_empty()).collect();
    let mut members = 0..parents.len();
    loop {
        queue.iter().for_each(|&root| is_placed[root] = true);
        while let Some(parent) = queue.pop_front() {
            for &child in &children[parent] {
                if !std::mem::replace(&mut is_placed[child], true) {
                    kept[child] = Some(parent);
                    queue.push_back(child);
                }
            }
        }
        let Some(mut root) = members.find(|&member| !is_placed[member]) else { return kept };
        while !std::mem::replace(&mut is_climbed[root], true) {
            root = parents[root][0];
        }
        queue.push_back(root);
    }
}
