//! The page for the synonymous properties of one graph.

use super::page::{Choice, Page, Pair, Side};
use super::side::Entities;

const KINDS: [(&str, &str); 3] =
    [("synonym", "means the same as"), ("duplicate", "repeats the facts of"), ("inverse", "is the inverse of")];

/// Two properties of one graph that may mean the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SynonymPair {
    /// A property's IRI.
    pub first: String,
    /// The other's.
    pub second: String,
    /// The higher, the surer.
    pub score: f32,
    /// `synonym`, `duplicate` or `inverse`.
    pub kind: String,
    /// The evidence, such as `("shared facts", 12)`, in the order to show it in.
    pub counts: Vec<(String, usize)>,
    /// A few facts of the first and of the second, each a subject and an object. A property is shown
    /// with those of the first pair that gives it any.
    pub facts: [Vec<[String; 2]>; 2],
}

/// The review page for the pairs of the graph with this name. It saves the accepted ones as TSV.
pub fn synonyms_page(graph: &str, pairs: &[SynonymPair]) -> String {
    let choice = |kind: &str, words| Choice { symbol: kind.into(), words, predicate: kind.into() };
    let mut relations = Vec::from(KINDS.map(|(kind, words)| choice(kind, words)));
    let mut properties = Entities::default();
    let mut rows = Vec::new();
    for pair in pairs {
        let ends = [&pair.first, &pair.second].map(|iri| properties.place(iri));
        for (end, facts) in ends.into_iter().zip(&pair.facts) {
            if properties.all[end].facts.is_empty() {
                properties.all[end].facts = facts;
            }
        }
        let relation = relations.iter().position(|known| known.symbol == pair.kind).unwrap_or_else(|| {
            relations.push(choice(&pair.kind, ""));
            relations.len() - 1
        });
        rows.push(Pair { ends, relation, confidence: Some(pair.score), counts: &pair.counts, ..Pair::default() });
    }
    let sides = vec![Side { name: graph, entities: properties.all }];
    Page { sides, relations, pairs: rows, ..Page::default() }.to_html()
}
