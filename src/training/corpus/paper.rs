//! The recipe of the TaSeR paper's sections 4.2 and 4.4: asserted statements, by their labels alone.

use rand::Rng;

use super::pairs::PairSampler;
use super::sources::{ALIAS, SourceKind};
use crate::alignment::Relation;
use crate::ontology::{Class, Link, Ontology};
use crate::training::{Example, Random};

const SIBLING_PAIRS_PER_PARENT: usize = 5;
/// Table 2 has 410,960 negatives for WordNet's 82,115 noun synsets.
const NEGATIVES_PER_SYNSET: usize = 5;

/// Every pair of the two classes' labels. A synset has one label, its first word.
fn label_pairs(first: &Class, second: &Class, kind: SourceKind, relation: Option<Relation>) -> Vec<Example> {
    let most = if kind == SourceKind::Wordnet { 1 } else { usize::MAX };
    let [firsts, seconds] = [first, second].map(|class| {
        let labels = class.native_names().take_while(|name| name.weight == class.names[0].weight);
        labels.take(most).map(|name| &name.text).collect::<Vec<_>>()
    });
    firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| Example::new(a, b, relation))).collect()
}

/// Each statement of the paper's Table 1, and its reverse.
pub fn asserted(ontology: &Ontology, kind: SourceKind) -> Vec<Example> {
    let mut examples = Vec::new();
    for class in ontology.classes() {
        for (link, other) in class.links() {
            let relation = match link {
                Link::Parent => Relation::Narrower,
                Link::Whole => Relation::PartOf,
                Link::Equivalent => Relation::Equal,
                Link::Related => Relation::Cohyponym,
            };
            for example in label_pairs(class, &ontology[other], kind, Some(relation)) {
                // The ontology already holds symmetric links both ways.
                examples.extend((relation != relation.mirrored()).then(|| example.clone().mirrored()));
                examples.push(example);
            }
        }
    }
    examples
}

pub fn examples(ontology: &Ontology, kind: SourceKind, random: &mut Random) -> Vec<Example> {
    let mut examples = asserted(ontology, kind);
    let is_wordnet = kind == SourceKind::Wordnet;
    for class in ontology.classes() {
        // The paper reads no aliases from Wikidata, only labels and equivalent classes.
        let names = class.native_names().filter(|name| kind != SourceKind::Wikidata || name.weight > ALIAS);
        let names: Vec<_> = names.map(|name| &name.text).collect();
        for (position, &name) in names.iter().enumerate() {
            // Only WordNet pairs each word with itself too.
            let others = &names[position + usize::from(!is_wordnet)..];
            examples.extend(others.iter().map(|&other| Example::new(name, other, Some(Relation::Equal))));
        }
        if kind != SourceKind::Wikidata {
            let children = class.children.iter().enumerate();
            let siblings =
                children.flat_map(|(position, &a)| class.children[position + 1..].iter().map(move |&b| (a, b)));
            for (a, b) in siblings.take(SIBLING_PAIRS_PER_PARENT) {
                examples.extend(label_pairs(&ontology[a], &ontology[b], kind, Some(Relation::Cohyponym)));
            }
        }
    }
    if is_wordnet {
        let sampler = PairSampler::new(ontology);
        for _ in 0..NEGATIVES_PER_SYNSET * ontology.classes().len() {
            let [a, b] = [(); 2].map(|()| random.random_range(ontology.ids()));
            if sampler.are_strangers(a, b) {
                examples.extend(label_pairs(&ontology[a], &ontology[b], kind, None));
            }
        }
    }
    examples
}
