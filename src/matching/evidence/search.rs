//! Evidence that only a search has: anchors, rival candidates and the words of both ontologies.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Evidence, Feature};
use crate::matching::lexical::Lexical;
use crate::matching::task::{Task, Viewpoint};
use crate::matching::terms::Stem;
use crate::ontology::{ClassId, Ontology};
use crate::sets::as_set;

const NEAR_ANCESTORS: usize = 8;
const NEAR_DESCENDANTS: usize = 24;

/// A class's near ancestors, descendants and wholes, sorted.
fn relatives(ontology: &Ontology, class: ClassId) -> Vec<ClassId> {
    let above: Vec<_> = ontology.ancestors(class).take(NEAR_ANCESTORS).chain([class]).collect();
    let wholes = above.iter().flat_map(|&class| ontology[class].wholes.iter().take(NEAR_ANCESTORS));
    let relatives = above.iter().chain(wholes).copied().chain(ontology.descendants(class).take(NEAR_DESCENDANTS));
    as_set(relatives.filter(|&relative| relative != class).collect())
}

struct Search<'a> {
    task: &'a Task<'a>,
    anchors: &'a [Vec<Option<ClassId>>; 2],
    relatives: [Vec<Vec<ClassId>>; 2],
    rarity: Vec<f64>,
    endings: FxHashMap<&'a [Stem], usize>,
}

pub fn add(task: &Task, lexical: &Lexical, evidence: &mut [Evidence]) {
    let search = Search::new(task, lexical);
    for side in 0..2 {
        mark_better_namesakes(task, side, evidence);
        for (meaning, gap) in [(Feature::Meaning, Feature::MeaningGap), (Feature::PathMeaning, Feature::PathMeaningGap)]
        {
            let mut best = vec![0.0_f32; task.sides[side].profiles.len()];
            evidence
                .iter()
                .for_each(|Evidence { pair, views }| best[pair[side]] = best[pair[side]].max(views[side][meaning]));
            evidence
                .iter_mut()
                .for_each(|Evidence { pair, views }| views[side].set([(gap, best[pair[side]] - views[side][meaning])]));
        }
    }
    evidence.par_iter_mut().for_each(|Evidence { pair, views }| {
        let [first, second] = task.closest_terms(*pair);
        let rare_words =
            if first.is_same_as(second) { 1.0 } else { first.overlap(second, |stem| search.rarity[stem as usize]) };
        let is_best =
            (0..2).all(|side| views[side][Feature::MeaningGap] == 0.0 && lexical.anchors[side][pair[side]].is_none());
        for (side, features) in views.iter_mut().enumerate() {
            features.set([(Feature::SharedRareWords, rare_words), (Feature::MutualBest, f32::from(is_best))]);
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
    for Evidence { pair, views } in evidence {
        let is_beaten = group(*pair).is_some_and(|group| best[&group] > views[side][Feature::PathMeaning]);
        views[side].set([(Feature::BetterNamesake, f32::from(is_beaten))]);
    }
}

impl<'a> Search<'a> {
    fn new(task: &'a Task, lexical: &'a Lexical) -> Self {
        let preferred = task.sides.iter().flat_map(|side| &side.profiles).map(|profile| &profile.terms[0]);
        let (mut uses, mut endings) = (vec![0_u32; task.stem_count], FxHashMap::default());
        for term in preferred.clone() {
            term.stems.iter().for_each(|&stem| uses[stem as usize] += 1);
            let tails = term.items.iter().flat_map(|item| (1..item.len()).map(|start| &item[start..]));
            tails.for_each(|tail| *endings.entry(tail).or_default() += 1);
        }
        let names = preferred.count() as f64;
        Self {
            task,
            anchors: &lexical.anchors,
            relatives: [0, 1]
                .map(|side| task.sides[side].ontology)
                .map(|ontology| ontology.ids().map(|class| relatives(ontology, class)).collect()),
            rarity: uses.into_iter().map(|uses| (1.0 + names / f64::from(uses + 1)).ln()).collect(),
            endings,
        }
    }

    fn features(&self, Viewpoint { side, class, partner, own, other }: Viewpoint) -> [(Feature, f32); 9] {
        let anchors = &self.anchors[side];
        let anchored = self.relatives[side][class].iter().filter_map(|&relative| anchors[relative]);
        let agreeing =
            anchored.clone().filter(|anchor| self.relatives[1 - side][partner].binary_search(anchor).is_ok());
        let inherited = own.path.iter().find_map(|&ancestor| anchors[ancestor]);
        let is_below = inherited.is_some_and(|anchor| other.path.contains(&anchor));
        let headed = own.terms[0].items.iter().filter_map(|item| self.endings.get(&item[..])).sum::<usize>();
        let [own_size, other_size] = [side, 1 - side].map(|side| self.task.sides[side].profiles.len() as f32);
        [
            (Feature::Anchor, f32::from(anchors[class] == Some(partner))),
            (Feature::AnchoredElsewhere, f32::from(anchors[class].is_some_and(|anchor| anchor != partner))),
            (Feature::HasNamesake, f32::from(own.namesake.is_some())),
            (Feature::Agreement, agreeing.count() as f32 / (anchored.count() as f32 + 1.0)),
            (Feature::InheritedAnchor, f32::from(inherited == Some(partner))),
            (Feature::BelowInheritedAnchor, f32::from(is_below)),
            (
                Feature::OutsideInheritedAnchor,
                f32::from(inherited.is_some_and(|anchor| anchor != partner) && !is_below),
            ),
            (Feature::HeadOfMany, (headed as f32).ln_1p()),
            (Feature::SideSize, (own_size / other_size).ln().clamp(-2.0, 2.0)),
        ]
    }
}
