//! Each similarity beside those of the entity's other candidates. A best partner stands out from the rest
//! whatever the field's usual similarity is.

use strum::{EnumCount, VariantArray};

use super::columns::Aspect;
use super::{Column, Feature, Features};
use crate::matching::fixed::Fixed;
use crate::matching::pairs::Side;
use crate::matching::retrieve::{Candidate, Candidates, Similarity};
use crate::matching::task::Task;

const TOP: usize = 10;

/// The highest similarities among one entity's candidates.
#[derive(Clone, Copy, Default)]
pub struct Ranks {
    /// For each rank, each similarity's value there.
    highest: [[Fixed; Similarity::COUNT]; TOP],
    count: u8,
}

impl Ranks {
    pub fn among(candidates: &[Candidate]) -> Self {
        let mut ranks = Self::default();
        candidates.iter().for_each(|candidate| ranks.count_in(candidate));
        ranks
    }

    /// For each entity of each side.
    pub fn of_all(task: &Task, candidates: &Candidates) -> [Vec<Self>; 2] {
        let mut all = task.per_entity(Self::default());
        for candidate in candidates.all.iter().chain(&candidates.rivals) {
            Side::BOTH.into_iter().for_each(|side| all[side][candidate.pair[side]].count_in(candidate));
        }
        all
    }

    /// One step of an insertion sort, for all similarities at once.
    fn count_in(&mut self, candidate: &Candidate) {
        let (mut carried, count) = (candidate.similarities, usize::from(self.count));
        for row in &mut self.highest[..count] {
            for (held, carried) in row.iter_mut().zip(&mut carried) {
                (*held, *carried) = ((*held).max(*carried), (*held).min(*carried));
            }
        }
        if count < TOP {
            (self.highest[count], self.count) = (carried, self.count + 1);
        }
    }

    fn best(&self, similarity: Similarity) -> f32 {
        self.highest[0][similarity as usize].get()
    }

    /// The mean over some entities of their highest mean similarity.
    pub fn mean_best(all: &[Self]) -> f32 {
        all.iter().map(|ranks| ranks.best(Similarity::Mean)).sum::<f32>() / all.len().max(1) as f32
    }

    pub fn add(&self, features: &mut Features, candidate: &Candidate) {
        let (mut ranks, mut totals) = ([0_i16; Similarity::COUNT], [0.0; Similarity::COUNT]);
        for row in &self.highest[..usize::from(self.count)] {
            for place in 0..Similarity::COUNT {
                ranks[place] += i16::from(row[place] > candidate.similarities[place]);
                totals[place] += row[place].get();
            }
        }
        for ((&similarity, rank), total) in Similarity::VARIANTS.iter().zip(ranks).zip(totals) {
            let value = candidate.get(similarity);
            let aspects = [
                (Aspect::Value, value),
                (Aspect::Lead, value - self.highest[usize::from(rank == 0)][similarity as usize].get()),
                (Aspect::ReciprocalRank, f32::from(rank + 1).recip()),
                (Aspect::Margin, value - total / f32::from(self.count)),
            ];
            aspects.into_iter().for_each(|(aspect, value)| features.put(Column::Relative(similarity, aspect), value));
        }
        let gap = |similarity: Similarity| self.best(similarity) - candidate.get(similarity);
        features.set([(Feature::NameGap, gap(Similarity::Name)), (Feature::PathGap, gap(Similarity::Path))]);
    }
}
