//! The pairs that IRIs, notations, cross-references and stated matches link.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::matching::index::Index;
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::ontology::identifiers::canonical;
use crate::ontology::{AnnotationKind, Class};

/// A value that links more pairs than this identifies none of them.
const MOST_PAIRS: usize = 16;

/// What links a pair, each from 0 to 1. A value that links several pairs is shared among them.
#[derive(Clone, Copy, Default)]
pub struct Links {
    pub same_iri: f32,
    pub same_notation: f32,
    pub same_definition: f32,
    /// One entity states that it matches the other, or refers to it.
    pub stated_match: f32,
    /// Both refer to one third entity.
    pub shared_reference: f32,
    /// For each side, that its entity is stated to be the narrower one.
    pub stated_narrower: [f32; 2],
}

pub struct Identifiers {
    pub links: BTreeMap<Pair, Links>,
    /// The share of the pairs with one IRI whose names agree. It is low where both sides merely count from one.
    pub iri_agreement: f32,
    pub notation_agreement: f32,
}

type Values = fn(&Class) -> Vec<String>;
type Field = fn(&mut Links) -> &mut f32;

fn references<const N: usize>(class: &Class, kinds: [AnnotationKind; N]) -> Vec<String> {
    kinds.into_iter().flat_map(|kind| class.annotated(kind)).map(canonical).collect()
}

/// The pairs that have a value in common, each with its share of that value.
fn join(indexes: &[Index; 2], values: [Values; 2]) -> Vec<(Pair, f32)> {
    let mut holders = FxHashMap::<String, [Vec<EntityId>; 2]>::default();
    for side in Side::BOTH {
        for (id, class) in indexes[side].ontology.classes().iter().enumerate() {
            crate::sets::as_set(values[side](class))
                .into_iter()
                .for_each(|value| holders.entry(value).or_default()[side].push(id));
        }
    }
    let telling = holders.values().filter(|[sources, targets]| sources.len() * targets.len() <= MOST_PAIRS);
    let pairs = telling.flat_map(|[sources, targets]| {
        let share = ((sources.len() * targets.len()) as f32).recip();
        sources.iter().flat_map(move |&source| targets.iter().map(move |&target| ([source, target], share)))
    });
    pairs.collect()
}

impl Identifiers {
    pub fn new(indexes: &[Index; 2]) -> Self {
        use AnnotationKind::{BroadMatch, CrossReference, ExactMatch, NarrowMatch, Notation};
        const SHORTEST_DEFINITION: usize = 20;
        let iri: Values = |class| vec![canonical(&class.iri)];
        let notations: Values = |class| class.annotated(Notation).map(String::from).collect();
        let matches: Values = |class| references(class, [ExactMatch, CrossReference]);
        let [broader, narrower]: [Values; 2] =
            [|class| references(class, [BroadMatch]), |class| references(class, [NarrowMatch])];
        let definition: Values = |class| {
            let text = class.definition().filter(|text| text.len() >= SHORTEST_DEFINITION);
            Vec::from_iter(text.map(|text| text.trim_end_matches('.').to_lowercase()))
        };
        let joins: [([Values; 2], Field); 10] = [
            ([|class| vec![class.iri.clone()]; 2], |links| &mut links.same_iri),
            ([notations; 2], |links| &mut links.same_notation),
            ([definition; 2], |links| &mut links.same_definition),
            ([matches, iri], |links| &mut links.stated_match),
            ([iri, matches], |links| &mut links.stated_match),
            ([matches; 2], |links| &mut links.shared_reference),
            ([broader, iri], |links| &mut links.stated_narrower[0]),
            ([iri, narrower], |links| &mut links.stated_narrower[0]),
            ([iri, broader], |links| &mut links.stated_narrower[1]),
            ([narrower, iri], |links| &mut links.stated_narrower[1]),
        ];
        let is_annotated =
            indexes.iter().flat_map(|index| index.ontology.classes()).any(|class| !class.annotations.is_empty());
        let mut links = BTreeMap::<Pair, Links>::new();
        for (values, field) in joins.into_iter().take(if is_annotated { usize::MAX } else { 1 }) {
            for (pair, share) in join(indexes, values) {
                let field = field(links.entry(pair).or_default());
                *field = field.max(share);
            }
        }
        // Many classes may be stated to be under one.
        links.values_mut().for_each(|links| links.stated_narrower = links.stated_narrower.map(f32::ceil));
        let agreement = |is_linked: fn(&Links) -> bool| {
            let names = links.iter().filter(|(_, links)| is_linked(links));
            let names = names.map(|(pair, _)| Side::BOTH.map(|side| indexes[side][pair[side]].name()));
            let named: Vec<_> = names.filter(|names| names.iter().all(|name| !name.stems.is_empty())).collect();
            let agreeing = named.iter().filter(|[first, second]| first.overlap(second, |_| 1.0) >= 0.5).count();
            (agreeing as f32 + 0.5) / (named.len() as f32 + 1.0)
        };
        let (iri_agreement, notation_agreement) =
            (agreement(|links| links.same_iri > 0.0), agreement(|links| links.same_notation > 0.0));
        Self { links, iri_agreement, notation_agreement }
    }

    /// How surely identifiers make a pair equivalent, from 0 to 1.
    pub fn strength(&self, pair: Pair) -> f32 {
        let links = self.links.get(&pair).copied().unwrap_or_default();
        let codes = (links.same_iri * self.iri_agreement).max(links.same_notation * self.notation_agreement);
        codes.max(links.stated_match).max(links.shared_reference)
    }

    pub fn same_iris(&self) -> impl Iterator<Item = Pair> {
        self.links.iter().filter(|(_, links)| links.same_iri > 0.0).map(|(&pair, _)| pair)
    }
}
