use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Prefixes;
use crate::alignment::{Alignment, Correspondence, Ground, fingerprint};
use crate::files::escapes::guarded;
use crate::ontology::{AnnotationKind, EntityKind, Ontology};

const COLUMNS: [&str; 9] = [
    "subject_id",
    "subject_label",
    "predicate_id",
    "object_id",
    "object_label",
    "mapping_justification",
    "subject_type",
    "object_type",
    "confidence",
];

pub fn write(alignment: &Alignment, ontologies: [&Ontology; 2]) -> std::io::Result<Vec<u8>> {
    let cells: Vec<_> = alignment.stated().map(|cell| (cell, cell.predicate.iri())).collect();
    let mut prefixes = Prefixes::default();
    prefixes.add("source", cells.iter().map(|(cell, _)| &*cell.source));
    prefixes.add("target", cells.iter().map(|(cell, _)| &*cell.target));
    prefixes.add("relation", cells.iter().map(|(_, predicate)| &**predicate));
    let curie = |iri| prefixes.curie(iri).unwrap_or_default();

    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let notations: Vec<_> = cells.iter().map(|(cell, _)| notations(cell, ontologies)).collect();
    let has_notations = notations.iter().any(|notations| !notations.is_empty());
    table.write_record(COLUMNS.into_iter().chain(has_notations.then_some("other")))?;
    for ((cell, predicate), notations) in cells.iter().zip(&notations) {
        let entities = [0, 1].map(|side| ontologies[side].entity(cell.ends()[side]));
        let [subject_label, object_label] =
            entities.map(|entity| entity.map(|(_, name)| guarded(name).into_owned()).unwrap_or_default());
        let [subject_type, object_type] = entities.map(|entity| entity.map_or("", |(kind, _)| entity_type(kind)));
        let [subject, predicate, object] = [&*cell.source, predicate, &cell.target].map(curie);
        let fields = [
            &*subject,
            &subject_label,
            &predicate,
            &object,
            &object_label,
            justification(cell),
            subject_type,
            object_type,
            &format!("{:.3}", cell.confidence.clamp(0.0, 1.0)),
        ];
        table.write_record(fields.into_iter().chain(has_notations.then_some(&**notations)))?;
    }
    let rows = table.into_inner().map_err(csv::IntoInnerError::into_error)?;
    let content = [serde_json::to_vec(&prefixes.namespaces)?, rows.clone()].concat();
    Ok([metadata(&prefixes, &fingerprint(&content)).into_bytes(), rows].concat())
}

/// The codes of a cell's classes, as the key-value pairs that SSSOM's column `other` takes.
fn notations(cell: &Correspondence, ontologies: [&Ontology; 2]) -> String {
    // A spreadsheet may start a new cell at a separator.
    const SEPARATORS: &AsciiSet = &CONTROLS.add(b'|').add(b',').add(b';').add(b'%');
    let pairs =
        ["subject", "object"].into_iter().zip(cell.ends()).zip(ontologies).filter_map(|((side, iri), ontology)| {
            let notation = ontology[ontology.find(iri)?].annotated(AnnotationKind::Notation).next()?;
            Some(format!("{side}_notation={}", utf8_percent_encode(notation, SEPARATORS)))
        });
    pairs.collect::<Vec<_>>().join("|")
}

/// The block above the table. The set is named by its content, so that it needs no date or chance.
pub fn metadata(prefixes: &Prefixes, fingerprint: &str) -> String {
    let entries = prefixes.namespaces.iter().map(|(prefix, namespace)| format!("#  {prefix}: {}\n", quoted(namespace)));
    let curie_map =
        if prefixes.namespaces.is_empty() { " {}\n".into() } else { format!("\n{}", String::from_iter(entries)) };
    format!(
        "#curie_map:{curie_map}\
         #mapping_set_id: urn:relata:mappings:{fingerprint}\n\
         #license: https://w3id.org/sssom/license/unspecified\n\
         #mapping_tool: relata\n\
         #mapping_tool_version: {}\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// A YAML string on one line. Separators are escaped too: a spreadsheet would start a new cell there,
/// and that cell could be a formula.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"'
        | '\\'
        | ','
        | ';'
        | '\0'..' '
        | '\x7f'..='\u{9f}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04X}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

pub fn entity_type(kind: EntityKind) -> &'static str {
    match kind {
        EntityKind::Class => "owl class",
        EntityKind::Concept => "skos concept",
        EntityKind::ObjectProperty => "owl object property",
        EntityKind::DataProperty => "owl data property",
    }
}

fn justification(cell: &Correspondence) -> &'static str {
    // That no rival is better supports nearly every cell, so any evidence of the pair's own comes first.
    let own = cell.reasons.iter().find(|reason| reason.ground != Ground::OtherPairs && reason.weight >= 0.0);
    match own.or(cell.reasons.first()).map(|reason| reason.ground) {
        Some(Ground::Names) => "semapv:LexicalMatching",
        Some(Ground::Embeddings | Ground::Definitions | Ground::Classifier) => {
            "semapv:SemanticSimilarityThresholdMatching"
        }
        Some(Ground::Wordnet | Ground::Background) => "semapv:BackgroundKnowledgeBasedMatching",
        Some(Ground::Structure) => "semapv:StructuralMatching",
        Some(Ground::OtherPairs | Ground::Identifiers) => "semapv:CompositeMatching",
        Some(Ground::Repair) => "semapv:LogicalReasoning",
        Some(Ground::Trusted) | None => "semapv:UnspecifiedMatching",
    }
}
