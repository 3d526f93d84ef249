//! The grammar of a name: its content words, and which of them are negated, listed or governed by a preposition.

use crate::ontology::MINUS;
use crate::ontology::words::is_function_word;

/// More words than this are a definition, not a name.
const MOST_WORDS: usize = 24;
const LONGEST_WORD: usize = 64;
/// Stands for every way to say that a class holds what its siblings leave.
pub const RESIDUAL: &str = "other";

/// Fixed phrases, and the words that stand for them.
const IDIOMS: [(&str, &str); 14] = [
    ("not elsewhere classified", RESIDUAL),
    ("not elsewhere specified", RESIDUAL),
    ("not elsewhere included", RESIDUAL),
    ("n.e.c", RESIDUAL),
    ("n.e.s", RESIDUAL),
    ("n.c.a", RESIDUAL),
    ("not otherwise specified", "nos"),
    ("other than", "except"),
    ("whether or not", "whether"),
    ("with or without", "whether"),
    ("with no ", "without "),
    ("w/o ", "without "),
    ("++", " plusplus "),
    ("#", " sharp "),
];
const RESIDUALS: [&str; 11] =
    ["others", "nec", "miscellaneous", "misc", "autre", "autres", "sonstige", "sonstiges", "andere", "otros", "otras"];
/// Words that negate the next word.
const NEGATIONS: [&str; 4] = ["non", "not", "no", "nicht"];
/// Words that negate the rest of their clause.
const EXCLUSIONS: [&str; 9] = ["without", "except", "excluding", "excl", "sans", "sauf", "ohne", "ausser", "excepto"];
const CONJUNCTIONS: [&str; 8] = [",", "/", ";", "&", "and", "or", "und", "et"];
/// Prepositions whose objects cannot change places.
const DIRECTED: [&str; 6] = ["from", "to", "into", "by", "per", "than"];

#[derive(Clone, Debug, PartialEq)]
pub struct PhraseWord {
    pub text: String,
    pub is_negated: bool,
    /// The number of its item in a list such as `jams, jellies & preserves`.
    pub item: usize,
    /// The preposition before it in its item, if any.
    pub preposition: Option<Preposition>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Preposition {
    /// One of those such as `from` and `to`, by its number.
    Directed(u8),
    Other,
}

#[derive(Default)]
pub struct Phrase {
    pub words: Vec<PhraseWord>,
}

/// Other scripts stay as they are, since many of their words would share one spelling in ours.
fn without_accents(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let is_latin = matches!(c, '\u{80}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
        match deunicode::deunicode_char(c).filter(|_| is_latin) {
            Some(letters) => plain.push_str(letters),
            None => plain.push(c),
        }
    }
    plain
}

/// The words and punctuation marks of a text, with signs spelt out.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (place, mark) in text.match_indices(|c: char| !c.is_alphanumeric()) {
        let (word, after) = (&text[start..place], &text[place + mark.len()..]);
        start = place + mark.len();
        tokens.push(word);
        // In `health+beauty` the plus is a conjunction. In `cd4+cd8−` it is a sign.
        let is_sign = (!word.is_empty() || after.starts_with(')'))
            && (!after.starts_with(char::is_alphanumeric) || word.ends_with(char::is_numeric));
        tokens.push(match mark {
            "+" if is_sign => "positive",
            "+" => "&",
            _ if mark.starts_with(MINUS) => "negative",
            "<" | "≤" => "less",
            ">" | "≥" => "more",
            "," | "/" | ";" | "&" | ")" => mark,
            _ => "",
        });
    }
    tokens.push(&text[start..]);
    tokens.retain(|token| !token.is_empty());
    tokens
}

impl Phrase {
    pub fn name(text: &str) -> Self {
        Self::new(text, MOST_WORDS)
    }

