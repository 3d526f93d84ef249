//! The entities that a document type declares.

use rustc_hash::FxHashMap;

/// The most text that entities may stand for, as a multiple of what has been read.
const GROWTH: u64 = 20;
/// Lets a small file use long entities.
const ALLOWANCE: u64 = 1 << 20;
const DEEPEST: usize = 32;

#[derive(Default)]
pub struct Entities {
    /// The text of each, ready for any attribute. An external entity has none.
    values: FxHashMap<String, Option<String>>,
    spent: u64,
}

impl Entities {
    pub fn declare(&mut self, doctype: &str) {
        let mut pieces = doctype.split("<!--");
        let uncommented = pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1)));
        for declaration in uncommented.flat_map(|piece| piece.split("<!ENTITY").skip(1)) {
            let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace) else { continue };
            let value =
                ['"', '\''].into_iter().find_map(|quote| rest.trim_start().strip_prefix(quote)?.split_once(quote));
            // The first declaration holds, and XML's own five keep their meaning.
            if quick_xml::escape::resolve_xml_entity(name).is_none() {
                let escaped = value.map(|(value, _)| value.replace('"', "&quot;").replace('\'', "&apos;"));
                self.values.entry(name.into()).or_insert(escaped);
            }
        }
    }

    /// Raw XML with its references to declared entities replaced, if it may have any.
    pub fn expand(&mut self, raw: &[u8], bytes_read: u64) -> Result<Option<String>, String> {
        if self.values.is_empty() || !raw.contains(&b'&') {
            return Ok(None);
        }
        let budget = ALLOWANCE + GROWTH * bytes_read;
        let (mut expanded, mut left) = (String::with_capacity(2 * raw.len()), budget - self.spent);
        self.write(&String::from_utf8_lossy(raw), &mut expanded, &mut left, 0)?;
        self.spent = budget - left;
        Ok(Some(expanded))
    }

    fn write(&self, raw: &str, expanded: &mut String, left: &mut u64, depth: usize) -> Result<(), String> {
        let mut pieces = raw.split('&');
        expanded.extend(pieces.next());
        for piece in pieces {
            let declared = piece.split_once(';').and_then(|(name, rest)| Some((name, self.values.get(name)?, rest)));
            match declared {
                None => expanded.extend(["&", piece]),
                Some((name, None, _)) => {
                    return Err(format!("&{name}; is an external entity, and those are never read"));
                }
                Some((name, Some(value), _)) if value.contains('<') => {
                    return Err(format!("the entity &{name}; holds markup; write that out in its place"));
                }
                Some((name, ..)) if depth == DEEPEST => {
                    return Err(format!("the entity &{name}; refers to itself or is nested over {DEEPEST} deep"));
                }
                Some((_, Some(value), rest)) => {
                    let too_much = || format!("its entities expand to over {GROWTH} times the size of the file");
                    *left = left.checked_sub(value.len() as u64).ok_or_else(too_much)?;
                    self.write(value, expanded, left, depth + 1)?;
                    expanded.push_str(rest);
                }
            }
        }
        Ok(())
    }
}
