//! The classes that both authors of a task describe: some branches of a source, and classes that are made to
//! look like one another.

use std::sync::LazyLock;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::matching::pairs::Side;
use crate::ontology::words::{content_words, initials, plural, singular};
use crate::ontology::{Class, ClassId, Link, Name, Ontology, OntologyBuilder};
use crate::training::Random;
use crate::training::corpus::contrasts::{self, invented_word};
use crate::training::corpus::wording::{named_after, preferred};
use crate::wordnet::{Lexicon, WordLink, WordNet};

static SYNONYMS: LazyLock<Vec<[&str; 2]>> = LazyLock::new(|| Lexicon::built_in().adjective_pairs(WordLink::Synonym));

/// Who has a made-up class.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Only(Side),
    Both,
    /// Each side decides as for any other class.
    Either,
}

pub struct Truth {
    pub ontology: Ontology,
    /// The made-up classes by their IRIs. They keep their names and parents, which alone tell them apart.
    pub made_up: FxHashMap<String, Owner>,
    pub abbreviations: FxHashMap<String, String>,
    /// The made-up classes that are filed under any parent but their own.
    pub refiled: FxHashSet<String>,
    /// Whether every class is there twice, so that only its ancestors tell it from its twin.
    pub has_facets: bool,
    /// For each class, the top of its branch.
    pub tops: Vec<ClassId>,
}

