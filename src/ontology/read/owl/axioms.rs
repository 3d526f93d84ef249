//! OWL axioms to statements, by the W3C's mapping to RDF. Cardinalities, keys, rules and
//! annotations of axioms say nothing of names or hierarchy, and are left out.

use horned_owl::model::{
    self as model, AnnotationSubject, AnnotationValue, ClassExpression, Component, DataRange, Individual,
    ObjectPropertyExpression, RcStr, SubObjectPropertyExpression,
};
use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term};

use crate::ontology::read::Sink;
use crate::ontology::read::terms::{list, owl, statement};

type Node = NamedOrBlankNode;
type Expression = ClassExpression<RcStr>;

/// Writes axioms to a sink.
pub struct Axioms<'a> {
    sink: Sink<'a>,
    ontology: Option<Node>,
    /// What is said of the ontology itself, which may come before its IRI.
    header: Vec<(NamedNode, Term)>,
}

fn named(iri: &str) -> NamedNode {
    NamedNode::new_unchecked(iri)
}

fn individual(individual: &Individual<RcStr>) -> Node {
    match individual {
        Individual::Named(individual) => named(&individual.0).into(),
        Individual::Anonymous(individual) => BlankNode::new_unchecked(&**individual).into(),
    }
}

fn literal(literal: model::Literal<RcStr>) -> Literal {
    match literal {
        model::Literal::Simple { literal } => literal.into(),
        model::Literal::Language { literal, lang } => Literal::new_language_tagged_literal_unchecked(literal, lang),
        model::Literal::Datatype { literal, datatype_iri } => Literal::new_typed_literal(literal, named(&datatype_iri)),
    }
}

