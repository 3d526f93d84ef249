//! Pairs of texts that should have close embeddings: a name with a synonym, its definition or its parent.

use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

use super::pairs::PairSampler;
use super::wording::{draw_name, reworded};
use crate::alignment::Relation;
use crate::model::shortened;
use crate::ontology::{ClassId, Ontology};
use crate::training::Random;
use crate::training::example::{Example, RUN};

/// Enough of a definition to tell what it defines.
const DEFINITION_LENGTH: usize = 110;

fn example(ontology: &Ontology, class: ClassId, random: &mut Random) -> Option<Example> {
    let class = &ontology[class];
    let name = draw_name(class, |_| true, random)?;
    let synonym = draw_name(class, |other| other.text != name.text, random).map(|other| other.text.clone());
    let definition = class.definition().map(|text| shortened(text, DEFINITION_LENGTH).to_lowercase());
    let parent = class.parents.choose(random).and_then(|&parent| draw_name(&ontology[parent], |_| true, random));
    let choices = [
        (6, synonym, Relation::Equal),
        (2, definition, Relation::Equal),
        (1, parent.map(|parent| parent.text.clone()), Relation::Narrower),
    ];
    let (_, text, relation) =
        choices.choose_weighted(random, |choice| choice.1.as_ref().map_or(0, |_| choice.0)).ok()?;
    Some(Example::new(reworded(&name.text, &name.language, random), text.clone()?, Some(*relation)))
}

/// Up to `count` distinct pairs, in runs of related classes, which are each other's hard negatives.
pub fn runs(ontology: &Ontology, count: usize, random: &mut Random) -> Vec<[Example; RUN]> {
    let (sampler, mut seen, mut runs) = (PairSampler::new(ontology), FxHashSet::default(), Vec::new());
    for _ in 0..4 * count / RUN {
        let Some(first) = sampler.class_with_synonyms(random).or_else(|| sampler.class(random)) else { break };
        let near = (0..2 * RUN).filter_map(|turn| match turn % 2 {
            0 => sampler.sibling(first, random),
            _ => sampler.stranger(first, random),
        });
        let mut classes = crate::sets::as_set(near.collect());
        classes.shuffle(random);
        let examples = [first].into_iter().chain(classes).filter_map(|class| example(ontology, class, random));
        let fresh: Vec<_> = examples.filter(|example| seen.insert(example.clone())).take(RUN).collect();
        runs.extend(<[Example; RUN]>::try_from(fresh));
        if runs.len() * RUN >= count {
            break;
        }
    }
    runs
}
