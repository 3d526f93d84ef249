//! Each similarity beside those of the entity's other candidates. A best partner stands out from the rest
//! whatever the field's usual similarity is.

use strum::{EnumCount, VariantArray};

use super::columns::Aspect;
use super::{Column, Feature, Features};
use crate::matching::pairs::Side;
use crate::matching::retrieve::{Candidate, Candidates, Similarity};
use crate::matching::task::Task;

const TOP: usize = 10;

/// An entity's highest values of one similarity, in descending order.
#[derive(Clone, Copy, Default)]
struct Top {
    values: [f32; TOP],
    count: usize,
}

impl Top {
    fn add(&mut self, value: f32) {
        let place = self.values[..self.count].partition_point(|&higher| higher >= value);
        if place < TOP {
            self.values[place..].rotate_right(1);
            (self.values[place], self.count) = (value, TOP.min(self.count + 1));
        }
    }
}

/// The highest similarities among one entity's candidates.
#[derive(Clone, Copy, Default)]
pub struct Ranks([Top; Similarity::COUNT]);

impl Ranks {
    pub fn among(candidates: &[Candidate]) -> Self {
        let mut ranks = Self::default();
        candidates.iter().for_each(|candidate| ranks.count_in(candidate));
        ranks
    }

    /// For each entity of each side.
    pub fn of_all(task: &Task, candidates: &Candidates) -> [Vec<Self>; 2] {
        let (mut all, candidates) = (task.per_entity(Self::default()), candidates.all.iter().chain(&candidates.rivals));
        for (candidate, side) in candidates.flat_map(|candidate| Side::BOTH.map(|side| (candidate, side))) {
            all[side][candidate.pair[side]].count_in(candidate);
        }
        all
    }

    fn count_in(&mut self, candidate: &Candidate) {
        self.0.iter_mut().zip(Similarity::VARIANTS).for_each(|(top, &similarity)| top.add(candidate[similarity]));
    }

    /// The mean over some entities of their highest mean similarity.
    pub fn mean_best(all: &[Self]) -> f32 {
        all.iter().map(|ranks| ranks.0[Similarity::Mean as usize].values[0]).sum::<f32>() / all.len().max(1) as f32
    }

    pub fn add(&self, features: &mut Features, candidate: &Candidate) {
        let tops = &self.0;
        for (Top { values, count }, &similarity) in tops.iter().zip(Similarity::VARIANTS) {
            let value = candidate[similarity];
            let rank = values[..*count].iter().filter(|&&higher| higher > value).count();
            let aspects = [
                (Aspect::Value, value),
                (Aspect::Lead, value - values[usize::from(rank == 0)]),
                (Aspect::ReciprocalRank, (rank as f32 + 1.0).recip()),
                (Aspect::Margin, value - values.iter().sum::<f32>() / *count as f32),
            ];
            aspects
                .into_iter()
                .for_each(|(aspect, value)| features.0[Column::Relative(similarity, aspect).position()] = value);
        }
        let gap = |similarity: Similarity| tops[similarity as usize].values[0] - candidate[similarity];
        features.set([(Feature::NameGap, gap(Similarity::Name)), (Feature::PathGap, gap(Similarity::Path))]);
    }
}
