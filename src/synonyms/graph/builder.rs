//! From statements in any order to one graph.

use oxrdf::vocab::rdfs;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::statement::{Node, Sort, Statement, fingerprint};
use super::{FORMS, Fact, Form, Graph, NodeId, Property, PropertyId};
use crate::ontology::local_name;

/// Keeps every count and position within 32 bits.
const MOST_FACTS: usize = 1_000_000_000;
const EXAMPLES: usize = 2;
/// Of a label, and of each end of an example.
const MOST_CHARACTERS: usize = 80;

#[derive(Default)]
pub struct Builder {
    /// By fingerprint, since the nodes' text would take most of the memory.
    nodes: FxHashMap<u64, NodeId>,
    forms: Vec<Option<Form>>,
    properties: FxHashMap<String, PropertyId>,
    /// For each property, the facts of the lowest fingerprints: a sample that no order of reading changes.
    examples: Vec<Vec<(u64, [String; 2])>>,
    /// Any node may turn out to be a property. The flag marks a language other than English.
    labels: FxHashMap<NodeId, (bool, Box<str>)>,
    facts: Vec<Fact>,
}

impl Builder {
    pub fn add(&mut self, statement: &Statement) {
        if self.facts.len() > MOST_FACTS || self.facts.is_empty() && statement.is_header() {
            return;
        }
        let (iri, ends) = (statement.property(), statement.ends());
        let property = self.properties.get(&*iri).copied().unwrap_or_else(|| {
            self.examples.push(Vec::new());
            *self.properties.entry(iri.to_string()).or_insert(self.examples.len() as PropertyId - 1)
        });
        let prints = ends.each_ref().map(fingerprint);
        let [subject, object] = [0, 1].map(|end| {
            *self.nodes.entry(prints[end]).or_insert_with(|| {
                self.forms.push(Form::of(&ends[end]));
                self.forms.len() as NodeId - 1
            })
        });
        self.facts.push(Fact { property, subject, object });

        let (examples, key) = (&mut self.examples[property as usize], prints[0].rotate_left(1) ^ prints[1]);
        if let Err(position @ ..EXAMPLES) = examples.binary_search_by_key(&key, |example| example.0) {
            examples.insert(position, (key, ends.each_ref().map(shortened)));
            examples.truncate(EXAMPLES);
        }
        if let Sort::Literal { language } = ends[1].sort
            && iri == rdfs::LABEL.as_str()
            && ends[1].text.chars().count() <= MOST_CHARACTERS
        {
            let label = (!matches!(language.split('-').next(), Some("" | "en")), Box::from(&*ends[1].text));
            if self.labels.get(&subject).is_none_or(|known| label < *known) {
                self.labels.insert(subject, label);
            }
        }
    }

    pub fn finish(self) -> Result<Graph, &'static str> {
        let Self { nodes, mut forms, properties, mut examples, mut labels, mut facts } = self;
        match facts.len() {
            0 => return Err("the file holds no facts"),
            1..=MOST_FACTS => {}
            _ => return Err("more than the limit of a billion facts"),
        }
        let (properties, property_ids) = sorted(properties);
        let properties = properties.into_iter().map(|(iri, id)| {
            let node = nodes.get(&fingerprint(Node { text: iri.as_str().into(), sort: Sort::Iri }));
            let label = node.and_then(|node| labels.remove(node)).map(|(_, label)| label.into());
            let examples = examples[id as usize].drain(..).map(|(_, example)| example).collect();
            Property { iri, label, examples, facts: 0..0 }
        });
        let mut properties: Vec<_> = properties.collect();
        drop(labels);

        // In a table, cells that are shaped like some subject are names: numeric ids, or names with spaces.
        let mut names_subjects = vec![false; FORMS];
        for form in facts.iter().filter_map(|fact| forms[fact.subject as usize]) {
            names_subjects[form.shape as usize] = true;
        }
        let (nodes, node_ids) = sorted(nodes);
        let form = |&(_, id): &(_, NodeId)| forms[id as usize].filter(|form| !names_subjects[form.shape as usize]);
        forms = nodes.iter().map(form).collect();
        drop(nodes);

        facts.par_iter_mut().for_each(|fact| {
            let [subject, object] = [fact.subject, fact.object].map(|node| node_ids[node as usize]);
            *fact = Fact { property: property_ids[fact.property as usize], subject, object };
        });
        facts.par_sort_unstable();
        facts.dedup();
        let mut start = 0;
        for (property, run) in properties.iter_mut().zip(facts.chunk_by(|a, b| a.property == b.property)) {
            property.facts = start..start + run.len();
            start += run.len();
        }
        Ok(Graph { properties, facts, forms })
    }
}

/// The entries by key, and each number's position among them.
fn sorted<K: Ord + Send>(numbers: FxHashMap<K, u32>) -> (Vec<(K, u32)>, Vec<u32>) {
    let mut entries = Vec::from_iter(numbers);
    entries.par_sort_unstable();
    let mut positions = vec![0; entries.len()];
    for (position, (_, number)) in (0..).zip(&entries) {
        positions[*number as usize] = position;
    }
    (entries, positions)
}

fn shortened(node: &Node) -> String {
    let text = match node.sort {
        Sort::Blank => "[]".into(),
        Sort::Iri | Sort::Cell if node.text.contains("://") => local_name(&node.text).into(),
        _ => node.text.clone(),
    };
    text.chars().take(MOST_CHARACTERS).collect()
}
