//! Merging the properties that a curator accepted as one.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::graph::statement::fingerprint;
use super::graph::{Graph, PropertyId, Rewrite};
use super::overlap::Kind;
use super::{groups, tsv};
use crate::Result;

/// For each property of a graph, the one that takes its place.
pub struct Consolidation<'a> {
    graph: &'a Graph,
    /// The most used property that accepted pairs lead to, and whether that runs the other way.
    replacements: Vec<(PropertyId, bool)>,
}

impl<'a> Consolidation<'a> {
    /// Reads accepted pairs: rows of [`Ranking::to_tsv`](super::Ranking::to_tsv), or just two properties a line.
    pub fn from_path(graph: &'a Graph, accepted: impl AsRef<Path>) -> Result<Self> {
        let mut forest: Vec<_> = graph.ids().map(|id| (id, false)).collect();
        tsv::read_pairs(accepted.as_ref(), ["score", "kind"], |pair, [score, kind]| {
            // A list without a header may have its kinds where the scores would be.
            let kind =
                Kind::from_cell(if kind.is_empty() && score.starts_with(char::is_alphabetic) { score } else { kind })?;
            let mut roots = [root(&mut forest, graph.require(pair[0])?), root(&mut forest, graph.require(pair[1])?)];
            roots.sort_by_key(|&(id, _)| groups::precedence(graph, id));
            let is_reversed = roots[0].1 ^ roots[1].1 ^ (kind == Kind::Inverse);
            if roots[0].0 == roots[1].0 && is_reversed {
                return Err(format!(
                    "`{}` and `{}` would be both synonyms and inverses; remove a row",
                    pair[0], pair[1]
                ));
            }
            forest[roots[1].0 as usize] = (roots[0].0, is_reversed);
            Ok(())
        })?;
        Ok(Self { graph, replacements: graph.ids().map(|id| root(&mut forest, id)).collect() })
    }

    /// Each property that goes, with its replacement and whether that is its inverse.
    pub fn replaced(&self) -> impl Iterator<Item = ([PropertyId; 2], bool)> {
        let all = self.graph.ids().zip(&self.replacements).map(|(id, &(kept, is_reversed))| ([id, kept], is_reversed));
        all.filter(|([id, kept], _)| id != kept)
    }

    /// The replacements as `owl:equivalentProperty` and `owl:inverseOf` statements.
    pub fn to_turtle(&self) -> String {
        groups::to_turtle(self.graph, self.replaced())
    }

    /// The graph's file with the replacements made, and each merged fact stated once. A fact whose
    /// object is a literal cannot be turned round, and stays as it is.
    pub fn apply(&self, original: &Path) -> Result<Rewrite<'_>> {
        let merged: FxHashSet<_> = self.replaced().flat_map(|(pair, _)| pair).collect();
        let mut written = FxHashSet::default();
        Rewrite::new(original, move |statement, emit| {
            let Some(id) = self.graph.find(&statement.property()).filter(|id| merged.contains(id)) else {
                return emit(statement);
            };
            let (kept, is_reversed) = self.replacements[id as usize];
            let renamed = statement.clone().with_property(&self.graph[kept].iri);
            let changed = if is_reversed { renamed.reversed().unwrap_or(statement) } else { renamed };
            // 128 bits, since a collision would lose a fact.
            if written.insert([0, 1].map(|salt| fingerprint((salt, &changed)))) {
                emit(changed);
            }
        })
    }
}

/// Follows replacements to their end, and halves the way for the next call.
fn root(forest: &mut [(PropertyId, bool)], mut id: PropertyId) -> (PropertyId, bool) {
    let mut is_reversed = false;
    while forest[id as usize].0 != id {
        let (parent, first_turn) = forest[id as usize];
        let (grandparent, second_turn) = forest[parent as usize];
        forest[id as usize] = (grandparent, first_turn ^ second_turn);
        (id, is_reversed) = (grandparent, is_reversed ^ first_turn ^ second_turn);
    }
    (id, is_reversed)
}
