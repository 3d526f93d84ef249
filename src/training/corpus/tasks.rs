//! Matching tasks with a known answer, made of branches that the typer was not trained on. Each
//! side is another taxonomist's view of the same branches.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use rustc_hash::FxHashSet;

use super::wording::{any_name, elided, list, named_after, paraphrased, preferred, reworded, substitutes};
use crate::alignment::{Alignment, Correspondence, Relation};
use crate::ontology::words::content_words;
use crate::ontology::{Class, ClassId, Link, Name, Ontology, OntologyBuilder};
use crate::training::Random;

const CLASSES_PER_TASK: usize = 350;
/// The measure that marks a true subsumption which is not the nearest one.
const FARTHER: f32 = 0.5;
/// The measure of a true pair that only a search should learn from: siblings that nobody would put into an
/// alignment unasked, and pairs whose names were made to mislead.
const UNSTATED: f32 = 0.0;

/// The habits of one side's author, each as a probability.
struct Style {
    keeps_leaf: f64,
    keeps_inner: f64,
    keeps_root: f64,
    /// Joins a leaf of this side with a sibling, as `sofas & stools`.
    merges: f64,
    /// Uses any of the class's names, not the preferred one.
    renames: f64,
    /// Writes a name a little differently.
    paraphrases: f64,
    /// Has another word, throughout, for a common one.
    substitutes: f64,
    /// Opens a name with the word for the whole field.
    prefixes: f64,
    /// Lists a synonym too.
    adds_synonym: f64,
    elides: f64,
    /// Files a class under no parent.
    flattens: f64,
    /// Files a class straight under the top of its branch, as if grouped by another principle.
    regroups: f64,
    /// Files a leaf under a class that is not broader.
    misfiles: f64,
    /// Adds a class of another kind that is named after this one: `knee injury`, or `knee` under `injuries`.
    borrows: f64,
}

impl Style {
    fn draw(is_coarse: bool, random: &mut Random) -> Self {
        let mut one_of = |choices: &[f64]| choices[random.random_range(0..choices.len())];
        Self {
            keeps_leaf: one_of(if is_coarse { &[0.03, 0.1, 0.2] } else { &[0.4, 0.6, 0.9] }),
            keeps_inner: one_of(if is_coarse { &[0.4, 0.7] } else { &[0.3, 0.6, 0.9] }),
            merges: one_of(&[0.0, 0.0, 0.1, 0.3]),
            renames: one_of(&[0.3, 0.6, 1.0]),
            paraphrases: one_of(&[0.05, 0.15, 0.3]),
            substitutes: one_of(&[0.0, 0.0, 0.15]),
            prefixes: one_of(&[0.0, 0.0, 0.0, 0.15]),
            adds_synonym: one_of(&[0.0, 0.0, 0.4]),
            elides: one_of(&[0.0, 0.2, 0.6]),
            flattens: one_of(&[0.0, 0.0, 0.0, 0.3, 1.0]),
            regroups: one_of(&[0.0, 0.2, 0.6]),
            misfiles: one_of(&[0.0, 0.1, 0.25]),
            borrows: one_of(&[0.0, 0.03, 0.1]),
            keeps_root: one_of(&[0.5, 1.0]),
        }
    }
}

/// One side of a task.
struct View {
    ontology: Ontology,
    /// For each class of the source ontology, the class of this side that stands for it.
    standing_for: Vec<Option<ClassId>>,
    /// Whether that class is a list, and so broader than it.
    is_listed: Vec<bool>,
    /// The IRIs of the classes whose names were made to mislead.
    misleading: FxHashSet<String>,
    /// The classes that the other side cannot have, each with its parent.
    borrowed: Vec<(String, ClassId)>,
    prefix: &'static str,
}

