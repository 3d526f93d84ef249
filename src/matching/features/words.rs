//! Features of the words in which two names differ.

use super::{Feature, Features, wordnet};
use crate::matching::index::{Term, Word};
use crate::matching::retrieve::WordCoverage;
use crate::matching::task::{Task, View};
use crate::ontology::words::OPPOSED_PREFIXES;

/// Names that differ in more words than this are not compared word by word.
const MOST_DIFFERENT: usize = 4;
/// Prefixes that negate a word: `unsalted`, `atypical`.
const NEGATING_PREFIXES: [&str; 9] = ["un", "in", "im", "ir", "il", "dis", "a", "an", "anti"];

fn are_synonyms(a: &Word, b: &Word) -> bool {
    const LIKELY_SENSE: f32 = 0.5;
    a.is_adjective_for(b) || a.is_noun && b.is_noun && a.senses().meant.meets(&b.senses().meant) >= LIKELY_SENSE
}

fn are_opposites(a: &Word, b: &Word) -> bool {
    const SHORTEST_ROOT: usize = 4;
    let common = a.spelling.bytes().rev().zip(b.spelling.bytes().rev()).take_while(|(a, b)| a == b).count();
    let negates = |long: &Word, short: &Word| {
        long.spelling.strip_suffix(&short.spelling).is_some_and(|prefix| NEGATING_PREFIXES.contains(&prefix))
    };
    let is_opposed = |prefixes: &&[&str]| {
        let mut roots = prefixes.iter().filter_map(|prefix| a.spelling.strip_prefix(prefix));
        roots.any(|root| b.spelling.strip_suffix(root).is_some_and(|prefix| prefixes.contains(&prefix)))
    };
    a.is_antonym_of(b)
        || common >= SHORTEST_ROOT && (negates(a, b) || negates(b, a) || OPPOSED_PREFIXES.iter().any(is_opposed))
}

/// From 0 to 1: how well the worst of some words is spelt like one of the others, as `splenic` is like `spleen`.
fn weakest_spelling(own: &[&Word], other: &[&Word]) -> f32 {
    const UNLIKE: f64 = 0.75;
    // Short words and numbers that differ at all mean different things.
    let likeness = |a: &Word, b: &Word| match a.spelling.len().min(b.spelling.len()) {
        4.. if !a.is_designator && a.spelling.as_bytes()[0] == b.spelling.as_bytes()[0] => {
            strsim::jaro_winkler(&a.spelling, &b.spelling)
        }
        _ => 0.0,
    };
    let mut weakest = 1.0_f64;
    for word in own {
        weakest = weakest.min(other.iter().map(|other| likeness(word, other)).fold(UNLIKE, f64::max));
        if weakest == UNLIKE {
            break;
        }
    }
    ((weakest - UNLIKE) / (1.0 - UNLIKE)) as f32
}

pub fn add(features: &mut Features, task: &Task, view: View, [own, other]: [&Term; 2], coverage: WordCoverage) {
    features.set([
        (Feature::WordCoverage, coverage.mean),
        (Feature::LowestWordCoverage, coverage.lowest),
        (Feature::HasNegation, f32::from(own.tokens.iter().any(|token| token.is_negated))),
    ]);
    if features.get(Feature::SameName) > 0.0 || own.tokens.is_empty() || other.tokens.is_empty() {
        return;
    }
    let is_negated = |stem: &u64| own.tokens.iter().any(|token| token.is_negated && token.stem == !stem);
    let mut asserted = other.tokens_beyond(own).filter(|token| !token.is_negated).map(|token| token.stem);
    let negates = asserted.clone().any(|stem| is_negated(&stem));
    let extra: Vec<_> = own.tokens_beyond(other).map(|token| task.word(view.side, token)).collect();
    let missing: Vec<_> = other.tokens_beyond(own).map(|token| task.word(view.side.other(), token)).collect();
    let has_designator = |words: &[&Word]| words.iter().any(|word| word.is_designator);
    let is_above =
        |word: &&Word| view.own.path().iter().any(|&above| view.own_index[above].name().word_set.contains(&word.key));
    features.set([
        (Feature::Negates, f32::from(negates)),
        (Feature::Excludes, f32::from(negates && asserted.all(|stem| is_negated(&stem)))),
        (Feature::OtherDesignator, f32::from(has_designator(&extra) && has_designator(&missing))),
        (Feature::ExtraDesignator, f32::from(has_designator(&extra) && !has_designator(&missing))),
        (Feature::RedundantWords, f32::from(missing.is_empty() && !extra.is_empty() && extra.iter().all(is_above))),
        (Feature::UnmatchedWords, (extra.len() as f32).ln_1p()),
        (Feature::RareWords, (extra.iter().map(|word| word.pieces).min().unwrap_or(1).max(1) as f32).ln()),
    ]);
    if extra.len().max(missing.len()) <= MOST_DIFFERENT && !negates {
        compare(features, &extra, &missing, own.tokens.len() > 1);
    }
    let is_minimal_pair = extra.len().max(missing.len()) <= 1 && own.tokens.len() > 1;
    let differences =
        [Feature::Negates, Feature::Opposites, Feature::OtherDesignator].map(|feature| features.get(feature) > 0.0);
    let is_opposed = differences.contains(&true) || missing.is_empty() && extra.iter().any(|word| word.is_sign());
    let contradicts =
        is_minimal_pair && is_opposed || features.get(Feature::Reversed) + features.get(Feature::Excludes) > 0.0;
    features.set([(Feature::Contradicts, f32::from(contradicts))]);
}

/// Compares the words that only this name has with those that only the other has.
fn compare(features: &mut Features, extra: &[&Word], missing: &[&Word], has_several_words: bool) {
    let are_opposed = extra.iter().any(|a| missing.iter().any(|b| are_opposites(a, b)));
    let unmatched = extra.iter().filter(|a| !missing.iter().any(|b| are_synonyms(a, b))).count();
    let is_plain = f32::from(!are_opposed && features.get(Feature::Reversed) == 0.0);
    let met = is_plain * weakest_spelling(extra, missing);
    features.set([
        (Feature::Opposites, f32::from(are_opposed)),
        (Feature::UnmatchedWords, (unmatched as f32).ln_1p()),
        (Feature::AllWordsMatched, is_plain * f32::from(unmatched == 0)),
        (Feature::WordsMet, met),
        (Feature::WordsAlike, if met > 0.0 { met.min(weakest_spelling(missing, extra)) } else { 0.0 }),
    ]);
    let (&[own], &[other]) = (extra, missing) else { return };
    let is_known = |word: &Word| word.is_noun || word.is_adjective;
    let length = own.spelling.len().max(other.spelling.len()) as f32;
    features.set([
        (
            Feature::DistinctWords,
            f32::from(unmatched == 1 && (own.is_noun && other.is_noun || own.is_adjective && other.is_adjective)),
        ),
        (Feature::UnknownWord, f32::from(!is_known(own))),
        (Feature::WordDistance, strsim::levenshtein(&own.spelling, &other.spelling) as f32 / length),
    ]);
    if has_several_words {
        let links = wordnet::Links::new(own.senses(), other.senses());
        features.set([(Feature::WordnetSameWord, links.same), (Feature::WordnetKindWord, links.kind)]);
    }
}
