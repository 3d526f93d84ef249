//! Two indexes, and what is known of them only together.

mod centring;
mod contractions;
mod identifiers;
mod tfidf;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use centring::Centring;
pub use identifiers::Identifiers;
pub use tfidf::{Sparse, Tfidf};

use super::index::{Entity, Index, Term, Token, Word};
use super::pairs::{EntityId, Equivalents, Pair, Side, claim};
use crate::alignment::{Alignment, Correspondence, NO_TERM, Relation};
use crate::ontology::Ontology;
use crate::sets::as_set;

/// How surely a name means the same as its contraction.
pub const CONTRACTED: f32 = 0.9;

pub struct Task<'a> {
    pub indexes: [Arc<Index<'a>>; 2],
    /// The pairs that are decided already, with their relation if it is one of the six: those of the input
    /// alignment, and borrowed terms with themselves.
    pub given: BTreeMap<Pair, Option<Relation>>,
    /// All that is decided of them, since a pair may have several relations.
    stated: Vec<(Pair, Relation)>,
    /// Whether only the candidates that the source's own search finds are scored.
    pub is_one_way: bool,
    /// The entities of which the input alignment says that nothing fits them.
    pub unmatched: FxHashSet<(Side, EntityId)>,
    /// Whether each source is to get a place, so that more of its candidates are worth scoring.
    pub is_mapping: bool,
    pub tfidf: Tfidf,
    pub centring: Centring,
    pub identifiers: Identifiers,
    /// The pairs in which one name is the other with some words cut to their initials or run together.
    pub contractions: FxHashSet<Pair>,
}

/// A pair as seen from one of its two entities.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub side: Side,
    pub entity: EntityId,
    pub partner: EntityId,
    pub own: &'a Entity,
    pub other: &'a Entity,
    pub own_index: &'a Index<'a>,
    pub other_index: &'a Index<'a>,
}

/// The entities of a cell, if both ontologies have theirs.
pub fn locate(cell: &Correspondence, [source, target]: [&Ontology; 2]) -> Option<Pair> {
    Some([source.find(&cell.source)?, target.find(&cell.target)?])
}

