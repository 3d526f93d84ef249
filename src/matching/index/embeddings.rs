//! The embeddings of an index: of names, words and definitions, and their blends along the hierarchy.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::estimates::{Estimator, VAGUE_WORDS};
use super::{Draft, Entity, Index, Scope, Term};
use crate::Result;
use crate::matching::pairs::EntityId;
use crate::model::{Centre, Embedder, Embedding, shortened};
use crate::sets::as_set;

const EMBEDDED_NAMES: usize = 6;
/// In bytes: about a sentence.
const DEFINITION_LENGTH: usize = 200;
/// An index with more synonyms or definitions than this has them estimated from their words.
const MOST_READ: usize = 200;
/// That suits definitions less, so an index with up to so many entities has up to so many of them read.
const SMALL_INDEX: (usize, usize) = (2500, 1000);
/// The word of an estimated definition is embedded if this many definitions have it.
const FEWEST_USES: u32 = 3;
/// How much the nearest ancestors, and a whole, add to a name.
const PATH_WEIGHTS: [f32; 3] = [0.5, 0.3, 0.2];
const WHOLE_WEIGHT: f32 = 0.25;
const BLENDED_AT_ONCE: usize = 2048;
const BLENDED_DESCENDANTS: usize = 32;

/// Each is empty where the entity has nothing to embed.
#[derive(Default, Serialize, Deserialize)]
pub struct Embeddings {
    /// The preferred name; for an unnamed entity, the definition.
    #[serde(skip)]
    pub name: Embedding,
    #[serde(skip)]
    pub definition: Embedding,
    /// The name blended with its ancestors' and a whole's.
    #[serde(skip)]
    pub with_path: Embedding,
    #[serde(skip)]
    pub with_descendants: Embedding,
    #[serde(skip)]
    pub with_definition: Embedding,
    /// The same with the definition counting most, and a little of the path: what a terse or a homonymous name means.
    #[serde(skip)]
    pub described: Embedding,
    /// The name blended with its synonyms and all of the above.
    #[serde(skip)]
    pub overall: Embedding,
    /// What makes `overall` a unit vector again once the index's centre is taken off; zero if it is empty.
    pub stretch: f32,
}

impl Embeddings {
    fn all_mut(&mut self) -> [&mut Embedding; 7] {
        let Self { name, definition, with_path, with_descendants, with_definition, described, overall, stretch: _ } =
            self;
        [name, definition, with_path, with_descendants, with_definition, described, overall]
    }
}

/// The texts of one index that the embedder reads.
struct Plan {
    wanted: Vec<EntityId>,
    /// Each entity with the position of a name.
    names: Vec<(EntityId, usize)>,
    words: Vec<usize>,
    definitions: Vec<EntityId>,
    /// For each word, how many definitions have it, if those are estimated.
    uses: Option<Vec<u32>>,
}

fn embedded_names<'a>(entity: &'a Entity, embedder: &Embedder) -> &'a [Term] {
    let is_read = |term: &&Term| embedder.is_multilingual() || term.language == entity.name().language;
    let names = entity.terms.iter().take_while(|term| !term.text.is_empty() && is_read(term));
    &entity.terms[..names.take(EMBEDDED_NAMES).count()]
}

impl Plan {
    fn new(Draft { index, scope, definitions }: &Draft, embedder: &Embedder) -> Self {
        let (ontology, names_of) = (index.ontology, |id: EntityId| embedded_names(&index[id], embedder));
        let context =
            |id: &EntityId| index[*id].path().iter().chain(ontology[*id].wholes.first()).copied().chain([*id]);
        let wanted = match scope {
            Scope::Only(ids) => as_set(ids.iter().flat_map(context).collect()),
            _ => index.ids().collect(),
        };
        let synonyms = index.ids().map(|id| names_of(id).len().saturating_sub(1)).sum::<usize>();
        let most_names = if synonyms > MOST_READ && !index.is_list { 1 } else { EMBEDDED_NAMES };
        let most_definitions = if index.entities.len() <= SMALL_INDEX.0 { SMALL_INDEX.1 } else { MOST_READ };
        let uses = (definitions.iter().filter(|words| !words.is_empty()).count() > most_definitions).then(|| {
            let mut uses = vec![0; index.vocabulary.words.len()];
            definitions.iter().flatten().for_each(|&word| uses[word] += 1);
            uses
        });
        // A word of a list must not gain its embedding from another term.
        let worded = |id: EntityId| if index.is_list { &index[id].terms } else { names_of(id) };
        let of_names = wanted.iter().flat_map(|&id| worded(id)).flat_map(|term| &term.tokens).map(|token| token.word());
        let of_definitions = uses.iter().flat_map(|uses| {
            wanted.iter().flat_map(|&id| &definitions[id]).copied().filter(|&word| uses[word] >= FEWEST_USES)
        });
        let is_new = |&word: &usize| index.vocabulary.words[word].embedding.is_empty();
        let is_read =
            |&id: &EntityId| ontology[id].definition().is_some() && (uses.is_none() || names_of(id).is_empty());
        let names = wanted.iter().flat_map(|&id| (0..names_of(id).len().min(most_names)).map(move |name| (id, name)));
        Self {
            names: names.collect(),
            words: as_set(of_names.chain(of_definitions).filter(is_new).collect()),
            definitions: wanted.iter().copied().filter(is_read).collect(),
            wanted,
            uses,
        }
    }