/// Some whole branches of an ontology, with about `size` classes in all.
fn some_branches(ontology: &Ontology, size: usize, random: &mut Random) -> Ontology {
    let is_small = size < 100;
    let is_top = |class: &Class| if is_small { !class.children.is_empty() } else { class.parents.is_empty() };
    let mut tops: Vec<_> = ontology.ids().filter(|&class| is_top(&ontology[class])).collect();
    tops.shuffle(random);
    let most = if is_small { size / random.random_range(1..=4) } else { size };
    let branches = tops.into_iter().flat_map(|top| [top].into_iter().chain(ontology.descendants(top)).take(most));
    // Parts seldom share a branch with their wholes, so some are added together.
    let parts: Vec<_> = ontology.ids().filter(|&class| !ontology[class].wholes.is_empty()).collect();
    let count = random.random_range(0..=size / if is_small { 12 } else { 4 });
    let parts = parts.choose_multiple(random, count).flat_map(|&part| [part, ontology[part].wholes[0]]);
    let with_ancestors =
        parts.flat_map(|class| ontology.ancestors(class).take(if is_small { 1 } else { size }).chain([class]));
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

/// Adds made-up classes to some branches.
struct Inventor<'a> {
    branches: &'a Ontology,
    /// The classes of the whole source, to take unrelated ones from.
    source: &'a Ontology,
    languages: [&'a str; 2],
    builder: OntologyBuilder,
    made_up: FxHashMap<String, Owner>,
    abbreviations: FxHashMap<String, String>,
    refiled: FxHashSet<String>,
}

impl<'a> Inventor<'a> {
    fn add(&mut self, names: impl IntoIterator<Item = Name>, parent: &str, owner: Owner) -> String {
        let iri = format!("urn:made-up:{}", self.made_up.len());
        self.builder.class(&iri, names);
        self.builder.link(&iri, Link::Parent, parent);
        self.made_up.insert(iri.clone(), owner);
        iri
    }

    fn name(&self, text: &str, side: Side) -> Name {
        Name { language: self.languages[side].into(), ..Name::new(text, 1.0) }
    }

    fn any_class(&self, random: &mut Random) -> Option<&'a Class> {
        self.branches.classes().choose(random)
    }

    /// A class of the source that has nothing to do with the branches.
    fn stranger(&self, random: &mut Random) -> Option<&'a Class> {
        let is_apart = |&class: &ClassId| {
            self.source
                .ancestors(class)
                .chain([class])
                .all(|above| self.branches.find(&self.source[above].iri).is_none())
        };
        (0..20).map(|_| random.random_range(self.source.ids())).find(is_apart).map(|class| &self.source[class])
    }

    /// A minimal pair. Mostly each side has one half, so that the other half is its best candidate.
    fn contrast(&mut self, random: &mut Random) -> Option<()> {
        let parent = self.any_class(random).filter(|_| self.languages == [""; 2])?;
        let others = [self.source.classes().choose(random)?.name(), self.source.classes().choose(random)?.name()];
        let contrast = contrasts::draw(parent.name(), others, random)?;
        let mut owners =
            *[Side::BOTH.map(Owner::Only), Side::BOTH.map(Owner::Only), [Owner::Both; 2], [Owner::Either; 2]]
                .choose(random)?;
        owners.shuffle(random);
        for (names, owner) in contrast.names.iter().zip(owners) {
            self.add(names.iter().map(|name| Name::new(name, 1.0)), &parent.iri, owner);
        }
        Some(())
    }

    /// One short name on both sides, under unrelated parents.
    fn homonyms(&mut self, random: &mut Random) -> Option<()> {
        let [mut first, mut second] = [self.any_class(random)?, self.stranger(random)?];
        let word = *content_words(&preferred(self.source.classes().choose(random)?, self.languages[0]).text).last()?;
        if random.random() {
            std::mem::swap(&mut first, &mut second);
        }
        for (parent, side) in [first, second].into_iter().zip(Side::BOTH) {
            let is_new = self.branches.find(&parent.iri).is_none();
            let parent =
                if is_new { self.add(parent.names.iter().cloned(), "", Owner::Only(side)) } else { parent.iri.clone() };
            self.add([self.name(word, side)], &parent, Owner::Only(side));
        }
        Some(())
    }

    /// Two senses of a word, one on each side under a hypernym of its own.
    fn senses(&mut self, random: &mut Random) -> Option<()> {
        let (wordnet, above) = (WordNet::built_in(), self.any_class(random).filter(|_| random.random_bool(0.3)));
        let words =
            (0..20).filter_map(|_| content_words(self.source.classes().choose(random)?.name()).pop()).map(singular);
        let word = Vec::from_iter(words)
            .into_iter()
            .find(|word| wordnet.senses(word).len() > 1)
            .filter(|_| self.languages == [""; 2])?;
        let paths = wordnet.senses(&word).choose_multiple_array::<_, 2>(random)?.map(|(sense, _)| {
            Vec::from_iter(std::iter::successors(Some(sense), |&sense| wordnet.hypernyms(sense).next()).skip(1).take(4))
        });
        let parents = [paths[0].get(random.random_range(0..2))?, paths[1].get(random.random_range(0..2))?];
        let name = if random.random() { plural(&word) } else { word.clone() };
        for (&parent, side) in
            parents.into_iter().zip(Side::BOTH).filter(|_| !paths[0].iter().any(|above| paths[1].contains(above)))
        {
            let parent = self.add(
                [self.name(wordnet.first_word(parent), side)],
                above.map_or("", |class| &class.iri),
                Owner::Only(side),
            );
            self.add([self.name(&name, side)], &parent, Owner::Only(side));
        }
        Some(())
    }

    /// Two unrelated classes in one place, half the time with one abbreviation.
    fn strangers(&mut self, random: &mut Random) -> Option<()> {
        let is_abbreviated: bool = random.random();
        let (letters, parent) =
            (invented_word(random)[..random.random_range(2..=3)].to_uppercase(), self.any_class(random)?);
        for side in Side::BOTH {
            let iri = self.add(self.stranger(random)?.names.iter().cloned(), &parent.iri, Owner::Only(side));
            self.abbreviations.extend(Some((iri, letters.clone())).filter(|_| is_abbreviated));
        }
        Some(())
    }

    /// A class of another kind that is named after one: `knee injury`, or `knee` under `injuries`.
    fn derivative(&mut self, tops: &[ClassId], random: &mut Random) -> Option<()> {
        let ([class, parent], side) =
            ([(); 2].map(|()| random.random_range(self.branches.ids())), *Side::BOTH.choose(random)?);
        let [name, head] = [class, parent].map(|class| &preferred(&self.branches[class], self.languages[side]).text);
        let name = self.name(&named_after(name, head, random), side);
        (tops[class] != tops[parent]).then(|| drop(self.add([name], &self.branches[parent].iri, Owner::Only(side))))
    }

    /// A kind of a class that only its name shows, since its author files it elsewhere: `dining table`.
    fn kind(&mut self, random: &mut Random) -> Option<()> {
        let (class, side) =
            (self.any_class(random).filter(|_| self.languages == [""; 2])?, *Side::BOTH.choose(random)?);
        let modifier = *content_words(self.source.classes().choose(random)?.name()).first()?;
        let iri = self.add([self.name(&format!("{modifier} {}", class.name()), side)], &class.iri, Owner::Only(side));
        self.refiled.insert(iri);
        Some(())
    }

    /// One class on both sides, named with an adjective or its noun, or with a phrase or its acronym.
    fn rewording(&mut self, random: &mut Random) -> Option<()> {
        let parent = self.any_class(random).filter(|_| self.languages == [""; 2])?;
        let (head, phrase) =
            (content_words(parent.name()).pop()?, content_words(self.source.classes().choose(random)?.name()));
        let modifiers = match phrase.len() {
            2..=4 if random.random_bool(0.4) => [phrase.join(" "), initials(&phrase).to_uppercase()],
            _ => SYNONYMS.choose(random)?.map(String::from),
        };
        let names = modifiers.map(|modifier| Name::new(&format!("{modifier} {head}"), 1.0));
        self.add(names, &parent.iri, Owner::Both);
        Some(())
    }

    /// A branch of the source that only one side has.
    fn foreign_branch(&mut self, side: Side, size: usize, random: &mut Random) -> Option<()> {
        let top = self.source.find(&self.stranger(random)?.iri)?;
        let top = self.source.ancestors(top).last().unwrap_or(top);
        let mut iris = FxHashMap::<ClassId, String>::default();
        let classes = [top].into_iter().chain(self.source.descendants(top)).take(size);
        for class in classes.filter(|&class| self.branches.find(&self.source[class].iri).is_none()) {
            let parent =
                self.source[class].parents.iter().find_map(|parent| iris.get(parent)).cloned().unwrap_or_default();
            iris.insert(class, self.add(self.source[class].names.iter().cloned(), &parent, Owner::Only(side)));
        }
        Some(())
    }
}

