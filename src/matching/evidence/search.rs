//! Evidence that only a search has: anchors, rival candidates and the words of both ontologies.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::matching::lexical::Lexical;
use crate::matching::task::{Equals, Task, Viewpoint};
use crate::matching::terms::{Stem, Term};
use crate::matching::thesaurus::{Thesaurus, swapped};

struct Search<'a> {
    task: &'a Task<'a>,
    anchors: &'a Equals,
    /// For each side, how many preferred names have each stem.
    uses: [Vec<u32>; 2],
    rarity: Vec<f64>,
    endings: FxHashMap<&'a [Stem], usize>,
}

pub fn add(task: &Task, lexical: &Lexical, evidence: &mut [Evidence]) {
    let (search, thesaurus) = rayon::join(|| Search::new(task, lexical), || Thesaurus::new(task));
    for side in 0..2 {
        mark_better_namesakes(task, side, evidence);
        for (meaning, gap) in [(Feature::Meaning, Feature::MeaningGap), (Feature::PathMeaning, Feature::PathMeaningGap)]
        {
            let mut best = vec![0.0_f32; task.sides[side].profiles.len()];
            evidence
                .iter()
                .for_each(|Evidence { pair, views, .. }| best[pair[side]] = best[pair[side]].max(views[side][meaning]));
            evidence.iter_mut().for_each(|Evidence { pair, views, .. }| {
                views[side].set([(gap, best[pair[side]] - views[side][meaning])])
            });
        }
    }
    evidence.par_iter_mut().for_each(|Evidence { pair, views, .. }| {
        let terms @ [first, second] = task.closest_terms(*pair);
        let [synonyms, swaps, contrasts] =
            swapped(&first.stems, &second.stems).map_or([0.0; 3], |words| thesaurus.judge(words));
        let rare_words =
            if first.is_same_as(second) { 1.0 } else { first.overlap(second, |stem| search.rarity[stem as usize]) };
        let is_best =
            (0..2).all(|side| views[side][Feature::MeaningGap] == 0.0 && lexical.anchors[side][pair[side]].is_none());
        for (side, features) in views.iter_mut().enumerate() {
            features.set([
                (Feature::SharedRareWords, rare_words),
                (Feature::MutualBest, f32::from(is_best)),
                (Feature::SynonymWords, synonyms),
                (Feature::SwappedWords, swaps),
                (Feature::ContrastingWords, contrasts),
                (Feature::CommonExtraWords, search.extra_words(side, terms[side], terms[1 - side])),
            ]);
            features.set(search.features(task.viewpoint(*pair, side)));
        }
    });
}

fn mark_better_namesakes(task: &Task, side: usize, evidence: &mut [Evidence]) {
    let group = |pair| Some((task.viewpoint(pair, side).class, task.viewpoint(pair, side).other.namesake?));
    let mut best = FxHashMap::<_, f32>::default();
    for (group, views) in evidence.iter().filter_map(|evidence| Some((group(evidence.pair)?, &evidence.views))) {
        let best = best.entry(group).or_default();
        *best = best.max(views[side][Feature::PathMeaning]);
    }
    for Evidence { pair, views, .. } in evidence {
        let is_beaten = group(*pair).is_some_and(|group| best[&group] > views[side][Feature::PathMeaning]);
        views[side].set([(Feature::BetterNamesake, f32::from(is_beaten))]);
    }
}

impl<'a> Search<'a> {
    fn new(task: &'a Task, lexical: &'a Lexical) -> Self {
        let (mut uses, mut endings) = ([(); 2].map(|()| vec![0_u32; task.stem_count]), FxHashMap::default());
        for (side, uses) in task.sides.iter().zip(&mut uses) {
            for term in side.profiles.iter().map(|profile| &profile.terms[0]) {
                term.stems.iter().for_each(|&stem| uses[stem as usize] += 1);
                let tails = term.items.iter().flat_map(|item| (1..item.len()).map(|start| &item[start..]));
                tails.for_each(|tail| *endings.entry(tail).or_default() += 1);
            }
        }
        let names = task.sides.iter().map(|side| side.profiles.len()).sum::<usize>() as f64;
        let rarity = uses[0].iter().zip(&uses[1]).map(|(a, b)| (1.0 + names / f64::from(a + b + 1)).ln()).collect();
        Self { task, anchors: &lexical.anchors, uses, rarity, endings }
    }

    /// A word that a tenth of a side's names have says little more than what the side is about.
    fn extra_words(&self, side: usize, own: &Term, other: &Term) -> f32 {
        const COMMON: f32 = 0.1;
        let extra = own.stems.iter().filter(|stem| !other.stems.contains(stem));
        let others = extra.map(|&stem| self.uses[side][stem as usize].saturating_sub(1)).min().unwrap_or(0);
        let has_all = other.stems.iter().all(|stem| own.stems.contains(stem));
        f32::from(has_all) * (others as f32 / (COMMON * self.task.sides[side].profiles.len() as f32 + 1.0)).min(1.0)
    }

    fn features(&self, Viewpoint { side, class, partner, own, .. }: Viewpoint) -> [(Feature, f32); 5] {
        let anchor = self.anchors[side][class];
        let headed = own.terms[0].items.iter().filter_map(|item| self.endings.get(&item[..])).sum::<usize>();
        let [own_size, other_size] = [side, 1 - side].map(|side| self.task.sides[side].profiles.len() as f32);
        [
            (Feature::Anchor, f32::from(anchor == Some(partner))),
            (Feature::AnchoredElsewhere, f32::from(anchor.is_some_and(|anchor| anchor != partner))),
            (Feature::HasNamesake, f32::from(own.namesake.is_some())),
            (Feature::HeadOfMany, (headed as f32).ln_1p()),
            (Feature::SideSize, (own_size / other_size).ln().clamp(-2.0, 2.0)),
        ]
    }
}
