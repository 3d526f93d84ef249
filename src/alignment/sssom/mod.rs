//! SSSOM/TSV: a table of mappings between CURIEs, under a block of YAML that gives their prefixes.

mod dates;
mod header;
mod prefixes;
mod provenance;
mod read;
mod write;

pub(crate) use header::Metadata;
pub(crate) use prefixes::Prefixes;
pub(crate) use provenance::COLUMNS;
pub use provenance::Provenance;
pub(super) use read::{may_open, parse, separator};
pub(crate) use write::entity_type;
pub(super) use write::write;
