//! Why a correspondence is stated.

/// A kind of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Ground {
    /// The words and spelling of the names.
    Names,
    /// The embeddings of the names.
    Embeddings,
    /// Definitions, scope notes and comments.
    Definitions,
    /// IRIs, notations, cross-references and stated matches.
    Identifiers,
    /// WordNet's synonyms, hypernyms and wholes.
    Wordnet,
    /// The relation classifier's opinion.
    Classifier,
    /// The two hierarchies, and the domains and ranges of properties.
    Structure,
    /// The other pairs: rivals, anchors and the task's mix of relations.
    OtherPairs,
    /// Where the input alignment puts a class's relatives, and classes that are worded like it.
    Confirmed,
    /// The mediating ontology.
    Background,
    /// The input alignment states it.
    Trusted,
    /// Repair weakened it from an equivalence.
    Repair,
}

impl Ground {
    /// A few words for a reader.
    pub fn description(self) -> &'static str {
        match self {
            Self::Names => "names",
            Self::Embeddings => "embeddings",
            Self::Definitions => "definitions",
            Self::Identifiers => "identifiers",
            Self::Wordnet => "WordNet",
            Self::Classifier => "relation classifier",
            Self::Structure => "structure",
            Self::OtherPairs => "other pairs",
            Self::Confirmed => "confirmed pairs",
            Self::Background => "background",
            Self::Trusted => "input alignment",
            Self::Repair => "weakened by repair",
        }
    }
}

/// What one kind of evidence said of a correspondence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reason {
    /// The kind of evidence.
    pub ground: Ground,
    /// How much it added to the log odds of the relation; below zero it spoke against it. It is 0 for
    /// [`Ground::Trusted`] and [`Ground::Repair`], which are not weighed.
    pub weight: f32,
}
