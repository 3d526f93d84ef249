//! The two ontologies, prepared for comparing their classes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::background::Background;
use super::lexicon;
use super::terms::{Term, Vocabulary, Word};
use crate::Result;
use crate::alignment::{Correspondence, Relation};
use crate::model::{CONTEXT_MARK, Embedder, Embedding};
use crate::ontology::{ClassId, Name, Ontology};
use crate::sets::as_set;
use crate::wordnet::Senses;

/// How many ancestors speak for a class.
const PATH_LENGTH: usize = 4;
/// How much the nearest ancestors add to a class's meaning.
const PATH_WEIGHTS: [f32; 3] = [0.5, 0.3, 0.2];
pub const MOST_COUNTED_DESCENDANTS: usize = 200;

/// A class on the source side and one on the target side.
pub type Pair = [ClassId; 2];
/// For each class of each side, its equal on the other.
pub type Equals = [Vec<Option<ClassId>>; 2];

/// What is known of one class.
pub struct Profile {
    /// The preferred name first.
    pub terms: Vec<Term>,
    /// The nearest ancestors, nearest first.
    pub path: Vec<ClassId>,
    /// The words of the preferred name and of the nearest ancestors' names.
    pub path_words: Vec<Word>,
    pub descendants: usize,
    /// The first class of the same ontology with the same preferred name, if there are several.
    pub namesake: Option<ClassId>,
    /// What WordNet knows of the preferred name.
    pub senses: Senses,
    /// The same from the mediating ontology.
    pub background: Senses,
    pub meaning: Embedding,
    /// The meaning, drawn towards the ancestors'.
    pub path_meaning: Embedding,
}

pub struct Side<'a> {
    pub ontology: &'a Ontology,
    pub profiles: Vec<Profile>,
}

pub struct Task<'a> {
    pub sides: [Side<'a>; 2],
    pub stem_count: usize,
    word_senses: Vec<OnceLock<Senses>>,
    /// The pairs that the user vouches for, with their relation if it is one of the six.
    pub trusted: BTreeMap<Pair, Option<Relation>>,
}

/// A pair as seen from one of its two classes.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    /// 0 from the source, 1 from the target.
    pub side: usize,
    pub class: ClassId,
    pub partner: ClassId,
    pub own: &'a Profile,
    pub other: &'a Profile,
}

/// The pair of a class on `side` and its partner on the other.
pub fn pair_from(side: usize, class: ClassId, partner: ClassId) -> Pair {
    if side == 0 { [class, partner] } else { [partner, class] }
}

/// The classes of a cell, if both ontologies have theirs.
pub fn locate(cell: &Correspondence, [source, target]: [&Ontology; 2]) -> Option<Pair> {
    Some([source.find(&cell.source)?, target.find(&cell.target)?])
}

impl<'a> Task<'a> {
    /// With `only`, just the classes of those pairs and their ancestors are embedded.
    pub fn new(
        ontologies: [&'a Ontology; 2],
        background: Option<&Background>,
        embedder: &Embedder,
        only: Option<&[Pair]>,
    ) -> Result<Self> {
        let mut vocabulary = Vocabulary::new();
        let names = lexicon::names(ontologies, background);
        let mut sides = [0, 1].map(|side| Side::new(ontologies[side], &names[side], &mut vocabulary));
        let wanted = [0, 1].map(|side| match only {
            None => ontologies[side].ids().collect(),
            Some(pairs) => {
                let with_path = |pair: &Pair| sides[side].profiles[pair[side]].path.iter().copied().chain([pair[side]]);
                as_set(pairs.iter().flat_map(with_path).collect())
            }
        });
        let names = (0..2).flat_map(|side| wanted[side].iter().map(move |&class| ontologies[side][class].name()));
        let mut meanings = embedder.embed(names)?.into_iter();
        for (side, wanted) in sides.iter_mut().zip(&wanted) {
            side.set_meanings(wanted, background, &mut meanings);
        }
        let word_senses = std::iter::repeat_with(OnceLock::new).take(vocabulary.word_count()).collect();
        Ok(Self { sides, stem_count: vocabulary.stem_count(), word_senses, trusted: BTreeMap::new() })
    }

    /// What WordNet knows of one word of a name.
    pub fn senses(&self, (text, word): &(String, Word)) -> &Senses {
        self.word_senses[*word as usize].get_or_init(|| Senses::of(text))
    }

    /// The trusted pairs that have one of the six relations.
    pub fn trusted_relations(&self) -> impl Iterator<Item = (Pair, Relation)> {
        self.trusted.iter().filter_map(|(&pair, &relation)| Some((pair, relation?)))
    }

    /// For each class of each side, its trusted equal.
    pub fn trusted_equals(&self) -> Equals {
        let mut equals = self.sides.each_ref().map(|side| vec![None; side.profiles.len()]);
        for (&[a, b], _) in self.trusted.iter().filter(|(_, relation)| **relation == Some(Relation::Equal)) {
            (equals[0][a], equals[1][b]) = (Some(b), Some(a));
        }
        equals
    }

    pub fn viewpoint(&self, pair: Pair, side: usize) -> Viewpoint<'_> {
        let (class, partner) = (pair[side], pair[1 - side]);
        Viewpoint {
            side,
            class,
            partner,
            own: &self.sides[side].profiles[class],
            other: &self.sides[1 - side].profiles[partner],
        }
    }

