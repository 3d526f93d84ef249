//! What a file says of a class besides its names and links.

/// The kinds of annotation that are evidence for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum AnnotationKind {
    /// A definition or description.
    Definition,
    /// A note on what the class covers.
    ScopeNote,
    /// A comment.
    Comment,
    /// A code in a classification.
    Notation,
    /// A name for something broader than the class.
    BroadSynonym,
    /// A name for something narrower than the class.
    NarrowSynonym,
    /// The IRI or CURIE of an entity that is stated to be equivalent.
    ExactMatch,
    /// The same for a cross-reference or a close match.
    CrossReference,
    /// The same for a broader entity.
    BroadMatch,
    /// The same for a narrower entity.
    NarrowMatch,
}

/// One annotation of a class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Annotation {
    /// What it says.
    pub kind: AnnotationKind,
    /// Whether it is tagged with a language other than English.
    pub is_foreign: bool,
    /// The text, or the IRI.
    pub value: String,
}

impl Annotation {
    /// An annotation in English or in no language.
    pub fn new(kind: AnnotationKind, value: &str) -> Self {
        Self { kind, is_foreign: false, value: value.split_whitespace().collect::<Vec<_>>().join(" ") }
    }
}
