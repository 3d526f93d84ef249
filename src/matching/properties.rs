//! Matching object and data properties, by their names and by whether their domains and ranges
//! agree under the alignment of the classes.

use rayon::prelude::*;

use super::decision::Decided;
use super::terms::{Term, Vocabulary, coverage};
use crate::Result;
use crate::alignment::{Alignment, Correspondence, Ground, Reason, Relation};
use crate::model::{Embedder, Embedding, nearest};
use crate::ontology::words::content_words;
use crate::ontology::{ClassId, EntityKind, Name, Ontology, Property};
use crate::sets::as_set;

const NEIGHBOURS: usize = 5;
const NEAR_ANCESTORS: usize = 16;
/// Words that only make a property's name read like a sentence.
const FILLERS: [&str; 8] = ["has", "have", "is", "are", "was", "been", "a", "an"];
/// Words that turn a relation round: `member` and `member of`, `reviews` and `reviewed by`.
const TURNS: [&str; 2] = ["of", "by"];

// No reference that may be fitted on has enough properties, so these log odds are set by reasoning:
// the same name suffices unless the domains and ranges differ, and a like name needs both to agree.
const UNLIKE: f32 = -5.0;
const SAME_NAME: f32 = 5.5;
const TURNED: f32 = -1.5;
const BY_INVERSE: f32 = 0.9;
const LEAST_COSINE: f32 = 0.3;

/// How the domains, or the ranges, of two properties relate.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Same,
    /// The first's is under the second's.
    Narrower,
    Broader,
    Unknown,
    Apart,
}

impl Fit {
    fn log_odds(self) -> f32 {
        match self {
            Self::Same => 1.25,
            Self::Narrower | Self::Broader => -0.5,
            Self::Unknown => 0.0,
            Self::Apart => -2.5,
        }
    }
}

struct Profile<'a> {
    property: &'a Property,
    /// Its name, and its name without the words of its domain and range.
    terms: [Term; 2],
    is_turned: bool,
    meaning: Embedding,
}

struct Side<'a> {
    ontology: &'a Ontology,
    profiles: Vec<Profile<'a>>,
    /// For each class, those of the other side that the alignment puts at or above it.
    above: Vec<Vec<ClassId>>,
}

impl<'a> Side<'a> {
    fn new(ontology: &'a Ontology, vocabulary: &mut Vocabulary, embedder: &Embedder) -> Result<Self> {
        let bare = |property: &Property| {
            let words: Vec<_> = property.name().split(' ').filter(|word| !FILLERS.contains(word)).collect();
            if words.is_empty() { property.name().to_owned() } else { words.join(" ") }
        };
        let names: Vec<_> = ontology.properties().iter().map(bare).collect();
        let meanings = embedder.embed(names.iter().map(String::as_str))?;
        let profiles = ontology.properties().iter().zip(names).zip(meanings).map(|((property, name), meaning)| {
            let mut term = |text: &str| vocabulary.term(&Name::new(text, 1.0));
            let ends = property.domains.iter().chain(&property.ranges).map(|&class| ontology[class].name());
            let implied = as_set(ends.flat_map(|name| term(name).stems).collect());
            let words: Vec<_> = content_words(&name).into_iter().filter(|word| !TURNS.contains(word)).collect();
            let own: Vec<_> =
                words.iter().copied().filter(|word| coverage(&term(word).stems, &implied) == 0.0).collect();
            let terms = [&words, if own.is_empty() { &words } else { &own }].map(|words| term(&words.join(" ")));
            let is_turned =
                name.split(' ').any(|word| TURNS.contains(&word)) && property.kind == EntityKind::ObjectProperty;
            Profile { property, terms, is_turned, meaning }
        });
        Ok(Self { ontology, profiles: profiles.collect(), above: vec![Vec::new(); ontology.classes().len()] })
    }

    fn at_or_above(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        [class].into_iter().chain(self.ontology.ancestors(class).take(NEAR_ANCESTORS))
    }

