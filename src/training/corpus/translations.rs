//! A source's names in other languages.

use rustc_hash::FxHashMap;

use super::sources::{Source, SourceKind, path_lines};
use crate::ontology::{Name, Ontology};
use crate::{Error, Result, files, wordnet};

/// How often a class with English names only is drawn, beside one with translations.
const UNTRANSLATED: f32 = 0.15;

pub fn add(source: &Source, ontology: &mut Ontology) -> Result<()> {
    for (language, path) in &source.translations {
        let text = files::read_text(path)?;
        let mut names = FxHashMap::<String, Vec<&str>>::default();
        match source.kind {
            SourceKind::Wordnet => {
                for line in text.lines() {
                    if let [synset, kind, lemma] = line.split('\t').collect::<Vec<_>>()[..]
                        && let Some(offset) = synset.strip_suffix("-n").filter(|_| kind.ends_with("lemma"))
                    {
                        names.entry(wordnet::database::iri(offset)).or_default().push(lemma);
                    }
                }
            }
            SourceKind::Paths => {
                let leaves: FxHashMap<_, _> =
                    path_lines(&text).filter_map(|(id, mut path)| Some((id?, path.pop()?))).collect();
                for (id, path) in path_lines(&files::read_text(&source.path)?) {
                    names.entry(format!("/{}", path.join("/"))).or_default().extend(id.and_then(|id| leaves.get(id)));
                }
            }
            _ => return Err(Error::content(path, None, "only the kinds wordnet and paths take translations")),
        }
        if names.values().all(Vec::is_empty) {
            return Err(Error::content(path, None, "it names none of its source's classes"));
        }
        ontology.rename(|class| {
            let weight = class.names.iter().map(|name| name.weight).fold(0.0, f32::max);
            let translated = names.get(&class.iri).into_iter().flatten();
            let translated = translated.map(|name| Name { language: language.clone(), ..Name::new(name, weight) });
            class.names.iter().cloned().chain(translated.filter(|name| !name.text.is_empty())).collect()
        });
    }
    Ok(())
}

/// Makes the classes that have translations the likelier ones to be drawn.
pub fn favour(ontology: &mut Ontology) {
    ontology.rename(|class| {
        let factor = if class.names.iter().any(Name::is_foreign) { 1.0 } else { UNTRANSLATED };
        class.names.iter().map(|name| Name { weight: name.weight * factor, ..name.clone() }).collect()
    });
}