fn tops(ontology: &Ontology) -> Vec<ClassId> {
    ontology.ids().map(|class| ontology.ancestors(class).last().unwrap_or(class)).collect()
}

impl Truth {
    pub fn draw(source: &Ontology, size: usize, languages: [&str; 2], random: &mut Random) -> Option<Self> {
        let (facets, has_facets) =
            ([source.classes().choose(random)?, source.classes().choose(random)?], random.random_bool(0.15));
        let branches = &match has_facets {
            true => faceted(&some_branches(source, size / 2, random), facets),
            false => some_branches(source, size, random),
        };
        branches.classes().first()?;
        let abbreviated = branches
            .classes()
            .iter()
            .map(|class| (class, content_words(class.name())))
            .filter(|(_, words)| words.len() > 1);
        let abbreviations =
            abbreviated.map(|(class, words)| (class.iri.clone(), initials(&words).to_uppercase())).collect();
        let builder = branches.to_builder(|_| true);
        let mut inventor = Inventor {
            branches,
            source,
            languages,
            builder,
            refiled: FxHashSet::default(),
            made_up: FxHashMap::default(),
            abbreviations,
        };
        let (count, branch_tops) = ((size as f32).sqrt() as usize, tops(branches));
        for _ in 0..*[0, count / 2, count, 2 * count].choose(random)? {
            match random.random_range(0..22) {
                0..=8 => inventor.contrast(random),
                9 => inventor.homonyms(random),
                10 | 11 => inventor.senses(random),
                12 | 13 => inventor.strangers(random),
                14..=16 => inventor.kind(random),
                17..=19 => inventor.rewording(random),
                _ => inventor.derivative(&branch_tops, random),
            };
        }
        if random.random_bool(0.2) {
            inventor.foreign_branch(*Side::BOTH.choose(random)?, 200, random);
        }
        let Inventor { builder, made_up, abbreviations, refiled, .. } = inventor;
        let ontology = builder.build();
        Some(Self { tops: tops(&ontology), ontology, made_up, abbreviations, refiled, has_facets })
    }

    /// A class and all below it, sorted.
    pub fn extension(&self, class: ClassId) -> Vec<ClassId> {
        crate::sets::as_set(self.ontology.descendants(class).chain([class]).collect())
    }
}
