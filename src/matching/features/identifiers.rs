//! Features from IRIs, notations, stated matches and definitions.

use super::{Feature, Features};
use crate::matching::task::{Task, View};

pub fn add(features: &mut Features, task: &Task, view: View) {
    let (identifiers, View { own, other, side, .. }) = (&task.identifiers, view);
    let links = identifiers.links.get(&side.pair(view.entity, view.partner)).copied().unwrap_or_default();
    features.set([
        (Feature::SameIri, links.same_iri * identifiers.iri_agreement),
        (Feature::SameNotation, links.same_notation * identifiers.notation_agreement),
        (Feature::StatedMatch, links.stated_match),
        (Feature::SharedReference, links.shared_reference),
        (Feature::StatedNarrower, links.stated_narrower[side].max(other.background.meant.meets(&own.background.above))),
        (Feature::SameDefinition, links.same_definition),
        (Feature::HasDefinition, f32::from(!own.definition.is_empty())),
        (Feature::DefinitionToName, own.embeddings.definition.cosine(&other.embeddings.name)),
        (
            Feature::DefinitionCovers,
            task.tfidf.share(&other.name().stems, |stem| own.definition.binary_search(stem).is_ok()),
        ),
    ]);
}
