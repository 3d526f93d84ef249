//! Features from where the entities around a pair went: at first by their similarity, and again once they are scored.

use rayon::prelude::*;

use super::neighbourhood::Neighbourhoods;
use super::{Evidence, Feature, Features, hierarchy, rivals};
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::matching::pairs::{EntityId, Equivalents, Side, ranked};
use crate::matching::retrieve::{Links, Spread};
use crate::matching::task::{Task, View};
use crate::model::Probabilities;

/// The probability from which an equivalence anchors its neighbours.
const LIKELY: f32 = 0.5;
const WEAKEST_LINK: f32 = 0.05;
/// Added to the weight of an entity's links, so that a few weak ones do not decide a share.
const DOUBT: f32 = 0.1;

pub(super) struct Context<'a> {
    neighbourhoods: Neighbourhoods<'a>,
    /// For each entity, the spread of its own links and that of its descendants'.
    spreads: [Vec<[Spread; 2]>; 2],
}

impl<'a> Context<'a> {
    pub fn new(task: &'a Task, equivalents: &Equivalents, links: &Links) -> Self {
        let spreads = Side::BOTH.map(|side| {
            let ids = task.indexes[side].ids().into_par_iter();
            ids.map(|id| [links.of_entity(task, side, id), links.of_descendants(task, side, id)]).collect()
        });
        Self { neighbourhoods: Neighbourhoods::new(task, equivalents), spreads }
    }

    pub fn add(&self, features: &mut Features, view: View) {
        let ([own, below], partner) = (&self.spreads[view.side][view.entity], view.partner);
        self.neighbourhoods.add(features, view);
        let [inside, inside_child] = below.under(partner);
        features.set([
            (Feature::DescendantsInside, inside / (below.total + DOUBT)),
            (Feature::DescendantsInsideChild, inside_child / (below.total + DOUBT)),
            (Feature::DescendantLinks, below.total.ln_1p()),
            (Feature::DescendantsOutside, (below.total - inside).ln_1p()),
        ]);
        add_own_links(features, own, partner);
    }
}

pub(super) fn add_own_links(features: &mut Features, own: &Spread, partner: EntityId) {
    let [inside, inside_child] = own.under(partner).map(|weight| weight / (own.total + DOUBT));
    features.set([(Feature::LinksInside, inside), (Feature::LinksInsideChild, inside_child)]);
}

/// Adds what the scored candidates of a search say of one another.
pub fn add_to_candidates(task: &Task, evidence: &mut [Evidence]) {
    let likely = ranked(evidence.iter().map(Evidence::scored), Equal, LIKELY);
    let equivalents = task.equivalents(likely.into_iter().map(|selected| selected.pair));
    let links = evidence.iter().flat_map(|evidence| {
        let weight =
            [Equal, Narrower, Broader].map(|relation| evidence.probabilities[Some(relation)]).iter().sum::<f32>();
        let sides = Side::BOTH.into_iter().filter(move |_| weight >= WEAKEST_LINK);
        sides.map(move |side| (side, evidence.pair[side], evidence.pair[side.other()], weight * weight))
    });
    let links = Links::new(task, links);
    let context = Context::new(task, &equivalents, &links);
    evidence.par_iter_mut().for_each(|Evidence { pair, views, .. }| {
        Side::BOTH.into_iter().for_each(|side| context.add(&mut views[side], task.view(*pair, side)));
    });
    drop(context);
    Side::BOTH.into_iter().for_each(|side| add_companions(task, side, &links, evidence));
    drop(links);
    rivals::add(task, evidence);
}

/// Entities that are alike often have one broader class, whatever its name is.
fn add_companions(task: &Task, side: Side, links: &Links, evidence: &mut [Evidence]) {
    const MOST_COMPANIONS: usize = 48;
    let (index, mut best) = (&task.indexes[side], vec![0.0_f32; task.indexes[side].entities.len()]);
    let cosines = evidence.par_iter().map(|Evidence { pair, .. }| {
        let (own, linked) = (&index[pair[side]].embeddings.overall, links.partners(side.other(), pair[side.other()]));
        let companions = linked
            .iter()
            .step_by(linked.len() / MOST_COMPANIONS + 1)
            .filter(|&&(companion, _)| companion != pair[side]);
        companions
            .map(|&(companion, weight)| weight.sqrt().sqrt() * own.cosine(&index[companion].embeddings.overall))
            .fold(0.0, f32::max)
    });
    let cosines: Vec<_> = cosines.collect();
    evidence
        .iter()
        .zip(&cosines)
        .for_each(|(evidence, &cosine)| best[evidence.pair[side]] = best[evidence.pair[side]].max(cosine));
    for (Evidence { pair, views, .. }, cosine) in evidence.iter_mut().zip(cosines) {
        views[side].set([(Feature::CompanionCosine, cosine), (Feature::CompanionGap, best[pair[side]] - cosine)]);
    }
}

/// Adds what given pairs, each scored on its own, say of one another. `usual` is the mix of labels that this assumed.
pub fn add_to_given(task: &Task, usual: Probabilities, evidence: &mut [Evidence]) {
    rivals::add_prior(usual, evidence);
    rivals::add(task, evidence);
    evidence.par_iter_mut().for_each(|Evidence { pair, views, .. }| {
        Side::BOTH
            .into_iter()
            .for_each(|side| hierarchy::add_generality(&mut views[side], task, task.view(*pair, side)));
    });
}