    fn texts<'a>(&'a self, index: &'a Index) -> impl Iterator<Item = &'a str> {
        let definitions = self.definitions.iter().filter_map(|&id| index.ontology[id].definition());
        (self.names.iter().map(|&(id, name)| &*index[id].terms[name].text))
            .chain(self.words.iter().map(|&word| &*index.vocabulary.words[word].lemma))
            .chain(definitions.map(|text| shortened(text, DEFINITION_LENGTH)))
    }

    /// Takes the embeddings of [`Plan::texts`], each with its number of tokens.
    fn fill(&self, index: &mut Index, found: &mut impl Iterator<Item = (Embedding, usize)>) {
        for (&(id, name), (embedding, _)) in self.names.iter().zip(&mut *found) {
            index.entities[id].terms[name].embedding = embedding;
        }
        for (&word, found) in self.words.iter().zip(&mut *found) {
            let word = &mut index.vocabulary.words[word];
            (word.embedding, word.pieces) = found;
        }
        for (&id, (embedding, _)) in self.definitions.iter().zip(found) {
            index.entities[id].embeddings.definition = embedding;
        }
    }
}

/// Embeds several indexes at once, so that a text which they share is read once.
pub fn add(drafts: &mut [Draft], embedder: &Embedder) -> Result<()> {
    let plans: Vec<_> = drafts.par_iter().map(|draft| Plan::new(draft, embedder)).collect();
    let texts = plans.iter().zip(&*drafts).flat_map(|(plan, draft)| plan.texts(&draft.index));
    let mut found = embedder.embed(VAGUE_WORDS.into_iter().chain(texts))?.into_iter();
    let vague: Vec<_> = found.by_ref().take(VAGUE_WORDS.len()).collect();
    let vague = Centre::of(vague.iter().map(|(embedding, _)| embedding), 0.0);
    plans.iter().zip(&mut *drafts).for_each(|(plan, draft)| plan.fill(&mut draft.index, &mut found));
    plans.into_par_iter().zip(drafts).for_each(|(Plan { wanted, uses, .. }, Draft { index, scope, definitions })| {
        let (estimator, count) = (Estimator::new(&index.vocabulary, &vague), index.entities.len());
        let entities = index.entities.par_iter_mut().zip(&*definitions).enumerate();
        entities.filter(|(id, _)| wanted.binary_search(id).is_ok()).for_each(|(_, (entity, definition))| {
            estimator.add_synonyms(embedded_names(entity, embedder).len(), entity);
            if let Some(uses) = uses.as_ref().filter(|_| entity.embeddings.definition.is_empty()) {
                let rarity = |word: usize| (count as f32 / uses[word] as f32).ln_1p();
                entity.embeddings.definition = estimator.definition(entity.name(), definition, rarity);
            }
            let Entity { terms, embeddings, .. } = entity;
            embeddings.name =
                if terms[0].embedding.is_empty() { &embeddings.definition } else { &terms[0].embedding }.clone();
        });
        let has_descendants = !matches!(scope, Scope::Only(_));
        for ids in wanted.chunks(BLENDED_AT_ONCE) {
            let mut blends: Vec<_> = ids.par_iter().map(|&id| blended(index, id, has_descendants)).collect();
            Embedding::gather(blends.iter_mut().flat_map(Embeddings::all_mut));
            ids.iter().zip(blends).for_each(|(&id, blends)| index.entities[id].embeddings = blends);
        }
        if let Scope::Whole = scope {
            centre(index);
        }
    });
    Ok(())
}

fn centre(index: &mut Index) {
    /// The mean of fewer entities than this is mostly chance, so less of it is taken off.
    const FEW: f32 = 30.0;
    index.centre = Centre::of(index.entities.iter().map(|entity| &entity.embeddings.overall), FEW);
    let Centre { direction, length } = &index.centre;
    index.entities.par_iter_mut().for_each(|Entity { embeddings, .. }| {
        let square = 1.0 - 2.0 * length * embeddings.overall.cosine(direction) + length * length;
        embeddings.stretch /= square.max(f32::EPSILON).sqrt();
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
        described: match definition.is_empty() && inherited.is_empty() && descendants.is_empty() && synonyms.is_empty()
        {
            true => overall.clone(),
            false => Embedding::blend(faint_path.chain([(1.0, name), (2.0, definition)])),
        },
        with_path: Embedding::blend(path.chain([(1.0, name)])),
        with_descendants: Embedding::blend([(1.0, name), (1.0, &descendants)]),
        with_definition: Embedding::blend([(1.0, name), (1.0, definition)]),
        name: name.clone(),
        definition: definition.clone(),
        stretch: 1.0,
        overall,
    }
}

impl Index<'_> {
    /// An entity's overall embedding, less what all entities of the index have in common: their field, and their
    /// author's style.
    pub fn centred(&self, id: EntityId) -> Embedding {
        let (overall, Centre { direction, length }) = (&self[id].embeddings.overall, &self.centre);
        Embedding::blend([(1.0, overall), (-length * f32::from(!overall.is_empty()), direction)])
    }

    /// Every place that holds an embedding, in one fixed order.
    pub(super) fn embeddings_mut(&mut self) -> impl Iterator<Item = &mut Embedding> {
        let of_entities = self.entities.iter_mut().flat_map(|Entity { terms, embeddings, .. }| {
            terms.iter_mut().map(|term| &mut term.embedding).chain(embeddings.all_mut())
        });
        of_entities
            .chain(self.vocabulary.words.iter_mut().map(|word| &mut word.embedding))
            .chain([&mut self.centre.direction])
    }
}
