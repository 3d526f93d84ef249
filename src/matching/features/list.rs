//! The features of a list's terms. None depends on another term of the list, unless that is confirmed.

use super::ranks::Ranks;
use super::{Evidence, Feature, confirmed, context, hierarchy};
use crate::matching::pairs::Side;
use crate::matching::retrieve::{Candidate, Candidates, Similarity, Spread};
use crate::matching::task::Task;

/// Measures the candidates of some terms. `block` has all of each term's, sorted by pair.
pub fn measure_terms(task: &Task, candidates: &Candidates, block: &[Candidate]) -> Vec<Evidence> {
    let mut measured = Vec::with_capacity(block.len());
    for of_term in block.chunk_by(|a, b| a.pair[Side::Source] == b.pair[Side::Source]) {
        let ranks = Ranks::among(of_term);
        let best = of_term.iter().map(|candidate| candidate.get(Similarity::Mean)).fold(0.0, f32::max);
        // A candidate's weight halves for about every .05 that it is behind the best.
        let weight = |candidate: &Candidate| (14.0 * (candidate.get(Similarity::Mean) - best)).exp();
        let links = of_term.iter().map(|candidate| (candidate.pair[Side::Target], weight(candidate)));
        let spread = Spread::new(&task.indexes[Side::Target], links);
        for candidate in of_term {
            let mut evidence = Evidence::new(task, candidate);
            let ([term, class], views) = (&mut evidence.views, Side::BOTH.map(|side| task.view(candidate.pair, side)));
            ranks.add(term, candidate);
            context::add_own_links(term, &spread, views[0].partner);
            candidates.confirmed[0].iter().for_each(|decisions| confirmed::add(term, task, decisions, views[0]));
            hierarchy::add_generality(class, task, views[1]);
            class.set([(Feature::HasNamesake, f32::from(views[1].own.namesake.is_some()))]);
            measured.push(evidence);
        }
    }
    measured
}
