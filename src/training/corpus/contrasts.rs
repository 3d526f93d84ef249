//! Minimal pairs: two kinds of one class whose names differ in little but whose meanings exclude each other.

use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::ontology::words::{OPPOSED_PREFIXES, content_words, singular};
use crate::training::Random;
use crate::wordnet::{Lexicon, WordLink, WordNet};

/// Two classes, each with names that all mean the same.
pub struct Contrast {
    pub names: [Vec<String>; 2],
    /// Whether both are kinds of the class that they were made from.
    pub are_kinds: bool,
}

static OPPOSITES: LazyLock<Vec<[&str; 2]>> = LazyLock::new(|| Lexicon::built_in().adjective_pairs(WordLink::Antonym));
static NOUNS: LazyLock<Vec<&str>> = LazyLock::new(|| WordNet::built_in().single_words());

/// A pronounceable word that no language is likely to have.
pub fn invented_word(random: &mut Random) -> String {
    let mut pick = |choices: &'static str| choices.split(' ').collect::<Vec<_>>().choose(random).copied().unwrap_or("");
    let syllables = [(); 3].map(|()| {
        [pick("b br ch d f g k kr l m n p r s sch st t v w z"), pick("a e i o u a e o ei"), pick("   l n r s ck")]
            .concat()
    });
    syllables[..random.random_range(2..=3)].concat()
}

/// Two nouns that are spelt alike and are no synonyms, such as `ureter` and `urethra`.
fn near_spellings(random: &mut Random) -> Option<[&'static str; 2]> {
    let mut starts = std::iter::repeat_with(|| random.random_range(0..NOUNS.len() - 3)).take(50);
    starts.find_map(|start| {
        let word = NOUNS[start];
        let is_near = |other: &&&str| {
            strsim::levenshtein(word, other) <= 2
                && !other.starts_with(word)
                && WordNet::built_in().synonyms_of(word).all(|synonym| synonym != **other)
        };
        NOUNS[start + 1..start + 4].iter().find(is_near).map(|&other| [word, other])
    })
}

fn two_of<T: Copy>(choices: &[T], random: &mut Random) -> Option<[T; 2]> {
    choices.choose_multiple_array(random)
}

/// Makes a contrast of the class called `name`. `others` are names of the same field, to take words from.
pub fn draw(name: &str, others: [&str; 2], random: &mut Random) -> Option<Contrast> {
    let word = |other| content_words(other).into_iter().rfind(|word| word.len() > 3 && !name.contains(word));
    let [first, second] = [word(others[0])?, word(others[1])?];
    let modified = |modifier: &str| vec![format!("{modifier} {name}"), format!("{name}, {modifier}")];
    let located =
        |place: &str| vec![format!("{name} of {place}"), format!("{name} of the {place}"), format!("{place} {name}")];
    let mut are_kinds = true;
    let names = match random.random_range(0..17) {
        0 => [
            vec![format!("{name} with {first}"), format!("{name}, with {first}")],
            vec![format!("{name} without {first}"), format!("{name} with no {first}"), format!("{first} free {name}")],
        ],
        1 => {
            let modifier = if random.random() { OPPOSITES.choose(random)?[0] } else { first };
            let negated =
                [format!("non {modifier} {name}"), format!("non{modifier} {name}"), format!("{name}, not {modifier}")];
            [modified(modifier), negated.into()]
        }
        2 => {
            let code = invented_word(random)[..random.random_range(1..=3)].to_owned();
            let code = if random.random() { format!("{code}{}", random.random_range(1..30)) } else { code };
            let comes_first = random.random();
            [("+", " positive"), ("−", " negative")].map(|(sign, word)| {
                let wordings = [sign, word].map(|mark| match comes_first {
                    true => format!("{code}{mark} {name}"),
                    false => format!("{name} {code}{mark}"),
                });
                wordings.into()
            })
        }
        3 => OPPOSITES.choose(random)?.map(modified),
        4 => {
            let common =
                [["left", "right"], ["upper", "lower"], ["inner", "outer"], ["front", "rear"], ["male", "female"]];
            let sides = if random.random() { common.choose(random)? } else { OPPOSITES.choose(random)? };
            sides.map(|side| located(&format!("{side} {first}")))
        }
        5 => {
            let kind = ["", "", "type ", "group ", "class ", "stage "].choose(random)?;
            let letters: [&[&str]; 6] = [&["a"], &["b"], &["c"], &["d"], &["e"], &["k"]];
            let numbers: [&[&str]; 5] = [&["1", "i"], &["2", "ii"], &["3", "iii"], &["4", "iv"], &["12", "xii"]];
            two_of(if random.random() { &letters } else { &numbers }, random)?.map(|spellings| {
                let wordings = spellings.iter().flat_map(|mark| {
                    let leading = (!kind.is_empty()).then(|| format!("{kind}{mark} {name}"));
                    [format!("{name} {kind}{mark}")].into_iter().chain(leading)
                });
                wordings.collect()
            })
        }
        6 => two_of(OPPOSED_PREFIXES.choose(random)?, random)?.map(|prefix| modified(&format!("{prefix}{first}"))),
        7 => [[first, second], [second, first]]
            .map(|[from, to]| vec![format!("{name} from {from} to {to}"), format!("{from} to {to} {name}")]),
        8 | 14 | 15 => {
            are_kinds = false;
            // A real compound has a reversal that sounds nearly as real.
            let [first, second] = <[_; 2]>::try_from(content_words(name)).unwrap_or([first, second]);
            let are_nouns = [first, second].iter().all(|word| !WordNet::built_in().senses(&singular(word)).is_empty());
            let orders = Some([[first, second], [second, first]]).filter(|_| are_nouns)?;
            orders.map(|[of, head]| vec![format!("{of} {head}"), format!("{of} {head}"), format!("{head} of {of}")])
        }
        9 | 10 => near_spellings(random)?.map(located),
        11 => {
            [(); 2].map(|()| invented_word(random)).map(|who| vec![format!("{who} {name}"), format!("{who}'s {name}")])
        }
        12 => {
            are_kinds = false;
            [(); 2].map(|()| vec![invented_word(random)])
        }
        _ => {
            let excluded = ["except", "excluding", "other than"].map(|word| format!("{name}, {word} {first} {name}"));
            [located(first), excluded.into()]
        }
    };
    (first != second && names[0] != names[1]).then_some(Contrast { names, are_kinds })
}

/// A name for what is left of a class when its listed kinds are taken out.
pub fn residual(name: &str, random: &mut Random) -> String {
    match random.random_range(0..8) {
        0 => "other".into(),
        1 => "other n.e.c.".into(),
        2 | 3 => format!("other {name}"),
        4 => format!("{name} n.e.c."),
        5 => format!("{name}, not elsewhere classified"),
        6 => format!("miscellaneous {name}"),
        _ => format!("other {name} n.e.c."),
    }
}