    /// Whether the alignment puts each of `own` under one of the other side's `classes`.
    fn is_under(&self, own: &[ClassId], other: &Self, classes: &[ClassId]) -> bool {
        own.iter().all(|&class| {
            let crossed = self.at_or_above(class).flat_map(|class| &self.above[class]);
            crossed.flat_map(|&class| other.at_or_above(class)).any(|class| classes.contains(&class))
        })
    }
}

fn fit([source, target]: &[Side; 2], first: &[ClassId], second: &[ClassId]) -> Fit {
    match (source.is_under(first, target, second), target.is_under(second, source, first)) {
        _ if first.is_empty() || second.is_empty() => Fit::Unknown,
        (true, true) => Fit::Same,
        (true, false) => Fit::Narrower,
        (false, true) => Fit::Broader,
        (false, false) => Fit::Apart,
    }
}

struct Judged {
    pair: [usize; 2],
    relation: Relation,
    reasons: [Reason; 2],
}

impl Judged {
    fn log_odds(&self) -> f32 {
        UNLIKE + self.reasons.iter().map(|reason| reason.weight).sum::<f32>()
    }
}

/// How alike two names are in their words and in their meaning, each from 0 to 1.
fn likeness(first: &Profile, second: &Profile) -> [f32; 2] {
    let terms = first.terms.iter().flat_map(|a| second.terms.iter().map(move |b| (a, b)));
    let words = terms.map(|(a, b)| if a.is_same_as(b) { 1.0 } else { a.overlap(b, |_| 1.0) }).fold(0.0, f32::max);
    [words, ((first.meaning.cosine(&second.meaning) - LEAST_COSINE) / (1.0 - LEAST_COSINE)).clamp(0.0, 1.0)]
}

fn inverse_pairs<'a>(sides: &'a [Side; 2], pair: [usize; 2]) -> impl Iterator<Item = [usize; 2]> + 'a {
    const MOST: usize = 4;
    let [first, second] = [0, 1].map(|side| &sides[side].profiles[pair[side]].property.inverses);
    first.iter().take(MOST).flat_map(move |&a| second.iter().take(MOST).map(move |&b| [a, b]))
}

fn judge(sides: &[Side; 2], pair: [usize; 2]) -> Option<Judged> {
    let [first, second] = [0, 1].map(|side| &sides[side].profiles[pair[side]]);
    let [a, b] = [first.property, second.property];
    if a.kind != b.kind {
        return None;
    }
    let own = likeness(first, second);
    // Two properties are the same if their inverses are.
    let inverses = inverse_pairs(sides, pair).map(|[a, b]| likeness(&sides[0].profiles[a], &sides[1].profiles[b]));
    let [words, meaning] =
        inverses.fold(own, |best, other| [0, 1].map(|part| best[part].max(BY_INVERSE * other[part])));
    let fits = [fit(sides, &a.domains, &b.domains), fit(sides, &a.ranges, &b.ranges)];
    let shows_direction = fits == [Fit::Same; 2] && a.domains != a.ranges;
    let turned = if first.is_turned == second.is_turned || shows_direction { 0.0 } else { TURNED };
    // A data property has no class as its range, so its domain speaks for both.
    let fits = if a.kind == EntityKind::DataProperty && fits[0] == Fit::Same { [Fit::Same; 2] } else { fits };
    // `has first author` is a kind of `has author`, where its domain and range allow that.
    let is_kind = |long: &Profile, short: &Profile, wider| {
        long.terms[1].stems.len() > short.terms[0].stems.len()
            && long.terms[1].letters.ends_with(&short.terms[0].letters)
            && words < 1.0
            && !fits.contains(&wider)
    };
    let relation = match (is_kind(first, second, Fit::Broader), is_kind(second, first, Fit::Narrower)) {
        (true, _) => Relation::Narrower,
        (_, true) => Relation::Broader,
        _ => Relation::Equal,
    };
    let ground = if words >= meaning { Ground::Names } else { Ground::Meaning };
    let names = Reason { ground, weight: SAME_NAME * words.max(meaning) + turned };
    let structure = Reason { ground: Ground::Structure, weight: fits.map(Fit::log_odds).iter().sum() };
    Some(Judged { pair, relation, reasons: [names, structure] })
}

