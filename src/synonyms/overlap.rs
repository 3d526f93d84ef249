//! What two properties have in common, counted exactly.

use rayon::prelude::*;

use super::graph::{Fact, Graph, NodeId, PropertyId};
use super::sparse::{Cell, Matrix, Tally, counted};
use crate::{Error, Result};

/// The work of counting is the sum, over the nodes, of the pairs of properties that are compared there.
const MOST_WORK: u64 = 50_000_000_000;
/// At a node with more properties than this, each is compared only with a run of [`RUN`] of them.
const HUB: usize = 2048;
const RUN: usize = 256;
/// Under a half, so that a random half of a property is still a duplicate of another random half.
const DUPLICATE_SHARE: f64 = 0.4;
/// Lower still, since graphs seldom state both directions of a fact.
const INVERSE_SHARE: f64 = 0.3;

/// How the facts of two properties relate.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::VariantArray,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    /// One meaning, different facts.
    Synonym,
    /// Largely the same facts.
    Duplicate,
    /// Largely the same facts, with subject and object swapped.
    Inverse,
}

impl Kind {
    /// An empty cell means a synonym.
    pub(super) fn from_cell(cell: &str) -> Result<Self, String> {
        let kind = if cell.is_empty() { Ok(Self::Synonym) } else { cell.parse() };
        kind.map_err(|_| format!("the kind `{cell}` is not synonym, duplicate or inverse"))
    }
}

/// How much two properties share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shared {
    /// Pairs of a subject and an object that both have.
    pub facts: u32,
    /// Pairs that one has, and the other has the other way round.
    pub reversed_facts: u32,
    /// Subjects that both have.
    pub subjects: u32,
    /// Objects that both have.
    pub objects: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Overlap {
    pub shared: Shared,
    /// The number of ways to pick a fact of each with one subject.
    pub subject_matches: f64,
    /// The same with one object.
    pub object_matches: f64,
    /// How far the objects of one are the subjects of the other, in each direction.
    pub chains: [f64; 2],
}

/// Properties by columns, and columns by properties.
pub struct Incidence {
    pub by_property: Matrix,
    pub by_column: Matrix,
}

impl Incidence {
    fn new(by_property: Matrix, width: usize) -> Self {
        Self { by_column: by_property.transposed(width), by_property }
    }

    /// The properties of a column that one is compared with. At a hub they are a sample: those nearest to it by name.
    pub fn beside(&self, column: u32, property: PropertyId) -> &[Cell] {
        let cells = self.by_column.row(column);
        if cells.len() <= HUB {
            return cells;
        }
        let start = cells.partition_point(|cell| cell.0 < property).min(cells.len() - 1) / RUN * RUN;
        &cells[start..cells.len().min(start + RUN)]
    }

    /// How often each node stands at one end of each property's facts.
    fn of_nodes(graph: &Graph, end: impl Fn(&Fact) -> NodeId) -> Self {
        let rows = graph.ids().map(|property| counted(graph.facts_of(property).iter().map(&end).collect()));
        Self::new(Matrix::from_rows(rows), graph.node_count())
    }

    /// Two columns, one for each direction, for every pair of nodes that more than one fact links.
    fn of_links(graph: &Graph) -> Self {
        let link = |&Fact { property, subject, object }: &Fact| {
            (subject.min(object), subject.max(object), 2 * property + u32::from(subject > object))
        };
        let mut links: Vec<_> = graph.facts().iter().map(link).collect();
        links.par_sort_unstable();
        let crowded = links.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|run| run.len() > 1);
        let by_column = Matrix::from_rows(crowded.flat_map(|run| {
            [0, 1].map(|direction| run.iter().filter(move |link| link.2 % 2 == direction).map(|link| (link.2 / 2, 1.0)))
        }));
        drop(links);
        Self { by_property: by_column.transposed(graph.properties().len()), by_column }
    }
}

pub struct Index<'a> {
    pub graph: &'a Graph,
    pub subjects: Incidence,
    pub objects: Incidence,
    links: Incidence,
    /// Each property's overlap with itself.
    own: Vec<Overlap>,
}

