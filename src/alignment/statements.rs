//! An alignment from SKOS or OWL statements. They do not say which end is the source's.

use oxrdf::vocab::rdf;
use oxrdf::{NamedOrBlankNode, Quad, Term};

use super::{Alignment, Correspondence, Predicate};
use crate::Result;
use crate::files::Text;
use crate::ontology::identifiers::namespace;
use crate::ontology::syntax::Syntax;
use crate::ontology::{is_built_in, is_label};

/// The mappings among a file's statements, if it is a file of mappings.
pub fn read(syntax: Syntax, text: Text) -> Result<Option<Alignment>> {
    let (mut matches, mut axioms, mut has_labels, mut is_empty) = (Vec::new(), Vec::new(), false, true);
    syntax.read(text, &mut |Quad { subject, predicate, object, .. }| {
        is_empty = false;
        has_labels |= is_label(predicate.as_str());
        let (NamedOrBlankNode::NamedNode(subject), Term::NamedNode(object)) = (subject, object) else { return };
        let says =
            Predicate::spelt(predicate.as_str()).filter(|_| predicate != rdf::TYPE && !is_built_in(object.as_str()));
        let cell = says.map(|says| Correspondence::stating(subject.into_string(), object.into_string(), says, 1.0));
        (if predicate.as_str().ends_with("Match") { &mut matches } else { &mut axioms }).extend(cell);
    })?;
    // A file with labels is an ontology too, and its own hierarchy maps nothing.
    axioms.retain(|cell| !has_labels || namespace(&cell.source) != namespace(&cell.target));
    let alignment = Alignment { is_undirected: true, ..matches.into_iter().chain(axioms).collect() };
    Ok((is_empty || !alignment.correspondences.is_empty()).then_some(alignment))
}
