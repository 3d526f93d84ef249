//! The IRIs of a task's classes, and the notations, cross-references and definitions that some tasks share.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::author::Node;
use super::truth::Truth;
use crate::ontology::{Annotation, AnnotationKind};
use crate::training::Random;
use crate::training::corpus::contrasts::invented_word;

/// How the two sides' identifiers relate.
#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Unrelated,
    /// Each side numbers its own classes, with the same IRIs or notations as the other.
    CoincidentIris,
    CoincidentNotations,
    SharedIris,
    SharedNotations,
    /// The source refers to the target.
    Stated,
    /// Both refer to a third ontology.
    SharedReferences,
    SharedDefinitions,
}

/// The share of a task's links that lead to a wrong class.
const MISTAKES: f64 = 0.03;

pub fn add(truth: &Truth, sides: &mut [Vec<Node>; 2], random: &mut Random) {
    use Scheme::*;
    let linked = [
        CoincidentIris,
        CoincidentNotations,
        SharedIris,
        SharedIris,
        SharedNotations,
        Stated,
        Stated,
        SharedReferences,
        SharedDefinitions,
        SharedDefinitions,
    ];
    let scheme = linked.choose(random).copied().filter(|_| random.random_bool(0.5)).unwrap_or(Unrelated);
    let coverage = [0.15, 0.4, 0.9][random.random_range(0..3)];
    for (nodes, side) in sides.iter_mut().zip(["source", "target"]) {
        let namespace = if [CoincidentIris, SharedIris].contains(&scheme) { "both" } else { side };
        for (number, node) in nodes.iter_mut().enumerate() {
            let own_number = if scheme == SharedIris { format!("{side}_{number:05}") } else { format!("C{number:03}") };
            node.iri = format!("urn:{namespace}:{own_number}");
            node.annotations.extend(
                (scheme == CoincidentNotations).then(|| Annotation::new(AnnotationKind::Notation, &own_number)),
            );
        }
    }
    if [Unrelated, CoincidentIris, CoincidentNotations].contains(&scheme) {
        return;
    }
    let [sources, targets] = sides;
    let mut open: Vec<_> = (0..targets.len()).collect();
    for source in sources {
        let equivalent = open.iter().position(|&target| targets[target].extension == source.extension);
        let Some(place) =
            equivalent.filter(|_| [SharedIris, SharedNotations].contains(&scheme) || random.random_bool(coverage))
        else {
            let broader =
                targets.iter().filter(|target| source.extension.iter().all(|member| target.extension.contains(member)));
            let broader = broader.min_by_key(|target| target.extension.len());
            if let Some(broader) =
                broader.filter(|_| scheme == Stated && equivalent.is_none() && random.random_bool(coverage / 2.0))
            {
                source.annotations.push(Annotation::new(AnnotationKind::BroadMatch, &broader.iri));
                source.names = vec![unrelated_name(truth, random)];
            }
            continue;
        };
        let is_mistake = random.random_bool(MISTAKES);
        let target =
            &mut targets[open.swap_remove(if is_mistake { random.random_range(0..open.len()) } else { place })];
        let shared = match scheme {
            SharedNotations => Some(Annotation::new(AnnotationKind::Notation, &target.iri)),
            SharedReferences => {
                Some(Annotation::new(AnnotationKind::CrossReference, &format!("{}-elsewhere", target.iri)))
            }
            SharedDefinitions => (!is_mistake).then(|| {
                let known = source.class.and_then(|class| truth.ontology[class].definition()).map(String::from);
                let invented = || {
                    format!("A kind of {} that has {}.", unrelated_name(truth, random), unrelated_name(truth, random))
                };
                Annotation::new(AnnotationKind::Definition, &known.unwrap_or_else(invented))
            }),
            _ => None,
        };
        for annotations in [&mut source.annotations, &mut target.annotations] {
            annotations.retain(|annotation| shared.as_ref().is_none_or(|shared| shared.kind != annotation.kind));
            annotations.extend(shared.clone());
        }
        match scheme {
            SharedIris => source.iri.clone_from(&target.iri),
            Stated => source.annotations.push(Annotation::new(AnnotationKind::CrossReference, &target.iri)),
            _ if shared.is_none() => continue,
            _ => {}
        }
        // Some classes can be told only by the link.
        match random.random_range(0..20) {
            0..=4 if !is_mistake => source.names = vec![unrelated_name(truth, random)],
            5 if !is_mistake && scheme == SharedIris => {
                [&mut source.names, &mut target.names].into_iter().for_each(Vec::clear)
            }
            _ => {}
        }
    }
}

/// Words of the field that make no known name.
fn unrelated_name(truth: &Truth, random: &mut Random) -> String {
    let mut word = || {
        truth.ontology.classes().choose(random).and_then(|class| class.name().rsplit(' ').next()).unwrap_or_default()
    };
    let words = [word(), word()];
    format!("{} {}", if random.random() { invented_word(random) } else { words[0].into() }, words[1])
}
