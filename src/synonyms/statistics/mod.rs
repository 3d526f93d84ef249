//! The default method: synonyms have the same objects and the same kinds of subject, and do not compete.

mod names;
mod profiles;
mod signals;

use rayon::prelude::*;

pub use names::Names;
use profiles::Profiles;
pub use signals::Signals;

use super::graph::{Graph, PropertyId};
use super::overlap::{Index, Kind, Overlap};
use super::ranking::{Ranking, Selection};
use super::sparse::{Tally, heaviest};
use crate::Result;
use crate::sets::as_set;

/// Up to this many properties, every pair is scored. Beyond, each meets only its neighbours.
const MOST_FOR_ALL_PAIRS: usize = 2_500;
/// By each of five measures: kinds of object, kinds of both ends, objects, facts and names.
const NEIGHBOURS: usize = 30;
/// With this many facts, a property's likeness to another counts half.
const HALF_TRUSTED: f64 = 3.0;
/// Having no rivals at all proves no more than having few.
const LEAST_CROWDING: f32 = 0.4;

impl<'a> Ranking<'a> {
    /// Scores pairs from 0 to 1 by their [`Signals`], without any training.
    pub fn by_statistics(graph: &'a Graph, names: Option<&Names>, selection: Selection) -> Result<Self> {
        let index = Index::new(graph)?;
        let comparer = Comparer::new(&index, names)?;
        Ok(Self::new(&index, selection, |one, overlaps, offer| {
            for other in comparer.candidates(one, overlaps) {
                let (pair, overlap) = ([one, other], overlaps.get(other));
                let signals = comparer.signals(pair, &overlap);
                let (kind, facts) = index.kind(pair, overlap.shared);
                let agreement = (facts / (index.size(one) * index.size(other)).sqrt()) as f32 * trust(&index, pair);
                offer(
                    other,
                    if kind == Kind::Inverse { agreement } else { signals.score().max(agreement) },
                    Some(signals),
                );
            }
        }))
    }
}

struct Comparer<'a> {
    index: &'a Index<'a>,
    names: Option<&'a Names>,
    subject_kinds: Profiles,
    object_kinds: Profiles,
    /// By kinds and by names, where there are too many properties to score every pair.
    neighbours: Option<Vec<Vec<PropertyId>>>,
    crowding: Vec<f32>,
}

impl<'a> Comparer<'a> {
    fn new(index: &'a Index<'a>, names: Option<&'a Names>) -> Result<Self> {
        let [subject_kinds, object_kinds] = Profiles::of(index);
        let mut comparer = Self { index, names, subject_kinds, object_kinds, neighbours: None, crowding: Vec::new() };
        if index.graph.properties().len() > MOST_FOR_ALL_PAIRS {
            comparer.neighbours = Some(comparer.find_neighbours()?);
        }
        comparer.crowding = index.graph.ids().into_par_iter().map(|id| comparer.crowding_of(id)).collect();
        Ok(comparer)
    }

    fn find_neighbours(&self) -> Result<Vec<Vec<PropertyId>>> {
        let count = self.index.graph.properties().len();
        let mut neighbours = self.names.map_or(Ok(vec![Vec::new(); count]), |names| names.neighbours(NEIGHBOURS))?;
        neighbours.par_iter_mut().zip(self.index.graph.ids()).for_each_init(
            || Tally::new(count),
            |sums, (found, id)| {
                sums.clear();
                for kinds in [&self.object_kinds, &self.subject_kinds] {
                    kinds.add_similarities(id, sums);
                    let trusted = sums.iter().map(|(other, sum)| (other, sum * trust(self.index, [id, other])));
                    found.extend(heaviest(trusted, NEIGHBOURS).iter().map(|&(other, _)| other));
                }
                *found = as_set(std::mem::take(found));
            },
        );
        Ok(neighbours)
    }

    /// The mean likeness of a property's objects to those of its closest rivals.
    fn crowding_of(&self, id: PropertyId) -> f32 {
        let graph = self.index.graph;
        let others = self.neighbours.as_ref().map_or_else(|| graph.ids().collect(), |all| all[id as usize].clone());
        let likeness = |other| (other, self.object_kinds.similarity([id, other]) * trust(self.index, [id, other]));
        // A small graph has few properties of any one kind.
        let count = (graph.properties().len() / 25).clamp(3, 20);
        let rivals = heaviest(others.into_iter().filter(|&other| other != id).map(likeness), count);
        (rivals.iter().map(|(_, likeness)| likeness).sum::<f32>() / count as f32).max(LEAST_CROWDING)
    }

