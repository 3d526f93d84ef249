//! What a correspondence says, and the ways in which tools spell it.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;

use super::Relation;
use crate::curies;

/// Each row has the symbol, the RDF predicate that MELT reads as that symbol, and other spellings.
const SPELLINGS: [(&str, &str, &[&str]); 12] = [
    (
        "=",
        "skos:exactMatch",
        &["≡", "owl:equivalentClass", "owl:equivalentProperty", "owl:sameAs", "EquivRelation", "Equivalence"],
    ),
    (
        "<",
        "skos:broadMatch",
        &["≤", "⊑", "<=", "skos:broader", "rdfs:subClassOf", "rdfs:subPropertyOf", "SubsumedRelation", "SubsumedBy"],
    ),
    (">", "skos:narrowMatch", &["≥", "⊒", ">=", "skos:narrower", "sssom:superClassOf", "SubsumeRelation", "Subsumes"]),
    ("PartOf", "dcterms:isPartOf", &["part-of", "http://purl.obolibrary.org/obo/BFO_0000050"]),
    ("HasA", "dcterms:hasPart", &["has-part", "HasPart", "http://purl.obolibrary.org/obo/BFO_0000051"]),
    ("Related", "skos:relatedMatch", &["cohyponym", "skos:related"]),
    (CLOSE, "skos:closeMatch", &[]),
    ("InstanceOf", "rdf:type", &["InstanceOfRelation"]),
    ("HasInstance", "melt:HasInstanceRelation", &["HasInstanceRelation"]),
    ("%", "melt:IncompatRelation", &["IncompatRelation", "DisjointFrom"]),
    ("~>", "melt:NonTransitiveImplicationRelation", &["NonTransitiveImplicationRelation"]),
    (UNKNOWN, "melt:Unknown", &["Unknown", ""]),
];
const CLOSE: &str = "Close";
const OVERLAP: &str = "~";
const UNKNOWN: &str = "?";
/// The Alignment API may name a relation by its Java class.
const JAVA_PACKAGE: &str = "fr.inrialpes.exmo.align.impl.rel.";
/// Gives an IRI to a symbol that no vocabulary has one for.
pub(super) const SYMBOLS: &str = "urn:relata:relation:";
const NEGATION: &str = "not ";

/// The IRI of a CURIE with a known prefix. Any other text stays as it is.
pub(super) fn expand(text: &str) -> Cow<'_, str> {
    curies::expand(text).map_or(text.into(), Cow::Owned)
}

/// What a correspondence says. Files from other tools may hold relations that relata does not predict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Predicate {
    /// One of the six relations.
    Known(Relation),
    /// Any other: a symbol such as `~`, an IRI, or a rejection such as `not =`.
    Other(String),
}

impl Predicate {
    /// The relation, if it is one of the six.
    pub fn known(&self) -> Option<Relation> {
        match self {
            Self::Known(relation) => Some(*relation),
            Self::Other(_) => None,
        }
    }

    /// The text of the `relation` element.
    pub fn symbol(&self) -> &str {
        match self {
            Self::Known(relation) => relation.symbol(),
            Self::Other(symbol) => symbol,
        }
    }

    /// What this denies, if it is a rejection: a row that a reviewer turned down, negated in SSSOM.
    pub fn rejected(&self) -> Option<Self> {
        self.symbol().strip_prefix(NEGATION).map(Self::parse)
    }

    /// Whether it says something definite that none of the six relations says, as `~` and `%` do.
    pub fn is_foreign(&self) -> bool {
        self.known().is_none() && ![CLOSE, UNKNOWN].contains(&self.symbol())
    }

    /// `~`: the two have members in common, and neither contains the other.
    pub fn overlap() -> Self {
        Self::Other(OVERLAP.into())
    }

    /// Whether it is `~`.
    pub fn is_overlap(&self) -> bool {
        self.symbol() == OVERLAP
    }

    pub(crate) fn unknown() -> Self {
        Self::Other(UNKNOWN.into())
    }

    /// Whether it is `?`, which in a reference makes a pair neither right nor wrong.
    pub(crate) fn is_unknown(&self) -> bool {
        self.symbol() == UNKNOWN
    }

    pub(crate) fn negated(&self) -> Self {
        Self::Other(format!("{NEGATION}{}", self.symbol()))
    }

    /// Reads a symbol, a CURIE of a common vocabulary, or an IRI.
    pub(crate) fn parse(text: &str) -> Self {
        if let Some(relation) = Relation::from_symbol(text) {
            return Self::Known(relation);
        }
        let text = match text.strip_prefix(SYMBOLS) {
            Some(escaped) => percent_decode_str(escaped).decode_utf8_lossy(),
            None => expand(text.strip_prefix(JAVA_PACKAGE).unwrap_or(text)),
        };
        Self::spelt(&text).unwrap_or_else(|| Self::Other(text.into()))
    }

    /// The predicate that a symbol or an IRI stands for, if it is a known spelling.
    pub(super) fn spelt(text: &str) -> Option<Self> {
        static SYMBOL_OF: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
            let spellings = SPELLINGS.iter().flat_map(|(symbol, predicate, others)| {
                [symbol, predicate]
                    .into_iter()
                    .chain(*others)
                    .map(|spelling| (expand(spelling).to_ascii_lowercase(), *symbol))
            });
            spellings.collect()
        });
        let symbol = *SYMBOL_OF.get(&text.to_ascii_lowercase())?;
        Some(Relation::from_symbol(symbol).map_or_else(|| Self::Other(symbol.into()), Self::Known))
    }

    /// The predicate of a mapping, which holds between entities of any kind.
    pub(crate) fn iri(&self) -> String {
        let symbol = if self.is_overlap() { CLOSE } else { self.symbol() };
        match SPELLINGS.iter().find(|row| row.0 == symbol) {
            Some((_, predicate, _)) => expand(predicate).into(),
            None if oxrdf::NamedNodeRef::new(symbol).is_ok() => symbol.into(),
            None => format!("{SYMBOLS}{}", utf8_percent_encode(symbol, NON_ALPHANUMERIC)),
        }
    }
}
