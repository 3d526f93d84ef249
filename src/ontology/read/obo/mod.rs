//! OBO 1.0 to 1.4, to the statements of its OWL release that bear on names and hierarchy.

mod clauses;
mod iris;

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNode, Term};
use rustc_hash::FxHashSet;

use self::clauses::{Clause, Stanza};
pub use self::iris::Iris;
use self::iris::is_url;
use super::Sink;
use super::terms::{annotation, define, owl, some, statement};
use crate::curies::{OBO, OBO_IN_OWL};
use crate::files::Text;
use crate::ontology::AnnotationKind;
use crate::{Error, Result};

pub fn read(text: Text, sink: Sink) -> Result<()> {
    let (name, stanzas) = (text.name().to_owned(), clauses::stanzas(text)?);
    let header = &stanzas[0];
    let idspaces = header.all("idspace").filter_map(|clause| clause.words().next().zip(clause.words().nth(1)));
    let ontology = header.word("ontology");
    let mut iris = Iris::new(ontology.as_deref().unwrap_or("TEMP"), idspaces)
        .map_err(|fault| Error::content(&name, None, fault))?;
    for relation in stanzas.iter().filter(|stanza| stanza.kind == "Typedef") {
        let references = relation.all("xref").filter_map(|clause| clause.words().next());
        iris.add_relation(&relation.word("id").unwrap_or_default(), references);
    }
    let tags: FxHashSet<_> =
        stanzas.iter().filter(|stanza| is_metadata_tag(stanza)).filter_map(|stanza| stanza.word("id")).collect();
    state_header(header, ontology, sink);
    for stanza in stanzas.iter().filter(|stanza| matches!(&*stanza.kind, "Term" | "Typedef" | "Instance")) {
        let fault = |message: &str| {
            Error::content(&name, Some(stanza.line), format!("not valid OBO: this [{}] {message}", stanza.kind))
        };
        let id = stanza.word("id").ok_or_else(|| fault("has no id"))?;
        if stanza.all("id").count() > 1 {
            return Err(fault("has two ids; put a line such as [Term] before the second"));
        }
        let is_relation = stanza.kind == "Typedef";
        let subject = if is_relation { iris.of_relation(&id) } else { iris.of(&id) };
        Frame { iris: &iris, tags: &tags, subject, is_relation, sink }.state_all(stanza);
    }
    Ok(())
}

fn is_metadata_tag(stanza: &Stanza) -> bool {
    stanza.word("is_metadata_tag").is_some_and(|flag| flag == "true")
}

fn state_header(header: &Stanza, ontology: Option<String>, sink: Sink) {
    let iri = ontology.map(|id| if is_url(&id) { id } else { format!("{OBO}{}.owl", id.trim_end_matches(".owl")) });
    let subject: oxrdf::NamedOrBlankNode =
        iri.map_or_else(|| oxrdf::BlankNode::default().into(), |iri| NamedNode::new_unchecked(iri).into());
    sink(statement(subject.clone(), rdf::TYPE, owl("Ontology")));
    for version in header.all("data-version") {
        sink(statement(subject.clone(), owl("versionInfo"), Literal::from(version.text())));
    }
    for import in header.all("import") {
        sink(statement(subject.clone(), owl("imports"), NamedNode::new_unchecked(import.text())));
    }
}

/// The predicate of a synonym with a scope such as `EXACT`.
fn synonym(scope: &str) -> NamedNode {
    let scope = ["Exact", "Broad", "Narrow"].into_iter().find(|known| known.eq_ignore_ascii_case(scope));
    in_obo_in_owl(&format!("has{}Synonym", scope.unwrap_or("Related")))
}

pub fn in_obo_in_owl(name: &str) -> NamedNode {
    NamedNode::new_unchecked([OBO_IN_OWL, name].concat())
}

/// Writes the statements of one stanza.
struct Frame<'a> {
    iris: &'a Iris,
    /// The ids of the relations that only annotate.
    tags: &'a FxHashSet<String>,
    subject: NamedNode,
    is_relation: bool,
    sink: Sink<'a>,
}

