//! The closure measure of the TaSeR paper's section 5.3, as MELT computes it.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::score::{Score, Scores};
use crate::alignment::{Alignment, Relation};
use crate::ontology::mentions::Mentions;
use crate::{Error, Result};

/// The closure of a chain has the square of its length in pairs.
const MOST_PAIRS: usize = 50_000_000;

type Node = u32;
type Cell<'a> = (Node, Node, &'a str);

/// The hierarchies of both ontologies, as one graph.
#[derive(Clone, Default)]
pub struct Hierarchies {
    nodes: FxHashMap<String, Node>,
    /// Whether the source, and the target, mentions each node.
    sides: Vec<[bool; 2]>,
    above: Vec<Vec<Node>>,
}

impl Hierarchies {
    /// Reads both ontologies.
    pub fn from_paths(source: &Path, target: &Path) -> Result<Self> {
        let mut graph = Self::default();
        for (side, path) in [source, target].into_iter().enumerate() {
            let Mentions { iris, below } = Mentions::from_path(path)?;
            // A blank node's label holds within its own file only.
            let mut node =
                |name: String| graph.node(&if name.starts_with("_:") { format!("{side}{name}") } else { name });
            let mentioned: Vec<_> = iris.into_iter().map(&mut node).collect();
            let edges: Vec<_> = below.into_iter().map(|ends| ends.map(&mut node)).collect();
            mentioned.iter().chain(edges.as_flattened()).for_each(|&node| graph.sides[node as usize][side] = true);
            edges.into_iter().for_each(|[lower, upper]| graph.above[lower as usize].push(upper));
        }
        Ok(graph)
    }

    fn node(&mut self, name: &str) -> Node {
        *self.nodes.entry(name.into()).or_insert_with(|| {
            self.sides.push([false; 2]);
            self.above.push(Vec::new());
            (self.sides.len() - 1) as Node
        })
    }

    /// The cells of an alignment and all that follow from them. An equivalence yields `=`, `<` and `>`.
    fn close<'a>(&mut self, alignment: &'a Alignment) -> Result<FxHashSet<Cell<'a>>> {
        let [equal, narrower, broader] = [Relation::Equal, Relation::Narrower, Relation::Broader].map(Relation::symbol);
        let cells = alignment.correspondences().iter();
        let mut cells: FxHashSet<Cell> =
            cells.map(|cell| (self.node(&cell.source), self.node(&cell.target), cell.predicate.symbol())).collect();
        let mut above = self.above.clone();
        for &(source, target, symbol) in &cells {
            above[source as usize].extend((symbol == equal || symbol == narrower).then_some(target));
            above[target as usize].extend((symbol == equal || symbol == broader).then_some(source));
        }
        let (mut reached_from, mut pairs) = (vec![Node::MAX; above.len()], 0);
        for start in 0..above.len() as Node {
            if pairs > MOST_PAIRS {
                let advice = "score the alignment without the ontologies";
                return Err(Error::Invalid(format!(
                    "the closure has more than the limit of {MOST_PAIRS} pairs; {advice}"
                )));
            }
            reached_from[start as usize] = start;
            let mut stack = above[start as usize].clone();
            while let Some(node) = stack.pop() {
                if std::mem::replace(&mut reached_from[node as usize], start) != start {
                    stack.extend(&above[node as usize]);
                    pairs += 1;
                    let (lower, upper) = (self.sides[start as usize], self.sides[node as usize]);
                    cells.extend((lower[0] && upper[1]).then_some((start, node, narrower)));
                    cells.extend((lower[1] && upper[0]).then_some((node, start, broader)));
                }
            }
        }
        let mutual = cells
            .iter()
            .filter(|&&(source, target, symbol)| symbol == narrower && cells.contains(&(source, target, broader)));
        let mutual: Vec<_> = mutual.map(|&(source, target, _)| (source, target, equal)).collect();
        cells.extend(mutual);
        Ok(cells)
    }

    /// Scores the closure of one alignment against the closure of the other.
    pub fn score(mut self, system: &Alignment, reference: &Alignment) -> Result<Score> {
        let (system, reference) = (self.close(system)?, self.close(reference)?);
        Ok(Scores::of_cells(&system, &reference).exact)
    }
}
