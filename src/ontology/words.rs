//! The words inside a name.

const STOP_WORDS: [&str; 8] = ["of", "the", "an", "and", "or", "for", "in", "to"];
const BEFORE_ARTICLES: [&str; 9] = ["is", "has", "as", "with", "without", "by", "from", "on", "at"];
const CONJUNCTIONS: [&str; 8] = [",", "/", ";", "&", " and ", " or ", " und ", " et "];
/// Groups of prefixes of which a word can have only one: `hypothyroid`, `hyperthyroid`.
pub const OPPOSED_PREFIXES: [&[&str]; 10] = [
    &["hypo", "hyper", "normo"],
    &["pre", "post", "peri", "ante"],
    &["intra", "extra", "inter"],
    &["endo", "exo", "ecto", "meso", "epi"],
    &["micro", "macro", "nano", "milli", "centi", "deci", "kilo", "mega", "giga"],
    &["sub", "super", "supra", "infra"],
    &["homo", "hetero"],
    &["under", "over"],
    &["brady", "tachy"],
    &["mono", "uni", "di", "bi", "tri", "tetra", "quadri", "penta", "hexa", "hepta", "octa", "poly", "multi"],
];

/// Whether a word only links others. `before` is the word before it.
pub fn is_function_word(before: Option<&str>, word: &str, is_last: bool) -> bool {
    match word {
        "s" => before.is_some(),
        // In `vitamin a deficiency` the letter is no article.
        "a" => {
            !is_last && before.is_some_and(|before| STOP_WORDS.contains(&before) || BEFORE_ARTICLES.contains(&before))
        }
        _ => !is_last && STOP_WORDS.contains(&word),
    }
}

/// The words that carry meaning.
pub fn content_words(name: &str) -> Vec<&str> {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_kept = |&place: &usize| {
        !is_function_word(place.checked_sub(1).map(|before| words[before]), words[place], place + 1 == words.len())
    };
    (0..words.len()).filter(is_kept).map(|place| words[place]).collect()
}

pub fn initials(words: &[&str]) -> String {
    words.iter().filter_map(|word| word.chars().next()).collect()
}

/// The items of a list such as `jams, jellies & preserves`; one item for any other name.
pub fn list_items(name: &str) -> Vec<&str> {
    // In `men's and women's shoes` the first word is no item of its own.
    let is_open = |item: &str| ["'s", "’s", " s", "s'"].iter().any(|mark| item.trim_end().ends_with(mark));
    let split = CONJUNCTIONS.iter().fold(vec![name], |items, mark| {
        let mut split = Vec::new();
        for item in items {
            let mut start = 0;
            for (end, _) in item.match_indices(mark).filter(|&(end, _)| !is_open(&item[..end])) {
                split.push(&item[start..end]);
                start = end + mark.len();
            }
            split.push(&item[start..]);
        }
        split
    });
    split.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// A name with its last word in the English plural, by the regular rules.
pub fn plural(name: &str) -> String {
    match name.as_bytes() {
        [.., b's', b's'] | [.., b'x'] | [.., b'c' | b's', b'h'] => format!("{name}es"),
        [.., before, b'y'] if !b"aeiou".contains(before) => format!("{}ies", &name[..name.len() - 1]),
        [.., last] if last.is_ascii_lowercase() && *last != b's' => format!("{name}s"),
        _ => name.into(),
    }
}

/// A name with its last word in the English singular, by the regular rules.
pub fn singular(name: &str) -> String {
    let without = |letters: usize| &name[..name.len() - letters];
    match name.as_bytes() {
        [.., b's' | b'u' | b'i', b's'] => name.into(),
        [.., _, _, b'i', b'e', b's'] => format!("{}y", without(3)),
        [.., b's', b's', b'e', b's'] | [.., b'x', b'e', b's'] | [.., b'c' | b's', b'h', b'e', b's'] => {
            without(2).into()
        }
        [.., _, _, _, b's'] => without(1).into(),
        _ => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regular_nouns_inflect_both_ways() {
        for (one, many) in
            [("sofa", "sofas"), ("tea box", "tea boxes"), ("berry", "berries"), ("toy", "toys"), ("dress", "dresses")]
        {
            assert_eq!((plural(one), singular(many), singular(one)), (many.into(), one.into(), one.into()));
        }
    }

    #[test]
    fn lists_split_into_items() {
        assert_eq!(list_items("jams, jellies, and preserves"), ["jams", "jellies", "preserves"]);
        assert_eq!(list_items("sandals"), ["sandals"]);
        assert_eq!(list_items("men's and women's shoes, belts"), ["men's and women's shoes", "belts"]);
    }

    #[test]
    fn a_letter_is_a_word_unless_it_is_an_article() {
        assert_eq!(content_words("lack of a vitamin a"), ["lack", "vitamin", "a"]);
        assert_eq!(content_words("hepatitis a virus"), ["hepatitis", "a", "virus"]);
    }
}
