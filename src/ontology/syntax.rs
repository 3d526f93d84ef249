//! Which syntax a file is in, by its content.

use crate::files::Text;

/// A way to write an ontology or a graph. [`Syntax::read`] gives its statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// RDF/XML or OWL/XML.
    Xml,
    JsonLd,
    /// Turtle, N-Triples, N-Quads, TriG or N3.
    Turtle,
    Functional,
    Manchester,
    Obo,
    /// OBO Graphs JSON.
    OboGraphs,
    /// Anything else: rows of delimited text.
    Table,
}

impl Syntax {
    /// Judges a text that has just been opened, and consumes none of it.
    pub fn of(text: &Text) -> Self {
        let head = text.ahead().trim_start();
        let mut start = head;
        while start.starts_with('#') {
            start = start.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let line = start.lines().next().unwrap_or_default().trim_end();
        let after_keyword = ["Prefix", "Ontology"].iter().find_map(|keyword| start.strip_prefix(keyword));
        if text.is_sheet {
            Self::Table
        } else if is_xml(head) {
            Self::Xml
        } else if is_json(head) {
            let mut after_key = head.split("\"graphs\"").skip(1).filter_map(|rest| rest.trim_start().strip_prefix(':'));
            if after_key.any(|value| value.trim_start().starts_with('[')) { Self::OboGraphs } else { Self::JsonLd }
        } else if after_keyword.is_some_and(|rest| rest.trim_start().starts_with('(')) {
            Self::Functional
        } else if after_keyword
            .is_some_and(|rest| rest == ":" || rest.starts_with(":\n") || rest.starts_with(':') && line.ends_with('>'))
        {
            Self::Manchester
        } else if is_turtle(line, start) {
            Self::Turtle
        } else if line.starts_with("format-version:")
            || head.lines().any(|line| matches!(line.split('!').next().unwrap_or(line).trim(), "[Term]" | "[Typedef]"))
        {
            Self::Obo
        } else {
            Self::Table
        }
    }
}

/// Turtle can open with `<` too, but then an IRI follows, not a declaration or a tag.
fn is_xml(head: &str) -> bool {
    let Some(rest) = head.strip_prefix('<') else { return false };
    let tag = rest.split('>').next().unwrap_or_default();
    tag.starts_with(['?', '!']) || tag == "html" || tag.split_whitespace().skip(1).any(|word| word.starts_with("xmlns"))
}

/// TriG can open with `{` too, but no string follows.
fn is_json(head: &str) -> bool {
    let object = head.trim_start_matches(|c: char| c == '[' || c.is_whitespace()).strip_prefix('{');
    object.is_some_and(|members| members.trim_start().starts_with(['"', '}']))
}

/// Judges the first line that is not a comment, and the text from there on.
fn is_turtle(line: &str, start: &str) -> bool {
    let word = line.split([' ', '\t', '<']).next().unwrap_or_default();
    let is_keyword = ["prefix", "prefix:", "base", "graph"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
    let statement = line.split(" #").next().unwrap_or_default().trim_end();
    let is_row =
        line.split('\t').filter(|cell| !cell.is_empty()).count() == 3 && !statement.ends_with(['.', ';', ',', '[']);
    let opens_term = line.starts_with(['<', '[', '(', '{']) && !line.starts_with("[T") || line.starts_with("_:");
    let lacks_prefixes = word.contains(':')
        && !word.ends_with(':')
        && !line.contains('\t')
        && (line.ends_with(" .") || line.ends_with(" ;"));
    line.is_empty()
        || line.starts_with('@') && !is_row
        || (is_keyword || opens_term && !is_row) && start.contains('<')
        || lacks_prefixes
}
