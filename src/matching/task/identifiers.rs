//! The pairs that IRIs, notations, cross-references and stated matches link.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::matching::index::Index;
use crate::matching::pairs::{EntityId, Pair, Side};
use crate::ontology::identifiers::canonical;
use crate::ontology::{AnnotationKind, Class};
use crate::sets::as_set;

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

#[derive(Default)]
pub struct Identifiers {
    pub links: BTreeMap<Pair, Links>,
    /// The share of the pairs with one IRI whose names agree. It is low where both sides merely count from one.
    pub iri_agreement: f32,
    pub notation_agreement: f32,
}

/// For each value, the entities of one side that have it.
type Holders = FxHashMap<String, Vec<EntityId>>;
type Field = fn(&mut Links) -> &mut f32;

fn holders(index: &Index, values: impl Fn(&Class) -> Vec<String>) -> Holders {
    let mut holders = Holders::default();
    for (id, class) in index.ontology.classes().iter().enumerate() {
        as_set(values(class)).into_iter().for_each(|value| holders.entry(value).or_default().push(id));
    }
    holders
}

/// For each value that both sides have, its holders.
fn join([sources, targets]: [&Holders; 2]) -> impl Iterator<Item = [&[EntityId]; 2]> {
    sources.iter().filter_map(|(value, sources)| Some([&**sources, targets.get(value)?]))
}

fn pairs([sources, targets]: [&[EntityId]; 2]) -> impl Iterator<Item = Pair> {
    sources.iter().flat_map(move |&source| targets.iter().map(move |&target| [source, target]))
}

impl Identifiers {
    pub fn new(indexes: [&Index; 2]) -> Self {
        use AnnotationKind::{BroadMatch, CrossReference, ExactMatch, NarrowMatch, Notation};
        const SHORTEST_DEFINITION: usize = 20;
        // A term of a list has nothing but its name.
        if indexes[Side::Source].is_list {
            return Self::default();
        }
        let by = |values: &dyn Fn(&Class) -> Vec<String>| indexes.map(|index| holders(index, values));
        let references = |kinds: &[AnnotationKind]| {
            by(&|class| kinds.iter().flat_map(|&kind| class.annotated(kind)).map(canonical).collect())
        };
        let [matches, broader, narrower] =
            [&[ExactMatch, CrossReference][..], &[BroadMatch], &[NarrowMatch]].map(references);
        let refers = [&matches, &broader, &narrower].into_iter().flatten().any(|holders| !holders.is_empty());
        let canonical_iris = by(&|class| Vec::from_iter(refers.then(|| canonical(&class.iri))));
        let iris = by(&|class| vec![class.iri.clone()]);
        let notations = by(&|class| class.annotated(Notation).map(String::from).collect());
        let definitions = by(&|class| {
            let text = class.definition().filter(|text| text.len() >= SHORTEST_DEFINITION);
            Vec::from_iter(text.map(|text| text.trim_end_matches('.').to_lowercase()))
        });
        let joins: [([&Holders; 2], Field); 6] = [
            (iris.each_ref(), |links| &mut links.same_iri),
            (notations.each_ref(), |links| &mut links.same_notation),
            (definitions.each_ref(), |links| &mut links.same_definition),
            ([&matches[0], &canonical_iris[1]], |links| &mut links.stated_match),
            ([&canonical_iris[0], &matches[1]], |links| &mut links.stated_match),
            (matches.each_ref(), |links| &mut links.shared_reference),
        ];
        let mut links = BTreeMap::<Pair, Links>::new();
        for (holders, field) in joins {
            for linked in join(holders).filter(|[sources, targets]| sources.len() * targets.len() <= MOST_PAIRS) {
                for pair in pairs(linked) {
                    let field = field(links.entry(pair).or_default());
                    *field = field.max(((linked[0].len() * linked[1].len()) as f32).recip());
                }
            }
        }
        // Any number of classes may be stated to be under one.
        for (side, (stated, is_narrower)) in
            Side::BOTH.into_iter().flat_map(|side| [(side, (&broader, true)), (side, (&narrower, false))])
        {
            let linked =
                join([&stated[side], &canonical_iris[side.other()]]).filter(|[_, named]| named.len() <= MOST_PAIRS);
            for [own, other] in linked.flat_map(pairs) {
                let narrower = if is_narrower { side } else { side.other() };
                links.entry(side.pair(own, other)).or_default().stated_narrower[narrower] = 1.0;
            }
        }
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