impl View {
    fn new(truth: &Ontology, prefix: &'static str, language: &str, style: &Style, random: &mut Random) -> Self {
        let (mut standing_for, mut is_listed) = (vec![None; truth.classes().len()], vec![false; truth.classes().len()]);
        let speaks = |class: ClassId| preferred(&truth[class], language).language == language;
        let (mut names, mut prefixed) = (std::collections::BTreeMap::new(), Vec::new());
        let mut classes: Vec<_> = truth.ids().collect();
        classes.shuffle(random);
        let substitutes = substitutes(truth, style.substitutes, random);
        let field = classes.iter().find(|&&class| truth[class].parents.is_empty() && speaks(class));
        let field = field.and_then(|&class| content_words(&preferred(&truth[class], language).text).pop());
        for class in classes {
            let keeps = match &truth[class] {
                class if class.children.is_empty() => style.keeps_leaf,
                class if class.parents.is_empty() => style.keeps_root,
                _ => style.keeps_inner,
            };
            if standing_for[class].is_some() || !speaks(class) || !random.random_bool(keeps) {
                continue;
            }
            standing_for[class] = Some(class);
            let name = &if random.random_bool(style.renames) {
                any_name(&truth[class], language, random)
            } else {
                preferred(&truth[class], language)
            }
            .text;
            let sibling = truth[class].parents.first().and_then(|&parent| truth[parent].children.choose(random));
            let name = match sibling.filter(|&&sibling| {
                standing_for[sibling].is_none() && speaks(sibling) && random.random_bool(style.merges)
            }) {
                Some(&sibling) => {
                    (standing_for[sibling], is_listed[sibling], is_listed[class]) = (Some(class), true, true);
                    list(&[name, &any_name(&truth[sibling], language, random).text], language, random)
                }
                None if random.random_bool(style.paraphrases) => paraphrased(name, language, truth, class, random),
                None => reworded(name, language, random),
            };
            let prefix = field.filter(|field| !name.contains(field) && random.random_bool(style.prefixes));
            prefixed.extend(prefix.map(|_| class));
            let words = name.split(' ').map(|word| substitutes.get(word).copied().unwrap_or(word));
            names.insert(class, prefix.into_iter().chain(words).collect::<Vec<_>>().join(" "));
        }
        let mut view = Self {
            ontology: Ontology::default(),
            standing_for,
            is_listed,
            misleading: FxHashSet::default(),
            borrowed: Vec::new(),
            prefix,
        };
        let mut builder = OntologyBuilder::default();
        let inner: Vec<_> = names.keys().copied().filter(|&class| !truth[class].children.is_empty()).collect();
        for (&class, name) in &names {
            let mut above = truth
                .ancestors(class)
                .filter_map(|ancestor| view.standing_for[ancestor])
                .filter(|&above| above != class);
            let parent = if random.random_bool(style.regroups) { above.last() } else { above.next() };
            let parent = parent.filter(|_| !random.random_bool(style.flattens));
            let short =
                parent.filter(|_| random.random_bool(style.elides)).and_then(|parent| elided(name, &names[&parent]));
            let is_misfiled = short.is_none() && truth[class].children.is_empty() && random.random_bool(style.misfiles);
            let parent =
                parent.and_then(|parent| if is_misfiled { inner.choose(random).copied() } else { Some(parent) });
            let synonym = (!view.is_listed[class] && random.random_bool(style.adds_synonym))
                .then(|| &*any_name(&truth[class], language, random).text);
            let names = [Some(short.as_deref().unwrap_or(name)), synonym].into_iter().flatten();
            builder.class(&view.iri(class), names.map(|name| Name::new(name, 1.0)));
            if let Some(parent) = parent {
                builder.link(&view.iri(class), Link::Parent, &view.iri(parent));
            }
        }
        for class in truth.ids().filter(|&class| speaks(class) && random.random_bool(style.borrows)).collect::<Vec<_>>()
        {
            let top = |class| truth.ancestors(class).last().unwrap_or(class);
            let Some(&parent) = inner.choose(random).filter(|&&parent| top(parent) != top(class)) else { continue };
            let iri = format!("urn:{prefix}:borrowed:{class}");
            builder.class(
                &iri,
                [Name::new(&named_after(&preferred(&truth[class], language).text, &names[&parent], random), 1.0)],
            );
            builder.link(&iri, Link::Parent, &view.iri(parent));
            view.borrowed.push((iri, parent));
        }
        view.misleading = prefixed
            .into_iter()
            .map(|class| view.iri(class))
            .chain(view.borrowed.iter().map(|(iri, _)| iri.clone()))
            .collect();
        view.ontology = builder.build();
        view
    }

    fn iri(&self, class: ClassId) -> String {
        format!("urn:{}:{class}", self.prefix)
    }

    /// The reference's cells for the classes of this side: any equal and every broader class; and for those
    /// without a counterpart, any whole and the siblings, of which one is stated at the given rate.
    fn cells(&self, other: &Self, truth: &Ontology, siblings: f64, random: &mut Random) -> Vec<Correspondence> {
        let mut cells = Vec::new();
        for (iri, parent) in &self.borrowed {
            let above = [*parent].into_iter().filter(|&parent| !self.is_listed[parent]).chain(truth.ancestors(*parent));
            let homes = above
                .filter_map(|class| other.standing_for[class])
                .zip([1.0].into_iter().chain(std::iter::repeat(FARTHER)));
            cells.extend(
                homes.map(|(home, measure)| Correspondence::new(iri, &other.iri(home), Relation::Narrower, measure)),
            );
        }
        for class in truth.ids().filter(|&class| self.standing_for[class] == Some(class)) {
            let mut add =
                |partner: Option<ClassId>, relation, confidence| {
                    cells.extend(partner.map(|partner| {
                        Correspondence::new(&self.iri(class), &other.iri(partner), relation, confidence)
                    }));
                };
            let same = other.standing_for[class].filter(|_| !self.is_listed[class]);
            let broader =
                same.into_iter().chain(truth.ancestors(class).filter_map(|ancestor| other.standing_for[ancestor]));
            for (rank, partner) in broader.enumerate() {
                let relation =
                    if Some(partner) == same && !other.is_listed[class] { Relation::Equal } else { Relation::Narrower };
                add(Some(partner), relation, if rank == 0 { 1.0 } else { FARTHER });
            }
            if same.is_some() {
                continue;
            }
            let is_plain = |&partner: &ClassId| {
                other.standing_for[partner] == Some(partner)
                    && partner != class
                    && !other.is_listed[partner]
                    && !self.is_listed[class]
            };
            add(truth[class].wholes.iter().copied().find(is_plain), Relation::PartOf, 1.0);
            let family = truth[class].parents.iter().take(1).flat_map(|&parent| &truth[parent].children);
            for (rank, sibling) in family.copied().filter(is_plain).enumerate() {
                let is_stated = rank == 0 && random.random_bool(siblings);
                add(Some(sibling), Relation::Cohyponym, if is_stated { 1.0 } else { UNSTATED });
            }
        }
        cells
    }
}

