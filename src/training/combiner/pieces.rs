//! A case's pairs, cut into pieces that each serve one step of the descent.

use rustc_hash::FxHashMap;

use super::Lesson;
use super::descent::Recipe;
use super::reference::{Permitted, only};
use crate::alignment::Relation::{Broader, Equal, Narrower};
use crate::matching::features::Evidence;
use crate::matching::index::Index;
use crate::matching::pairs::{EntityId, Side};
use crate::matching::score::Question;
use crate::matching::score::graph::{CHANNELS, Graph};
use crate::sets::as_set;

/// How many of a partner's likeliest pairs come along as its rivals.
const RIVALS: usize = 3;
/// Added to a piece's number of true pairs, so that a pair of a tiny case does not outweigh all others.
const FEWEST_TRUE_PAIRS: f32 = 10.0;

pub struct Piece<'a> {
    pub evidence: Vec<&'a Evidence>,
    /// For each of the first pairs. The others only send messages.
    pub permitted: Vec<Permitted>,
    pub graph: Graph,
    /// The weight of each pair's loss. As in a mean F1, a case counts the same however many true pairs it has.
    pub weight: f32,
}

/// Each entity's place in a depth-first walk, in which relatives lie close together.
fn walk_order(index: &Index) -> Vec<usize> {
    let (mut places, mut next) = (vec![usize::MAX; index.entities.len()], 0..);
    let mut open: Vec<_> = index.ids().chain(index.ids().filter(|&id| index[id].ancestors.is_empty())).collect();
    while let Some(id) = open.pop() {
        if places[id] == usize::MAX {
            places[id] = next.next().unwrap_or_default();
            open.extend(&index.ontology[id].children);
        }
    }
    places
}

/// The pieces that teach anything.
pub fn cut<'a>(lesson: Lesson, evidence: &'a [Evidence], recipe: &Recipe) -> Vec<Piece<'a>> {
    let Lesson { task, reference, .. } = lesson;
    let permitted = |&position: &usize| match &evidence[position] {
        scored if recipe.question == Question::Overlap => reference.overlap(scored.pair),
        candidate if recipe.is_search() => reference.permitted(candidate),
        given => only(reference.label(given.pair)),
    };
    let teaches =
        |position: &usize| [Equal, Narrower, Broader].iter().any(|&relation| !permitted(position)[relation as usize]);
    let is_source_larger = task.indexes[0].entities.len() >= task.indexes[1].entities.len();
    let side = if is_source_larger || task.is_one_way { Side::Source } else { Side::Target };
    let (places, mut positions) = (walk_order(&task.indexes[side]), Vec::from_iter(0..evidence.len()));
    positions.sort_by_key(|&position| places[evidence[position].pair[side]]);
    let passes_messages = recipe.shape.rounds > 0;
    let surroundings = passes_messages.then(|| Surroundings::new(lesson, evidence));
    positions.retain(teaches);
    let size = positions.len().div_ceil(positions.len().div_ceil(recipe.piece_size).max(1)).max(1);
    let true_pairs = positions.iter().filter(|position| !permitted(position)[6]).count();
    let weight = (true_pairs as f32 / positions.len().div_ceil(size).max(1) as f32 + FEWEST_TRUE_PAIRS).recip();
    let pieces = positions.chunks(size).map(|core| {
        let around = surroundings.iter().flat_map(|surroundings| surroundings.of(core, side));
        let evidence: Vec<_> = core.iter().copied().chain(around).map(|position| &evidence[position]).collect();
        let pairs: Vec<_> = evidence.iter().map(|evidence| evidence.pair).collect();
        let graph = if passes_messages { Graph::new(task, &pairs) } else { Graph::unlinked(pairs.len()) };
        Piece { evidence, permitted: core.iter().map(permitted).collect(), graph, weight }
    });
    pieces.collect()
}

/// Finds the pairs whose messages a piece needs most.
struct Surroundings<'a> {
    evidence: &'a [Evidence],
    graph: Graph,
    /// Each entity's pairs, the likeliest first.
    pairs: FxHashMap<(Side, EntityId), Vec<usize>>,
}

impl<'a> Surroundings<'a> {
    fn new(lesson: Lesson, evidence: &'a [Evidence]) -> Self {
        let (mut ranked, mut pairs) = (Vec::from_iter(0..evidence.len()), FxHashMap::<_, Vec<_>>::default());
        ranked.sort_by(|&a, &b| evidence[a].probabilities[None].total_cmp(&evidence[b].probabilities[None]));
        for (position, side) in ranked.into_iter().flat_map(|position| Side::BOTH.map(|side| (position, side))) {
            pairs.entry((side, evidence[position].pair[side])).or_default().push(position);
        }
        Self {
            evidence,
            graph: Graph::new(lesson.task, &Vec::from_iter(evidence.iter().map(|evidence| evidence.pair))),
            pairs,
        }
    }

    /// The likeliest pairs of the entities of `core`, and the pairs above it. It was cut along `side`.
    fn of(&self, core: &[usize], side: Side) -> Vec<usize> {
        let around = core.iter().flat_map(|&position| {
            let pair = self.evidence[position].pair;
            let rivals = [side, side.other()]
                .into_iter()
                .flat_map(move |side| self.pairs[&(side, pair[side])].iter().take(RIVALS));
            rivals
                .copied()
                .chain((1..CHANNELS).filter_map(move |channel| Some(self.graph.group(2 * position, channel)? / 2)))
        });
        let (mut around, core) = (as_set(around.collect()), as_set(core.to_vec()));
        around.retain(|position| core.binary_search(position).is_err());
        around
    }
}