impl<'a> Task<'a> {
    pub fn new(indexes: [Arc<Index<'a>>; 2], trusted: &Alignment) -> Self {
        Self::weighted_by(indexes, trusted, Tfidf::new)
    }

    /// The same, where `tfidf` may reuse an earlier task's work.
    pub fn weighted_by(
        indexes: [Arc<Index<'a>>; 2],
        trusted: &Alignment,
        tfidf: impl FnOnce([&Index; 2]) -> Tfidf + Send,
    ) -> Self {
        let sides = indexes.each_ref().map(|index| &**index);
        let ontologies = sides.map(|index| index.ontology);
        let (tfidf, (identifiers, contractions)) =
            rayon::join(|| tfidf(sides), || (Identifiers::new(sides), contractions::find(sides)));
        let is_borrowed = |pair: &Pair| Side::BOTH.iter().any(|&side| ontologies[side][pair[side]].is_borrowed);
        let borrowed = identifiers.same_iris().filter(is_borrowed).map(|pair| (pair, Some(Relation::Equal)));
        let trusted = trusted.correspondences().iter();
        let unmatched = trusted.clone().flat_map(|cell| Side::BOTH.map(|side| (cell.ends(), side)));
        let unmatched = unmatched.filter(|(ends, side)| ends[side.other()] == NO_TERM);
        let unmatched = unmatched.filter_map(|(ends, side)| Some((side, ontologies[side].find(ends[side])?))).collect();
        let trusted = trusted.filter_map(|cell| Some((locate(cell, ontologies)?, cell.predicate.known())));
        let (mut given, mut stated) = (BTreeMap::from_iter(borrowed), Vec::new());
        for cells in as_set(trusted.collect()).chunk_by(|a, b| a.0 == b.0) {
            let (pair, relations) = (cells[0].0, cells.iter().filter_map(|cell| cell.1));
            let is_mutual =
                [Relation::Narrower, Relation::Broader].iter().all(|&relation| cells.contains(&(pair, Some(relation))));
            given.insert(pair, if is_mutual { Some(Relation::Equal) } else { relations.clone().min() });
            stated.extend(relations.map(|relation| (pair, relation)));
        }
        stated.extend(given.iter().filter_map(|(&pair, &relation)| Some((pair, relation?))));
        let (is_one_way, centring) = (indexes[Side::Source].is_list, Centring::new(sides));
        Self {
            given,
            stated: as_set(stated),
            is_one_way,
            is_mapping: false,
            unmatched,
            indexes,
            tfidf,
            centring,
            identifiers,
            contractions,
        }
    }

    /// The same, where only the source's places are wanted. Most classes of a much larger target then have no part in it.
    pub fn for_mapping(self) -> Self {
        const MUCH_LARGER: usize = 8;
        let [sources, targets] = self.indexes.each_ref().map(|index| index.entities.len());
        Self { is_one_way: self.is_one_way || targets >= MUCH_LARGER * sources, is_mapping: true, ..self }
    }

    pub fn ontologies(&self) -> [&'a Ontology; 2] {
        self.indexes.each_ref().map(|index| index.ontology)
    }

    /// Whether the source is a list of terms, of which none may change what is said of another.
    pub fn is_list(&self) -> bool {
        self.indexes[Side::Source].is_list
    }

    /// One value for each entity of each side.
    pub fn per_entity<T: Clone>(&self, value: T) -> [Vec<T>; 2] {
        self.indexes.each_ref().map(|index| vec![value.clone(); index.entities.len()])
    }

    /// The given pairs that have one of the six relations.
    pub fn given_relations(&self) -> impl Iterator<Item = (Pair, Relation)> {
        self.stated.iter().copied()
    }

    pub fn given_equivalents(&self) -> Equivalents {
        let mut equivalents = self.per_entity(None);
        for ([source, target], _) in self.given_relations().filter(|&(_, relation)| relation == Relation::Equal) {
            (equivalents[0][source], equivalents[1][target]) = (Some(target), Some(source));
        }
        equivalents
    }

    /// The given equivalents, and then each of `pairs` whose entities are still free.
    pub fn equivalents(&self, pairs: impl IntoIterator<Item = Pair>) -> Equivalents {
        let mut equivalents = self.given_equivalents();
        pairs
            .into_iter()
            .filter(|pair| !self.given.contains_key(pair))
            .for_each(|pair| _ = claim(&mut equivalents, pair));
        equivalents
    }

    pub fn view(&self, pair: Pair, side: Side) -> View<'_> {
        let (entity, partner) = (pair[side], pair[side.other()]);
        let (own_index, other_index) = (&self.indexes[side], &self.indexes[side.other()]);
        View { side, entity, partner, own: &own_index[entity], other: &other_index[partner], own_index, other_index }
    }

    /// A pair's names, by their positions.
    pub fn terms(&self, pair: Pair, names: [usize; 2]) -> [&Term; 2] {
        Side::BOTH.map(|side| &self.indexes[side][pair[side]].terms[names[side]])
    }

    pub fn word(&self, side: Side, token: &Token) -> &Word {
        &self.indexes[side].vocabulary.words[token.word()]
    }

    /// The positions of the names of a pair that may be compared. Where the entities share a language, a name is
    /// compared only with those in its own. Two synonyms that are abbreviations never are.
    pub fn comparable_names(&self, pair: Pair) -> impl Iterator<Item = [usize; 2]> {
        let View { own, other, .. } = self.view(pair, Side::Source);
        let all = (0..own.terms.len()).flat_map(|first| (0..other.terms.len()).map(move |second| [first, second]));
        let is_one_language = |[first, second]: [usize; 2]| own.terms[first].language == other.terms[second].language;
        let share_language = all.clone().any(is_one_language);
        all.filter(move |&names @ [first, second]| {
            let are_abbreviations =
                first.min(second) > 0 && own.terms[first].is_abbreviation && other.terms[second].is_abbreviation;
            !are_abbreviations && (!share_language || is_one_language(names))
        })
    }

    pub fn share_name(&self, pair: Pair) -> bool {
        self.comparable_names(pair).map(|names| self.terms(pair, names)).any(|[first, second]| first.is_same_as(second))
    }
}
