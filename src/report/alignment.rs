//! The page for an alignment.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::{Outcome, compare};
use super::page::{Choice, Page, Pair, Side, Source};
use super::side::Entities;
use super::wording;
use crate::alignment::sssom::{COLUMNS, Metadata, Prefixes};
use crate::alignment::{Alignment, Correspondence, NO_TERM, Predicate, Provenance, Relation};
use crate::evaluation::Scores;
use crate::matching::{Answer, Mapping};
use crate::ontology::{Ontology, SourceRow};
use crate::sets::as_set;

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

/// What a reviewer may choose from.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    /// Each source class's best targets.
    pub mapping: &'a Mapping,
    /// The rows that `map` answered. Without them, the page is that of `match`, and has every class.
    pub rows: Option<&'a [SourceRow]>,
}

impl<'a> AlignmentPage<'a> {
    /// The page. The same input gives the same bytes.
    pub fn to_html(&self) -> String {
        self.to_html_with(Candidates { mapping: &Mapping::default(), rows: None })
    }

    /// The same, with a row for each source class on which to choose among its candidates.
    pub fn to_html_with(&self, Candidates { mapping, rows }: Candidates) -> String {
        let page: AlignmentPage = *self;
        let own = self.ontologies[0].classes().iter().enumerate().filter(|(_, it)| !it.is_borrowed && !it.is_excluded);
        let mut classes = as_set(
            rows.map_or_else(|| own.map(|it| it.0).collect(), |rows| rows.iter().map(|row| row.class).collect()),
        );
        classes.retain(|&class| class < mapping.answers.len());
        let answers: Vec<_> = classes.iter().map(|&class| &mapping.answers[class]).collect();
        let mut maker =
            PairMaker { sides: page.ontologies.map(Entities::of), relations: Relations::new(), phrases: Vec::new() };
        let mut pairs = page.pairs(&mut maker, &answers);
        let PairMaker { mut sides, relations, phrases } = maker;
        let nothing = (!answers.is_empty()).then(|| sides[1].place(NO_TERM));
        nothing.into_iter().for_each(|nothing| sides[1].all[nothing].name = "nothing fits".into());
        sides[1].all.iter_mut().zip(&mapping.allowed).for_each(|(entity, is_allowed)| entity.barred = !is_allowed);
        let iris: Vec<_> = relations.all.iter().map(Predicate::iri).collect();
        let provenance = || pairs.iter().flat_map(|pair| pair.provenance);

        let mut prefixes = Prefixes::default();
        // A reviewer who has candidates can pair any two classes.
        let mut is_named = sides.each_ref().map(|side| vec![nothing.is_some(); side.all.len()]);
        pairs.iter().for_each(|pair| [0, 1].into_iter().for_each(|side| is_named[side][pair.ends[side]] = true));
        let named = sides.iter().zip(&is_named).flat_map(|(side, is_named)| side.all.iter().zip(is_named));
        let ends = named.filter(|(_, is_named)| **is_named).map(|(entity, _)| entity.iri);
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
        }
        for (entity, is_named) in sides.iter_mut().flat_map(|side| &mut side.all).zip(is_named.concat()) {
            entity.curie = is_named.then(|| prefixes.curie(entity.iri)).flatten();
        }
        let choices = relations.all.iter().zip(&iris).map(|(predicate, iri)| Choice {
            symbol: predicate.symbol().into(),
            words: wording::relation(predicate),
            predicate: prefixes.curie(iri).unwrap_or_default(),
        });
        Page {
            sides: self.names.into_iter().zip(sides).map(|(name, side)| Side { name, entities: side.all }).collect(),
            relations: choices.collect(),
            pairs,
            phrases,
            sources: classes
                .into_iter()
                .zip(answers)
                .map(|(entity, answer)| Source { entity, verdict: answer.verdict })
                .collect(),
            nothing,
            command: if rows.is_some() { "map" } else { "match" },
            // The page fills in the name of the set.
            metadata: Some(metadata.to_yaml(prefixes, "")),
            columns,
            scores: self
                .reference
                .map(|reference| Scores::new(&self.alignment.without_rejections(), &reference.without_rejections())),
        }
        .to_html()
    }

    /// The result's pairs, then the input alignment's other decisions, then the other candidates.
    fn pairs(&self, maker: &mut PairMaker<'a>, answers: &[&'a Answer]) -> Vec<Pair<'a>> {
        let decided = self.decided.map_or(&[][..], Alignment::correspondences);
        let trusted: FxHashSet<_> = decided.iter().map(Correspondence::identity).collect();
        let mut pairs = Vec::new();
        for compared in compare(self.alignment, self.reference) {
            let (cell, is_found) = (compared.cell, compared.outcome != Some(Outcome::Missed));
            pairs.push(Pair {
                confidence: is_found.then(|| rounded(cell.confidence)),
                accepted: trusted.contains(&cell.identity()).then_some(true),
                provenance: if is_found { &cell.provenance } else { &[] },
                outcome: compared.outcome,
                expected: compared.expected.map(|predicate| maker.relations.place(predicate)),
                ..maker.pair(cell, &cell.predicate)
            });
        }
        for cell in decided.iter().filter(|cell| !cell.is_stated()) {
            let rejected = cell.predicate.rejected();
            let pair = maker.pair(cell, rejected.as_ref().unwrap_or(&cell.predicate));
            pairs.push(Pair { accepted: Some(rejected.is_none()), provenance: &cell.provenance, ..pair });
        }
        let known: FxHashSet<_> = pairs.iter().map(|pair| pair.ends).collect();
        let spare = answers.iter().flat_map(|answer| &answer.candidates).map(|cell| Pair {
            confidence: Some(rounded(cell.confidence)),
            spare: true,
            ..maker.pair(cell, &cell.predicate)
        });
        pairs.extend(spare.filter(|pair| !known.contains(&pair.ends)));
        pairs
    }
}

/// Gives what a pair names its place in the page's lists.
struct PairMaker<'a> {
    sides: [Entities<'a>; 2],
    relations: Relations,
    phrases: Vec<&'static str>,
}

impl<'a> PairMaker<'a> {
    fn pair(&mut self, cell: &'a Correspondence, predicate: &Predicate) -> Pair<'a> {
        let reasons = cell.reasons.iter().map(|reason| {
            let phrase = wording::reason(reason);
            let known = self.phrases.iter().position(|&known| known == phrase).unwrap_or(self.phrases.len());
            self.phrases.extend((known == self.phrases.len()).then_some(phrase));
            (known, (reason.weight * 100.0).round() / 100.0)
        });
        Pair {
            reasons: reasons.collect(),
            ends: [0, 1].map(|side| self.sides[side].place(cell.ends()[side])),
            relation: self.relations.place(predicate),
            names: cell.names.as_deref(),
            ..Pair::default()
        }
    }
}

/// The six relations and the overlap, then any others that occur.
struct Relations {
    all: Vec<Predicate>,
    places: FxHashMap<Predicate, usize>,
}

impl Relations {
    fn new() -> Self {
        let all = Vec::from_iter(Relation::ALL.map(Predicate::Known).into_iter().chain([Predicate::overlap()]));
        Self { places: all.iter().cloned().zip(0..).collect(), all }
    }

    fn place(&mut self, predicate: &Predicate) -> usize {
        *self.places.entry(predicate.clone()).or_insert_with(|| {
            self.all.push(predicate.clone());
            self.all.len() - 1
        })
    }
}

fn rounded(number: f32) -> f32 {
    (number * 1000.0).round() / 1000.0
}
