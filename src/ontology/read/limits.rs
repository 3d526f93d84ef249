//! Bounds for the parsers that recurse, or hold a whole file.

use std::path::Path;

use crate::files::line_at;
use crate::{Error, Result};

pub const DEEPEST: usize = 128;
/// For tables and the grammars of OWL, which take some 50 bytes of memory for each of text.
pub const LARGEST_HELD: u64 = 128 << 20;

/// Refuses JSON or functional syntax whose brackets go too deep. Strings, IRIs and comments do not count.
pub fn check_brackets(text: &str, name: &Path) -> Result<()> {
    let (mut depth, mut closer) = (0_usize, None);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (closer, byte) {
            (Some(b'"'), b'\\') => drop(bytes.next()),
            (Some(end), _) => closer = closer.filter(|_| byte != end),
            (None, b'"') => closer = Some(b'"'),
            (None, b'<') => closer = Some(b'>'),
            (None, b'#') => closer = Some(b'\n'),
            (None, b'(' | b'[' | b'{') if depth == DEEPEST => {
                let message = format!("brackets are nested deeper than the limit of {DEEPEST}");
                return Err(Error::content(name, Some(line_at(text, offset)), message));
            }
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
    }
    Ok(())
}