    /// The names, one of each class, that are most alike; the preferred ones if none are.
    pub fn closest_terms(&self, pair: Pair) -> [&Term; 2] {
        const CLOSE: f32 = 0.5;
        let Viewpoint { own, other, .. } = self.viewpoint(pair, 0);
        let preferred = [&own.terms[0], &other.terms[0]];
        if own.terms.len() == 1 && other.terms.len() == 1 {
            return preferred;
        }
        let likeness =
            |[a, b]: [&Term; 2]| a.weight * b.weight * if a.is_same_as(b) { 2.0 } else { a.overlap(b, |_| 1.0) };
        let bar = likeness(preferred).max(CLOSE);
        let all = own
            .terms
            .iter()
            .flat_map(|a| other.terms.iter().map(move |b| [a, b]))
            .map(|terms| (likeness(terms), terms));
        // Ties go by the texts, which do not depend on which side is the source.
        let texts = |[a, b]: [&'_ Term; 2]| (a.text.clone().min(b.text.clone()), a.text.clone().max(b.text.clone()));
        let better = all.filter(|&(score, _)| score > bar);
        better
            .max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| texts(a.1).cmp(&texts(b.1))))
            .map_or(preferred, |(_, terms)| terms)
    }
}

impl<'a> Side<'a> {
    fn new(ontology: &'a Ontology, names: &[Vec<Name>], vocabulary: &mut Vocabulary) -> Self {
        let terms: Vec<Vec<Term>> =
            names.iter().map(|names| names.iter().map(|name| vocabulary.term(name)).collect()).collect();
        let preferred: Vec<_> = terms.iter().map(|terms| terms[0].word_set.clone()).collect();
        let mut namesakes = FxHashMap::<_, Vec<ClassId>>::default();
        preferred.iter().enumerate().for_each(|(class, stems)| namesakes.entry(stems).or_default().push(class));
        let profiles = terms.into_par_iter().enumerate().map(|(class, terms)| {
            let path: Vec<_> = ontology.ancestors(class).take(PATH_LENGTH).collect();
            let near = path.iter().take(PATH_WEIGHTS.len()).chain([&class]);
            Profile {
                terms,
                path_words: as_set(near.flat_map(|&class| preferred[class].iter().copied()).collect()),
                path,
                descendants: ontology.descendants(class).take(MOST_COUNTED_DESCENDANTS).count(),
                namesake: Some(&namesakes[&preferred[class]]).filter(|all| all.len() > 1).map(|all| all[0]),
                senses: Senses::default(),
                background: Senses::default(),
                meaning: Embedding::default(),
                path_meaning: Embedding::default(),
            }
        });
        Self { ontology, profiles: profiles.collect() }
    }

    fn set_meanings(
        &mut self,
        classes: &[ClassId],
        background: Option<&Background>,
        meanings: &mut impl Iterator<Item = Embedding>,
    ) {
        classes.iter().zip(meanings).for_each(|(&class, meaning)| self.profiles[class].meaning = meaning);
        let found = classes.par_iter().map(|&class| {
            let (profile, class) = (&self.profiles[class], &self.ontology[class]);
            let path =
                PATH_WEIGHTS.into_iter().zip(profile.path.iter().map(|&ancestor| &self.profiles[ancestor].meaning));
            let known = background.map(|background| background.senses(class)).unwrap_or_default();
            (Embedding::blend([(1.0, &profile.meaning)].into_iter().chain(path)), Senses::of(class.name()), known)
        });
        for (&class, found) in classes.iter().zip(found.collect::<Vec<_>>()) {
            let profile = &mut self.profiles[class];
            (profile.path_meaning, profile.senses, profile.background) = found;
        }
    }

    /// A name followed by that of the class's parent, as the typer was trained to read it.
    pub fn in_context(&self, class: ClassId, name: &str) -> String {
        let mut parents = self.profiles[class].path.iter().map(|&ancestor| self.ontology[ancestor].name());
        match parents.find(|&parent| parent != name) {
            Some(parent) => format!("{name}{CONTEXT_MARK}{parent}"),
            None => name.into(),
        }
    }
}
