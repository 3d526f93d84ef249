//! Labels and IRIs to plain lower-case names.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed as Normalizer;
use percent_encoding::percent_decode_str;

/// One way to call a class.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Name {
    /// Lower-case words with single spaces.
    pub text: String,
    /// The label as it was written.
    pub label: String,
    /// How surely the name means this class, from 0 to 1: a label more than a loose synonym.
    pub weight: f32,
    /// The first part of its language tag, in lower case; empty if it has none.
    pub language: String,
}

impl Name {
    /// Makes a name of a label as it was written.
    pub fn new(label: &str, weight: f32) -> Self {
        Self {
            text: normalize(label),
            label: label.split_whitespace().collect::<Vec<_>>().join(" "),
            weight,
            language: String::new(),
        }
    }

    /// Whether it is tagged with a language other than English.
    pub fn is_foreign(&self) -> bool {
        !matches!(self.language.as_str(), "" | "en")
    }
}

/// A minus sign, as against a hyphen, in a normalized name.
pub(crate) const MINUS: char = '−';

/// Whether the hyphen between two parts of a label is a minus sign, as in `HIV- donor` or `CD4-CD8+`.
fn is_minus(before: &str, after: &str) -> bool {
    const LONGEST_CODE: usize = 16;
    let code = before.chars().rev().take(LONGEST_CODE).take_while(|c| c.is_alphanumeric());
    // A lower-case word before a hyphen is half of a compound: `pre- and postnatal`.
    let is_code = code.clone().next().is_some_and(|last| last.is_uppercase() || last.is_numeric())
        || code.clone().count() == 2 && code.last().is_some_and(char::is_uppercase);
    let is_signed = |c: char| c.is_alphanumeric() || matches!(c, '+' | '-');
    let run: String = after.chars().take(LONGEST_CODE).take_while(|&c| is_signed(c)).collect();
    let is_suspended = [" and ", " or ", " to ", " und ", " oder ", " & "].iter().any(|word| after.starts_with(word));
    is_code && (run.is_empty() && !is_suspended || run.ends_with('+') || run.ends_with('-') && run.len() > 1)
        || before.ends_with('(') && after.starts_with(')')
}

/// One spelling for an accent that is saved with its letter or after it, for ligatures and for full-width letters.
/// Other labels keep their compatibility characters, since `™` is no part of a word.
pub(crate) fn plain_letters(label: &str) -> Cow<'_, str> {
    let is_folded = label.contains(|c| matches!(c, '\u{fb00}'..='\u{fb06}' | '\u{ff00}'..='\u{ffef}'));
    if is_folded { Normalizer::new_nfkc() } else { Normalizer::new_nfc() }.normalize(label)
}

/// Splits a label at camel case, hyphens and underscores, and lowers it. Signs stay.
pub fn normalize(label: &str) -> String {
    let label = plain_letters(label);
    let mut text = String::with_capacity(label.len() + 4);
    let mut previous = ' ';
    let mut rest = label.chars();
    while let Some(c) = rest.next() {
        let before = &label[..label.len() - rest.as_str().len() - c.len_utf8()];
        let c = if matches!(c, '-' | '–') && is_minus(before, rest.as_str()) { MINUS } else { c };
        let mut ahead = rest.clone();
        // `XMLFile` splits after the acronym, but the plural `DVDs` stays whole.
        let opens_word = match (ahead.next(), ahead.next()) {
            (Some('s'), after) => after.is_some_and(char::is_lowercase),
            (next, _) => next.is_some_and(char::is_lowercase),
        };
        let hump = c.is_uppercase() && (previous.is_lowercase() || previous.is_uppercase() && opens_word);
        let separator = c.is_whitespace() || c.is_control() || matches!(c, '_' | '-');
        if (hump || separator) && !text.is_empty() && !text.ends_with(' ') {
            text.push(' ');
        }
        if !separator {
            text.extend(c.to_lowercase());
        }
        previous = c;
    }
    text.truncate(text.trim_end().len());
    text
}

/// The last segment of an IRI, with its percent escapes undone.
pub fn local_name(iri: &str) -> String {
    let iri = iri.trim_end_matches(['/', '#']);
    let start = iri.rfind(['/', '#']).or_else(|| iri.rfind(':')).map_or(0, |end| end + 1);
    percent_decode_str(&iri[start..]).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_split_into_words() {
        for (label, name) in [
            ("ComicBookPenciler", "comic book penciler"),
            ("XMLFile", "xml file"),
            ("DVDs", "dvds"),
            ("Ｏｆﬁｃｅ", "office"),
            ("Cafe\u{301}", "café"),
            ("_Jams,_Jellies_&_Preserves_", "jams, jellies & preserves"),
            ("Essen-und-Trinken", "essen und trinken"),
            ("  Äußere\n Lippe", "äußere lippe"),
            ("HIV- donor", "hiv− donor"),
            ("CD4-CD8+ T-cells", "cd4−cd8+ t cells"),
            ("Rh-", "rh−"),
            ("HER2-negative", "her2 negative"),
            ("Obst- und Gemüse", "obst und gemüse"),
        ] {
            assert_eq!(normalize(label), name);
        }
    }

    #[test]
    fn the_local_name_is_the_last_segment() {
        assert_eq!(local_name("http://a.example/b#Caf%C3%A9"), "Café");
        assert_eq!(local_name("http://a.example/Men/Coats/"), "Coats");
        assert_eq!(local_name("urn:shop:Sofa"), "Sofa");
    }
}
