//! What a column's title says of it.

use crate::ontology::normalize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Id,
    ParentId,
    Parent,
    Label,
    Synonyms,
    Path,
    /// How deep the row is, as a number.
    Depth,
    /// One level of the path. Those of one stem are ordered by rank: `Category`, `Subcategory 1`, `Subcategory 2`.
    Level {
        stem: String,
        rank: (usize, u32),
    },
    /// A description, definition or comment.
    Note,
    Unknown,
    /// The user has named other columns.
    Ignored,
}

const IDS: &[&str] = &["id", "ids", "code", "key", "identifier", "iri", "uri", "gid", "notation", "nr"];
const LABELS: &[&str] = &["name", "label", "title", "term", "child", "concept", "bezeichnung"];
const PARENTS: &[&str] = &["parent", "parents", "broader", "superclass", "oberkategorie"];
const PATHS: &[&str] = &["path", "breadcrumb", "breadcrumbs", "hierarchy", "pfad"];
const SYNONYMS: &[&str] = &["synonym", "synonyms", "alias", "aliases", "alt", "alternative", "synonyme"];
const DEPTHS: &[&str] = &["level", "tier", "depth", "ebene"];
const NUMBERED: &[&str] = &["", "l", "lvl", "cat"];
const RANKS: &[&str] = &[
    "category",
    "categories",
    "department",
    "division",
    "segment",
    "sector",
    "industry",
    "family",
    "class",
    "group",
    "aisle",
    "shelf",
    "section",
    "brick",
    "commodity",
    "topic",
    "kategorie",
    "gruppe",
    "warengruppe",
];
/// Words that may stand before a rank without changing it.
const QUALIFIERS: &[&str] = &["main", "top", "root", "product", "primary", "haupt"];

impl Role {
    pub fn of(title: &str) -> Self {
        const LONGEST: usize = 60;
        if title.len() > LONGEST {
            return Self::Unknown;
        }
        let title = normalize(title);
        let words: Vec<_> = title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let number = title.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
        let ends_with = |list: &[&str]| words.last().is_some_and(|word| list.contains(word));
        let joined = words.concat();
        match &*joined {
            "" => Self::Unknown,
            _ if words.len() > 4 => Self::Unknown,
            "parentid" | "subclassof" | "subtypeof" | "isa" => Self::ParentId,
            _ if has(PARENTS) && has(IDS) => Self::ParentId,
            _ if has(PARENTS) => Self::Parent,
            _ if has(SYNONYMS) => Self::Synonyms,
            _ if ends_with(IDS) => Self::Id,
            _ if ends_with(PATHS) && !has(&["image", "url", "file", "id"]) => Self::Path,
            _ if number.is_none() && DEPTHS.contains(&&*joined) => Self::Depth,
            _ if let Some(level) = level(&words, number) => level,
            _ if has(LABELS) || words.len() == 2 && ends_with(&["category"]) => Self::Label,
            _ if has(&["description", "definition", "comment", "note", "notes"]) => Self::Note,
            _ => Self::Unknown,
        }
    }

    /// Whether this title alone shows a header.
    pub fn stands_alone(&self) -> bool {
        match self {
            Self::Level { stem, .. } => stem.starts_with("categor") || stem == "kategorie",
            role => matches!(role, Self::Id | Self::Path | Self::Label),
        }
    }
}

fn level(words: &[&str], number: Option<u32>) -> Option<Role> {
    let telling = |word: &&&str| !LABELS.contains(word) && !QUALIFIERS.contains(word) && !DEPTHS.contains(word);
    let joined: String = words.iter().filter(telling).copied().collect();
    let joined = joined.replace("unter", "sub");
    let stem = joined.trim_start_matches("sub").trim_start_matches("haupt");
    let has_depth = words.iter().any(|word| DEPTHS.contains(word));
    let is_numbered = number.is_some() && NUMBERED.contains(&stem) && (has_depth || !stem.is_empty());
    (RANKS.contains(&stem) || is_numbered)
        .then(|| Role::Level { stem: stem.into(), rank: (joined.matches("sub").count(), number.unwrap_or(0)) })
}
