//! What the fuzz targets do with their bytes. No reader may panic, and what is written must read back.

use std::path::Path;

use relata::alignment::{Alignment, Format};
use relata::ontology::{Ontology, Reader};
use relata::synonyms::{Consolidation, Graph};

/// Runs `read` on a file with these bytes.
pub fn with_file<T>(bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

/// Follows no import, since that could name any file.
pub fn ontology(bytes: &[u8]) {
    if let Ok(ontology) = with_file(bytes, |path| Reader::default().untrusted().read(path)) {
        assert!(ontology.classes().iter().all(|class| !class.names.is_empty()));
    }
}

pub fn alignment(bytes: &[u8]) {
    let read = |bytes: &[u8]| with_file(bytes, |path| Alignment::from_path(path));
    let Ok(alignment) = read(bytes) else { return };
    for format in [Format::Xml, Format::Sssom] {
        let text = alignment.to_text(format, [&Ontology::default(); 2]).unwrap();
        read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}

/// A zero byte parts the graph from the accepted pairs.
pub fn graph(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (facts, accepted) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    with_file(facts, |path| {
        let graph = Graph::from_path(path).ok()?;
        let consolidation = with_file(accepted, |path| Consolidation::from_path(&graph, path)).ok()?;
        consolidation.apply(path).ok()?.write(std::io::sink()).ok()
    });
}
