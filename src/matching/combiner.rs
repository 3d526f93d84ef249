//! The fitted model that turns evidence into probabilities: multinomial logistic regression, with
//! its weights tied so that a swapped pair gets the mirrored answer.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::decision::Judged;
use super::evidence::{Evidence, Feature};
use crate::alignment::{Ground, LABELS, Reason, Relation};
use crate::model::{Model, Probabilities};
use crate::{Error, Result, files};

const FORMAT: u32 = 2;
const ENGLISH: &str = include_str!("../../models/english/combiner.json");
const MULTILINGUAL: &str = include_str!("../../models/multilingual/combiner.json");

/// For each feature, how much it says that this class is `=`, `<`, `>`, `PartOf`, `HasA` or
/// `Related` to the other. The score of `none` is zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Table(pub BTreeMap<Feature, [f32; 6]>);

impl Table {
    pub fn judge(&self, evidence: &Evidence) -> Probabilities {
        let [from_source, from_target] = evidence.views.each_ref().map(|features| {
            let mut scores = [0.0; 6];
            for (&feature, weights) in &self.0 {
                scores = std::array::from_fn(|relation| scores[relation] + weights[relation] * features[feature]);
            }
            scores
        });
        let score = |relation: Relation| from_source[relation as usize] + from_target[relation.mirrored() as usize];
        Probabilities::softmax(LABELS.map(|label| label.map_or(0.0, score)))
    }

    pub fn judge_all(&self, evidence: &[Evidence]) -> Vec<Probabilities> {
        evidence.par_iter().map(|evidence| self.judge(evidence)).collect()
    }

    pub fn judge_pairs(&self, evidence: &[Evidence]) -> Vec<Judged> {
        evidence.par_iter().map(|evidence| (evidence.pair, self.judge(evidence))).collect()
    }

    /// What each kind of evidence adds to the log odds of a relation, the strongest first.
    pub fn reasons(&self, evidence: &Evidence, relation: Relation) -> Vec<Reason> {
        const NOTEWORTHY: f32 = 0.05;
        let mut totals = BTreeMap::<Ground, f32>::new();
        for (&feature, weights) in &self.0 {
            let Some(ground) = feature.ground() else { continue };
            let ground = if ground == Ground::Wordnet && evidence.by_background { Ground::Background } else { ground };
            let [own, other] = evidence.views.each_ref().map(|features| features[feature] - feature.neutral());
            *totals.entry(ground).or_default() +=
                weights[relation as usize] * own + weights[relation.mirrored() as usize] * other;
        }
        let reasons = totals.into_iter().map(|(ground, weight)| Reason { ground, weight });
        let mut reasons: Vec<_> = reasons.filter(|reason| reason.weight.abs() >= NOTEWORTHY).collect();
        reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        reasons
    }
}

/// The weights of the evidence, in a table for each question that is asked of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Combiner {
    format: u32,
    /// The mix of labels that `isolated` was fitted on.
    pub(crate) usual_mix: [f32; 7],
    /// How does this given pair relate, judged on its own?
    pub(crate) isolated: Table,
    /// How does it relate, given the other pairs?
    pub(crate) refine: Table,
    /// Is this candidate worth the typer's time?
    pub(crate) screen: Table,
    /// How does this candidate relate, now that the typer has read it? Format 1 has none.
    #[serde(default)]
    pub(crate) typed: Table,
    /// Does it belong in the alignment, given the other candidates, and as what?
    pub(crate) search: Table,
}

impl Combiner {
    /// The weights fitted for the built-in English typer.
    pub fn built_in() -> Result<Self> {
        Self::parse(ENGLISH)
    }

    /// The built-in weights that suit a model's embeddings.
    pub fn for_model(model: &Model) -> Result<Self> {
        Self::parse(if model.is_multilingual() { MULTILINGUAL } else { ENGLISH })
    }

    fn parse(json: &str) -> Result<Self> {
        let combiner = serde_json::from_str(json).map(Self::migrated);
        combiner.map_err(|error| Error::Model(format!("the built-in combiner is damaged: {error}")))
    }

    /// Format 1 judged a search's rival candidates as if each were a given pair.
    fn migrated(self) -> Self {
        if self.format < 2 { Self { format: FORMAT, typed: self.isolated.clone(), ..self } } else { self }
    }

    /// Reads what [`Combiner::to_json`] wrote.
    pub fn from_path(path: &Path) -> Result<Self> {
        let combiner: Self = files::read_versioned(path, FORMAT)?;
        if combiner.usual_mix.iter().any(|&share| share <= 0.0) {
            return Err(Error::content(path, None, "every share of usual_mix must be above 0"));
        }
        Ok(combiner.migrated())
    }

    pub(crate) fn unfitted() -> Self {
        let table = Table::default;
        Self {
            format: FORMAT,
            usual_mix: [1.0 / 7.0; 7],
            isolated: table(),
            refine: table(),
            screen: table(),
            typed: table(),
            search: table(),
        }
    }

    /// JSON with each feature's weights on one line.
    pub fn to_json(&self) -> Result<String> {
        let json = serde_json::to_string_pretty(self).map_err(|error| Error::Invalid(error.to_string()))?;
        let mut in_array = false;
        let lines = json.lines().map(|line| {
            let line = if in_array { format!(" {}", line.trim()) } else { line.to_owned() };
            in_array = line.ends_with('[') || in_array && !line.contains(']');
            if in_array { line } else { line + "\n" }
        });
        Ok(lines.collect())
    }
}
