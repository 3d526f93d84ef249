//! The classes that are obsolete by their place or their label, without a statement that says so.

use rustc_hash::FxHashSet;

use super::{Below, Node, Statements};
use crate::ontology::vocabulary::{self, Naming};
use crate::ontology::{local_name, normalize};

/// The first word of a class that collects the obsolete ones, and what may follow it.
const STATES: [&str; 3] = ["obsolete", "deprecated", "retired"];
const THINGS: [&str; 8] = ["class", "classes", "concept", "concepts", "term", "terms", "entity", "entities"];

fn is_bin(name: &str) -> bool {
    name.split_once(' ').is_some_and(|(state, thing)| STATES.contains(&state) && THINGS.contains(&thing))
}

/// Whether a label has a mark that no ordinary name has, as `OBSOLETE: gout` and `gout (deprecated)` do.
fn is_marked(label: &str) -> bool {
    let lower = label.to_lowercase();
    STATES[..2].iter().any(|state| {
        let is_shouted = label.starts_with(&state.to_uppercase()) && label != label.to_uppercase();
        let is_bracketed =
            ["(", "["].iter().zip([")", "]"]).any(|(open, close)| lower.contains(&[open, state, close].concat()));
        is_shouted || is_bracketed || lower.strip_prefix(state).is_some_and(|rest| rest.starts_with([':', '_', '.']))
    })
}

impl Statements {
    pub(super) fn mark_obsolete(&mut self) {
        let labels =
            |node: Node| self.resources[node].names.iter().filter(|name| name.0 <= Naming::Label).map(|name| &name.1);
        let undecided = (0..self.resources.len())
            .filter(|&node| self.resources[node].class.is_some() && self.resources[node].is_obsolete != Some(false));
        let undecided: Vec<_> = undecided.filter_map(|node| Some((node, self.iri(node)?))).collect();
        let below = Below::new(self.parent_links());
        let is_own = |node: Node| self.iri(node).is_some_and(|iri| !vocabulary::is_built_in(iri));
        let has_parent: FxHashSet<_> =
            self.parent_links().filter(|&[_, parent]| is_own(parent)).map(|[child, _]| child).collect();
        let (mut bins, mut marked) = (Vec::new(), Vec::new());
        for (node, iri) in undecided {
            // OBO's convention. `obsolete stock` is a live class where it has a parent and a readable IRI.
            let is_set_aside = || {
                below.directly(node).is_empty()
                    && (!has_parent.contains(&node) || iri.ends_with(|c: char| c.is_ascii_digit()))
            };
            if labels(node).any(|name| is_bin(&name.text)) || is_bin(&normalize(&local_name(iri))) {
                bins.push(node);
            } else if labels(node)
                .filter(|name| STATES.iter().any(|state| name.text.contains(state)))
                .any(|name| is_marked(&name.label) || name.label.starts_with("obsolete ") && is_set_aside())
            {
                marked.push(node);
            }
        }
        for node in below.all(bins.iter().copied()).into_iter().chain(bins).chain(marked) {
            self.resources[node].is_obsolete.get_or_insert(true);
        }
    }
}
