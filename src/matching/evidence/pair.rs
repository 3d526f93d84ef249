//! Evidence from a pair's two classes and their ancestors alone. The compound, list and path rules
//! follow STROMA (Arnold and Rahm 2014).

use rayon::prelude::*;
use strum::EnumCount;

use super::{Evidence, Feature, Features};
use crate::matching::task::{Pair, Task, Viewpoint};
use crate::matching::terms::{Term, coverage};
use crate::wordnet::Senses;

pub fn gather(task: &Task, pairs: &[Pair]) -> Vec<Evidence> {
    let evidence = pairs.par_iter().map(|&pair| {
        let terms = task.closest_terms(pair);
        let spelling = strsim::sorensen_dice(&terms[0].letters, &terms[1].letters) as f32;
        let differ = f32::from(!terms[0].is_same_as(terms[1]));
        let met = [0, 1].map(|side| differ * terms[side].weakest_word(terms[1 - side]));
        let view = task.viewpoint(pair, 0);
        let by_background = links(&view.own.background, &view.other.background) != [0.0; 5];
        let parents = parents_meaning(task, view);
        let views = [0, 1].map(|side| {
            let mut features = Features([0.0; Feature::COUNT]);
            features.set([
                (Feature::Bias, 1.0),
                (Feature::Spelling, spelling),
                (Feature::WordsMet, met[side]),
                (Feature::WordsAlike, met[0].min(met[1])),
                (Feature::ParentsMeaning, parents),
                (Feature::OtherKind, f32::from(is_modifier(terms[1 - side], terms[side])) * (1.0 - parents) / 2.0),
            ]);
            compare_names(&mut features, terms[side], terms[1 - side]);
            compare_paths(&mut features, task, task.viewpoint(pair, side));
            let Viewpoint { own, other, .. } = task.viewpoint(pair, side);
            if features[Feature::SameName] == 0.0 {
                let [own, other] =
                    [own, other].map(|profile| if by_background { &profile.background } else { &profile.senses });
                look_up(&mut features, own, other);
                compare_words(&mut features, task, task.viewpoint(pair, side), [terms[side], terms[1 - side]]);
            }
            features
        });
        Evidence { pair, views, by_background }
    });
    evidence.collect()
}

fn parents_meaning(task: &Task, view: Viewpoint) -> f32 {
    const NEAR: usize = 2;
    let [own, other] = [(0, view.own), (1, view.other)].map(|(side, profile)| {
        profile.path.iter().take(NEAR).map(move |&above| &task.sides[side].profiles[above].meaning)
    });
    let cosines = own.flat_map(|own| other.clone().map(move |other| own.cosine(other)));
    cosines.reduce(f32::max).map_or(0.0, |cosine| 2.0 * cosine.max(0.0) - 1.0)
}

/// Whether `short` is in `long`, but not as its head.
fn is_modifier(short: &Term, long: &Term) -> bool {
    let [item] = &long.items[..] else { return false };
    item.last().is_some_and(|head| !short.stems.contains(head)) && coverage(&short.stems, &long.stems) == 1.0
}

fn compare_names(features: &mut Features, own: &Term, other: &Term) {
    /// `stable` is no kind of `table`.
    const SHORTEST_MODIFIER: usize = 3;
    let is_same = own.is_same_as(other);
    let differs = !is_same && !other.stems.is_empty() && !own.stems.is_empty();
    let is_shorter_list = own.items.len() < other.items.len();
    let is_covered = own.items.iter().all(|item| other.items.iter().any(|other| item.ends_with(other)));
    let is_compound =
        own.letters.strip_suffix(&other.letters).is_some_and(|modifier| modifier.len() >= SHORTEST_MODIFIER);
    let is_no_longer_list = own.items.len() <= other.items.len();
    features.set([
        (Feature::SameName, f32::from(is_same) * (own.weight * other.weight)),
        (Feature::SharedWords, if is_same { 1.0 } else { own.overlap(other, |_| 1.0) }),
        (Feature::Compound, f32::from(differs && is_no_longer_list && (is_compound || is_covered && !is_shorter_list))),
        (
            Feature::MoreWords,
            f32::from(differs && is_no_longer_list && coverage(&other.word_set, &own.word_set) == 1.0),
        ),
        (Feature::ListItem, f32::from(differs && is_shorter_list && is_covered)),
        (Feature::ListLength, (own.items.len().max(1) as f32).ln()),
        (Feature::NameLength, (own.stems.len().max(1) as f32 / own.items.len().max(1) as f32).ln()),
    ]);
}

