//! Features of a pair of properties: their names, and whether their domains and ranges agree under the alignment
//! of the classes.

use super::{Evidence, Feature};
use crate::alignment::Relation;
use crate::matching::index::properties::is_inverted;
use crate::matching::pairs::{Pair, Selected, Side};
use crate::matching::task::Task;
use crate::ontology::{ClassId, Ontology, Property};

const NEAR_ANCESTORS: usize = 16;
const MOST_INVERSES: usize = 4;
/// How much the likeness of two properties' inverses counts for their own.
const BY_INVERSE: f32 = 0.9;
/// The cosine of unrelated names.
const LEAST_COSINE: f32 = 0.3;

/// How the domains, or the ranges, of two properties relate.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Same,
    /// Those of this side are the narrower.
    Nested(Side),
    Unknown,
    Unrelated,
}

/// The two ontologies, and the alignment of their classes.
pub struct Signatures<'a> {
    ontologies: [&'a Ontology; 2],
    /// For each class, those of the other side that the alignment puts at or above it.
    above: [Vec<Vec<ClassId>>; 2],
}

impl<'a> Signatures<'a> {
    pub fn new(ontologies: [&'a Ontology; 2], classes: &[Selected]) -> Self {
        let mut above = ontologies.map(|ontology| vec![Vec::new(); ontology.classes().len()]);
        for (cell, side) in classes.iter().flat_map(|cell| Side::BOTH.map(|side| (cell, side))) {
            if [Relation::Equal, side.relation(Relation::Narrower)].contains(&cell.relation) {
                above[side][cell.pair[side]].push(cell.pair[side.other()]);
            }
        }
        Self { ontologies, above }
    }

    fn properties(&self, pair: Pair) -> [&'a Property; 2] {
        Side::BOTH.map(|side| &self.ontologies[side].properties()[pair[side]])
    }

    /// The pairs of two properties' inverses.
    pub fn inverses(&self, pair: Pair) -> impl Iterator<Item = Pair> + use<'a> {
        let [first, second] = self.properties(pair).map(|property| property.inverses.iter().take(MOST_INVERSES));
        first.flat_map(move |&a| second.clone().map(move |&b| [a, b]))
    }

    fn fit(&self, classes: [&[ClassId]; 2]) -> Fit {
        let at_or_above =
            |side: Side, class| [class].into_iter().chain(self.ontologies[side].ancestors(class).take(NEAR_ANCESTORS));
        let is_under = |side: Side| {
            classes[side].iter().all(|&class| {
                let crossed = at_or_above(side, class).flat_map(|class| &self.above[side][class]);
                crossed
                    .flat_map(|&class| at_or_above(side.other(), class))
                    .any(|class| classes[side.other()].contains(&class))
            })
        };
        match Side::BOTH.map(is_under) {
            _ if classes.iter().any(|classes| classes.is_empty()) => Fit::Unknown,
            [true, true] => Fit::Same,
            [true, false] => Fit::Nested(Side::Source),
            [false, true] => Fit::Nested(Side::Target),
            [false, false] => Fit::Unrelated,
        }
    }

    pub fn add(&self, task: &Task, evidence: &mut Evidence) {
        let (pair, [first, second]) = (evidence.pair, self.properties(evidence.pair));
        let inverses = self.inverses(pair).map(|inverses| BY_INVERSE * likeness(task, inverses));
        let name = inverses.fold(likeness(task, pair), f32::max);
        let fits = [self.fit([&first.domains, &second.domains]), self.fit([&first.ranges, &second.ranges])];
        let shows_direction = !fits.contains(&Fit::Unknown) && first.domains != first.ranges;
        // A data property has no class as its range, so its domain speaks for both.
        let fits =
            if [first, second].iter().any(|property| property.takes_literals == Some(true)) && fits[0] == Fit::Same {
                [Fit::Same; 2]
            } else {
                fits
            };
        let count = |is_counted: fn(&Fit) -> bool| fits.into_iter().filter(is_counted).count() as f32;
        for side in Side::BOTH {
            let view = task.view(pair, side);
            let (long, short) = (view.own.terms.last().unwrap_or(view.own.name()), view.other.name());
            let is_narrower = long.stems.len() > short.stems.len()
                && long.letters.ends_with(&*short.letters)
                && !task.share_name(pair)
                && !fits.contains(&Fit::Nested(side.other()));
            evidence.views[side].set([
                (Feature::PropertyName, name),
                (Feature::Inverted, f32::from(is_inverted(first) != is_inverted(second) && !shows_direction)),
                (Feature::Subproperty, f32::from(is_narrower)),
                (
                    Feature::OtherPropertyKind,
                    f32::from(first.takes_literals.zip(second.takes_literals).is_some_and(|(a, b)| a != b)),
                ),
                (Feature::SameEnds, count(|fit| *fit == Fit::Same)),
                (Feature::NestedEnds, count(|fit| matches!(fit, Fit::Nested(_)))),
                (Feature::UnrelatedEnds, count(|fit| *fit == Fit::Unrelated)),
            ]);
        }
    }
}

/// How alike two properties' names are in their words or their embeddings, from 0 to 1.
fn likeness(task: &Task, pair: Pair) -> f32 {
    let terms = task.comparable_names(pair).map(|names| task.terms(pair, names));
    let words =
        terms.map(|[first, second]| if first.is_same_as(second) { 1.0 } else { first.overlap(second, |_| 1.0) });
    let view = task.view(pair, Side::Source);
    words.fold(
        (view.own.embeddings.name.cosine(&view.other.embeddings.name) - LEAST_COSINE) / (1.0 - LEAST_COSINE),
        f32::max,
    )
}
