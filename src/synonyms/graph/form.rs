//! What a value looks like, so that dates meet dates and heights meet heights though no two are equal.

use super::statement::{Node, Sort, fingerprint};

/// Shapes and details are hashed to numbers below this.
pub const FORMS: usize = 1 << 14;
const LONGEST_PATTERN: usize = 8;

/// The look of a literal.
#[derive(Clone, Copy)]
pub struct Form {
    /// Whole number, decimal, or the pattern of letters, digits and signs, with its language.
    pub shape: u16,
    /// The shape with a number's magnitude, a code's first digits or a text's length.
    pub detail: u16,
}

impl Form {
    /// A cell may be a value if it has a space or a quote, or begins like a number.
    pub fn of(node: &Node) -> Option<Self> {
        let text = node.text.trim();
        let opens_number = text.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
        let language = match node.sort {
            Sort::Literal { language } => language,
            Sort::Cell if opens_number || text.contains([' ', '"']) => "",
            _ => return None,
        };
        let (shape, detail) = match text.parse::<f64>() {
            Ok(number) if number.is_finite() => {
                let magnitude = (4.0 * number.abs().log10()).floor() as i64;
                (fingerprint(number.fract() == 0.0), fingerprint((number < 0.0, magnitude)))
            }
            _ if opens_number => (pattern(text), fingerprint(text.get(..3))),
            _ => {
                let (words, length) = (text.split_whitespace().count().checked_ilog2(), text.len().checked_ilog2());
                (pattern(text), fingerprint((text.starts_with(char::is_uppercase), words, length)))
            }
        };
        let bucket = |detail: Option<u64>| (fingerprint((language, shape, detail)) % FORMS as u64) as u16;
        Some(Self { shape: bucket(None), detail: bucket(Some(detail)) })
    }
}

/// `1879-03-14` has the pattern `9-9-9`, and `New York` has `a`.
fn pattern(text: &str) -> u64 {
    let mut pattern = Vec::with_capacity(LONGEST_PATTERN);
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        let class = match c {
            _ if c.is_alphabetic() => 'a',
            _ if c.is_numeric() => '9',
            sign => sign,
        };
        if pattern.len() == LONGEST_PATTERN {
            break;
        } else if pattern.last() != Some(&class) {
            pattern.push(class);
        }
    }
    fingerprint(pattern)
}
