//! Ontologies as the matcher sees them: classes and properties, their names and their hierarchy.

mod annotation;
mod builder;
pub(crate) mod identifiers;
pub(crate) mod index_file;
mod lookup;
pub(crate) mod mentions;
mod names;
mod property;
pub(crate) mod read;
mod source;
mod statements;
pub(crate) mod syntax;
mod turtle;
mod vocabulary;
pub(crate) mod words;

use rustc_hash::FxHashSet;

pub use annotation::{Annotation, AnnotationKind};
pub use builder::{Link, OntologyBuilder, PropertyLink};
pub(crate) use lookup::Lookup;
pub use names::Name;
pub use names::normalize;
pub(crate) use names::{MINUS, local_name, plain_letters};
pub use property::{EntityKind, Property};
pub use read::table::Column;
pub use read::{LongList, Reader, read_pairs};
pub use source::{Source, SourceRow};
pub(crate) use vocabulary::{EXACT_SYNONYM, is_built_in, is_label};

/// A class's position in its [`Ontology`].
pub type ClassId = usize;

/// A named class or SKOS concept.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Class {
    /// The IRI, exactly as read.
    pub iri: String,
    /// [`EntityKind::Class`] or [`EntityKind::Concept`].
    pub kind: EntityKind,
    /// Its labels and synonyms, the preferred one first. Never empty.
    pub names: Vec<Name>,
    /// The classes asserted to be directly broader.
    pub parents: Vec<ClassId>,
    /// The classes asserted to be directly narrower.
    pub children: Vec<ClassId>,
    /// The classes that this one is asserted to be a part of.
    pub wholes: Vec<ClassId>,
    /// The classes asserted to be equivalent.
    pub equivalents: Vec<ClassId>,
    /// The classes linked by `skos:related`.
    pub related: Vec<ClassId>,
    /// Its definitions, notations and cross-references, sorted by kind.
    pub annotations: Vec<Annotation>,
    /// Whether its only name is an opaque id, which says nothing of its meaning.
    pub is_unnamed: bool,
    /// Whether it is another OBO ontology's term, which this one only builds on.
    pub is_borrowed: bool,
    /// Whether it is marked as context that no alignment should name.
    pub is_excluded: bool,
}

impl Class {
    /// The preferred name.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", |name| &name.text)
    }

    /// The preferred name as it was written.
    pub fn label(&self) -> &str {
        self.names.first().map_or("", |name| &name.label)
    }

    /// The values of its annotations of one kind.
    pub fn annotated(&self, kind: AnnotationKind) -> impl Iterator<Item = &str> {
        self.annotations.iter().filter(move |annotation| annotation.kind == kind).map(|annotation| &*annotation.value)
    }

    /// Its definition, or else a scope note or a comment; in English if there is one.
    pub fn definition(&self) -> Option<&str> {
        let texts = self.annotations.iter().filter(|annotation| annotation.kind <= AnnotationKind::Comment);
        texts.min_by_key(|annotation| annotation.is_foreign).map(|annotation| &*annotation.value)
    }

    /// The names in the preferred one's language, as far as the tags tell.
    pub(crate) fn native_names(&self) -> impl Iterator<Item = &Name> + Clone {
        self.names.iter().filter(|name| name.is_foreign() == self.names[0].is_foreign())
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (Link, ClassId)> {
        let lists = [
            (Link::Parent, &self.parents),
            (Link::Whole, &self.wholes),
            (Link::Equivalent, &self.equivalents),
            (Link::Related, &self.related),
        ];
        lists.into_iter().flat_map(|(link, others)| others.iter().map(move |&other| (link, other)))
    }
}

/// What an ontology says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Header {
    /// Its IRI, or that of its only concept scheme.
    pub iri: Option<String>,
    /// Its version's IRI, or else its version as a text.
    pub version: Option<String>,
}

/// Classes and properties, each sorted by IRI so that the order of a file's statements never matters.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Ontology {
    classes: Vec<Class>,
    properties: Vec<Property>,
    disjoint: Vec<Vec<ClassId>>,
    header: Header,
    #[serde(skip)]
    origin: index_file::Origin,
}