impl<'a> Axioms<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { sink, ontology: None, header: Vec::new() }
    }

    /// Writes the header.
    pub fn finish(self) {
        let ontology = self.ontology.unwrap_or_else(|| BlankNode::default().into());
        self.header
            .into_iter()
            .for_each(|(predicate, object)| (self.sink)(statement(ontology.clone(), predicate, object)));
    }

    pub fn add(&mut self, component: Component<RcStr>) {
        match component {
            Component::OntologyID(id) => {
                self.ontology = id.iri.map(|iri| self.declare(&iri, "Ontology"));
                self.header.extend(id.viri.map(|version| (owl("versionIRI"), named(&version).into())));
            }
            Component::OntologyAnnotation(model::OntologyAnnotation(model::Annotation {
                ap,
                av: AnnotationValue::Literal(value),
                ..
            })) => {
                self.header.push((named(&ap.0), literal(value).into()));
            }
            Component::Import(import) => self.header.push((owl("imports"), named(&import.0).into())),
            Component::DeclareClass(class) => drop(self.declare(&class.0.0, "Class")),
            Component::DeclareObjectProperty(property) => drop(self.declare(&property.0.0, "ObjectProperty")),
            Component::DeclareDataProperty(property) => drop(self.data_property(&property.0)),
            Component::DeclareAnnotationProperty(property) => drop(self.declare(&property.0.0, "AnnotationProperty")),
            Component::SubClassOf(axiom) => {
                let lower = self.class(&axiom.sub);
                self.link(lower, rdfs::SUB_CLASS_OF, &axiom.sup);
            }
            Component::EquivalentClasses(axiom) => self.equate(&axiom.0),
            Component::DisjointClasses(axiom) => {
                let group = self.blank("AllDisjointClasses");
                self.list(group, "members", &axiom.0);
            }
            Component::DisjointUnion(axiom) => {
                let class = self.declare(&axiom.0.0, "Class");
                self.list(class, "disjointUnionOf", &axiom.1);
            }
            Component::AnnotationAssertion(axiom) => {
                let subject = match axiom.subject {
                    AnnotationSubject::IRI(iri) => named(&iri).into(),
                    AnnotationSubject::AnonymousIndividual(subject) => individual(&subject.into()),
                };
                let value: Term = match axiom.ann.av {
                    AnnotationValue::Literal(value) => literal(value).into(),
                    AnnotationValue::IRI(iri) => named(&iri).into(),
                    AnnotationValue::AnonymousIndividual(value) => individual(&value.into()).into(),
                };
                self.state(subject, named(&axiom.ann.ap.0), value);
            }
            Component::ClassAssertion(axiom) => self.link(individual(&axiom.i), rdf::TYPE, &axiom.ce),
            Component::ObjectPropertyAssertion(axiom) => {
                let (from, property, to) = match &axiom.ope {
                    ObjectPropertyExpression::ObjectProperty(property) => (&axiom.from, property, &axiom.to),
                    ObjectPropertyExpression::InverseObjectProperty(property) => (&axiom.to, property, &axiom.from),
                };
                self.state(individual(from), named(&property.0), individual(to));
            }
            Component::DataPropertyAssertion(axiom) => {
                self.state(individual(&axiom.from), named(&axiom.dp.0), literal(axiom.to));
            }
            component => self.add_property_axiom(component),
        }
    }

    fn add_property_axiom(&mut self, component: Component<RcStr>) {
        let (property, predicate, object): (Node, NamedNode, Node) = match component {
            Component::SubObjectPropertyOf(model::SubObjectPropertyOf {
                sub: SubObjectPropertyExpression::ObjectPropertyExpression(sub),
                sup,
            }) => (self.object_property(&sub), rdfs::SUB_PROPERTY_OF.into(), self.object_property(&sup)),
            Component::InverseObjectProperties(axiom) => {
                (self.object_property(&axiom.0.into()), owl("inverseOf"), self.object_property(&axiom.1.into()))
            }
            Component::ObjectPropertyDomain(axiom) => {
                (self.object_property(&axiom.ope), rdfs::DOMAIN.into(), self.class(&axiom.ce))
            }
            Component::ObjectPropertyRange(axiom) => {
                (self.object_property(&axiom.ope), rdfs::RANGE.into(), self.class(&axiom.ce))
            }
            Component::SubAnnotationPropertyOf(axiom) => {
                (named(&axiom.sub.0).into(), rdfs::SUB_PROPERTY_OF.into(), named(&axiom.sup.0).into())
            }
            Component::SubDataPropertyOf(axiom) => {
                (self.data_property(&axiom.sub), rdfs::SUB_PROPERTY_OF.into(), self.data_property(&axiom.sup))
            }
            Component::DataPropertyDomain(axiom) => {
                (self.data_property(&axiom.dp), rdfs::DOMAIN.into(), self.class(&axiom.ce))
            }
            Component::DataPropertyRange(model::DataPropertyRange { dp, dr: DataRange::Datatype(datatype) }) => {
                (self.data_property(&dp), rdfs::RANGE.into(), named(&datatype.0).into())
            }
            _ => return,
        };
        self.state(property, predicate, object);
    }

    fn state(&mut self, subject: impl Into<Node>, predicate: impl Into<NamedNode>, object: impl Into<Term>) {
        (self.sink)(statement(subject, predicate, object));
    }

    fn declare(&mut self, iri: &str, kind: &str) -> Node {
        self.state(named(iri), rdf::TYPE, owl(kind));
        named(iri).into()
    }

    fn blank(&mut self, kind: &str) -> Node {
        let node = BlankNode::default();
        self.state(node.clone(), rdf::TYPE, owl(kind));
        node.into()
    }

    fn link(&mut self, subject: Node, predicate: impl Into<NamedNode>, class: &Expression) {
        let object = self.class(class);
        self.state(subject, predicate, object);
    }

    /// Ties all to a named member, so that each definition reaches a class whatever the order.
    fn equate(&mut self, classes: &[Expression]) {
        let mut classes: Vec<_> = classes.iter().collect();
        classes.sort();
        let Some((first, others)) = classes.split_first() else { return };
        let first = self.class(first);
        others.iter().for_each(|other| self.link(first.clone(), owl("equivalentClass"), other));
    }

    fn list(&mut self, subject: Node, predicate: &str, members: &[Expression]) {
        let members: Vec<_> = members.iter().map(|member| self.class(member).into()).collect();
        list(subject, owl(predicate), members, self.sink);
    }

    fn class(&mut self, expression: &Expression) -> Node {
        if let ClassExpression::Class(class) = expression {
            return self.declare(&class.0, "Class");
        }
        let node = Node::from(BlankNode::default());
        match expression {
            ClassExpression::ObjectIntersectionOf(members) => self.list(node.clone(), "intersectionOf", members),
            ClassExpression::ObjectUnionOf(members) => self.list(node.clone(), "unionOf", members),
            ClassExpression::ObjectComplementOf(class) => self.link(node.clone(), owl("complementOf"), class),
            ClassExpression::ObjectSomeValuesFrom { ope, bce } => self.restrict(&node, ope, "someValuesFrom", bce),
            ClassExpression::ObjectAllValuesFrom { ope, bce } => self.restrict(&node, ope, "allValuesFrom", bce),
            _ => {}
        }
        node
    }

    fn restrict(&mut self, node: &Node, property: &ObjectPropertyExpression<RcStr>, kind: &str, class: &Expression) {
        let property = self.object_property(property);
        self.state(node.clone(), owl("onProperty"), property);
        self.link(node.clone(), owl(kind), class);
    }

    fn object_property(&mut self, expression: &ObjectPropertyExpression<RcStr>) -> Node {
        match expression {
            ObjectPropertyExpression::ObjectProperty(property) => self.declare(&property.0, "ObjectProperty"),
            ObjectPropertyExpression::InverseObjectProperty(property) => {
                let node = BlankNode::default();
                self.state(node.clone(), owl("inverseOf"), named(&property.0));
                node.into()
            }
        }
    }

    fn data_property(&mut self, property: &model::DataProperty<RcStr>) -> Node {
        self.declare(&property.0, "DatatypeProperty")
    }
}
