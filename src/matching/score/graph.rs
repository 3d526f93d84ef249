//! The candidate pairs as a graph. Each pair has two rows, one as seen from each side: row `2 * pair + side`.

use rustc_hash::FxHashMap;

use crate::matching::pairs::{EntityId, Pair, Side};
use crate::matching::task::Task;

/// The kinds of group that a row sends its state to: that of its entity, and those of the three pairs above it.
pub const CHANNELS: usize = 4;
const MOST_PARENTS: usize = 3;

/// Stands for no group.
const NONE: u32 = u32::MAX;

pub struct Graph {
    /// For each row, its group in each channel. In the first that is its entity's number. In the others it is the
    /// row of (parent, partner), of (entity, partner's parent) and of (parent, partner's parent), if that is a candidate.
    groups: Vec<[u32; CHANNELS]>,
    /// For each channel, the pool of each group. Most groups have no members, and no pool.
    pools: [Vec<u32>; CHANNELS],
    pub pool_counts: [usize; CHANNELS],
}

impl Graph {
    pub fn of_groups(groups: impl Iterator<Item = [Option<u32>; CHANNELS]>) -> Self {
        let groups: Vec<_> = groups.map(|groups| groups.map(|group| group.unwrap_or(NONE))).collect();
        let (mut pools, mut pool_counts) = ([(); CHANNELS].map(|()| vec![NONE; groups.len()]), [0; CHANNELS]);
        for (channel, &group) in groups.iter().flat_map(|groups| groups.iter().enumerate()) {
            if let Some(pool @ &mut NONE) = pools[channel].get_mut(group as usize) {
                *pool = pool_counts[channel] as u32;
                pool_counts[channel] += 1;
            }
        }
        Self { groups, pools, pool_counts }
    }

    /// A graph in which no pair knows of another.
    pub fn unlinked(pairs: usize) -> Self {
        Self::of_groups(std::iter::repeat_n([None; CHANNELS], 2 * pairs))
    }

    pub fn new(task: &Task, pairs: &[Pair]) -> Self {
        let positions: FxHashMap<Pair, u32> = pairs.iter().copied().zip(0..).collect();
        // A whole serves where no parent's pair is a candidate.
        let parents = |side: Side, id: EntityId| {
            let class = &task.indexes[side].ontology[id];
            class.parents.iter().take(MOST_PARENTS).chain(class.wholes.first()).copied()
        };
        let (mut entities, mut groups) = (FxHashMap::default(), Vec::with_capacity(2 * pairs.len()));
        for &pair @ [source, target] in pairs {
            let above = Side::BOTH.map(|side| {
                parents(side, pair[side]).find_map(|parent| positions.get(&side.pair(parent, pair[side.other()])))
            });
            let both = parents(Side::Source, source)
                .find_map(|a| parents(Side::Target, target).find_map(|b| positions.get(&[a, b])));
            for side in Side::BOTH {
                let next = entities.len() as u32;
                let entity = *entities.entry((side, pair[side])).or_insert(next);
                let [own, other, both] = [above[side], above[side.other()], both]
                    .map(|found| found.map(|position| 2 * position + side as u32));
                // The terms of a list do not meet in a class that they share.
                groups.push([(side == Side::Source || !task.is_list()).then_some(entity), own, other, both]);
            }
        }
        Self::of_groups(groups.into_iter())
    }

    pub fn rows(&self) -> usize {
        self.groups.len()
    }

    #[inline]
    pub fn group(&self, row: usize, channel: usize) -> Option<usize> {
        Some(self.groups[row][channel]).filter(|&group| group != NONE).map(|group| group as usize)
    }

    #[inline]
    pub fn pool(&self, channel: usize, group: usize) -> Option<usize> {
        Some(self.pools[channel][group]).filter(|&pool| pool != NONE).map(|pool| pool as usize)
    }
}
