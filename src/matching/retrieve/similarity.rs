//! The similarities of a pair.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::matching::fixed::Fixed;
use crate::matching::index::Term;
use crate::matching::pairs::{Pair, Side};
use crate::matching::task::{CONTRACTED, Task, View};

/// A measure of how alike two entities are, up to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Similarity {
    /// The TF-IDF cosine of the letter trigrams of the closest names.
    Trigrams,
    /// The same of their words.
    Words,
    /// The same of the words of each entity, its parents, its children and its definition.
    ContextWords,
    /// How close each word of the closest names is to a word of the other, by their embeddings.
    AlignedWords,
    /// The cosine of the preferred names' embeddings.
    Name,
    /// The highest such cosine of any two names.
    Synonyms,
    Path,
    Descendants,
    Definition,
    Overall,
    Centred,
    /// The mean of all those.
    Mean,
    Described,
    /// The higher cosine of either's definition with the other's name.
    DefinitionAlone,
}

/// How well the other name covers the words of one name, by their embeddings.
#[derive(Clone, Copy, Default)]
pub struct WordCoverage {
    /// With rare words counting more.
    pub mean: f32,
    pub lowest: f32,
}

#[derive(Clone)]
pub struct Candidate {
    pub pair: Pair,
    names: [u8; 2],
    coverage: [[Fixed; 2]; 2],
    pub similarities: [Fixed; Similarity::COUNT],
}

/// A quick blend of similarities, to rank many neighbours by.
pub fn rough(task: &Task, pair: Pair) -> f32 {
    let View { own, other, .. } = task.view(pair, Side::Source);
    let [first, second] = Side::BOTH.map(|side| &task.tfidf.vectors[side][pair[side]]);
    let (own, other) = (&own.embeddings, &other.embeddings);
    let overall = own.overall.cosine(&other.overall);
    0.25 * overall
        + 0.25 * task.centring.cosine(pair, overall)
        + 0.3 * own.name.cosine(&other.name)
        + 0.2 * first.names[0].words.cosine(&second.names[0].words)
}

fn word_coverage(task: &Task, side: Side, own: &Term, other: &Term) -> WordCoverage {
    let (mut total, mut weights, mut lowest) = (0.0, f32::MIN_POSITIVE, f32::from(!own.tokens.is_empty()));
    for token in &own.tokens {
        let vector = &task.word(side, token).embedding;
        let alike = other.tokens.iter().filter(|other| other.is_negated == token.is_negated);
        let cosines = alike.map(|other| vector.cosine(&task.word(side.other(), other).embedding));
        let best = if other.stems.binary_search(&token.stem).is_ok() { 1.0 } else { cosines.fold(0.0, f32::max) };
        let weight = task.tfidf.rarity(token.stem);
        (total, weights, lowest) = (total + weight * best, weights + weight, lowest.min(best));
    }
    WordCoverage { mean: total / weights, lowest }
}

impl Candidate {
    pub fn new(task: &Task, pair: Pair) -> Self {
        /// Two synonyms stand for a pair only if they are at least this alike.
        const CLOSE: f32 = 0.5;
        let vectors = Side::BOTH.map(|side| &task.tfidf.vectors[side][pair[side]]);
        let (mut closest, mut trigrams, mut words, mut synonyms) = (None, 0.0_f32, 0.0_f32, 0.0_f32);
        for names in task.comparable_names(pair) {
            let ([first, second], [own, other]) =
                (task.terms(pair, names), Side::BOTH.map(|side| &vectors[side].names[names[side]]));
            let (weight, by_words) = (first.weight * second.weight, own.words.cosine(&other.words));
            let by_embedding = first.embedding.cosine(&second.embedding);
            let is_same = first.is_same_as(second);
            // Trigrams cost the most, and two synonyms that share no word are seldom the closest by them.
            let by_trigrams = if by_words > 0.0 || is_same || names.contains(&0) {
                own.trigrams.cosine(&other.trigrams)
            } else {
                0.0
            };
            trigrams = trigrams.max(weight * by_trigrams);
            words = words.max(weight * if is_same { 1.0 } else { by_words });
            synonyms = synonyms.max(if is_same { 1.0 } else { by_embedding });
            let likeness = weight * if is_same { 2.0 } else { (by_words + by_trigrams) / 2.0 };
            match closest {
                Some((best, _)) if likeness <= CLOSE.max(best) => {}
                _ => closest = Some((likeness, names)),
            }
        }
        if task.contractions.contains(&pair) {
            [&mut trigrams, &mut words, &mut synonyms]
                .into_iter()
                .for_each(|similarity| *similarity = similarity.max(CONTRACTED));
        }
        let names = closest.map_or([0, 0], |(_, names)| names);
        let terms = task.terms(pair, names);
        let coverage = Side::BOTH.map(|side| word_coverage(task, side, terms[side], terms[side.other()]));
        let [own, other] = Side::BOTH.map(|side| &task.view(pair, side).own.embeddings);
        let overall = own.overall.cosine(&other.overall);
        let mut similarities = [
            trigrams,
            words,
            vectors[0].context.cosine(&vectors[1].context),
            (coverage[0].mean + coverage[1].mean) / 2.0,
            own.name.cosine(&other.name),
            synonyms,
            own.with_path.cosine(&other.with_path),
            own.with_descendants.cosine(&other.with_descendants),
            own.with_definition.cosine(&other.with_definition),
            overall,
            task.centring.cosine(pair, overall),
            0.0,
            own.described.cosine(&other.described),
            own.definition.cosine(&other.name).max(other.definition.cosine(&own.name)),
        ];
        let mean = Similarity::Mean as usize;
        similarities[mean] = similarities[..mean].iter().sum::<f32>() / mean as f32;
        Self {
            pair,
            names: names.map(|name| name as u8),
            coverage: coverage.map(|WordCoverage { mean, lowest }| [mean.into(), lowest.into()]),
            similarities: similarities.map(Fixed::from),
        }
    }

    /// The positions of the two names that are most alike; the preferred ones if none are.
    pub fn names(&self) -> [usize; 2] {
        self.names.map(usize::from)
    }

    pub fn coverage(&self, side: Side) -> WordCoverage {
        let [mean, lowest] = self.coverage[side].map(Fixed::get);
        WordCoverage { mean, lowest }
    }

    pub fn get(&self, similarity: Similarity) -> f32 {
        self.similarities[similarity as usize].get()
    }
}