impl Ontology {
    /// Its own IRI and version.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The index file that it was read from.
    pub(crate) fn index_file(&self) -> Option<&index_file::IndexFile> {
        self.origin.0.as_ref()
    }

    /// Every class; a [`ClassId`] indexes this.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The class with this IRI.
    pub fn find(&self, iri: &str) -> Option<ClassId> {
        self.classes.binary_search_by(|class| class.iri.as_str().cmp(iri)).ok()
    }

    /// Every property.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// The position in [`Ontology::properties`] of the one with this IRI.
    pub fn find_property(&self, iri: &str) -> Option<usize> {
        self.properties.binary_search_by(|property| property.iri.as_str().cmp(iri)).ok()
    }

    /// What an IRI stands for, and its preferred label. Of an IRI that is both, the class is meant.
    pub fn entity(&self, iri: &str) -> Option<(EntityKind, &str)> {
        let property = || self.find_property(iri).map(|found| &self.properties[found]);
        let class = self.find(iri).map(|class| (self[class].kind, self[class].label()));
        class.or_else(|| property().map(|property| (property.kind, property.label())))
    }

    /// Sets of classes that are asserted to have no instance in common, any two of them.
    pub fn disjoint_sets(&self) -> &[Vec<ClassId>] {
        &self.disjoint
    }

    pub(crate) fn ids(&self) -> std::ops::Range<ClassId> {
        0..self.classes.len()
    }

    /// Some of the classes, and the links among those.
    pub(crate) fn subset(&self, keep: impl Fn(ClassId) -> bool) -> Self {
        self.to_builder(keep).build()
    }

    /// A copy in which some more classes are only context.
    pub(crate) fn excluding(&self, is_excluded: impl Fn(ClassId) -> bool) -> Self {
        let mut copy = self.clone();
        self.ids().for_each(|class| copy.classes[class].is_excluded |= is_excluded(class));
        copy
    }

    /// Changes each class's names. The last is never taken away.
    pub(crate) fn rename(&mut self, mut names: impl FnMut(&Class) -> Vec<Name>) {
        self.origin.0 = None;
        for class in &mut self.classes {
            let names = names(class);
            if !names.is_empty() {
                class.names = names;
            }
        }
    }

    /// The classes and their links, with more classes that are named by their IRIs.
    pub(crate) fn with_classes<'a>(&self, iris: impl Iterator<Item = &'a str>) -> Self {
        let mut builder = self.to_builder(|_| true);
        iris.for_each(|iri| builder.class(iri, []));
        builder.build()
    }

    pub(crate) fn to_builder(&self, keep: impl Fn(ClassId) -> bool) -> OntologyBuilder {
        let mut builder = OntologyBuilder::default();
        for class in self.ids().filter(|&id| keep(id)).map(|id| &self[id]) {
            builder.class(&class.iri, class.names.iter().cloned());
            builder.annotate(&class.iri, class.annotations.iter().cloned());
            for (link, other) in class.links() {
                builder.link(&class.iri, link, &self[other].iri);
            }
        }
        builder
    }

    /// The broader classes, nearest first. The class itself is never among them, even in a cycle.
    pub fn ancestors(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.walk(class, |class| &class.parents)
    }

    /// The narrower classes, nearest first.
    pub fn descendants(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.walk(class, |class| &class.children)
    }

    /// Breadth first and lazy, so that a caller who takes a few pays for a few.
    fn walk(&self, start: ClassId, next: fn(&Class) -> &Vec<ClassId>) -> impl Iterator<Item = ClassId> {
        let (mut seen, mut queue) = (FxHashSet::default(), std::collections::VecDeque::new());
        queue.extend(Some(next(&self[start]).iter()).filter(|first| first.len() > 0));
        std::iter::from_fn(move || {
            loop {
                if let Some(&class) = queue.front_mut()?.find(|&&class| class != start && seen.insert(class)) {
                    queue.push_back(next(&self[class]).iter());
                    return Some(class);
                }
                queue.pop_front();
            }
        })
    }
}

impl std::ops::Index<ClassId> for Ontology {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class]
    }
}
