//! The evidence on a pair, and its weights.

/// What the default method knows about a pair. Each signal is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signals {
    /// How far they have the same objects, equally often.
    pub same_objects: f32,
    /// How alike the kinds of their objects are.
    pub object_kinds: f32,
    /// How alike the kinds of their subjects are.
    pub subject_kinds: f32,
    /// How far the objects of one are the subjects of the other.
    pub chain: f32,
    /// How often they give one subject different objects.
    pub clash: f32,
    /// How many other properties have such objects, which makes that likeness cheap.
    pub crowding: f32,
    /// How alike their names are, where both have one.
    pub name: Option<f32>,
    /// How well they would pass for two random parts of one property.
    pub twin: f32,
}

/// The weights of a logistic regression: the bias, then the signals up to `name` in their order.
/// `benches/synonyms_tuning.py` fits them.
const WITHOUT_NAMES: [f32; 8] = [-4.6, 1.8, 7.5, 2.5, -4.5, -4.1, -7.1, 0.0];
const WITH_NAMES: [f32; 8] = [-7.0, 2.4, 4.6, 1.5, -4.4, -2.4, -5.7, 9.3];
/// Unlike names may be in two languages, so they take no more than this off the log odds.
const MOST_NAME_PENALTY: f32 = 1.0;
/// Properties that differ in meaning seldom come this close to being twins.
const TWIN_THRESHOLD: f32 = 0.8;
const TWIN_SLOPE: f32 = 40.0;

impl Signals {
    /// Each signal under the name of its column.
    pub fn named(&self) -> [(&'static str, Option<f32>); 8] {
        [
            ("same_objects", Some(self.same_objects)),
            ("object_kinds", Some(self.object_kinds)),
            ("subject_kinds", Some(self.subject_kinds)),
            ("chain", Some(self.chain)),
            ("clash", Some(self.clash)),
            ("crowding", Some(self.crowding)),
            ("name", self.name),
            ("twin", Some(self.twin)),
        ]
    }

    /// From 0 to 1. Twins need nothing else: random parts of a property may well clash.
    pub(super) fn score(&self) -> f32 {
        let weighed = |[bias, weights @ ..]: [f32; 8]| {
            weights
                .iter()
                .zip(self.named())
                .fold(bias, |sum, (weight, (_, signal))| sum + weight * signal.unwrap_or(0.0))
        };
        let by_facts = weighed(WITHOUT_NAMES);
        let odds = if self.name.is_some() { weighed(WITH_NAMES).max(by_facts - MOST_NAME_PENALTY) } else { by_facts };
        1.0 / (1.0 + (-odds.max(TWIN_SLOPE * (self.twin - TWIN_THRESHOLD))).exp())
    }
}