impl<'a> Index<'a> {
    pub fn new(graph: &'a Graph) -> Result<Self> {
        let links = Incidence::of_links(graph);
        let (subjects, objects) = rayon::join(
            || Incidence::of_nodes(graph, |fact| fact.subject),
            || Incidence::of_nodes(graph, |fact| fact.object),
        );
        let degrees = (0..graph.node_count() as NodeId)
            .map(|node| [&subjects, &objects].map(|side| side.by_column.row(node).len()));
        if let hubs @ 1.. = degrees.clone().flatten().filter(|&degree| degree > HUB).count() {
            log::warn!(
                "{hubs} subjects or objects have over {HUB} properties; at those, only the pairs within runs of {RUN} are counted"
            );
        }
        let compared = |degree: usize| if degree > HUB { RUN } else { degree };
        let work: u64 =
            degrees.map(|[starts, ends]| (starts + ends) as u64 * (compared(starts) + compared(ends)) as u64).sum();
        if work > MOST_WORK {
            return Err(Error::Invalid(format!(
                "properties meet at a subject or an object {work} times, over the limit of {MOST_WORK}; use a part of the graph"
            )));
        }
        let own = graph.ids().into_par_iter().map(|property| {
            let [starts, ends, own_links] = [&subjects, &objects, &links].map(|side| side.by_property.row(property));
            let squares = |cells: &[(u32, f32)]| cells.iter().map(|&(_, count)| f64::from(count).powi(2)).sum();
            let shared = Shared {
                facts: graph[property].fact_count() as u32,
                reversed_facts: 2 * own_links.windows(2).filter(|two| two[0].0 ^ 1 == two[1].0).count() as u32,
                subjects: starts.len() as u32,
                objects: ends.len() as u32,
            };
            Overlap { shared, subject_matches: squares(starts), object_matches: squares(ends), chains: [0.0; 2] }
        });
        Ok(Self { own: own.collect(), graph, subjects, objects, links })
    }

    pub fn own(&self, property: PropertyId) -> &Overlap {
        &self.own[property as usize]
    }

    pub fn size(&self, property: PropertyId) -> f64 {
        self.own(property).shared.facts.into()
    }

    /// Fills `overlaps` with those of one property and each other.
    pub fn count(&self, property: PropertyId, overlaps: &mut Tally<Overlap>) {
        overlaps.clear();
        for (end, near, far) in [(0, &self.subjects, &self.objects), (1, &self.objects, &self.subjects)] {
            for &(node, count) in near.by_property.row(property) {
                for &(other, other_count) in near.beside(node, property) {
                    let Overlap { shared, subject_matches, object_matches, .. } = overlaps.at(other);
                    let (nodes, matches) = if end == 0 {
                        (&mut shared.subjects, subject_matches)
                    } else {
                        (&mut shared.objects, object_matches)
                    };
                    *nodes += 1;
                    *matches += f64::from(count) * f64::from(other_count);
                }
                for &(other, other_count) in far.beside(node, property) {
                    overlaps.at(other).chains[end] += f64::from((count * other_count).sqrt());
                }
            }
        }
        for &(link, _) in self.links.by_property.row(property) {
            for &(other, _) in self.links.beside(link, property) {
                overlaps.at(other).shared.facts += 1;
            }
            for &(other, _) in self.links.beside(link ^ 1, property) {
                overlaps.at(other).shared.reversed_facts += 1;
            }
        }
    }

    /// The kind of a pair, and how many facts bear it out.
    pub fn kind(&self, pair: [PropertyId; 2], shared: Shared) -> (Kind, f64) {
        let [first, second] = pair.map(|property| f64::from(self.own(property).shared.reversed_facts));
        // Two parts of one symmetric property mirror each other as often as each mirrors itself.
        let reversed = f64::from(shared.reversed_facts) - (first * second).sqrt();
        let (same, smaller) = (f64::from(shared.facts), self.size(pair[0]).min(self.size(pair[1])));
        if reversed >= INVERSE_SHARE * smaller && reversed > same {
            (Kind::Inverse, reversed)
        } else if same >= DUPLICATE_SHARE * smaller {
            (Kind::Duplicate, same)
        } else {
            (Kind::Synonym, 0.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;

    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::synonyms::seeded())]

        #[test]
        fn the_counts_are_those_of_the_sets(facts in vec((0..6, 0..4, 0..6), 1..60)) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, String::from_iter(facts.iter().map(|(s, p, o)| format!("e{s}\tp{p}\te{o}\n")))).unwrap();
            let graph = Graph::from_path(&file).unwrap();
            let index = Index::new(&graph).unwrap();
            let mut overlaps = Tally::new(graph.properties().len());
            let set = |id: PropertyId, part: fn(i32, i32) -> (i32, i32)| -> BTreeSet<_> {
                facts.iter().filter(|fact| format!("p{}", fact.1) == graph[id].iri).map(|&(s, _, o)| part(s, o)).collect()
            };
            for first in graph.ids() {
                index.count(first, &mut overlaps);
                assert_eq!(overlaps.get(first).shared.reversed_facts, index.own(first).shared.reversed_facts);
                for second in graph.ids().filter(|&second| second != first) {
                    let both = |part| (&set(first, part) & &set(second, part)).len() as u32;
                    let mirrored = &set(first, |s, o| (s, o)) & &set(second, |s, o| (o, s));
                    let expected = Shared {
                        facts: both(|s, o| (s, o)),
                        reversed_facts: mirrored.iter().filter(|(s, o)| s != o).count() as u32,
                        subjects: both(|s, _| (s, 0)),
                        objects: both(|_, o| (0, o)),
                    };
                    assert_eq!(overlaps.get(second).shared, expected);
                }
            }
        }
    }
}
