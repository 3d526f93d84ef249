//! The embeddings of an index: of names, words and definitions, and their blends along the hierarchy.

use rayon::prelude::*;

use super::{Entity, Index, Scope};
use crate::Result;
use crate::matching::pairs::EntityId;
use crate::model::{Embedder, Embedding, shortened};
use crate::sets::as_set;

const EMBEDDED_NAMES: usize = 6;
/// In bytes: about a sentence.
const DEFINITION_LENGTH: usize = 200;
/// How much the nearest ancestors, and a whole, add to a name.
const PATH_WEIGHTS: [f32; 3] = [0.5, 0.3, 0.2];
const WHOLE_WEIGHT: f32 = 0.25;
const BLENDED_DESCENDANTS: usize = 32;

/// Each is empty where the entity has nothing to embed.
#[derive(Default)]
pub struct Embeddings {
    /// The preferred name; for an unnamed entity, the definition.
    pub name: Embedding,
    pub definition: Embedding,
    /// The name blended with its ancestors' and a whole's.
    pub with_path: Embedding,
    pub with_descendants: Embedding,
    pub with_definition: Embedding,
    /// The same with the definition counting most, and a little of the path: what a terse or a homonymous name means.
    pub described: Embedding,
    /// The name blended with its synonyms and all of the above.
    pub overall: Embedding,
    /// The same less what all entities of the index have in common: their field, and their author's style.
    pub centred: Embedding,
}

pub fn add(index: &mut Index, embedder: &Embedder, scope: Scope) -> Result<()> {
    let only = if let Scope::Only(ids) = scope { Some(ids) } else { None };
    let ontology = index.ontology;
    let context = |id: &EntityId| index[*id].path().iter().chain(ontology[*id].wholes.first()).copied().chain([*id]);
    let wanted = only.map_or_else(|| index.ids().collect(), |ids| as_set(ids.iter().flat_map(context).collect()));
    let embedded_names = |entity: &Entity| {
        let is_read = |term: &&super::Term| embedder.is_multilingual() || term.language == entity.name().language;
        entity.terms.iter().take_while(|term| !term.text.is_empty() && is_read(term)).take(EMBEDDED_NAMES).count()
    };
    let names: Vec<_> =
        wanted.iter().flat_map(|&id| (0..embedded_names(&index[id])).map(move |name| (id, name))).collect();
    let tokens =
        wanted.iter().flat_map(|&id| &index[id].terms[..embedded_names(&index[id])]).flat_map(|term| &term.tokens);
    let words = as_set(tokens.map(|token| token.word).collect());
    let definitions: Vec<_> = wanted.iter().filter_map(|&id| Some((id, ontology[id].definition()?))).collect();
    let texts = (names.iter().map(|&(id, name)| &*index[id].terms[name].text))
        .chain(words.iter().map(|&word| &*index.vocabulary.words[word].lemma))
        .chain(definitions.iter().map(|(_, text)| shortened(text, DEFINITION_LENGTH)));
    let mut found = embedder.embed(texts)?.into_iter();
    names.iter().zip(&mut found).for_each(|(&(id, name), vector)| index.entities[id].terms[name].embedding = vector);
    let pieces = words.par_iter().map(|&word| embedder.pieces(&index.vocabulary.words[word].lemma));
    for ((&word, pieces), embedding) in words.iter().zip(pieces.collect::<Result<Vec<_>>>()?).zip(&mut found) {
        let word = &mut index.vocabulary.words[word];
        (word.embedding, word.pieces) = (embedding, pieces);
    }
    definitions.iter().zip(found).for_each(|(&(id, _), vector)| index.entities[id].embeddings.definition = vector);
    for Entity { terms, embeddings, .. } in &mut index.entities {
        embeddings.name =
            if terms[0].embedding.is_empty() { &embeddings.definition } else { &terms[0].embedding }.clone();
    }
    let blends: Vec<_> = wanted.par_iter().map(|&id| blended(index, id, only.is_none())).collect();
    wanted.into_iter().zip(blends).for_each(|(id, blends)| index.entities[id].embeddings = blends);
    if let Scope::Whole = scope {
        centre(&mut index.entities);
    }
    Ok(())
}

fn centre(entities: &mut [Entity]) {
    /// The mean of fewer entities than this is mostly chance, so less of it is taken off.
    const FEW: f32 = 30.0;
    let mean = Embedding::blend(entities.iter().map(|entity| (1.0, &entity.embeddings.overall)));
    let length = entities.iter().map(|entity| entity.embeddings.overall.cosine(&mean)).sum::<f32>()
        / (entities.len() as f32 + FEW);
    entities
        .par_iter_mut()
        .map(|entity| &mut entity.embeddings)
        .filter(|embeddings| !embeddings.overall.is_empty())
        .for_each(|embeddings| {
            embeddings.centred = Embedding::blend([(1.0, &embeddings.overall), (-length, &mean)]);
        });
}

fn blended(index: &Index, id: EntityId, has_descendants: bool) -> Embeddings {
    let (entity, name_of) = (&index[id], |id: EntityId| &index[id].embeddings.name);
    let Embeddings { name, definition, .. } = &entity.embeddings;
    if name.is_empty() {
        return Embeddings::default();
    }
    let path = PATH_WEIGHTS.into_iter().zip(entity.path().iter().map(|&above| name_of(above)));
    let path = path.chain(index.ontology[id].wholes.first().map(|&whole| (WHOLE_WEIGHT, name_of(whole))));
    let below = index.ontology.descendants(id).take(if has_descendants { BLENDED_DESCENDANTS } else { 0 });
    let descendants = Embedding::blend(below.map(|below| (1.0, name_of(below))));
    let synonyms = Embedding::blend(entity.terms[1..].iter().map(|term| (1.0, &term.embedding)));
    // A class also falls under its parent's definition.
    let inherited = entity.parent().map_or(definition, |parent| &index[parent].embeddings.definition);
    let context = [(0.2, inherited), (0.6, &descendants), (0.6, definition), (0.4, &synonyms)];
    let faint_path = path.clone().map(|(weight, above)| (0.6 * weight, above));
    let overall = Embedding::blend(faint_path.clone().chain(context).chain([(1.0, name)]));
    Embeddings {
        described: Embedding::blend(faint_path.chain([(1.0, name), (2.0, definition)])),
        with_path: Embedding::blend(path.chain([(1.0, name)])),
        with_descendants: Embedding::blend([(1.0, name), (1.0, &descendants)]),
        with_definition: Embedding::blend([(1.0, name), (1.0, definition)]),
        name: name.clone(),
        definition: definition.clone(),
        centred: if index.is_list { overall.clone() } else { Embedding::default() },
        overall,
    }
}
