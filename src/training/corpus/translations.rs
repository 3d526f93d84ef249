//! A source's names in other languages.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::ontology::{AnnotationKind, Class, Name, Ontology};
use crate::{Result, files, wordnet};

/// How often a class with English names only is drawn, beside one with translations.
const UNTRANSLATED: f32 = 0.15;

/// The names in one language, by their classes' IRIs.
pub type Translation = FxHashMap<String, Vec<String>>;

/// Reads a file of the Open Multilingual Wordnet.
pub fn of_wordnet(path: &Path) -> Result<Translation> {
    let mut names = Translation::default();
    for line in files::read_text(path)?.lines() {
        if let [synset, kind, lemma] = line.split('\t').collect::<Vec<_>>()[..]
            && let Some(offset) = synset.strip_suffix("-n").filter(|_| kind.ends_with("lemma"))
        {
            names.entry(wordnet::database::iri(offset)).or_default().push(lemma.into());
        }
    }
    Ok(names)
}

/// Reads a taxonomy with the same ids as `original`.
pub fn of_taxonomy(path: &Path, original: &Ontology) -> Result<Translation> {
    let translated = Ontology::from_path(path)?;
    let labels = translated.classes().iter().filter_map(|class| Some((id(class)?, class.label())));
    let labels: FxHashMap<_, _> = labels.collect();
    let names = |class: &Class| Some((class.iri.clone(), vec![labels.get(id(class)?)?.to_string()]));
    Ok(original.classes().iter().filter_map(names).collect())
}

fn id(class: &Class) -> Option<&str> {
    class.annotated(AnnotationKind::Notation).next()
}

pub fn add(ontology: &mut Ontology, language: &str, names: &Translation) {
    ontology.rename(|class| {
        let weight = class.names.iter().map(|name| name.weight).fold(0.0, f32::max);
        let translated = names.get(&class.iri).into_iter().flatten();
        let translated = translated.map(|name| Name { language: language.into(), ..Name::new(name, weight) });
        class.names.iter().cloned().chain(translated.filter(|name| !name.text.is_empty())).collect()
    });
}

/// Makes the classes that have translations the likelier ones to be drawn.
pub fn favour(ontology: &mut Ontology) {
    ontology.rename(|class| {
        let factor = if class.names.iter().any(Name::is_foreign) { 1.0 } else { UNTRANSLATED };
        class.names.iter().map(|name| Name { weight: name.weight * factor, ..name.clone() }).collect()
    });
}