    fn candidates(&self, id: PropertyId, overlaps: &Tally<Overlap>) -> Vec<PropertyId> {
        let Some(neighbours) = &self.neighbours else { return (id + 1..self.index.graph.ids().end).collect() };
        let best = |measure: &dyn Fn(PropertyId, Overlap) -> f64| {
            let measured = overlaps.iter().map(|(other, overlap)| (other, measure(other, overlap) as f32));
            let trusted =
                measured.filter(|cell| cell.1 > 0.0).map(|(other, x)| (other, x * trust(self.index, [id, other])));
            heaviest(trusted, NEIGHBOURS).into_iter().map(|(other, _)| other)
        };
        let by_objects = best(&|other, overlap| overlap.object_matches / self.index.own(other).object_matches.sqrt());
        let by_facts = best(&|other, Overlap { shared, .. }| {
            f64::from(shared.facts.max(shared.reversed_facts)) / self.index.size(other).sqrt()
        });
        as_set(by_objects.chain(by_facts).chain(neighbours[id as usize].iter().copied()).collect())
    }

    fn signals(&self, pair: [PropertyId; 2], overlap: &Overlap) -> Signals {
        let [a, b] = pair.map(|id| self.index.own(id));
        let mean = |of: fn(&Overlap) -> f64| (of(a) * of(b)).sqrt();
        let trust = trust(self.index, pair);
        let object_kinds = self.object_kinds.similarity(pair);
        let subject_kinds = self.subject_kinds.apart_from_pair(pair, self.subject_kinds.similarity(pair));
        let other_object_kinds = self.object_kinds.apart_from_pair(pair, object_kinds);
        let clashes = overlap.shared.subjects.saturating_sub(overlap.shared.facts);
        Signals {
            same_objects: trust * (overlap.object_matches / mean(|own| own.object_matches)) as f32,
            object_kinds: trust * object_kinds,
            subject_kinds: trust * subject_kinds.unwrap_or(0.0),
            chain: (overlap.chains[0].max(overlap.chains[1]) / mean(|own| own.shared.facts.into())).sqrt() as f32,
            clash: (clashes as f32 / a.shared.subjects.min(b.shared.subjects) as f32).sqrt(),
            crowding: pair.iter().map(|&id| self.crowding[id as usize] / 2.0).sum(),
            name: self.names.and_then(|names| names.similarity(pair)),
            twin: subject_kinds.unwrap_or(1.0)
                * other_object_kinds.unwrap_or(1.0)
                * fit_to_one_source([a, b], overlap) as f32,
        }
    }
}

/// A handful of facts can look like anything.
fn trust(index: &Index, pair: [PropertyId; 2]) -> f32 {
    pair.iter().map(|&id| index.size(id) / (index.size(id) + HALF_TRUSTED)).product::<f64>() as f32
}

/// Near 1 if the facts of two properties, each given as its overlap with itself, could have been dealt
/// from one. Then two facts share a subject or an object as often across the two as within each.
fn fit_to_one_source([a, b]: [&Overlap; 2], overlap: &Overlap) -> f64 {
    let size = |own: &Overlap| f64::from(own.shared.facts);
    let mean = |of: &dyn Fn(&Overlap) -> f64| (of(a) * of(b)).sqrt();
    // Morisita's index, which unlike a cosine does not fall as samples shrink. The root damps its noise.
    let objects = overlap.object_matches / mean(&|own| own.object_matches - size(own) + size(own).sqrt());
    let surplus = overlap.subject_matches - size(overlap) - mean(&|own| own.subject_matches - size(own));
    let rivalry = surplus.max(0.0) / mean(&|own| own.subject_matches);
    let sampling_error = (1.0 / size(a) + 1.0 / size(b)).sqrt();
    objects.min(1.0) * (1.0 - rivalry) * (1.0 - sampling_error).max(0.0)
}
