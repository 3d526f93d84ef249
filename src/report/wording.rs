//! Relations and evidence in plain words.

use crate::alignment::{Ground, Predicate, Reason, Relation};

/// What stands between two names in a sentence.
pub fn relation(predicate: &Predicate) -> &'static str {
    match predicate.known() {
        Some(Relation::Equal) => "equals",
        Some(Relation::Narrower) => "is narrower than",
        Some(Relation::Broader) => "is broader than",
        Some(Relation::PartOf) => "is part of",
        Some(Relation::HasPart) => "has as a part",
        Some(Relation::Cohyponym) => "is a sibling of",
        None if predicate.is_overlap() => "overlaps with",
        None => "",
    }
}

pub fn reason(reason: &Reason) -> &'static str {
    let [support, doubt] = match reason.ground {
        Ground::Names => ["The wording of the names fits", "The wording of the names does not fit"],
        Ground::Embeddings => ["They are close in meaning", "They are not that close in meaning"],
        Ground::Definitions => ["The definitions agree", "The definitions do not bear it out"],
        Ground::Identifiers => ["A code or a reference links them", "Their codes or references point elsewhere"],
        Ground::Wordnet => ["The dictionary (WordNet) agrees", "The dictionary (WordNet) does not agree"],
        Ground::Classifier => ["The language model reads it this way", "The language model reads it otherwise"],
        Ground::Structure => ["Their places in the hierarchies fit", "Their places in the hierarchies do not fit"],
        Ground::OtherPairs => ["No other candidate does better", "Other candidates compete with it"],
        Ground::Confirmed => ["Rows that you confirmed point here", "Rows that you confirmed point elsewhere"],
        Ground::Background => ["The background ontology links them", "The background ontology does not agree"],
        Ground::Trusted => ["The input alignment states it"; 2],
        Ground::Repair => ["It was weakened from an equivalence, which would contradict the hierarchies"; 2],
    };
    if reason.weight < 0.0 { doubt } else { support }
}