impl Frame<'_> {
    fn state(&mut self, predicate: impl Into<NamedNode>, object: impl Into<Term>) {
        (self.sink)(statement(self.subject.clone(), predicate, object));
    }

    fn annotate(&mut self, kind: AnnotationKind, text: &str) {
        (self.sink)(annotation(self.subject.clone(), kind, text));
    }

    /// A class that is only referred to is one all the same.
    fn class(&mut self, id: &str) -> NamedNode {
        let class = self.iris.of(id);
        (self.sink)(statement(class.clone(), rdf::TYPE, owl("Class")));
        class
    }

    /// A class, or a relation with a class.
    fn expression(&mut self, clause: &Clause) -> Option<Term> {
        let mut words = clause.words();
        Some(match (words.next()?, words.next()) {
            (class, None) => self.class(&class).into(),
            (relation, Some(class)) => some(self.iris.of_relation(&relation), self.class(&class), self.sink),
        })
    }

    fn state_all(&mut self, stanza: &Stanza) {
        let kind = match &*stanza.kind {
            "Term" => "Class",
            "Instance" => "NamedIndividual",
            _ if is_metadata_tag(stanza) => "AnnotationProperty",
            _ => "ObjectProperty",
        };
        self.state(rdf::TYPE, owl(kind));
        stanza
            .clauses
            .iter()
            .filter(|clause| !clause.is_conditional())
            .for_each(|clause| _ = self.add(clause, kind == "Class"));
        for (tag, operator) in [("intersection_of", "intersectionOf"), ("union_of", "unionOf")] {
            let members = stanza.all(tag).filter(|clause| kind == "Class" && !clause.is_conditional());
            let members = members.filter_map(|clause| self.expression(clause)).collect();
            define(&self.subject, operator, members, self.sink);
        }
    }

    fn add(&mut self, clause: &Clause, is_class: bool) -> Option<()> {
        let mut words = clause.words();
        let first = words.next()?;
        match &*clause.tag {
            "name" => self.state(rdfs::LABEL, Literal::from(clause.text())),
            "def" => self.annotate(AnnotationKind::Definition, &if clause.is_quoted() { first } else { clause.text() }),
            "comment" => self.annotate(AnnotationKind::Comment, &clause.text()),
            "xref" | "xref_analog" => self.annotate(AnnotationKind::CrossReference, &first),
            "synonym" if !clause.is_quoted() => self.state(synonym(""), Literal::from(clause.text())),
            "synonym" => self.state(synonym(&words.next().unwrap_or_default()), Literal::from(first)),
            tag if let Some(scope) = tag.strip_suffix("_synonym") => self.state(synonym(scope), Literal::from(first)),
            "is_obsolete" => self.state(owl("deprecated"), Literal::from(first)),
            "instance_of" => self.state(rdf::TYPE, self.iris.of(&first)),
            "property_value" => {
                // A value with a datatype is a literal, and one without is an id.
                let (value, has_datatype) = (words.next()?, words.next().is_some());
                let value: Term = if has_datatype || value.contains(' ') || !value.contains(':') {
                    Literal::from(value).into()
                } else {
                    self.iris.of(&value).into()
                };
                self.state(self.iris.of_relation(&first), value);
            }
            "is_a" if self.is_relation => self.state(rdfs::SUB_PROPERTY_OF, self.iris.of_relation(&first)),
            "inverse_of" => self.state(owl("inverseOf"), self.iris.of_relation(&first)),
            "domain" | "range" if self.is_relation => {
                let class = self.class(&first);
                self.state(if clause.tag == "domain" { rdfs::DOMAIN } else { rdfs::RANGE }, class);
            }
            "relationship" if !is_class || self.tags.contains(&first) => {
                self.state(self.iris.of_relation(&first), self.iris.of(&words.next()?))
            }
            _ if !is_class => {}
            "is_a" => self.state(rdfs::SUB_CLASS_OF, self.iris.of(&first)),
            "equivalent_to" | "disjoint_from" => {
                let class = self.class(&first);
                self.state(owl(if clause.tag == "equivalent_to" { "equivalentClass" } else { "disjointWith" }), class);
            }
            "relationship" => {
                let restriction = some(self.iris.of_relation(&first), self.class(&words.next()?), self.sink);
                self.state(rdfs::SUB_CLASS_OF, restriction);
            }
            _ => {}
        }
        Some(())
    }
}
