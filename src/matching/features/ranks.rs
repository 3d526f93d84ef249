//! Each similarity beside those of the entity's other candidates. A best partner stands out from the rest
//! whatever the field's usual similarity is.

use strum::{EnumCount, VariantArray};

use super::columns::Aspect;
use super::{Column, Feature, Features};
use crate::matching::pairs::Side;
use crate::matching::retrieve::{Candidate, Similarity};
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

pub struct Ranks([Vec<[Top; Similarity::COUNT]>; 2]);

impl Ranks {
    pub fn new(task: &Task, candidates: &[Candidate]) -> Self {
        let mut tops = task.per_entity([Top::default(); Similarity::COUNT]);
        for (candidate, side) in candidates.iter().flat_map(|candidate| Side::BOTH.map(|side| (candidate, side))) {
            let tops = tops[side][candidate.pair[side]].iter_mut().zip(Similarity::VARIANTS);
            tops.for_each(|(top, &similarity)| top.add(candidate[similarity]));
        }
        Self(tops)
    }

    /// The mean over a side's entities of their highest mean similarity.
    pub fn mean_best(&self, side: Side) -> f32 {
        self.0[side].iter().map(|tops| tops[Similarity::Mean as usize].values[0]).sum::<f32>()
            / self.0[side].len().max(1) as f32
    }

    pub fn add(&self, features: &mut Features, candidate: &Candidate, side: Side) {
        let tops = &self.0[side][candidate.pair[side]];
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
