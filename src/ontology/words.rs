//! The words inside a name.

const STOP_WORDS: [&str; 10] = ["of", "the", "a", "an", "and", "or", "for", "in", "to", "s"];
const CONJUNCTIONS: [&str; 8] = [",", "/", ";", "&", " and ", " or ", " und ", " et "];

/// The words that carry meaning.
pub fn content_words(name: &str) -> Vec<&str> {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // In `vitamin a` the last letter is no article.
    let is_kept =
        |&(position, word): &(usize, &&str)| position + 1 == words.len() && *word != "s" || !STOP_WORDS.contains(word);
    words.iter().enumerate().filter(is_kept).map(|(_, word)| *word).collect()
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
    fn a_closing_letter_is_a_word() {
        assert_eq!(content_words("lack of a vitamin a"), ["lack", "vitamin", "a"]);
    }
}
