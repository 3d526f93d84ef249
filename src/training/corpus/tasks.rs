//! Matching tasks with a known answer, made of branches that the typer was not trained on. Each
//! side is another taxonomist's view of the same branches.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::wording::{any_name, elided, list, reworded};
use crate::alignment::{Alignment, Correspondence, Relation};
use crate::ontology::{ClassId, Link, Name, Ontology, OntologyBuilder};
use crate::training::Random;

const CLASSES_PER_TASK: usize = 350;

/// The habits of one side's author, each as a probability.
struct Style {
    keeps_leaf: f64,
    keeps_inner: f64,
    /// Joins a leaf of this side with a sibling, as `sofas & stools`.
    merges: f64,
    /// Uses any of the class's names, not the preferred one.
    renames: f64,
    /// Lists a synonym too.
    adds_synonym: f64,
    elides: f64,
    /// Files a class under no parent.
    flattens: f64,
    /// Files a class by another principle, under a class that is not broader.
    refiles: f64,
}

impl Style {
    fn draw(is_coarse: bool, random: &mut Random) -> Self {
        let mut one_of = |choices: &[f64]| choices[random.random_range(0..choices.len())];
        Self {
            keeps_leaf: one_of(if is_coarse { &[0.03, 0.1, 0.2] } else { &[0.4, 0.6, 0.9] }),
            keeps_inner: one_of(if is_coarse { &[0.4, 0.7] } else { &[0.3, 0.6, 0.9] }),
            merges: one_of(&[0.0, 0.0, 0.1, 0.3]),
            renames: one_of(&[0.3, 0.6, 1.0]),
            adds_synonym: one_of(&[0.0, 0.0, 0.4]),
            elides: one_of(&[0.0, 0.2, 0.6]),
            flattens: one_of(&[0.0, 0.0, 0.0, 0.3, 1.0]),
            refiles: one_of(&[0.0, 0.1, 0.25]),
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
    prefix: &'static str,
}

impl View {
    fn new(truth: &Ontology, classes: &[ClassId], prefix: &'static str, style: &Style, random: &mut Random) -> Self {
        let (mut standing_for, mut is_listed) = (vec![None; truth.classes().len()], vec![false; truth.classes().len()]);
        let mut names = std::collections::BTreeMap::new();
        for &class in classes {
            let keeps = if truth[class].children.is_empty() { style.keeps_leaf } else { style.keeps_inner };
            if standing_for[class].is_some() || !random.random_bool(keeps) {
                continue;
            }
            standing_for[class] = Some(class);
            let name =
                if random.random_bool(style.renames) { any_name(&truth[class], random) } else { truth[class].name() };
            let sibling = truth[class].parents.first().and_then(|&parent| truth[parent].children.choose(random));
            let name =
                match sibling.filter(|&&sibling| standing_for[sibling].is_none() && random.random_bool(style.merges)) {
                    Some(&sibling) => {
                        (standing_for[sibling], is_listed[sibling], is_listed[class]) = (Some(class), true, true);
                        list(&[name, any_name(&truth[sibling], random)], random)
                    }
                    None => reworded(name, random),
                };
            names.insert(class, name);
        }
        let mut view = Self { ontology: Ontology::default(), standing_for, is_listed, prefix };
        let mut builder = OntologyBuilder::default();
        let inner: Vec<_> = names.keys().copied().filter(|&class| !truth[class].children.is_empty()).collect();
        for (&class, name) in &names {
            let parent = view.home(truth, class).filter(|_| !random.random_bool(style.flattens));
            let short =
                parent.filter(|_| random.random_bool(style.elides)).and_then(|parent| elided(name, &names[&parent]));
            let is_refiled = short.is_none() && truth[class].children.is_empty() && random.random_bool(style.refiles);
            let parent =
                parent.and_then(|parent| if is_refiled { inner.choose(random).copied() } else { Some(parent) });
            let synonym = (!view.is_listed[class] && random.random_bool(style.adds_synonym))
                .then(|| any_name(&truth[class], random));
            let names = [Some(short.as_deref().unwrap_or(name)), synonym].into_iter().flatten();
            builder.class(&view.iri(class), names.map(|name| Name::new(name, 1.0)));
            if let Some(parent) = parent {
                builder.link(&view.iri(class), Link::Parent, &view.iri(parent));
            }
        }
        view.ontology = builder.build();
        view
    }

    fn iri(&self, class: ClassId) -> String {
        format!("urn:{}:{class}", self.prefix)
    }

    /// The nearest class of this side above a class of the source ontology.
    fn home(&self, truth: &Ontology, class: ClassId) -> Option<ClassId> {
        truth.ancestors(class).find_map(|ancestor| self.standing_for[ancestor]).filter(|&home| home != class)
    }

    /// The reference's cells for the classes of this side: an equal, else the nearest broader
    /// class, any whole and, at the given rate, a sibling.
    fn cells(
        &self,
        other: &Self,
        truth: &Ontology,
        siblings: f64,
        random: &mut Random,
    ) -> Vec<(String, String, Relation)> {
        let mut cells = Vec::new();
        for class in truth.ids().filter(|&class| self.standing_for[class] == Some(class)) {
            let mut add = |partner: Option<ClassId>, relation| {
                cells.extend(partner.map(|partner| (self.iri(class), other.iri(partner), relation)))
            };
            if let Some(same) = other.standing_for[class].filter(|_| !self.is_listed[class]) {
                add(Some(same), if other.is_listed[class] { Relation::Narrower } else { Relation::Equal });
                continue;
            }
            add(other.home(truth, class), Relation::Narrower);
            let is_plain = |&partner: &ClassId| {
                other.standing_for[partner] == Some(partner) && !other.is_listed[partner] && !self.is_listed[class]
            };
            add(truth[class].wholes.iter().copied().find(is_plain), Relation::PartOf);
            let sibling =
                truth[class].parents.first().and_then(|&parent| truth[parent].children.iter().copied().find(is_plain));
            add(sibling.filter(|_| random.random_bool(siblings)), Relation::Cohyponym);
        }
        cells
    }
}

/// Two ontologies and their complete reference, if `truth` has enough for that.
pub fn generate(truth: &Ontology, random: &mut Random) -> Option<([Ontology; 2], Alignment)> {
    let mut roots: Vec<_> = truth.ids().filter(|&class| truth[class].parents.is_empty()).collect();
    roots.shuffle(random);
    let mut classes: Vec<_> = roots
        .into_iter()
        .flat_map(|root| [root].into_iter().chain(truth.descendants(root)))
        .take(CLASSES_PER_TASK)
        .collect();
    classes.sort_unstable();
    classes.dedup();
    classes.shuffle(random);
    let coarse_side = random.random_range(0..3);
    let [source, target] = [(0, "source"), (1, "target")]
        .map(|(side, prefix)| View::new(truth, &classes, prefix, &Style::draw(side == coarse_side, random), random));
    let siblings = [0.0, 0.0, 0.05, 0.3][random.random_range(0..4)];
    let forward = source.cells(&target, truth, siblings, random);
    let backward =
        target.cells(&source, truth, siblings, random).into_iter().map(|(b, a, relation)| (a, b, relation.mirrored()));
    let reference: Alignment = forward
        .into_iter()
        .chain(backward)
        .map(|(a, b, relation)| Correspondence::new(&a, &b, relation, 1.0))
        .collect();
    (!reference.correspondences().is_empty()).then_some(([source.ontology, target.ontology], reference))
}
