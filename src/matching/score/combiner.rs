//! The fitted networks, and their file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Network;
use super::network::RELATIONS;
use crate::matching::features::{Column, Feature};
use crate::model::{Model, Probabilities};
use crate::{Error, Result, files};

const FORMAT: u32 = 3;
/// Log odds that rule a relation out.
const NEVER: f32 = -20.0;
const ENGLISH: &[u8] = include_bytes!("../../../models/english/combiner.json.gz");
const MULTILINGUAL: &[u8] = include_bytes!("../../../models/multilingual/combiner.json.gz");

/// What a network is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    /// Which candidates are worth keeping?
    Screen,
    /// How does a candidate relate, now that the classifier has read the doubtful ones?
    Typed,
    /// Does it belong in the alignment, given where all the others went, and as what?
    Search,
    /// How does a given pair relate, judged on its own?
    Isolated,
    /// How does it relate, given the other given pairs?
    Refine,
    /// How does a candidate relate to a term of a list, whatever the other terms are?
    List,
    /// Do the two classes of a scored pair only overlap? The output for siblings stands for that.
    Overlap,
    /// The same as `Search`, where each source is to get a place, and may have a terse name that its description explains.
    Place,
}

/// The weights of the evidence: a network for each question that is asked of it.
#[derive(Clone, Debug, Serialize)]
pub struct Combiner {
    format: u32,
    /// The mix of labels that `isolated` was fitted on.
    pub(crate) usual_mix: [f32; 7],
    isolated: Network,
    refine: Network,
    screen: Network,
    typed: Network,
    search: Network,
    list: Network,
    overlap: Network,
    place: Network,
}

/// A combiner in any format.
#[derive(Deserialize)]
struct Stored<N> {
    usual_mix: [f32; 7],
    isolated: N,
    refine: N,
    screen: N,
    /// Format 1 has none, and judged a search's candidates as if each were a given pair.
    typed: Option<N>,
    search: N,
    /// Without one, the pre-ranking judges the terms of a list.
    list: Option<N>,
    /// Without one, no pair overlaps.
    overlap: Option<N>,
    /// Without one, the search's network serves.
    place: Option<N>,
}

/// What formats 1 and 2 have in place of a network: each feature's weights for the six relations.
#[derive(Clone, Deserialize)]
struct Table(BTreeMap<Column, [f32; RELATIONS]>);

impl From<Table> for Network {
    fn from(mut table: Table) -> Self {
        table.0.entry(Column::Feature(Feature::Bias)).or_default();
        Self::linear(table.0)
    }
}

impl<N: Clone + Into<Network>> From<Stored<N>> for Combiner {
    fn from(Stored { usual_mix, isolated, refine, screen, typed, search, list, overlap, place }: Stored<N>) -> Self {
        let (typed, list) = (typed.unwrap_or_else(|| isolated.clone()), list.unwrap_or_else(|| screen.clone()));
        let place = place.unwrap_or_else(|| search.clone());
        let [isolated, refine, screen, typed, search, list, place] =
            [isolated, refine, screen, typed, search, list, place].map(Into::into);
        let never = || Network::linear([(Column::Feature(Feature::Bias), [NEVER; RELATIONS])]);
        let overlap = overlap.map_or_else(never, Into::into);
        Self { format: FORMAT, usual_mix, isolated, refine, screen, typed, search, list, overlap, place }
    }
}

/// No reference that may be fitted on has enough properties, so their log odds are set by reasoning: the same name
/// suffices unless the domains and ranges differ, and a like name needs both to agree. Each view adds half.
static PROPERTIES: LazyLock<Network> = LazyLock::new(|| {
    let alike = [
        (Feature::PropertyName, 5.5),
        (Feature::StatedMatch, 8.0),
        (Feature::SameEnds, 1.25),
        (Feature::NestedEnds, -0.5),
        (Feature::UnrelatedEnds, -2.5),
        (Feature::Inverted, -4.0),
        (Feature::Opposites, NEVER),
        (Feature::OtherDesignator, NEVER),
        (Feature::OtherPropertyKind, NEVER),
    ];
    let rows = alike.map(|(feature, odds)| (feature, [odds / 2.0, odds / 2.0, odds / 2.0, 0.0, 0.0, 0.0]));
    let others = [
        (Feature::Bias, [-2.55, -2.55 + NEVER, -2.55, NEVER, NEVER, NEVER]),
        (Feature::Subproperty, [NEVER, -NEVER, 0.0, 0.0, 0.0, 0.0]),
    ];
    Network::linear(rows.into_iter().chain(others).map(|(feature, weights)| (Column::Feature(feature), weights)))
});

impl Combiner {
    /// The weights fitted for the built-in English model.
    pub fn built_in() -> Result<Self> {
        Self::unpack(ENGLISH)
    }

    /// The built-in weights that suit a model's embeddings.
    pub fn for_model(model: &Model) -> Result<Self> {
        Self::unpack(if model.is_multilingual() { MULTILINGUAL } else { ENGLISH })
    }

    fn unpack(packed: &[u8]) -> Result<Self> {
        let path = Path::new("the built-in combiner");
        let json = std::io::read_to_string(flate2::read::GzDecoder::new(packed));
        let json = json.map_err(|error| Error::content(path, None, error.to_string()))?;
        Ok(files::parse_json::<Stored<Network>>(&json, path)?.into())
    }

    /// Reads what [`Combiner::to_json`] wrote, in this or an earlier version.
    pub fn from_path(path: &Path) -> Result<Self> {
        let json = &files::read_text(path)?;
        let combiner: Self = match files::format_of(json, path, FORMAT)? {
            FORMAT => files::parse_json::<Stored<Network>>(json, path)?.into(),
            _ => files::parse_json::<Stored<Table>>(json, path)?.into(),
        };
        if combiner.usual_mix.iter().any(|&share| share <= 0.0) {
            return Err(Error::content(path, None, "every share of usual_mix must be above 0"));
        }
        if combiner.screen.shape.rounds > 0 || !combiner.networks().into_iter().all(Network::is_sound) {
            return Err(Error::content(path, None, "a network's weights do not fit its shape"));
        }
        Ok(combiner)
    }

    pub(crate) fn unfitted() -> Self {
        let table = || Table(BTreeMap::new());
        let usual_mix = Probabilities::normalized([1.0; 7]).0;
        let [isolated, refine, screen, search] = [(); 4].map(|()| table());
        Stored { usual_mix, isolated, refine, screen, typed: None, search, list: None, overlap: None, place: None }
            .into()
    }

    /// In the order of the questions.
    fn networks(&self) -> [&Network; 8] {
        [&self.screen, &self.typed, &self.search, &self.isolated, &self.refine, &self.list, &self.overlap, &self.place]
    }

    pub(crate) fn network(&self, question: Question) -> &Network {
        self.networks()[question as usize]
    }

    pub(crate) fn set(&mut self, question: Question, network: Network) {
        let Self { screen, typed, search, isolated, refine, list, overlap, place, .. } = self;
        *[screen, typed, search, isolated, refine, list, overlap, place][question as usize] = network;
    }

    /// The network for pairs of properties, which is the same in every combiner.
    pub(crate) fn for_properties() -> &'static Network {
        &PROPERTIES
    }

    /// The combiner as JSON.
    pub fn to_json(&self) -> Result<String> {
        serde_json::to_string(self).map(|json| json + "\n").map_err(|error| Error::Invalid(error.to_string()))
    }
}