/// Some whole branches of an ontology, with about `size` classes in all.
fn some_branches(ontology: &Ontology, size: usize, random: &mut Random) -> Ontology {
    let mut roots: Vec<_> = ontology.ids().filter(|&class| ontology[class].parents.is_empty()).collect();
    roots.shuffle(random);
    let branches = roots.into_iter().flat_map(|root| [root].into_iter().chain(ontology.descendants(root)));
    // Parts seldom share a branch with their wholes, so some are added together.
    let parts: Vec<_> = ontology.ids().filter(|&class| !ontology[class].wholes.is_empty()).collect();
    let count = random.random_range(0..=size / 4);
    let parts = parts.choose_multiple(random, count).flat_map(|&part| [part, ontology[part].wholes[0]]);
    let with_ancestors = parts.flat_map(|class| ontology.ancestors(class).chain([class]));
    let chosen: FxHashSet<_> = with_ancestors.chain(branches).take(size).collect();
    ontology.subset(|class| chosen.contains(&class))
}

/// The same classes twice over, under two facets, as a shop has them for two kinds of customer.
fn faceted(ontology: &Ontology, facets: [&Class; 2]) -> Ontology {
    let mut builder = OntologyBuilder::default();
    for (copy, facet) in facets.into_iter().enumerate() {
        let iri = |class: &str| format!("{copy}/{class}");
        builder.class(&iri(""), facet.names.iter().cloned());
        for class in ontology.classes() {
            builder.class(&iri(&class.iri), class.names.iter().cloned());
            class.links().for_each(|(link, other)| builder.link(&iri(&class.iri), link, &iri(&ontology[other].iri)));
            if class.parents.is_empty() {
                builder.link(&iri(&class.iri), Link::Parent, &iri(""));
            }
        }
    }
    builder.build()
}

/// A language for each side, as often as the names have it. If any is foreign, one side's is.
fn drawn_languages<'a>(ontology: &'a Ontology, random: &mut Random) -> Option<[&'a str; 2]> {
    let names = ontology.classes().iter().flat_map(|class| &class.names);
    let foreign: Vec<_> = names.map(|name| name.language.as_str()).filter(|language| !language.is_empty()).collect();
    let Some(&first) = foreign.choose(random) else { return Some([""; 2]) };
    let mut languages = [first, [first, first, "", "", "", *foreign.choose(random)?][random.random_range(0..6)]];
    languages.shuffle(random);
    Some(languages)
}

/// Two ontologies and their complete reference, if the held-out classes are enough for that.
pub fn generate(held_out: &Ontology, random: &mut Random) -> Option<([Ontology; 2], Alignment)> {
    let languages = drawn_languages(held_out, random)?;
    // Where a source is translated only in part, both sides keep to that part.
    let is_spoken = |class: &Class| languages.iter().all(|&language| preferred(class, language).language == language);
    let held_out =
        &held_out.subset(|class| held_out.descendants(class).chain([class]).any(|class| is_spoken(&held_out[class])));
    let shared: Vec<_> = held_out.classes().iter().filter(|class| is_spoken(class)).collect();
    let facets = [*shared.choose(random)?, *shared.choose(random)?];
    let has_facets = random.random_bool(0.2);
    let truth = &match has_facets {
        true => faceted(&some_branches(held_out, CLASSES_PER_TASK / 2, random), facets),
        false => some_branches(held_out, CLASSES_PER_TASK, random),
    };
    let coarse_side = random.random_range(0..3);
    let [source, target] = [(0, "source"), (1, "target")].map(|(side, prefix)| {
        let style = Style::draw(side == coarse_side, random);
        // Without its parents, a class could not be told from its twin.
        let style = if has_facets { Style { flattens: 0.0, regroups: 0.0, keeps_root: 1.0, ..style } } else { style };
        View::new(truth, prefix, languages[side], &style, random)
    });
    let siblings = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.03, 0.08][random.random_range(0..8)];
    let forward = source.cells(&target, truth, siblings, random);
    let backward = target.cells(&source, truth, siblings, random).into_iter().map(Correspondence::mirrored);
    let reference: Alignment = forward
        .into_iter()
        .chain(backward)
        .map(|cell| {
            let misleads = source.misleading.contains(&cell.source) || target.misleading.contains(&cell.target);
            Correspondence { confidence: if misleads { UNSTATED } else { cell.confidence }, ..cell }
        })
        .collect();
    (!reference.correspondences().is_empty()).then_some(([source.ontology, target.ontology], reference))
}
