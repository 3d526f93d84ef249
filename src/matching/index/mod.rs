//! All that is known of one ontology's entities, whatever they are matched against.

mod background;
mod embeddings;
mod estimates;
mod known_words;
mod names;
pub mod properties;
mod stored;
mod syntax;
mod term;
mod vocabulary;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use background::{Background, word_key};
pub use embeddings::Embeddings;
pub use known_words::KnownWords;
pub use term::{Term, Token, coverage};
pub use vocabulary::{Key, Vocabulary, Word, key};

use super::pairs::EntityId;
use crate::Result;
use crate::model::{Centre, Embedder};
use crate::ontology::{AnnotationKind, Class, Ontology};
use crate::sets::as_set;
use crate::wordnet::Senses;

const MOST_ANCESTORS: usize = 12;
/// The number of nearest ancestors that count as an entity's path.
const PATH_LENGTH: usize = 4;
pub const MOST_DESCENDANTS: usize = 200;

/// What is known of one class or property.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Entity {
    /// Its names, the preferred one first. An unnamed entity has one term without words.
    pub terms: Box<[Term]>,
    /// The word sets of its broad synonyms, and those of its narrow ones.
    pub broad_synonyms: Box<[Box<[Key]>]>,
    pub narrow_synonyms: Box<[Box<[Key]>]>,
    /// The stems of its definition, sorted.
    pub definition: Box<[Key]>,
    /// The nearest first.
    pub ancestors: Box<[EntityId]>,
    /// The words of its preferred name and of its path, sorted.
    pub path_words: Box<[Key]>,
    /// Their number, up to [`MOST_DESCENDANTS`].
    pub descendants: usize,
    /// Its first child that holds what the other children leave, such as `other fruit`.
    pub residual_child: Option<EntityId>,
    /// The first entity of this index with the same preferred name, if there are several.
    pub namesake: Option<EntityId>,
    /// What WordNet knows of the preferred name.
    pub senses: Senses,
    /// The same from the mediating ontology.
    pub background: Senses,
    pub embeddings: Embeddings,
}

impl Entity {
    pub fn name(&self) -> &Term {
        &self.terms[0]
    }

    /// Its nearest ancestors.
    pub fn path(&self) -> &[EntityId] {
        &self.ancestors[..self.ancestors.len().min(PATH_LENGTH)]
    }

    pub fn parent(&self) -> Option<EntityId> {
        self.ancestors.first().copied()
    }
}

pub struct Index<'a> {
    /// Its classes are the entities. Properties are indexed as [`properties::hierarchy`] gives them.
    pub ontology: &'a Ontology,
    pub entities: Vec<Entity>,
    pub vocabulary: Vocabulary,
    /// How many entities have each set of words as a name.
    bearers: FxHashMap<Key, u32>,
    /// The mean of its entities' overall embeddings; nothing for a list.
    pub centre: Centre,
    /// Whether the entities are the terms of a list, of which nothing is known but each one's own name.
    pub is_list: bool,
}

/// What of an ontology is indexed.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Whole,
    /// Each class on its own.
    List,
    /// Only these entities and their context are embedded.
    Only(&'a [EntityId]),
}

/// An index that lacks its embeddings.
pub struct Draft<'a, 's> {
    index: Index<'a>,
    scope: Scope<'s>,
    /// For each entity, the distinct words at the start of its definition.
    definitions: Vec<Box<[usize]>>,
}

impl<'a, 's> Draft<'a, 's> {
    pub fn new(ontology: &'a Ontology, background: Option<&Background>, scope: Scope<'s>) -> Self {
        const OPENING_WORDS: usize = 24;
        let parsed: Vec<_> = ontology.classes().par_iter().map(|class| Texts::new(class, background)).collect();
        let mut vocabulary = Vocabulary::new(parsed.iter().flat_map(Texts::words));
        let entities = parsed.into_par_iter().enumerate().map(|(id, texts)| {
            let class = &ontology[id];
            let word_sets =
                |phrases: &[syntax::Phrase]| phrases.iter().map(|phrase| vocabulary.word_set(phrase)).collect();
            let terms: Box<[_]> =
                texts.names.into_iter().map(|(name, phrase)| Term::new(name, &phrase, &vocabulary)).collect();
            let opening = texts.definition.words.iter().take(OPENING_WORDS).filter(|word| !word.is_negated);
            let entity = Entity {
                broad_synonyms: word_sets(&texts.broad_synonyms),
                narrow_synonyms: word_sets(&texts.narrow_synonyms),
                definition: vocabulary.stems(&texts.definition),
                ancestors: ontology.ancestors(id).take(MOST_ANCESTORS).collect(),
                descendants: ontology.descendants(id).take(MOST_DESCENDANTS).count(),
                senses: Senses::of(&terms[0].text),
                background: background.map(|background| background.senses(class)).unwrap_or_default(),
                terms,
                ..Entity::default()
            };
            (entity, as_set(opening.map(|word| vocabulary.position(&word.text)).collect()).into_boxed_slice())
        });
        let ((entities, definitions), is_list) = (entities.unzip(), matches!(scope, Scope::List));
        vocabulary.forget_spellings();
        let (bearers, centre) = Default::default();
        let mut index = Index { ontology, entities, vocabulary, bearers, centre, is_list };
        index.compare_names();
        Self { index, scope, definitions }
    }

