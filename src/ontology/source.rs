//! An ontology together with the rows that a user knows it by.

use super::read::table::{NAMESPACE, Table};
use super::{AnnotationKind, ClassId, Name, Ontology, OntologyBuilder, normalize};

/// What stands in a list for a missing value.
const PLACEHOLDERS: [&str; 8] = ["n/a", "#n/a", "n.a.", "nan", "null", "none", "tbd", "(blank)"];

/// What is to be mapped: the rows of a table, the terms of a list, or the classes of an ontology.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Source {
    /// Its classes. Several rows may name one.
    pub ontology: Ontology,
    /// In the order of the file. An ontology has one for each class of its own, in the order of the IRIs.
    pub rows: Vec<SourceRow>,
    /// The titles of a table's other columns.
    pub titles: Vec<String>,
    /// Whether it is a plain list, whose terms are judged each on its own.
    pub is_list: bool,
}

/// One row of a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SourceRow {
    /// The class that it names.
    pub class: ClassId,
    /// The user's own id, or else the IRI.
    pub id: String,
    /// Its cells in the other columns.
    pub others: Vec<String>,
}

impl From<Ontology> for Source {
    fn from(ontology: Ontology) -> Self {
        let own = ontology.ids().filter(|&class| !ontology[class].is_borrowed && !ontology[class].is_excluded);
        let rows = own.map(|class| SourceRow { class, id: ontology.id(class).into(), others: Vec::new() }).collect();
        Self { rows, ontology, ..Self::default() }
    }
}

impl Source {
    pub(super) fn of_list(list: Table) -> Self {
        Self::of_table(Ontology::of_terms(list.records.iter().map(|record| (&*record.iri, &*record.label))), list)
    }

    pub(super) fn of_table(ontology: Ontology, Table { titles, records, is_list }: Table) -> Self {
        let rows = records.into_iter().filter_map(|record| {
            let class = ontology.find(&record.iri)?;
            let id = if record.id.is_empty() { ontology.id(class).into() } else { record.id };
            Some(SourceRow { class, id, others: record.others })
        });
        Self { rows: rows.collect(), ontology, titles, is_list }
    }
}

impl Ontology {
    /// A class for each IRI, with a term as its name and nothing else.
    pub(crate) fn of_terms<'a>(terms: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut builder = OntologyBuilder::default();
        terms.for_each(|(iri, term)| builder.class(iri, [Name::new(term, 1.0)]));
        let mut ontology = builder.build();
        for class in &mut ontology.classes {
            // A code is a term like any other, however many there are.
            class.is_unnamed = PLACEHOLDERS.contains(&&*class.label().to_lowercase())
                || !normalize(class.label()).contains(char::is_alphanumeric);
        }
        ontology
    }

    /// A spreadsheet's own id for a class, or else its IRI.
    pub fn id(&self, class: ClassId) -> &str {
        let own = self[class].annotated(AnnotationKind::Notation).next();
        own.filter(|_| self[class].iri.starts_with(NAMESPACE)).unwrap_or(&self[class].iri)
    }

    /// The labels from a root down to a class, parted by ` > `. Each step up goes to the first parent.
    pub fn path(&self, class: ClassId) -> String {
        const MOST_STEPS: usize = 32;
        let mut steps = vec![class];
        while let Some(&parent) = self[steps[steps.len() - 1]].parents.iter().find(|parent| !steps.contains(parent))
            && steps.len() < MOST_STEPS
        {
            steps.push(parent);
        }
        Vec::from_iter(steps.into_iter().rev().map(|step| self[step].label())).join(" > ")
    }
}
