//! OBO Graphs JSON, to the statements of the OWL that it was made from.

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNode, Term};
use serde::Deserialize;

use super::Sink;
use super::obo::{Iris, in_obo_in_owl};
use super::terms::{annotation, define, owl, some, statement};
use crate::files::{self, Text};
use crate::ontology::AnnotationKind;
use crate::{Error, Result};

#[derive(Deserialize)]
struct Document {
    graphs: Vec<Graph>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Graph {
    id: Option<String>,
    meta: Option<Meta>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    equivalent_nodes_sets: Vec<Equivalents>,
    logical_definition_axioms: Vec<Definition>,
    domain_range_axioms: Vec<Signature>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: String,
    lbl: Option<String>,
    r#type: Option<String>,
    property_type: Option<String>,
    meta: Option<Meta>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    definition: Option<Value>,
    comments: Vec<String>,
    xrefs: Vec<Value>,
    synonyms: Vec<Value>,
    basic_property_values: Vec<Value>,
    version: Option<String>,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Value {
    pred: String,
    val: String,
}

#[derive(Deserialize)]
struct Edge {
    #[serde(alias = "subj")]
    sub: String,
    pred: String,
    obj: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Equivalents {
    node_ids: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definition {
    defined_class_id: String,
    genus_ids: Vec<String>,
    /// A restriction that the format cannot express is `null`.
    restrictions: Vec<Option<Restriction>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Restriction {
    property_id: String,
    filler_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Signature {
    predicate_id: String,
    domain_class_ids: Vec<String>,
    range_class_ids: Vec<String>,
}

pub fn read(text: Text, sink: Sink) -> Result<()> {
    let name = text.name().to_owned();
    let Document { graphs } = files::parse_json(&text.into_string()?, &name)?;
    let iris = Iris::new("TEMP", std::iter::empty()).map_err(|fault| Error::content(&name, None, fault))?;
    for graph in graphs {
        graph.state_links(&iris, sink);
        graph.state_nodes(&iris, sink);
    }
    Ok(())
}

impl Graph {
    fn state_nodes(self, iris: &Iris, sink: Sink) {
        if let Some(ontology) = self.id.map(NamedNode::new_unchecked) {
            sink(statement(ontology.clone(), rdf::TYPE, owl("Ontology")));
            self.meta.unwrap_or_default().state(&ontology, iris, sink);
        }
        let has_types = self.nodes.iter().any(|node| node.r#type.is_some());
        for Node { id, lbl, r#type, property_type, meta } in self.nodes {
            let subject = iris.of(&id);
            let kind = match (r#type.as_deref(), property_type.as_deref()) {
                (Some("CLASS"), _) => Some("Class"),
                (Some("PROPERTY"), Some("ANNOTATION")) => Some("AnnotationProperty"),
                (Some("PROPERTY"), Some("DATA")) => Some("DatatypeProperty"),
                (Some("PROPERTY"), _) => Some("ObjectProperty"),
                _ => (!has_types).then_some("Class"),
            };
            kind.into_iter().for_each(|kind| sink(statement(subject.clone(), rdf::TYPE, owl(kind))));
            lbl.into_iter().for_each(|label| sink(statement(subject.clone(), rdfs::LABEL, Literal::from(label))));
            meta.unwrap_or_default().state(&subject, iris, sink);
        }
    }

    fn state_links(&self, iris: &Iris, sink: Sink) {
        let individuals = self.nodes.iter().filter(|node| node.r#type.as_deref() == Some("INDIVIDUAL"));
        let individuals: rustc_hash::FxHashSet<_> = individuals.map(|node| &node.id).collect();
        for Edge { sub, pred, obj } in &self.edges {
            let (predicate, object): (NamedNode, Term) = match &**pred {
                "is_a" | "subClassOf" | "rdfs:subClassOf" => (rdfs::SUB_CLASS_OF.into(), iris.of(obj).into()),
                "subPropertyOf" => (rdfs::SUB_PROPERTY_OF.into(), iris.of(obj).into()),
                "inverseOf" => (owl("inverseOf"), iris.of(obj).into()),
                "type" => (rdf::TYPE.into(), iris.of(obj).into()),
                _ if individuals.contains(sub) => (iris.of(pred), iris.of(obj).into()),
                _ => (rdfs::SUB_CLASS_OF.into(), some(iris.of(pred), iris.of(obj), sink)),
            };
            sink(statement(iris.of(sub), predicate, object));
        }
        for pair in self.equivalent_nodes_sets.iter().flat_map(|set| set.node_ids.windows(2)) {
            sink(statement(iris.of(&pair[0]), owl("equivalentClass"), iris.of(&pair[1])));
        }
        for Definition { defined_class_id, genus_ids, restrictions } in &self.logical_definition_axioms {
            let restrictions =
                restrictions.iter().flatten().map(|it| some(iris.of(&it.property_id), iris.of(&it.filler_id), sink));
            let members = genus_ids.iter().map(|id| iris.of(id).into()).chain(restrictions).collect();
            define(&iris.of(defined_class_id), "intersectionOf", members, sink);
        }
        for Signature { predicate_id, domain_class_ids, range_class_ids } in &self.domain_range_axioms {
            for (predicate, classes) in [(rdfs::DOMAIN, domain_class_ids), (rdfs::RANGE, range_class_ids)] {
                classes.iter().for_each(|class| sink(statement(iris.of(predicate_id), predicate, iris.of(class))));
            }
        }
    }
}

impl Meta {
    fn state(self, subject: &NamedNode, iris: &Iris, sink: Sink) {
        let texts = (self.definition.into_iter().map(|text| (AnnotationKind::Definition, text.val)))
            .chain(self.comments.into_iter().map(|text| (AnnotationKind::Comment, text)))
            .chain(self.xrefs.into_iter().map(|xref| (AnnotationKind::CrossReference, xref.val)));
        texts.for_each(|(kind, text)| sink(annotation(subject.clone(), kind, &text)));
        let scope = |pred: &str| {
            pred.rsplit([':', '#'])
                .next()
                .filter(|name| !name.is_empty())
                .map_or_else(|| in_obo_in_owl("hasRelatedSynonym"), in_obo_in_owl)
        };
        let values = (self.synonyms.into_iter().map(|synonym| (scope(&synonym.pred), synonym.val)))
            .chain(self.basic_property_values.into_iter().map(|value| (iris.of(&value.pred), value.val)))
            .chain(self.deprecated.then(|| (owl("deprecated"), "true".into())));
        values.for_each(|(predicate, value)| sink(statement(subject.clone(), predicate, Literal::from(value))));
        self.version
            .into_iter()
            .for_each(|version| sink(statement(subject.clone(), owl("versionIRI"), NamedNode::new_unchecked(version))));
    }
}
