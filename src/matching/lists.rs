//! Mapping the terms of a plain list, in batches.

use std::sync::Arc;

use super::index::{Draft, Index, KnownWords, Scope};
use super::mapping::Answering;
use super::pairs::Side;
use super::pipeline::{self, Search};
use super::retrieve::TargetTables;
use super::task::{Task, Tfidf};
use super::{Answer, Matcher};
use crate::Result;
use crate::alignment::Alignment;
use crate::model::cores;
use crate::ontology::{Class, Ontology};
use crate::progress::Bar;

/// The most terms that a core works on at once.
const BATCH: usize = 2048;
/// A shorter list is one batch, which all cores share.
const FEWEST_TO_SPLIT: usize = 512;

/// A target with all that is worked out of it once, however many terms come.
pub(super) struct ListMapper<'a> {
    matcher: &'a Matcher,
    answering: &'a Answering<'a>,
    target: Arc<Index<'a>>,
    tfidf: Tfidf,
    tables: TargetTables,
    words: KnownWords,
}

impl<'a> ListMapper<'a> {
    pub fn new(matcher: &'a Matcher, target: &'a Ontology, answering: &'a Answering) -> Result<Self> {
        let (target, words) = (matcher.index(target, Scope::Whole)?, KnownWords::default());
        words.learn(&target);
        Ok(Self {
            matcher,
            answering,
            tfidf: Tfidf::of_target(&target),
            target,
            tables: TargetTables::default(),
            words,
        })
    }

    /// One for each of the terms' classes.
    pub fn answers(&self, terms: &Ontology, trusted: &Alignment, bar: &Bar) -> Result<Vec<Answer>> {
        let (all, cores) = (terms.classes(), rayon::current_num_threads());
        let confirmed: Vec<_> = trusted.stated().filter_map(|cell| Some(&terms[terms.find(&cell.source)?])).collect();
        let count = all.len().div_ceil(BATCH).next_multiple_of(cores).min(all.len().div_ceil(FEWEST_TO_SPLIT));
        let batches = Vec::from_iter(all.chunks(all.len().div_ceil(count.max(1)).max(1)));
        let answers = cores::map(&batches, |batch| {
            self.of_batch(batch, &confirmed, trusted).inspect(|_| bar.advance(batch.len()))
        });
        Ok(answers?.into_iter().flatten().collect())
    }

    /// Each batch is joined by the confirmed terms.
    fn of_batch(&self, batch: &[Class], confirmed: &[&Class], trusted: &Alignment) -> Result<Vec<Answer>> {
        let classes = batch.iter().chain(confirmed.iter().copied());
        let part = Ontology::of_terms(classes.map(|class| (&*class.iri, class.label())));
        let mut draft = Draft::new(&part, self.matcher.background.as_ref(), Scope::List);
        self.words.lend_to(&mut draft);
        let list = Draft::embed(vec![draft], &self.matcher.embedder)?.swap_remove(0);
        self.words.learn(&list);
        let indexes = [list.into(), self.target.clone()];
        let task = Task::weighted_by(indexes, trusted, |[list, _]| self.tfidf.with_list(list));
        let mut scorer = &self.matcher.combiner;
        let mut evidence = pipeline::search_lists(&[Search::sharing(&task, Some(&self.tables))?], &mut scorer)?;
        pipeline::add_overlaps(&mut evidence, &mut scorer)?;
        let found = self.answering.answers(&task, Side::Source, &evidence[0])?.into_iter().zip(part.classes());
        let is_in_batch = |iri: &String| (&batch[0].iri..=&batch[batch.len() - 1].iri).contains(&iri);
        Ok(found.filter(|(_, class)| is_in_batch(&class.iri)).map(|(answer, _)| answer).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::{MapOptions, Mapping};
    use crate::model::{ENGLISH_MODEL, Engine, Model, Precision};
    use crate::ontology::Source;

    fn mapped(engine: &Engine, count: usize) -> Mapping {
        let words = ["violin", "brass trumpet", "snare drum", "flute"];
        let terms = Vec::from_iter(
            (0..count).map(|number| (format!("urn:{number:04}"), format!("{} {}", words[number % 4], number / 4))),
        );
        let ontology = Ontology::of_terms(terms.iter().map(|(iri, term)| (&**iri, &**term)));
        let target = Ontology::from_path("testcases/instruments/target.rdf").unwrap();
        let matcher = Matcher::new(&Model::load(ENGLISH_MODEL).unwrap(), engine).unwrap();
        matcher
            .map(&Source { is_list: true, ..ontology.into() }, &target, &Alignment::default(), &MapOptions::default())
            .unwrap()
    }

    #[test]
    fn batches_change_no_answer() {
        let [whole, start] = [2 * FEWEST_TO_SPLIT + 1, FEWEST_TO_SPLIT].map(|count| mapped(&Engine::default(), count));
        assert_eq!(whole.answers[..FEWEST_TO_SPLIT], start.answers);
    }

    #[test]
    fn the_operations_for_a_gpu_give_the_same_targets() {
        let [cpu, gpu] = [Precision::F32.into(), Engine::gpu_on_cpu(Precision::F32)].map(|engine| mapped(&engine, 12));
        for (ours, theirs) in cpu.answers.iter().zip(&gpu.answers).map(|(a, b)| (&a.candidates[0], &b.candidates[0])) {
            assert!(ours.target == theirs.target && (ours.confidence - theirs.confidence).abs() < 0.02);
        }
    }
}
