//! An alignment as SSSOM 1.0, or as 1.1 where a row that it carries on needs that.

use super::provenance::{self, JUSTIFICATION, UNSPECIFIED, key_and_value};
use super::{Metadata, Prefixes, Provenance};
use crate::alignment::{Alignment, Correspondence, Ground, fingerprint};
use crate::files::escapes::guarded;
use crate::ontology::{AnnotationKind, EntityKind, Ontology};

const COLUMNS: [&str; 9] = [
    "subject_id",
    "subject_label",
    "predicate_id",
    "object_id",
    "object_label",
    JUSTIFICATION,
    "subject_type",
    "object_type",
    "confidence",
];

pub fn write(alignment: &Alignment, ontologies: [&Ontology; 2]) -> std::io::Result<Vec<u8>> {
    let rows = alignment
        .stated()
        .chain(alignment.no_matches())
        .flat_map(|cell| provenance(cell, ontologies).into_iter().map(move |row| (cell, cell.predicate.iri(), row)));
    let rows: Vec<_> = rows.collect();
    let mut prefixes = Prefixes::default();
    prefixes.add(
        rows.iter().flat_map(|(cell, predicate, row)| cell.ends().into_iter().chain([&**predicate]).chain(row.iris())),
    );
    let is_ours = |row: &Provenance| {
        row.get("mapping_tool") == Some("relata") && row.get("mapping_tool_version") == Some(env!("CARGO_PKG_VERSION"))
    };
    let names_tool = rows.iter().all(|(.., row)| is_ours(row));
    let is_above = |name: &str| COLUMNS.contains(&name) || names_tool && name.starts_with("mapping_tool");
    let further = provenance::COLUMNS.iter().map(|column| column.name);
    let further: Vec<_> =
        further.filter(|name| !is_above(name) && rows.iter().any(|(.., row)| row.get(name).is_some())).collect();

    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    table.write_record(COLUMNS.iter().chain(&further))?;
    for (cell, predicate, row) in &rows {
        let entities = [0, 1].map(|side| ontologies[side].entity(cell.ends()[side]));
        let [subject_label, object_label] =
            entities.map(|entity| entity.map(|(_, name)| guarded(name)).unwrap_or_default());
        let [subject_type, object_type] = entities.map(|entity| entity.map_or("", |(kind, _)| entity_type(kind)));
        let [subject, predicate, object] =
            [&*cell.source, predicate, &cell.target].map(|iri| prefixes.curie(iri).unwrap_or_default());
        let (cells, confidence) = (row.cells(&prefixes), format!("{:.3}", cell.confidence.clamp(0.0, 1.0)));
        let justification = row.get(JUSTIFICATION).unwrap_or(UNSPECIFIED);
        let fields = [
            &*subject,
            &subject_label,
            &predicate,
            &object,
            &object_label,
            justification,
            subject_type,
            object_type,
            &confidence,
        ];
        table.write_record(
            fields.into_iter().chain(further.iter().map(|name| cells.get(name).map_or("", String::as_str))),
        )?;
    }
    let table = table.into_inner().map_err(csv::IntoInnerError::into_error)?;
    let metadata = Metadata { ontologies, names_tool, needs_1_1: rows.iter().any(|(.., row)| row.needs_1_1()) };
    Ok([metadata.to_yaml(prefixes, &fingerprint(&table)).into_bytes(), table].concat())
}

/// That of each row that a cell came from, or else relata's own. The codes of its classes are added.
fn provenance(cell: &Correspondence, ontologies: [&Ontology; 2]) -> Vec<Provenance> {
    let mut rows = cell.provenance.clone();
    if rows.is_empty() {
        rows.push(justification(cell).map(Provenance::of_relata).unwrap_or_default());
    }
    for ((key, iri), ontology) in ["subject_notation", "object_notation"].into_iter().zip(cell.ends()).zip(ontologies) {
        if let Some(notation) =
            ontology.find(iri).and_then(|class| ontology[class].annotated(AnnotationKind::Notation).next())
        {
            rows.iter_mut().for_each(|row| row.add_other(&key_and_value(key, notation)));
        }
    }
    rows
}

pub fn entity_type(kind: EntityKind) -> &'static str {
    match kind {
        EntityKind::Class => "owl class",
        EntityKind::Concept => "skos concept",
        EntityKind::ObjectProperty => "owl object property",
        EntityKind::DataProperty => "owl data property",
        EntityKind::RdfProperty => "rdf property",
    }
}

/// The strongest evidence, in the terms of SSSOM 1.0, if relata judged the pair.
fn justification(cell: &Correspondence) -> Option<&'static str> {
    // That no rival is better supports nearly every cell, so any evidence of the pair's own comes first.
    let own = cell.reasons.iter().find(|reason| reason.ground != Ground::OtherPairs && reason.weight >= 0.0);
    Some(match own.or(cell.reasons.first())?.ground {
        Ground::Names => "semapv:LexicalMatching",
        Ground::Embeddings | Ground::Definitions | Ground::Classifier => "semapv:SemanticSimilarityThresholdMatching",
        Ground::Wordnet
        | Ground::Background
        | Ground::Structure
        | Ground::OtherPairs
        | Ground::Confirmed
        | Ground::Identifiers => "semapv:CompositeMatching",
        Ground::Repair => "semapv:LogicalReasoning",
        Ground::Trusted => return None,
    })
}