    /// Reads the first `most` content words of a text in lower case.
    pub fn new(text: &str, most: usize) -> Self {
        let mut text = without_accents(&text[..text.floor_char_boundary(most * LONGEST_WORD)]);
        for (idiom, words) in IDIOMS {
            if text.contains(idiom) {
                text = text.replace(idiom, words);
            }
        }
        let tokens = tokens(&text);
        let mut words = Vec::<PhraseWord>::new();
        let (mut item, mut preposition, mut negates_next, mut exclusion) = (0, None, false, None);
        for (place, &token) in tokens.iter().enumerate() {
            let (before, after) = (place.checked_sub(1).map(|before| tokens[before]), tokens.get(place + 1).copied());
            if matches!(token, ")" | ";") || exclusion == Some("without") && matches!(token, "," | "with") {
                exclusion = None;
            }
            match token {
                ")" => {}
                // In `men's and women's shoes` the first word is no item of its own.
                _ if CONJUNCTIONS.contains(&token) && before == Some("s") => {}
                _ if CONJUNCTIONS.contains(&token) => (item, preposition) = (item + 1, None),
                _ if EXCLUSIONS.contains(&token) && after.is_some() => exclusion = Some(token),
                _ if NEGATIONS.contains(&token) && after.is_some_and(|next| next.starts_with(char::is_alphabetic)) => {
                    negates_next = true;
                }
                "free" if let Some(last) = words.last_mut().filter(|last| Some(&*last.text) == before) => {
                    last.is_negated = true;
                }
                _ if let Some(number) = DIRECTED.iter().position(|&word| word == token && after.is_some()) => {
                    preposition = Some(Preposition::Directed(number as u8));
                }
                "with" | "on" | "at" | "as" | "of" | "for" | "in" if after.is_some() => {
                    preposition = preposition.or(Some(Preposition::Other));
                }
                _ if is_function_word(before, token, after.is_none()) => {}
                _ => {
                    let joined = token.strip_prefix("non").filter(|rest| rest.len() > 4);
                    let text = if RESIDUALS.contains(&token) { RESIDUAL } else { joined.unwrap_or(token) };
                    let is_negated = std::mem::take(&mut negates_next) || exclusion.is_some() || joined.is_some();
                    let text = text[..text.floor_char_boundary(LONGEST_WORD)].into();
                    words.push(PhraseWord { text, is_negated, item, preposition });
                }
            }
        }
        words.truncate(most);
        // However often and wherever a name says that it is the rest, it says so once, first.
        if let Some(first) = words.iter().find(|word| word.text != RESIDUAL).cloned()
            && words.iter().any(|word| word.text == RESIDUAL)
        {
            words.retain(|word| word.text != RESIDUAL);
            words.insert(0, PhraseWord { text: RESIDUAL.into(), is_negated: false, preposition: None, ..first });
        }
        words.dedup_by(|a, b| a.text == RESIDUAL && b.text == RESIDUAL);
        Self { words }
    }
}

#[cfg(test)]
mod tests {
    use super::Phrase;
    use crate::ontology::normalize;

    #[test]
    fn signs_negations_and_residuals_are_spelt_one_way() {
        for (label, expected) in [
            ("ER+ tumour", "er positive tumour"),
            ("CD3-CD56+ cell", "cd3 negative cd56 positive cell"),
            ("Health+Beauty", "health beauty"),
            ("F#", "f sharp"),
            ("nonmetallic ore", "!metallic ore"),
            ("Tea without sugar, iced", "tea !sugar iced"),
            ("sugar-free tea", "!sugar tea"),
            ("Nuts (other than almonds, pecans), shelled", "nuts !almonds !pecans shelled"),
            ("Nuts, whether or not shelled", "nuts whether shelled"),
            ("Other nuts n.e.c.", "other nuts"),
            ("Nuts, not elsewhere classified", "other nuts"),
            ("hepatitis A virus", "hepatitis a virus"),
        ] {
            let words = Phrase::name(&normalize(label)).words;
            let words = words.iter().map(|word| format!("{}{}", if word.is_negated { "!" } else { "" }, word.text));
            assert_eq!(words.collect::<Vec<_>>().join(" "), expected);
        }
    }
}
