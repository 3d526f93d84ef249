//! Features that only a search has: anchors, rival candidates and the words of both ontologies.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::ranks::Ranks;
use super::thesaurus::{Thesaurus, swapped};
use super::{Evidence, Feature, Features, confirmed, hierarchy};
use crate::matching::index::{Key, Term};
use crate::matching::pairs::{EntityId, Equivalents, Side};
use crate::matching::retrieve::{Candidate, Candidates, Confirmed, Similarity};
use crate::matching::task::{Task, View};

/// What all the candidates of a task show together, from which any one of them is measured.
pub struct Surroundings<'a> {
    task: &'a Task<'a>,
    anchors: Equivalents,
    confirmed: [Option<Arc<Confirmed>>; 2],
    context: Context<'a>,
    ranks: [Vec<Ranks>; 2],
    thesaurus: Thesaurus,
    /// For each side, how many preferred names have each stem.
    uses: [FxHashMap<Key, u32>; 2],
    /// How many names end with each run of stems.
    endings: FxHashMap<&'a [Key], usize>,
    /// For an entity and a group of namesakes on the other side, the highest similarity of their paths.
    best_namesakes: FxHashMap<(Side, EntityId, EntityId), f32>,
    /// For each entity, the sum of the identifier links that it has.
    linked: [Vec<f32>; 2],
    of_sides: [[(Feature, f32); 4]; 2],
}

impl<'a> Surroundings<'a> {
    pub fn new(task: &'a Task, candidates: &Candidates) -> Self {
        let (context, (ranks, thesaurus)) = rayon::join(
            || Context::new(task, &candidates.guides, &candidates.links),
            || (Ranks::of_all(task, candidates), Thesaurus::new(task)),
        );
        let (mut uses, mut endings) = ([(); 2].map(|()| FxHashMap::default()), FxHashMap::default());
        let (mut best_namesakes, mut linked) = (FxHashMap::<_, f32>::default(), task.per_entity(0.0));
        for side in Side::BOTH {
            for term in task.indexes[side].entities.iter().map(|entity| entity.name()) {
                term.stems.iter().for_each(|&stem| *uses[side].entry(stem).or_default() += 1);
                let tails = term.items.iter().flat_map(|item| (1..item.len()).map(|start| &item[start..]));
                tails.for_each(|tail| *endings.entry(tail).or_default() += 1);
            }
            for candidate in &candidates.all {
                if let Some(group) = task.view(candidate.pair, side).other.namesake {
                    let best = best_namesakes.entry((side, candidate.pair[side], group)).or_default();
                    *best = best.max(candidate.get(Similarity::Path));
                }
            }
            task.identifiers.links.keys().for_each(|&pair| linked[side][pair[side]] += task.identifiers.strength(pair));
        }
        let of_sides = Side::BOTH.map(|side| {
            let [own, other] = [side, side.other()].map(|side| &task.indexes[side].entities);
            let share = |count: usize| count as f32 / own.len() as f32;
            [
                (Feature::SideSize, (own.len() as f32 / other.len() as f32).ln().clamp(-2.0, 2.0)),
                (Feature::AnchoredShare, share(candidates.anchors[side].iter().flatten().count())),
                (Feature::SideSimilarity, Ranks::mean_best(&ranks[side])),
                (Feature::SideFlatness, share(own.iter().filter(|entity| entity.ancestors.is_empty()).count())),
            ]
        });
        let (anchors, confirmed) = (candidates.anchors.clone(), candidates.confirmed.clone());
        Self { task, anchors, confirmed, context, ranks, thesaurus, uses, endings, best_namesakes, linked, of_sides }
    }

    /// All the features of a candidate that need no scoring first.
    pub fn measure(&self, candidate: &Candidate) -> Evidence {
        let (task, pair, mut evidence) = (self.task, candidate.pair, Evidence::new(self.task, candidate));
        let terms = task.terms(pair, candidate.names());
        let usage =
            swapped(&terms[0].stems, &terms[1].stems).map(|words| self.thesaurus.usage(words)).unwrap_or_default();
        for side in Side::BOTH {
            let (features, view) = (&mut evidence.views[side], task.view(pair, side));
            features.set(self.of_sides[side]);
            features.set([
                (Feature::SynonymWords, usage.as_synonyms),
                (Feature::SwappedWords, usage.swapped),
                (Feature::ContrastingWords, usage.contrasting),
                (Feature::CommonExtraWords, self.extra_words(side, terms[side], terms[side.other()])),
            ]);
            self.ranks[side][pair[side]].add(features, candidate);
            self.confirmed[side].iter().for_each(|decisions| confirmed::add(features, task, decisions, view));
            self.add_rivals(features, view, candidate);
            self.context.add(features, view);
            hierarchy::add_generality(features, task, view);
        }
        let is_best =
            |side: Side| evidence.views[side].get(Feature::NameGap) == 0.0 && self.anchors[side][pair[side]].is_none();
        let is_mutual = f32::from(Side::BOTH.into_iter().all(is_best));
        evidence.views.iter_mut().for_each(|features| features.set([(Feature::MutualBest, is_mutual)]));
        evidence
    }

    /// A word that a tenth of a side's names have says little more than what the side is about.
    fn extra_words(&self, side: Side, own: &Term, other: &Term) -> f32 {
        const COMMON: f32 = 0.1;
        if !other.stems.iter().all(|stem| own.stems.contains(stem)) {
            return 0.0;
        }
        let uses = own.tokens_beyond(other).map(|token| self.uses[side].get(&token.stem).map_or(0, |uses| uses - 1));
        (uses.min().unwrap_or(0) as f32 / (COMMON * self.task.indexes[side].entities.len() as f32 + 1.0)).min(1.0)
    }

    fn add_rivals(&self, features: &mut Features, view: View, candidate: &Candidate) {
        let View { side, entity, partner, own, other, .. } = view;
        let anchor = self.anchors[side][entity];
        let headed = own.name().items.iter().filter_map(|item| self.endings.get(&item[..])).sum::<usize>();
        let best_namesake = other.namesake.map(|group| self.best_namesakes[&(side, entity, group)]);
        features.set([
            (Feature::Anchor, f32::from(anchor == Some(partner))),
            (Feature::AnchoredElsewhere, f32::from(anchor.is_some_and(|anchor| anchor != partner))),
            (
                Feature::LinkedElsewhere,
                (self.linked[side][entity] - self.task.identifiers.strength(candidate.pair)).clamp(0.0, 1.0),
            ),
            (Feature::HasNamesake, f32::from(own.namesake.is_some())),
            (
                Feature::BetterNamesake,
                f32::from(best_namesake.is_some_and(|best| best > candidate.get(Similarity::Path))),
            ),
            (Feature::HeadOfMany, (headed as f32).ln_1p()),
        ]);
    }
}
