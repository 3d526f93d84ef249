//! The names that stand for an entity: its own, a mediating ontology's, and both halves of `name (acronym)`.

use super::Background;
use crate::ontology::words::{content_words, initials};
use crate::ontology::{Class, Name};

/// Comparing every name with every name is quadratic.
pub const MOST_NAMES: usize = 32;
/// The weight of a mediating ontology's synonym.
const MEDIATED: f32 = 0.9;

/// The preferred name first, then the others in its language, then those in English, then the rest.
pub fn of(class: &Class, background: Option<&Background>) -> Vec<Name> {
    let (preferred, mut names) = (&class.names[0], class.names.clone());
    names.sort_by_key(|name| {
        (name.is_foreign() && name.language != preferred.language, name.is_foreign() != preferred.is_foreign())
    });
    names.truncate(MOST_NAMES);
    if class.is_unnamed {
        names.clear();
    }
    let mediated = background.into_iter().flat_map(|background| background.synonyms(class)).take(MOST_NAMES);
    let mediated = mediated.map(|name| Name { weight: MEDIATED, ..name.clone() });
    for name in acronym_and_expansion(preferred).into_iter().chain(mediated) {
        if names.iter().all(|known| known.text != name.text) {
            names.push(name);
        }
    }
    if names.is_empty() { vec![Name::new("", 0.0)] } else { names }
}

/// The two names in one such as `portable document format (pdf)`.
fn acronym_and_expansion(name: &Name) -> Vec<Name> {
    let words = content_words(&name.text);
    let Some((acronym, expansion)) = words.split_last() else { return Vec::new() };
    let is_acronym = expansion.len() > 1 && matches!(acronym.strip_prefix(&initials(expansion)), Some("" | "s"));
    let labels = is_acronym.then(|| [acronym.to_uppercase(), expansion.join(" ")]).into_iter().flatten();
    labels.map(|label| Name { language: name.language.clone(), ..Name::new(&label, name.weight) }).collect()
}