    /// The finished indexes, in the same order.
    pub fn embed(mut drafts: Vec<Self>, embedder: &Embedder) -> Result<Vec<Index<'a>>> {
        if !drafts.is_empty() {
            embeddings::add(&mut drafts, embedder)?;
        }
        Ok(drafts.into_iter().map(|draft| draft.index).collect())
    }
}

impl Index<'_> {
    fn compare_names(&mut self) {
        let mut namesakes = FxHashMap::<Key, Vec<EntityId>>::default();
        for (id, entity) in self.entities.iter().enumerate() {
            namesakes.entry(key(&entity.name().word_set)).or_default().push(id);
            for name in as_set(entity.terms.iter().map(|term| key(&term.word_set)).collect()) {
                *self.bearers.entry(name).or_default() += 1;
            }
        }
        for id in self.ids() {
            let near = self[id].path().iter().take(PATH_LENGTH - 1).chain([&id]);
            let path_words = as_set(near.flat_map(|&near| self[near].name().word_set.iter().copied()).collect());
            self.entities[id].residual_child =
                self.ontology[id].children.iter().copied().find(|&child| self[child].name().is_residual);
            let namesakes = &namesakes[&key(&self[id].name().word_set)];
            (self.entities[id].path_words, self.entities[id].namesake) =
                (path_words.into(), (namesakes.len() > 1 && !self.is_list).then(|| namesakes[0]));
        }
    }

    /// How many entities bear a name of this index.
    pub fn bearers(&self, term: &Term) -> u32 {
        if self.is_list { 1 } else { self.bearers[&key(&term.word_set)] }
    }

    pub fn ids(&self) -> std::ops::Range<EntityId> {
        0..self.entities.len()
    }

    /// Whether `low` is `high` or one of its descendants.
    pub fn is_under(&self, low: EntityId, high: EntityId) -> bool {
        const FAR: usize = 64;
        let near = &self[low].ancestors;
        low == high
            || near.contains(&high)
            || near.len() == MOST_ANCESTORS && self.ontology.ancestors(low).take(FAR).any(|above| above == high)
    }
}

impl std::ops::Index<EntityId> for Index<'_> {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id]
    }
}

/// An entity's texts, split into words.
struct Texts {
    names: Vec<(crate::ontology::Name, syntax::Phrase)>,
    broad_synonyms: Vec<syntax::Phrase>,
    narrow_synonyms: Vec<syntax::Phrase>,
    definition: syntax::Phrase,
}

impl Texts {
    fn new(class: &Class, background: Option<&Background>) -> Self {
        const DEFINITION_WORDS: usize = 100;
        let synonyms = |kind| {
            let texts = class.annotated(kind).take(names::MOST_NAMES).map(crate::ontology::normalize);
            texts.map(|text| syntax::Phrase::name(&text)).collect()
        };
        let names = names::of(class, background).into_iter().map(|name| (syntax::Phrase::name(&name.text), name));
        Self {
            names: names.map(|(phrase, name)| (name, phrase)).collect(),
            broad_synonyms: synonyms(AnnotationKind::BroadSynonym),
            narrow_synonyms: synonyms(AnnotationKind::NarrowSynonym),
            definition: syntax::Phrase::new(&class.definition().unwrap_or_default().to_lowercase(), DEFINITION_WORDS),
        }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let synonyms = self.broad_synonyms.iter().chain(&self.narrow_synonyms);
        let phrases = self.names.iter().map(|(_, phrase)| phrase).chain(synonyms).chain([&self.definition]);
        phrases.flat_map(|phrase| &phrase.words).map(|word| &*word.text)
    }
}
