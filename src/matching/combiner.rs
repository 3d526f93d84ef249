//! The fitted model that turns evidence into probabilities: multinomial logistic regression, with
//! its weights tied so that a swapped pair gets the mirrored answer.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::evidence::{Evidence, Feature};
use crate::alignment::{LABELS, Relation};
use crate::model::Probabilities;
use crate::{Error, Result, files};

const FORMAT: u32 = 1;
const BUILT_IN: &str = include_str!("../../models/default/combiner.json");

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
        evidence.iter().map(|evidence| self.judge(evidence)).collect()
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
    /// Does this candidate belong in the alignment, and as what?
    pub(crate) search: Table,
}

impl Combiner {
    /// The weights fitted for the built-in typer.
    pub fn built_in() -> Result<Self> {
        serde_json::from_str(BUILT_IN)
            .map_err(|error| Error::Model(format!("the built-in combiner is damaged: {error}")))
    }

    /// Reads what [`Combiner::to_json`] wrote.
    pub fn from_path(path: &Path) -> Result<Self> {
        let combiner: Self = files::read_versioned(path, FORMAT)?;
        if combiner.usual_mix.iter().any(|&share| share <= 0.0) {
            return Err(Error::content(path, None, "every share of usual_mix must be above 0"));
        }
        Ok(combiner)
    }

    pub(crate) fn unfitted() -> Self {
        let table = Table::default;
        Self {
            format: FORMAT,
            usual_mix: [1.0 / 7.0; 7],
            isolated: table(),
            refine: table(),
            screen: table(),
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
