//! The encoding that an XML document declares.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use quick_xml::Reader;
use quick_xml::events::Event;

/// The encoding that a document's declaration names, by appendix F of the XML standard.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match (bytes, Reader::from_reader(bytes.trim_ascii_start()).read_event()) {
        ([b'<', 0, b'?', 0, ..], _) => Some(UTF_16LE),
        ([0, b'<', 0, b'?', ..], _) => Some(UTF_16BE),
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        (_, Ok(Event::Decl(declaration))) => {
            Some(Encoding::for_label(&declaration.encoding()?.ok()?)?.output_encoding())
        }
        _ => None,
    }
}
