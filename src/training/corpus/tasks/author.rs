//! One side of a task: the classes that its author keeps, names and files in their own way.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::truth::{Owner, Truth};
use crate::matching::pairs::Side;
use crate::ontology::words::content_words;
use crate::ontology::{Annotation, AnnotationKind, ClassId, Link, Name, Ontology, OntologyBuilder};
use crate::sets::as_set;
use crate::training::Random;
use crate::training::corpus::contrasts::residual;
use crate::training::corpus::wording::{any_name, elided, list, paraphrased, preferred, reworded, substitutes};

/// The habits of an author, each as a probability.
#[derive(Default)]
pub struct Style {
    keeps_leaf: f64,
    keeps_inner: f64,
    keeps_root: f64,
    /// Joins a class with a sibling, as `sofas & stools`.
    merges: f64,
    /// Uses any of the class's names, not the preferred one.
    renames: f64,
    /// Writes a name a little differently.
    paraphrases: f64,
    /// Has another word, throughout, for a common one.
    substitutes: f64,
    /// Opens a name with the word for the whole field.
    prefixes: f64,
    adds_synonym: f64,
    abbreviates: f64,
    defines: f64,
    /// Leaves out the words that the parent has.
    elides: f64,
    /// Files a class under no parent.
    flattens: f64,
    /// Files a class straight under the top of its branch, as if grouped by another principle.
    regroups: f64,
    /// Files a leaf under a class of its branch that is not broader.
    misfiles: f64,
    /// Adds a class for what a parent's listed children leave.
    adds_residual: f64,
    adds_top: f64,
    /// Takes one kind out of a class: `poultry, except chicken`.
    excepts: f64,
}

fn one_of(choices: &[f64], random: &mut Random) -> f64 {
    choices[random.random_range(0..choices.len())]
}

impl Style {
    /// An author who keeps close to the source.
    pub fn tidy(random: &mut Random) -> Self {
        let mut one_of = |choices: &[f64]| one_of(choices, random);
        Self {
            keeps_leaf: one_of(&[0.7, 0.9, 1.0]),
            keeps_inner: one_of(&[0.9, 1.0]),
            keeps_root: 1.0,
            renames: one_of(&[0.1, 0.3, 0.6]),
            paraphrases: one_of(&[0.0, 0.05]),
            adds_synonym: one_of(&[0.0, 0.0, 0.4]),
            abbreviates: one_of(&[0.0, 0.0, 0.5]),
            defines: one_of(&[0.0, 0.0, 0.0, 0.7]),
            flattens: one_of(&[0.0, 0.0, 0.0, 0.0, 1.0]),
            adds_residual: one_of(&[0.0, 0.0, 0.7]),
            excepts: one_of(&[0.0, 0.0, 0.3]),
            adds_top: 0.2,
            ..Self::default()
        }
    }

    pub fn draw(is_coarse: bool, random: &mut Random) -> Self {
        let tidy = Self::tidy(random);
        let mut one_of = |choices: &[f64]| one_of(choices, random);
        Self {
            keeps_leaf: one_of(if is_coarse { &[0.03, 0.1, 0.2] } else { &[0.4, 0.6, 0.9] }),
            keeps_inner: one_of(if is_coarse { &[0.4, 0.7] } else { &[0.3, 0.6, 0.9] }),
            keeps_root: one_of(&[0.5, 1.0]),
            merges: one_of(&[0.0, 0.0, 0.1, 0.3]),
            renames: one_of(&[0.3, 0.6, 1.0]),
            paraphrases: one_of(&[0.05, 0.15, 0.3]),
            substitutes: one_of(&[0.0, 0.0, 0.15]),
            prefixes: one_of(&[0.0, 0.0, 0.0, 0.15]),
            elides: one_of(&[0.0, 0.2, 0.6]),
            flattens: one_of(&[0.0, 0.0, 0.0, 0.3, 1.0]),
            regroups: one_of(&[0.0, 0.2, 0.6]),
            misfiles: one_of(&[0.0, 0.1, 0.25]),
            adds_residual: one_of(&[0.0, 0.0, 0.0, 0.5]),
            ..tidy
        }
    }
}

/// A class of one side.
#[derive(Default)]
pub struct Node {
    pub iri: String,
    /// The classes of the truth that it covers, sorted.
    pub extension: Vec<ClassId>,
    /// The class of the truth that it stands for, unless it is a list, a rest or has an exception.
    pub class: Option<ClassId>,
    /// Without any, it is called by its IRI.
    pub names: Vec<String>,
    pub annotations: Vec<Annotation>,
    /// Positions among the side's nodes.
    pub parent: Option<usize>,
    pub whole: Option<usize>,
    /// Whether its name was made to mislead.
    pub misleads: bool,
}

struct Author<'a> {
    truth: &'a Truth,
    language: &'a str,
    style: &'a Style,
    nodes: Vec<Node>,
    /// For each node, the class of the truth that it was made from.
    origins: Vec<ClassId>,
    /// For each class of the truth, its node.
    standing_for: Vec<Option<usize>>,
}

