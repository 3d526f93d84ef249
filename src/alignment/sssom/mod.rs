//! SSSOM/TSV: a table of mappings between CURIEs, under a block of YAML that gives their prefixes.

mod prefixes;
mod read;
mod write;

pub(crate) use prefixes::Prefixes;
pub(super) use read::{parse, separator};
pub(super) use write::write;
pub(crate) use write::{entity_type, metadata};
