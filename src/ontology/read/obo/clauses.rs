//! OBO's lines to stanzas of tags and values. Real files break the grammar in their dates and cross-references,
//! so a value is only taken apart when it is needed.

use crate::Result;
use crate::files::Text;

/// One line, with those that continue it.
pub struct Clause {
    pub tag: String,
    /// Still escaped, without the trailing modifiers and comment.
    value: String,
    modifiers: String,
}

/// The header, whose kind is empty, or a frame such as `[Term]`.
#[derive(Default)]
pub struct Stanza {
    pub kind: String,
    pub line: usize,
    pub clauses: Vec<Clause>,
}

/// The characters that no backslash escapes, with their offsets.
fn unescaped_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let was_escaped = std::mem::take(&mut is_escaped);
        is_escaped = c == '\\' && !was_escaped;
        !was_escaped && !is_escaped
    })
}

fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    let plain = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|c| if matches!(c, 'n' | 't' | 'W') { ' ' } else { c }),
        c => Some(c),
    });
    plain.collect()
}

/// Whether the text between two braces opens with `name=`. Chemical names hold braces too.
fn is_modifier(text: &str) -> bool {
    let name = text.split_once('=').map_or("", |(name, _)| name.trim());
    name.len() > 1 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-:/.#".contains(c))
}

impl Clause {
    fn new(tag: &str, rest: &str) -> Self {
        let rest = rest.trim();
        // In a name or a comment a quotation mark is a character like any other.
        let (mut has_quotes, mut is_quoted) = (!matches!(tag, "name" | "comment"), false);
        let (mut end, mut brace) = (rest.len(), None);
        for (place, c) in unescaped_characters(rest) {
            let opens_word = || place == 0 || rest[..place].ends_with([' ', '\t']);
            match c {
                '"' if has_quotes => is_quoted = !is_quoted,
                '{' if !is_quoted
                    && brace.is_none()
                    && opens_word()
                    && is_modifier(&rest[place + 1..rest.floor_char_boundary(place + 100)]) =>
                {
                    (brace, has_quotes) = (Some(place), true);
                }
                '!' if !is_quoted && (opens_word() || has_quotes) => {
                    end = place;
                    break;
                }
                _ => {}
            }
        }
        let rest = rest[..end].trim_end();
        let (value, modifiers) = rest.split_at(brace.filter(|_| rest.ends_with('}')).unwrap_or(rest.len()));
        Self { tag: tag.into(), value: value.trim_end().into(), modifiers: modifiers.trim_matches(['{', '}']).into() }
    }

    /// The whole value as a text.
    pub fn text(&self) -> String {
        unescape(&self.value)
    }

    /// The value's words. A text in quotes is one word.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let mut rest = self.value.as_str();
        std::iter::from_fn(move || {
            let trimmed = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
            let quoted = trimmed.strip_prefix('"');
            let text = quoted.unwrap_or(trimmed);
            let end =
                unescaped_characters(text).find(|&(_, c)| if quoted.is_some() { c == '"' } else { c.is_whitespace() });
            let (word, after) = end.map_or((text, ""), |(place, c)| (&text[..place], &text[place + c.len_utf8()..]));
            rest = after;
            Some(unescape(word))
        })
    }

    pub fn is_quoted(&self) -> bool {
        self.value.starts_with('"')
    }

    /// Whether its modifiers make a link hold for only some instances, or for none.
    pub fn is_conditional(&self) -> bool {
        let mut modifiers = self.modifiers.split(',').filter_map(|modifier| modifier.split_once('='));
        modifiers.any(|(name, value)| match (name.trim(), value.trim().trim_matches('"')) {
            ("cardinality" | "minCardinality" | "maxCardinality", "0") | ("all_only", "true") => true,
            (name, _) => name.starts_with("gci_"),
        })
    }
}

impl Stanza {
    pub fn all(&self, tag: &str) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(move |clause| clause.tag == tag)
    }

    /// The first word of the first clause with a tag.
    pub fn word(&self, tag: &str) -> Option<String> {
        self.all(tag).find_map(|clause| clause.words().next())
    }
}

/// The header, and then each frame.
pub fn stanzas(text: Text) -> Result<Vec<Stanza>> {
    let (mut stanzas, mut held, mut number) = (vec![Stanza::default()], String::new(), 0);
    text.for_each_line(|line| {
        number += 1;
        held += line;
        // A backslash at the end joins the next line on.
        if !held.starts_with('!') && line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
            held.pop();
            return Ok(());
        }
        add(&mut stanzas, std::mem::take(&mut held).trim(), number)
    })?;
    // The last line may end in a backslash.
    drop(add(&mut stanzas, held.trim(), number));
    Ok(stanzas)
}

fn add(stanzas: &mut Vec<Stanza>, line: &str, number: usize) -> Result<(), String> {
    if let Some((kind, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        stanzas.push(Stanza { kind: kind.trim().into(), line: number, clauses: Vec::new() });
    } else if !line.is_empty() && !line.starts_with(['!', '#']) {
        let (tag, rest) =
            line.split_once(':').ok_or("not valid OBO: a line needs a tag and a colon, as in `name: leg`")?;
        stanzas.last_mut().into_iter().for_each(|stanza| stanza.clauses.push(Clause::new(tag.trim_end(), rest)));
    }
    Ok(())
}
