//! What the page's script is given. `web/data.js` declares the same types.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::alignment::{Provenance, fingerprint};
use crate::evaluation::Scores;
use crate::matching::Verdict;

const TEMPLATE: &str = include_str!("web/page.html");
const STYLE: &str = include_str!("web/page.css");
const SCRIPT: &str = concat!(
    include_str!("web/data.js"),
    include_str!("web/elements.js"),
    include_str!("web/list.js"),
    include_str!("web/review.js"),
    include_str!("web/save.js"),
    include_str!("web/table.js"),
    include_str!("web/details.js"),
    include_str!("web/finder.js"),
    include_str!("web/sources.js"),
    include_str!("web/candidates.js"),
    include_str!("web/tree.js"),
    include_str!("web/hierarchies.js"),
    include_str!("web/unmatched.js"),
    include_str!("web/scores.js"),
    include_str!("web/main.js"),
);

#[derive(Default, Serialize)]
pub struct Page<'a> {
    /// A source and a target, or the one graph whose properties are both ends of each pair.
    pub sides: Vec<Side<'a>>,
    pub relations: Vec<Choice>,
    pub pairs: Vec<Pair<'a>>,
    /// What the pairs' reasons say.
    pub phrases: Vec<&'static str>,
    /// What a saved alignment begins with. Synonyms have none.
    pub metadata: Option<String>,
    /// The columns of SSSOM that the pairs' earlier rows have.
    pub columns: Vec<&'static str>,
    pub scores: Option<Scores>,
    /// The source's classes to review, if they have candidates.
    pub sources: Vec<Source>,
    /// The position of the target's entity that stands for "nothing fits".
    pub nothing: Option<usize>,
    /// The command that takes the saved decisions.
    pub command: &'static str,
}

#[derive(Serialize)]
pub struct Source {
    pub entity: usize,
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct Side<'a> {
    pub name: &'a str,
    pub entities: Vec<Entity<'a>>,
}

#[derive(Default, Serialize)]
pub struct Entity<'a> {
    pub iri: &'a str,
    pub name: String,
    /// SSSOM's word for it. An IRI that its ontology lacks has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curie: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub facts: &'a [[String; 2]],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<&'a str>,
    /// Whether the restriction of a mapping rules it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub barred: bool,
}

/// A relation that a pair has, or that a reviewer can give it.
#[derive(Serialize)]
pub struct Choice {
    pub symbol: String,
    /// What stands between the two names in a sentence.
    pub words: &'static str,
    /// What a saved row says.
    pub predicate: String,
}

#[derive(Default, Serialize)]
pub struct Pair<'a> {
    /// Positions among each side's entities.
    pub ends: [usize; 2],
    /// A position among the page's relations.
    pub relation: usize,
    /// A pair that only the reference has, or that is rejected, has none.
    pub confidence: Option<f32>,
    /// Whether it is only a candidate, which the result does not state.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spare: bool,
    /// Positions among the page's phrases, each with its weight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<(usize, f32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<&'a [String; 2]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub counts: &'a [(String, usize)],
    #[serde(skip)]
    pub provenance: &'a [Provenance],
    /// The same as cells, to be saved again if the decision stands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<BTreeMap<&'static str, String>>,
    /// Whether the input alignment accepts or rejects it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<super::outcome::Outcome>,
    /// The reference's relation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<usize>,
}

impl Page<'_> {
    pub fn to_html(&self) -> String {
        // With no `<` in it, no label can end the script element or open a comment.
        let data = serde_json::to_string(self).unwrap_or_default().replace('<', "\\u003c");
        // The data goes in last, since it may hold anything that looks like a slot.
        TEMPLATE
            .replacen("/* style */", STYLE, 1)
            .replacen("/* script */", SCRIPT, 1)
            .replacen("{fingerprint}", &fingerprint(data.as_bytes()), 1)
            .replacen("{data}", &data, 1)
    }
}