/// One-to-one equivalences and, where `with_homes` for its side, a broader property for each that is left.
pub fn correspondences(
    ontologies: [&Ontology; 2],
    classes: &[Decided],
    trusted: &Alignment,
    with_homes: [bool; 2],
    embedder: &Embedder,
) -> Result<Vec<Correspondence>> {
    if ontologies.iter().any(|ontology| ontology.properties().is_empty()) {
        return Ok(Vec::new());
    }
    let vocabulary = &mut Vocabulary::new();
    let mut sides = [Side::new(ontologies[0], vocabulary, embedder)?, Side::new(ontologies[1], vocabulary, embedder)?];
    for &([a, b], relation, _) in classes {
        sides[0].above[a].extend(matches!(relation, Relation::Equal | Relation::Narrower).then_some(b));
        sides[1].above[b].extend(matches!(relation, Relation::Equal | Relation::Broader).then_some(a));
    }
    let meanings =
        sides.each_ref().map(|side| side.profiles.iter().map(|profile| &profile.meaning).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for side in 0..2 {
        let found = nearest(&meanings[side], &meanings[1 - side], NEIGHBOURS)?.into_iter().enumerate();
        pairs.extend(
            found.flat_map(|(own, near)| near.into_iter().map(move |other| super::task::pair_from(side, own, other))),
        );
    }
    pairs.extend(pairs.iter().flat_map(|&pair| inverse_pairs(&sides, pair)).collect::<Vec<_>>());
    let taken = trusted.correspondences().iter().filter_map(|cell| {
        let pair = [ontologies[0].find_property(&cell.source)?, ontologies[1].find_property(&cell.target)?];
        Some((pair, cell.predicate.known() == Some(Relation::Equal)))
    });
    let taken: Vec<_> = taken.collect();
    let spoken_of = as_set(taken.iter().map(|taken| taken.0).collect());
    pairs.retain(|pair| spoken_of.binary_search(pair).is_err());
    let judged = as_set(pairs).into_par_iter().filter_map(|pair| judge(&sides, pair));
    let mut judged: Vec<_> = judged.filter(|judged| judged.log_odds() > 0.0).collect();
    judged.sort_by(|a, b| {
        (a.relation != Relation::Equal)
            .cmp(&(b.relation != Relation::Equal))
            .then(b.log_odds().total_cmp(&a.log_odds()))
    });
    Ok(select(&sides, judged, &taken, with_homes))
}

/// `taken` are the pairs that the user has spoken of, and whether as equal.
fn select(
    sides: &[Side; 2],
    mut judged: Vec<Judged>,
    taken: &[([usize; 2], bool)],
    with_homes: [bool; 2],
) -> Vec<Correspondence> {
    let mut partners = sides.each_ref().map(|side| vec![None; side.profiles.len()]);
    taken.iter().filter(|taken| taken.1).for_each(|&([a, b], _)| (partners[0][a], partners[1][b]) = (Some(b), Some(a)));
    judged.retain(|&Judged { pair, relation, .. }| {
        let placed = match relation {
            Relation::Narrower => &[0][..],
            Relation::Broader => &[1],
            _ => &[0, 1],
        };
        let is_open = |&side: &usize| {
            // The same partner as a broader property's would merge the two, or say nothing new.
            let parents = &sides[side].profiles[pair[side]].property.parents;
            partners[side][pair[side]].is_none()
                && (relation == Relation::Equal || with_homes[side])
                && parents.iter().all(|&parent| partners[side][parent] != Some(pair[1 - side]))
        };
        let is_chosen = placed.iter().all(is_open);
        placed.iter().filter(|_| is_chosen).for_each(|&side| partners[side][pair[side]] = Some(pair[1 - side]));
        is_chosen
    });
    let cells = judged.into_iter().map(|judged| {
        let [a, b] = [0, 1].map(|side| &sides[side].profiles[judged.pair[side]].property.iri);
        let confidence = (1.0 + (-judged.log_odds()).exp()).recip();
        Correspondence { reasons: judged.reasons.into(), ..Correspondence::new(a, b, judged.relation, confidence) }
    });
    cells.collect()
}
