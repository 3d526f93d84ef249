//! Features of the names as wholes. The compound and list rules follow STROMA (Arnold and Rahm 2014).

use super::{Feature, Features};
use crate::matching::index::{Key, Term, coverage};
use crate::matching::pairs::Side;
use crate::matching::retrieve::{Candidate, Similarity};
use crate::matching::task::{CONTRACTED, Task, View};

/// The Dice coefficient of two texts' pairs of bytes. They are counted in a small table, where few collide.
fn dice(first: &str, second: &str) -> f32 {
    const SLOTS: usize = 2048;
    let slot = |pair: &[u8]| (usize::from(pair[0]) * 45 + usize::from(pair[1])) % SLOTS;
    if first == second {
        return f32::from(!first.is_empty());
    }
    let (mut counts, mut shared) = ([0_u8; SLOTS], 0);
    first.as_bytes().windows(2).for_each(|pair| counts[slot(pair)] = counts[slot(pair)].saturating_add(1));
    for pair in second.as_bytes().windows(2) {
        shared += usize::from(counts[slot(pair)] > 0);
        counts[slot(pair)] = counts[slot(pair)].saturating_sub(1);
    }
    (2 * shared) as f32 / (first.len() + second.len()).saturating_sub(2).max(1) as f32
}

/// Adds what is the same from both sides.
pub fn add_symmetric(views: &mut [Features; 2], task: &Task, candidate: &Candidate) {
    let pair = candidate.pair;
    let ([first, second], view) = (task.terms(pair, candidate.names()), task.view(pair, Side::Source));
    let (is_same, is_contracted) = (first.is_same_as(second), task.contractions.contains(&pair));
    let same_name = (f32::from(is_same) * first.weight * second.weight).max(f32::from(is_contracted) * CONTRACTED);
    let names = task.comparable_names(pair).map(|names| task.terms(pair, names));
    let shared_names = if is_same { names.filter(|[first, second]| first.has_same_words(second)).count() } else { 0 };
    let overlap = |weight: &dyn Fn(Key) -> f32| if same_name > 0.0 { 1.0 } else { first.overlap(second, weight) };
    let cosine = candidate.get(Similarity::Name);
    let values = [
        (Feature::SameName, same_name),
        (Feature::SamePreferredName, f32::from(is_same && view.own.name().is_same_as(view.other.name()))),
        (Feature::SharedNames, (shared_names as f32).ln_1p()),
        (Feature::OtherLanguage, f32::from(is_same && first.language != second.language)),
        (Feature::SharedWords, overlap(&|_| 1.0)),
        (Feature::SharedRareWords, overlap(&|stem| task.tfidf.rarity(stem))),
        (Feature::Spelling, dice(&first.letters, &second.letters)),
        (Feature::SameHead, first.head.zip(second.head).map_or(0.0, |(a, b)| if a == b { 1.0 } else { -1.0 })),
        (Feature::Reversed, f32::from(first.is_reversal_of(second))),
        (Feature::NameCosine, cosine),
        (Feature::CloseNameCosine, -(1.05 - cosine).ln() / 3.0),
        (Feature::SynonymCosine, candidate.get(Similarity::Synonyms)),
    ];
    views.iter_mut().for_each(|features| features.set(values));
}

pub fn add(features: &mut Features, task: &Task, view: View, [own, other]: [&Term; 2]) {
    /// `stable` is no kind of `table`.
    const SHORTEST_MODIFIER: usize = 3;
    let differs = features.get(Feature::SameName) == 0.0 && !other.stems.is_empty() && !own.stems.is_empty();
    let is_shorter_list = own.items.len() < other.items.len();
    let is_no_longer_list = differs && own.items.len() <= other.items.len();
    let is_covered = own.items.iter().all(|item| other.items.iter().any(|other| item.ends_with(other)));
    let is_compound = own
        .letters
        .strip_suffix(&*other.letters)
        .is_some_and(|modifier| modifier.len() >= SHORTEST_MODIFIER && !modifier.ends_with("non"));
    let has_more_words = own.word_set.len() > other.word_set.len() && coverage(&other.word_set, &own.word_set) == 1.0;
    let is_broad_synonym = view.other.terms.iter().any(|term| view.own.broad_synonyms.contains(&term.word_set))
        || view.own.terms.iter().any(|term| view.other.narrow_synonyms.contains(&term.word_set));
    features.set([
        (Feature::BySynonym, f32::from(!std::ptr::eq(own, view.own.name()))),
        (Feature::NameBearers, (view.own_index.bearers(own) as f32).ln().min(3.0)),
        (Feature::NameCount, (view.own.terms.len() as f32).ln()),
        (Feature::IsAbbreviation, f32::from(own.is_abbreviation)),
        (Feature::BroadSynonym, f32::from(is_broad_synonym)),
        (Feature::IsUnnamed, f32::from(own.tokens.is_empty())),
        (Feature::IsResidual, f32::from(view.own.name().is_residual)),
        (Feature::CoveredWords, task.tfidf.share(&own.stems, |stem| other.stems.contains(stem))),
        (Feature::Compound, f32::from(is_no_longer_list && (is_compound || is_covered && !is_shorter_list))),
        (Feature::MoreWords, f32::from(is_no_longer_list && has_more_words)),
        (Feature::ListItem, f32::from(differs && is_shorter_list && is_covered)),
        (Feature::ListLength, (own.items.len().max(1) as f32).ln()),
        (Feature::NameLength, (own.stems.len().max(1) as f32 / own.items.len().max(1) as f32).ln()),
    ]);
}
