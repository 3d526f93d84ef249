//! Finding and typing correspondences: candidates, evidence, screening, decision and repair.

mod background;
mod candidates;
pub(crate) mod combiner;
mod decision;
pub(crate) mod evidence;
mod grain;
mod lexical;
mod lexicon;
mod matcher;
mod properties;
mod refine;
mod repair;
pub(crate) mod screening;
mod statement;
pub(crate) mod task;
mod terms;
mod thesaurus;

pub use combiner::Combiner;
pub use decision::RelationKind;
pub use grain::Homes;
pub use matcher::{Matcher, Recall};
pub use refine::Refinement;

fn dump(task: &task::Task, judged: &[decision::Judged], name: &str) {
    if let Ok(path) = std::env::var("DUMP") {
        let sides = task.sides.each_ref().map(|side| {
            side.ontology.classes().iter().map(|c| serde_json::json!([c.iri, c.name(), c.parents])).collect::<Vec<_>>()
        });
        let judged: Vec<_> = judged.iter().map(|(p, j)| (p, j.0)).collect();
        std::fs::write(format!("{path}.{name}"), serde_json::json!([sides, judged]).to_string()).unwrap();
    }
}
