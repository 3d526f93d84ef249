//! Features from the two entities' places in their own hierarchies.

use super::{Feature, Features};
use crate::matching::index::{Entity, Index, MOST_DESCENDANTS, Term, coverage};
use crate::matching::retrieve::{Candidate, Similarity};
use crate::matching::task::{Task, View};

fn path<'a>(index: &'a Index, entity: &'a Entity) -> impl Iterator<Item = &'a Entity> + Clone {
    entity.path().iter().map(|&above| &index[above])
}

fn parents_cosine(view: View) -> f32 {
    const NEAR: usize = 2;
    let others = path(view.other_index, view.other).take(NEAR);
    let pairs = path(view.own_index, view.own).take(NEAR).flat_map(|own| others.clone().map(move |other| (own, other)));
    let cosines = pairs.map(|(own, other)| own.embeddings.name.cosine(&other.embeddings.name));
    cosines.reduce(f32::max).map_or(0.0, |cosine| 2.0 * cosine.max(0.0) - 1.0)
}

/// Whether `short` is in `long`, but not as its last word.
fn is_modifier(short: &Term, long: &Term) -> bool {
    let [item] = &long.items[..] else { return false };
    item.last().is_some_and(|head| !short.stems.contains(head)) && coverage(&short.stems, &long.stems) == 1.0
}

/// Adds what the ancestors show.
pub fn add(features: &mut Features, task: &Task, view: View, candidate: &Candidate) {
    let (View { own, other, own_index, .. }, parents) = (view, parents_cosine(view));
    let covers = coverage(&other.name().word_set, &own.path_words);
    let is_covered = coverage(&own.name().word_set, &other.path_words) == 1.0;
    let cosines = path(own_index, own).map(|above| above.embeddings.name.cosine(&other.embeddings.name));
    let cosine = candidate.get(Similarity::Name);
    let is_on_path = |stem: &u64| path(own_index, own).chain([own]).any(|near| near.name().stems.contains(stem));
    features.set([
        (Feature::PathCovers, covers),
        (Feature::PathCoversRareWords, task.tfidf.share(&other.name().stems, is_on_path)),
        (Feature::PathCoversPath, coverage(&other.path_words, &own.path_words)),
        (Feature::SamePath, f32::from(covers == 1.0 && is_covered && !own.name().has_same_words(other.name()))),
        (Feature::AncestorName, f32::from(path(own_index, own).any(|above| above.name().is_same_as(other.name())))),
        (Feature::PathCosine, candidate.get(Similarity::Path)),
        (Feature::ParentsCosine, parents),
        (Feature::OtherKind, f32::from(is_modifier(other.name(), own.name())) * (1.0 - parents) / 2.0),
        (Feature::ParentToPartner, cosines.clone().next().unwrap_or(0.0)),
        (Feature::AncestorGain, cosines.fold(cosine, f32::max) - cosine),
        (Feature::IsRoot, f32::from(own.ancestors.is_empty())),
        (Feature::Depth, (own.ancestors.len() as f32).ln_1p()),
    ]);
}

/// Adds what the descendants and siblings show.
pub fn add_generality(features: &mut Features, task: &Task, view: View) {
    const CHILDREN: usize = 16;
    let View { own, own_index: index, .. } = view;
    let children = index.ontology[view.entity].children.iter().take(CHILDREN);
    let is_below = |stem: &u64| children.clone().any(|&child| index[child].name().stems.contains(stem));
    let family = own.parent().map_or(1, |parent| index.ontology[parent].children.len());
    features.set([
        (Feature::HasResidual, f32::from(own.residual_child.is_some())),
        (Feature::IsLeaf, f32::from(own.descendants == 0)),
        (Feature::Descendants, (own.descendants as f32).ln_1p()),
        (Feature::Breadth, own.descendants as f32 / index.entities.len().min(MOST_DESCENDANTS) as f32),
        (Feature::Siblings, (family.min(MOST_DESCENDANTS) as f32).ln()),
        (Feature::ChildrenCover, task.tfidf.share(&view.other.name().stems, is_below)),
    ]);
}
