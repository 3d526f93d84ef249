//! The best pairs of properties by some method, and their forms as text.

use std::fmt::Write;

use rayon::prelude::*;

use super::graph::{Graph, PropertyId};
use super::overlap::{Index, Kind, Overlap, Shared};
use super::sparse::Tally;
use super::statistics::Signals;
use super::{groups, tsv};
use crate::progress;
use crate::report::{SynonymPair, synonyms_page};

const COUNTS: [&str; 6] =
    ["first_facts", "second_facts", "shared_facts", "reversed_facts", "shared_subjects", "shared_objects"];

/// Which pairs to keep.
#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// Those with at least this score.
    Above(f32),
    /// This many of the best, whatever their scores.
    Top(usize),
}

/// Two properties that may mean the same.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The one whose IRI sorts first.
    pub first: PropertyId,
    /// The other.
    pub second: PropertyId,
    /// Higher is surer. Its scale is the method's.
    pub score: f32,
    /// How their facts relate.
    pub kind: Kind,
    /// What they share.
    pub shared: Shared,
    /// What the default method's score is made of.
    pub signals: Option<Signals>,
}

/// Pairs of a graph's properties, best first.
pub struct Ranking<'a> {
    graph: &'a Graph,
    pairs: Vec<Pair>,
}

/// Takes another property, its score, and any signals.
pub(super) type Offer<'a> = &'a mut dyn FnMut(PropertyId, f32, Option<Signals>);

impl<'a> Ranking<'a> {
    /// `score` gets each property with its overlaps, and offers partners. A pair may be offered from both ends.
    pub(super) fn new(
        index: &Index<'a>,
        selection: Selection,
        score: impl Fn(PropertyId, &Tally<Overlap>, Offer) + Sync,
    ) -> Self {
        let graph = index.graph;
        let (mut floor, count) = match selection {
            Selection::Above(threshold) => (threshold, usize::MAX),
            Selection::Top(count) => (f32::NEG_INFINITY, count),
        };
        let bar = progress::start("comparing", graph.properties().len());
        let mut pairs = Vec::new();
        // In rounds, so that the pairs of a large graph are never all held.
        for round in Vec::from_iter(graph.ids()).chunks(256) {
            let found = round.par_iter().map_init(
                || Tally::new(graph.properties().len()),
                |overlaps, &one| {
                    index.count(one, overlaps);
                    let mut found = Vec::new();
                    score(one, overlaps, &mut |other, score, signals| {
                        if score >= floor && other != one {
                            let (first, second, shared) = (one.min(other), one.max(other), overlaps.get(other).shared);
                            let (kind, _) = index.kind([first, second], shared);
                            found.push(Pair { first, second, score, kind, shared, signals });
                        }
                    });
                    found
                },
            );
            pairs.par_extend(found.flatten_iter());
            if pairs.len() / 2 > count {
                keep_best(&mut pairs, count);
                floor = pairs.get(count.saturating_sub(1)).map_or(floor, |last| last.score);
            }
            bar.advance(round.len());
        }
        keep_best(&mut pairs, count);
        Self { graph, pairs }
    }

    /// The graph that the pairs are of.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The pairs, best first.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// A row for each pair under a header: first, second, score, kind, then the evidence.
    pub fn to_tsv(&self) -> String {
        let mut text = format!("first\tsecond\tscore\tkind\t{}\tfirst_examples\tsecond_examples", COUNTS.join("\t"));
        if self.pairs.iter().any(|pair| pair.signals.is_some()) {
            text.extend(Signals::default().named().iter().flat_map(|(name, _)| ["\t", name]));
        }
        let described = self.graph.properties().iter().map(|property| {
            let examples: Vec<_> = property.examples.iter().map(|ends| ends.join(" > ")).collect();
            (tsv::guarded(&property.iri), tsv::guarded(&examples.join(" | ")).into_owned())
        });
        let described: Vec<_> = described.collect();
        for pair @ Pair { score, kind, signals, .. } in &self.pairs {
            let [first, second] = [pair.first, pair.second].map(|id| &described[id as usize]);
            let _ = write!(text, "\n{}\t{}\t{score:.5}\t{kind}", first.0, second.0);
            let _ = self.counts(pair).iter().try_for_each(|count| write!(text, "\t{count}"));
            text.extend(["\t", &first.1, "\t", &second.1]);
            for (_, signal) in signals.iter().flat_map(Signals::named) {
                text.push('\t');
                let _ = signal.map(|signal| write!(text, "{signal:.3}"));
            }
        }
        text + "\n"
    }

    /// The review page, under a name for the graph.
    pub fn to_html(&self, title: &str) -> String {
        let pairs = self.pairs.iter().map(|pair| {
            let [first, second] = [pair.first, pair.second].map(|id| &self.graph[id]);
            let counts = COUNTS.iter().map(|name| name.replace('_', " ")).zip(self.counts(pair));
            SynonymPair {
                first: first.iri.clone(),
                second: second.iri.clone(),
                score: pair.score,
                kind: pair.kind.to_string(),
                counts: counts.collect(),
                facts: [first, second].map(|property| property.examples.clone()),
            }
        });
        synonyms_page(title, &Vec::from_iter(pairs))
    }

    /// In the order of [`COUNTS`].
    fn counts(&self, pair: &Pair) -> [usize; 6] {
        let [first, second] = [pair.first, pair.second].map(|id| self.graph[id].fact_count() as u32);
        let Shared { facts, reversed_facts, subjects, objects } = pair.shared;
        [first, second, facts, reversed_facts, subjects, objects].map(|count| count as usize)
    }

    /// Sets of properties that mean the same, each led by its most used one. Inverses are left out.
    pub fn groups(&self) -> Vec<Vec<PropertyId>> {
        let pairs = self.pairs.iter().filter(|pair| pair.kind != Kind::Inverse);
        groups::cluster(self.graph, pairs.map(|pair| [pair.first, pair.second]))
    }

    /// [`Ranking::groups`], a row for each property.
    pub fn groups_to_tsv(&self) -> String {
        let rows = self.groups().into_iter().zip(1..).flat_map(|(group, number)| {
            let members = group.into_iter().map(|id| &self.graph[id]);
            members.map(move |member| format!("{number}\t{}\t{}\n", tsv::guarded(&member.iri), member.fact_count()))
        });
        format!("group\tproperty\tfacts\n{}", String::from_iter(rows))
    }

    /// Each pair as an `owl:equivalentProperty` or `owl:inverseOf` statement.
    pub fn to_turtle(&self) -> String {
        groups::to_turtle(
            self.graph,
            self.pairs.iter().map(|pair| ([pair.first, pair.second], pair.kind == Kind::Inverse)),
        )
    }
}

fn keep_best(pairs: &mut Vec<Pair>, count: usize) {
    let ends = |pair: &Pair| (pair.first, pair.second);
    pairs.par_sort_unstable_by(|a, b| ends(a).cmp(&ends(b)).then(b.score.total_cmp(&a.score)));
    pairs.dedup_by_key(|pair| ends(pair));
    pairs.par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(ends(a).cmp(&ends(b))));
    pairs.truncate(count);
}