fn compare_words(features: &mut Features, task: &Task, view: Viewpoint, [own, other]: [&Term; 2]) {
    let [extra, missing] = [own.words_beyond(other), other.words_beyond(own)].map(Vec::from_iter);
    let above = |word| {
        view.own.path.iter().any(|&ancestor| task.sides[view.side].profiles[ancestor].terms[0].word_set.contains(word))
    };
    features.set([(Feature::RedundantWords, f32::from(missing.is_empty() && extra.iter().all(|word| above(&word.1))))]);
    if let (&[own_word], &[other_word], 2..) = (&extra[..], &missing[..], own.words.len()) {
        let [same, kind, ..] = links(task.senses(own_word), task.senses(other_word));
        features.set([(Feature::WordnetSameWord, same), (Feature::WordnetKindWord, kind)]);
    }
}

/// How surely the first means the second, is a kind or a part of it, and the reverse of those two.
fn links(own: &Senses, other: &Senses) -> [f32; 5] {
    let [kind, part] = [&own.above, &own.wholes].map(|linked| linked.meets(&other.meant));
    let [general, whole] = [&other.above, &other.wholes].map(|linked| linked.meets(&own.meant));
    [own.meant.meets(&other.meant), kind, part, general, whole]
}

fn look_up(features: &mut Features, own: &Senses, other: &Senses) {
    let links @ [same, kind, part, ..] = links(own, other);
    let are_known = [own, other].iter().all(|senses| !senses.meant.entries().is_empty());
    features.set([
        (Feature::WordnetSame, if own.is_list == other.is_list { same } else { 0.0 }),
        (Feature::WordnetKind, if other.is_list && !own.is_list { kind.max(same) } else { kind }),
        (Feature::WordnetPart, part),
        (Feature::WordnetSibling, (own.parents.meets(&other.parents) - same).max(0.0)),
        (Feature::WordnetUnrelated, f32::from(are_known && links == [0.0; 5])),
    ]);
}

fn compare_paths(features: &mut Features, task: &Task, Viewpoint { side, own, other, .. }: Viewpoint) {
    let ancestors = own.path.iter().map(|&ancestor| &task.sides[side].profiles[ancestor]);
    let covers = coverage(&other.terms[0].word_set, &own.path_words);
    let is_covered = coverage(&own.terms[0].word_set, &other.path_words) == 1.0;
    let meaning = own.meaning.cosine(&other.meaning);
    let ancestor_meaning =
        ancestors.clone().map(|ancestor| ancestor.meaning.cosine(&other.meaning)).fold(meaning, f32::max);
    features.set([
        (Feature::PathCovers, covers),
        (Feature::PathCoversPath, coverage(&other.path_words, &own.path_words)),
        (Feature::SamePath, f32::from(covers == 1.0 && is_covered && features[Feature::SameName] == 0.0)),
        (
            Feature::AncestorName,
            f32::from(ancestors.clone().any(|ancestor| ancestor.terms[0].is_same_as(&other.terms[0]))),
        ),
        (Feature::Meaning, meaning),
        (Feature::CloseMeaning, -(1.05 - meaning).ln() / 3.0),
        (Feature::PathMeaning, own.path_meaning.cosine(&other.path_meaning)),
        (Feature::AncestorMeaning, ancestor_meaning - meaning),
    ]);
}
