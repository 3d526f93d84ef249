//! Evidence from a pair's two classes and their ancestors alone. The compound, list and path rules
//! follow STROMA (Arnold and Rahm 2014).

use rayon::prelude::*;
use strum::EnumCount;

use super::{Evidence, Feature, Features};
use crate::matching::task::{Pair, Task, Viewpoint};
use crate::matching::terms::{Term, coverage};

pub fn gather(task: &Task, pairs: &[Pair]) -> Vec<Evidence> {
    let evidence = pairs.par_iter().map(|&pair| {
        let terms = task.closest_terms(pair);
        let spelling = strsim::sorensen_dice(&terms[0].letters, &terms[1].letters) as f32;
        let differ = f32::from(!terms[0].is_same_as(terms[1]));
        let met = [0, 1].map(|side| differ * terms[side].weakest_word(terms[1 - side]));
        let views = [0, 1].map(|side| {
            let mut features = Features([0.0; Feature::COUNT]);
            features.set([
                (Feature::Bias, 1.0),
                (Feature::Spelling, spelling),
                (Feature::WordsMet, met[side]),
                (Feature::WordsAlike, met[0].min(met[1])),
            ]);
            compare_names(&mut features, terms[side], terms[1 - side]);
            compare_paths(&mut features, task, task.viewpoint(pair, side));
            look_up(&mut features, task.viewpoint(pair, side));
            features
        });
        Evidence { pair, views }
    });
    evidence.collect()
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
        (Feature::MoreWords, f32::from(differs && is_no_longer_list && coverage(&other.stems, &own.stems) == 1.0)),
        (Feature::ListItem, f32::from(differs && is_shorter_list && is_covered)),
        (Feature::ListLength, (own.items.len().max(1) as f32).ln()),
        (Feature::NameLength, (own.stems.len().max(1) as f32 / own.items.len().max(1) as f32).ln()),
    ]);
}

fn look_up(features: &mut Features, Viewpoint { own, other, .. }: Viewpoint) {
    if features[Feature::SameName] > 0.0 {
        return;
    }
    let (own, other) = (&own.senses, &other.senses);
    let same = own.meant.meets(&other.meant);
    let [kind, part] = [&own.above, &own.wholes].map(|linked| linked.meets(&other.meant));
    let reverse = [&other.above, &other.wholes].map(|linked| linked.meets(&own.meant));
    let are_known = [own, other].iter().all(|senses| !senses.meant.entries().is_empty());
    features.set([
        (Feature::WordnetSame, if own.is_list == other.is_list { same } else { 0.0 }),
        (Feature::WordnetKind, if other.is_list && !own.is_list { kind.max(same) } else { kind }),
        (Feature::WordnetPart, part),
        (Feature::WordnetSibling, (own.parents.meets(&other.parents) - same).max(0.0)),
        (Feature::WordnetUnrelated, f32::from(are_known && [same, kind, part, reverse[0], reverse[1]] == [0.0; 5])),
    ]);
}

fn compare_paths(features: &mut Features, task: &Task, Viewpoint { side, own, other, .. }: Viewpoint) {
    let ancestors = own.path.iter().map(|&ancestor| &task.sides[side].profiles[ancestor]);
    let covers = coverage(&other.terms[0].stems, &own.path_stems);
    let is_covered = coverage(&own.terms[0].stems, &other.path_stems) == 1.0;
    let meaning = own.meaning.cosine(&other.meaning);
    let ancestor_meaning =
        ancestors.clone().map(|ancestor| ancestor.meaning.cosine(&other.meaning)).fold(meaning, f32::max);
    features.set([
        (Feature::PathCovers, covers),
        (Feature::PathCoversPath, coverage(&other.path_stems, &own.path_stems)),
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
