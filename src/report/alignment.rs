//! The page for an alignment.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::{Outcome, compare};
use super::page::{Choice, Page, Pair, Side};
use super::side::Entities;
use crate::alignment::sssom::{COLUMNS, Metadata, Prefixes};
use crate::alignment::{Alignment, Correspondence, Predicate, Provenance, Relation};
use crate::evaluation::Scores;
use crate::ontology::Ontology;

/// All that the review page of an alignment shows.
#[derive(Clone, Copy)]
pub struct AlignmentPage<'a> {
    /// What to call the source and the target, such as their files' names.
    pub names: [&'a str; 2],
    /// The source and the target. Empty ones serve, if names from the IRIs will do.
    pub ontologies: [&'a Ontology; 2],
    /// The pairs to review.
    pub alignment: &'a Alignment,
    /// Earlier decisions: its pairs start as accepted, and its rejections as rejected.
    pub decided: Option<&'a Alignment>,
    /// The right answer, to show the errors and the confusion matrix.
    pub reference: Option<&'a Alignment>,
}

impl<'a> AlignmentPage<'a> {
    /// The page. The same input gives the same bytes.
    pub fn to_html(&self) -> String {
        let mut sides = self.ontologies.map(Entities::of);
        let mut relations = Relations::new();
        let mut pairs = self.pairs(&mut sides, &mut relations);
        let iris: Vec<_> = relations.all.iter().map(Predicate::iri).collect();
        let provenance = || pairs.iter().flat_map(|pair| pair.provenance);

        let mut prefixes = Prefixes::default();
        let ends = pairs.iter().flat_map(|pair| [0, 1].map(|side| sides[side].all[pair.ends[side]].iri));
        prefixes.add(ends.chain(iris.iter().map(String::as_str)).chain(provenance().flat_map(Provenance::iris)));
        let metadata = Metadata {
            ontologies: self.ontologies,
            needs_1_1: provenance().any(Provenance::needs_1_1),
            names_tool: false,
        };
        let columns = COLUMNS
            .iter()
            .map(|column| column.name)
            .filter(|name| provenance().any(|row| row.get(name).is_some()))
            .collect();
        for pair in &mut pairs {
            pair.rows = pair.provenance.iter().map(|row| row.cells(&prefixes)).collect();
            for (side, end) in sides.iter_mut().zip(pair.ends) {
                side.all[end].curie = prefixes.curie(side.all[end].iri);
            }
        }
        let choices = relations.all.iter().zip(&iris).map(|(predicate, iri)| Choice {
            symbol: predicate.symbol().into(),
            words: predicate.known().map_or("", words),
            predicate: prefixes.curie(iri).unwrap_or_default(),
        });
        Page {
            sides: self.names.into_iter().zip(sides).map(|(name, side)| Side { name, entities: side.all }).collect(),
            relations: choices.collect(),
            pairs,
            // The page fills in the name of the set.
            metadata: Some(metadata.to_yaml(prefixes, "")),
            columns,
            scores: self
                .reference
                .map(|reference| Scores::new(&self.alignment.without_rejections(), &reference.without_rejections())),
        }
        .to_html()
    }

    fn pairs(&self, sides: &mut [Entities<'a>; 2], relations: &mut Relations) -> Vec<Pair<'a>> {
        let mut ends = |cell: &'a Correspondence| [0, 1].map(|side| sides[side].place(cell.ends()[side]));
        let decided = self.decided.map_or(&[][..], Alignment::correspondences);
        let trusted: FxHashSet<_> = decided.iter().map(Correspondence::identity).collect();
        let mut pairs = Vec::new();
        for compared in compare(self.alignment, self.reference) {
            let (cell, is_found) = (compared.cell, compared.outcome != Some(Outcome::Missed));
            let reasons = cell.reasons.iter().map(|it| (it.ground.description(), rounded(it.weight)));
            pairs.push(Pair {
                ends: ends(cell),
                relation: relations.place(&cell.predicate),
                confidence: is_found.then(|| rounded(cell.confidence)),
                reasons: reasons.collect(),
                accepted: trusted.contains(&cell.identity()).then_some(true),
                provenance: if is_found { &cell.provenance } else { &[] },
                outcome: compared.outcome,
                expected: compared.expected.map(|predicate| relations.place(predicate)),
                ..Pair::default()
            });
        }
        for (cell, rejected) in decided.iter().filter_map(|cell| Some((cell, cell.predicate.rejected()?))) {
            let relation = relations.place(&rejected);
            pairs.push(Pair {
                ends: ends(cell),
                relation,
                accepted: Some(false),
                provenance: &cell.provenance,
                ..Pair::default()
            });
        }
        pairs
    }
}

/// The six relations, then any others that occur.
struct Relations {
    all: Vec<Predicate>,
    places: FxHashMap<Predicate, usize>,
}

impl Relations {
    fn new() -> Self {
        let all = Vec::from(Relation::ALL.map(Predicate::Known));
        Self { places: all.iter().cloned().zip(0..).collect(), all }
    }

    fn place(&mut self, predicate: &Predicate) -> usize {
        *self.places.entry(predicate.clone()).or_insert_with(|| {
            self.all.push(predicate.clone());
            self.all.len() - 1
        })
    }
}

fn words(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "equals",
        Relation::Narrower => "is narrower than",
        Relation::Broader => "is broader than",
        Relation::PartOf => "is part of",
        Relation::HasPart => "has as a part",
        Relation::Cohyponym => "is a sibling of",
    }
}

fn rounded(number: f32) -> f32 {
    (number * 1000.0).round() / 1000.0
}