pub fn write(truth: &Truth, side: Side, language: &str, style: &Style, random: &mut Random) -> Vec<Node> {
    let standing_for = vec![None; truth.ontology.classes().len()];
    let mut author = Author { truth, language, style, nodes: Vec::new(), origins: Vec::new(), standing_for };
    author.choose_and_name(side, random);
    (0..author.nodes.len()).for_each(|node| author.file(node, random));
    (0..author.nodes.len()).for_each(|node| author.add_residual(node, random));
    if random.random_bool(style.adds_top) && language.is_empty() {
        author.add_top(random);
    }
    author.nodes
}

impl Author<'_> {
    fn speaks(&self, class: ClassId) -> bool {
        preferred(&self.truth.ontology[class], self.language).language == self.language
    }

    fn owner(&self, class: ClassId) -> Option<Owner> {
        self.truth.made_up.get(&self.truth.ontology[class].iri).copied()
    }

    fn keeps(&self, class: ClassId, side: Side, random: &mut Random) -> bool {
        let (&Style { keeps_leaf, keeps_inner, keeps_root, .. }, entry) = (self.style, &self.truth.ontology[class]);
        let is_needed = |&child: &ClassId| [Some(Owner::Only(side)), Some(Owner::Both)].contains(&self.owner(child));
        let rate = match self.owner(class) {
            Some(Owner::Only(owner)) => f64::from(owner == side),
            Some(Owner::Both) => 1.0,
            _ if entry.children.iter().any(is_needed) => keeps_inner.max(0.9),
            _ if entry.children.is_empty() => keeps_leaf,
            _ if entry.parents.is_empty() => keeps_root.max(f64::from(self.truth.has_facets)),
            _ => keeps_inner,
        };
        self.standing_for[class].is_none() && self.speaks(class) && random.random_bool(rate)
    }

    fn choose_and_name(&mut self, side: Side, random: &mut Random) {
        let (truth, language) = (&self.truth.ontology, self.language);
        let mut classes: Vec<_> = truth.ids().collect();
        classes.shuffle(random);
        let substitutes = substitutes(truth, self.style.substitutes, random);
        let field = classes.iter().find(|&&class| truth[class].parents.is_empty() && self.speaks(class));
        let field = field.and_then(|&class| content_words(&preferred(&truth[class], language).text).pop());
        for class in classes {
            if !self.keeps(class, side, random) {
                continue;
            }
            self.standing_for[class] = Some(self.nodes.len());
            let mut node = Node { extension: self.truth.extension(class), class: Some(class), ..Node::default() };
            let name = match self.owner(class) {
                Some(_) => any_name(&truth[class], language, random).text.clone(),
                None => {
                    let name = self.name(class, &mut node, random);
                    let prefix = field.filter(|field| !name.contains(field) && random.random_bool(self.style.prefixes));
                    node.misleads = prefix.is_some();
                    let words = name.split(' ').map(|word| substitutes.get(word).copied().unwrap_or(word));
                    prefix.into_iter().chain(words).collect::<Vec<_>>().join(" ")
                }
            };
            node.names.push(name);
            self.describe(&mut node, random);
            self.nodes.push(node);
            self.origins.push(class);
        }
    }

    /// Names a class of the source, and may join a sibling to it or take a child out.
    fn name(&mut self, class: ClassId, node: &mut Node, random: &mut Random) -> String {
        let (truth, language, style) = (&self.truth.ontology, self.language, self.style);
        let name = if random.random_bool(style.renames) {
            any_name(&truth[class], language, random)
        } else {
            preferred(&truth[class], language)
        };
        let is_free = |other: &&ClassId| {
            self.standing_for[**other].is_none() && self.speaks(**other) && self.owner(**other).is_none()
        };
        let sibling =
            truth[class].parents.first().and_then(|&parent| truth[parent].children.choose(random)).filter(is_free);
        let child = truth[class].children.choose(random).filter(|child| is_free(child) && language.is_empty());
        if let Some(&sibling) = sibling.filter(|_| random.random_bool(style.merges)) {
            self.standing_for[sibling] = self.standing_for[class];
            (node.extension, node.class) =
                (as_set([&node.extension[..], &self.truth.extension(sibling)].concat()), None);
            list(&[&name.text, &any_name(&truth[sibling], language, random).text], language, random)
        } else if let Some(&child) = child.filter(|_| random.random_bool(style.excepts)) {
            let excepted = self.truth.extension(child);
            node.extension.retain(|member| !excepted.contains(member));
            node.class = None;
            format!(
                "{}{} {}",
                name.text,
                [", except", " other than", ", excluding"][random.random_range(0..3)],
                truth[child].name()
            )
        } else if random.random_bool(style.paraphrases) {
            paraphrased(&name.text, language, truth, class, random)
        } else {
            reworded(&name.text, language, random)
        }
    }

    /// Adds a synonym, an abbreviation and a definition, as the style has them.
    fn describe(&self, node: &mut Node, random: &mut Random) {
        let Some(class) = node.class else { return };
        let (entry, style) = (&self.truth.ontology[class], self.style);
        node.names.extend(
            random.random_bool(style.adds_synonym).then(|| any_name(entry, self.language, random).text.clone()),
        );
        let is_abbreviated = self.owner(class).is_some() || random.random_bool(style.abbreviates);
        node.names.extend(self.truth.abbreviations.get(&entry.iri).filter(|_| is_abbreviated).cloned());
        if let Some(definition) = entry.definition().filter(|_| random.random_bool(style.defines)) {
            // Two authors seldom define a class in just the same words.
            let words: Vec<_> = definition.split(' ').filter(|_| random.random_bool(0.8)).collect();
            node.annotations.push(Annotation::new(AnnotationKind::Definition, &words.join(" ")));
        }
        // A synonym that is marked as broad is the name of a parent.
        if let Some(&parent) = entry.parents.first().filter(|_| random.random_bool(style.adds_synonym / 4.0)) {
            let name = &preferred(&self.truth.ontology[parent], self.language).text;
            node.annotations.push(Annotation::new(AnnotationKind::BroadSynonym, name));
        }
    }

    fn file(&mut self, node: usize, random: &mut Random) {
        let (truth, class, style) = (&self.truth.ontology, self.origins[node], self.style);
        let is_fixed = self.truth.has_facets || self.owner(class).is_some();
        let mut happens = |rate: f64| !is_fixed && random.random_bool(rate);
        let [regroups, flattens, elides, misfiles] =
            [style.regroups, style.flattens, style.elides, style.misfiles].map(&mut happens);
        let above = truth.ancestors(class).filter_map(|ancestor| self.standing_for[ancestor]);
        let mut above = above.filter(|&above| above != node && self.nodes[above].extension.contains(&class));
        let mut parent = if regroups { above.last() } else { above.next() }.filter(|_| !flattens);
        let short = parent
            .filter(|_| elides)
            .and_then(|parent| elided(&self.nodes[node].names[0], &self.nodes[parent].names[0]));
        if let Some(short) = short {
            self.nodes[node].names[0] = short;
        } else if misfiles && parent.is_some() && truth[class].children.is_empty() {
            let is_near = |&other: &usize| {
                let origin = self.origins[other];
                !truth[origin].children.is_empty() && self.truth.tops[origin] == self.truth.tops[class]
            };
            parent = Vec::from_iter((0..self.nodes.len()).filter(is_near)).choose(random).copied();
        }
        if self.truth.refiled.contains(&truth[class].iri) {
            let roots = (0..self.nodes.len()).filter(|&other| truth[self.origins[other]].parents.is_empty());
            parent = Vec::from_iter(roots).choose(random).copied();
        }
        self.nodes[node].parent = parent;
        self.nodes[node].whole =
            truth[class].wholes.iter().find_map(|&whole| self.standing_for[whole]).filter(|_| random.random_bool(0.3));
    }

    /// Puts all roots under one class whose name says nothing.
    fn add_top(&mut self, random: &mut Random) {
        const NAMES: [&str; 8] =
            ["items", "catalogue", "concept", "categories", "all", "topics", "entity", "inventory"];
        let top = self.nodes.len();
        self.nodes.iter_mut().for_each(|node| node.parent = node.parent.or(Some(top)));
        let names = vec![NAMES[random.random_range(0..NAMES.len())].into()];
        self.nodes.push(Node { extension: self.truth.ontology.ids().collect(), names, ..Node::default() });
    }

    fn add_residual(&mut self, parent: usize, random: &mut Random) {
        let listed = self.nodes.iter().filter(|node| node.parent == Some(parent)).flat_map(|node| &node.extension);
        let (listed, Node { extension, names, .. }) = (as_set(listed.copied().collect()), &self.nodes[parent]);
        let rest: Vec<_> = extension.iter().copied().filter(|member| listed.binary_search(member).is_err()).collect();
        if (1..extension.len()).contains(&rest.len())
            && self.language.is_empty()
            && random.random_bool(self.style.adds_residual)
        {
            let names = vec![residual(&names[0], random)];
            self.nodes.push(Node { extension: rest, names, parent: Some(parent), ..Node::default() });
        }
    }
}

/// The nodes, once they have their IRIs, as an ontology.
pub fn ontology(nodes: &[Node]) -> Ontology {
    let mut builder = OntologyBuilder::default();
    let by_iri: BTreeMap<_, _> = nodes.iter().map(|node| (&node.iri, node)).collect();
    for (iri, node) in by_iri {
        builder.class(iri, node.names.iter().map(|name| Name::new(name, 1.0)));
        builder.annotate(iri, node.annotations.iter().cloned());
        for (link, other) in [(Link::Parent, node.parent), (Link::Whole, node.whole)] {
            other.into_iter().for_each(|other| builder.link(iri, link, &nodes[other].iri));
        }
    }
    builder.build()
}
