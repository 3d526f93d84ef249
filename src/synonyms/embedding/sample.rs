//! A smaller graph that still has every property.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::synonyms::graph::Fact;
use crate::training::Random;

/// Draws subjects with all their facts, passing over those whose properties all have their quota.
/// The quota is the highest that keeps the sample within `most` facts, but at least one.
pub fn sample(mut facts: Vec<Fact>, property_count: usize, most: usize, random: &mut Random) -> Vec<Fact> {
    if facts.len() <= most {
        return facts;
    }
    facts.par_sort_unstable_by_key(|fact| (fact.subject, fact.property, fact.object));
    let mut subjects: Vec<_> = facts.chunk_by(|a, b| a.subject == b.subject).collect();
    subjects.shuffle(random);
    let draw = |quota: usize| {
        let mut counts = vec![0; property_count];
        subjects.iter().copied().filter(move |facts| {
            let is_wanted = facts.iter().any(|fact| counts[fact.property as usize] < quota);
            facts.iter().filter(|_| is_wanted).for_each(|fact| counts[fact.property as usize] += 1);
            is_wanted
        })
    };
    let (mut fits, mut too_many) = (1, most + 1);
    while too_many - fits > 1 {
        let quota = fits.midpoint(too_many);
        *(if draw(quota).map(<[_]>::len).sum::<usize>() <= most { &mut fits } else { &mut too_many }) = quota;
    }
    draw(fits).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use rand::SeedableRng;

    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::synonyms::seeded())]

        #[test]
        fn a_sample_has_every_property_and_whole_subjects(facts in btree_set((0..40u32, 0..200u32), 300..400), most in 60..200usize) {
            // Property 0 is common, and the others are rare.
            let facts = Vec::from_iter(facts.into_iter().map(|(object, subject)| Fact { property: object.saturating_sub(35), subject, object }));
            let drawn = sample(facts.clone(), 5, most, &mut Random::seed_from_u64(0));
            let set = |facts: &[Fact], part: fn(&Fact) -> u32| BTreeSet::from_iter(facts.iter().map(part));
            assert!((most / 2..=most).contains(&drawn.len()), "{}", drawn.len());
            assert_eq!(set(&drawn, |fact| fact.property), set(&facts, |fact| fact.property));
            let subjects = set(&drawn, |fact| fact.subject);
            assert_eq!(facts.iter().filter(|fact| subjects.contains(&fact.subject)).count(), drawn.len());
        }
    }
}
