//! Whether a file is the one that the hub should have sent.

use std::path::Path;
use std::time::UNIX_EPOCH;

use sha2::{Digest, Sha256};

use crate::files::mapped;
use crate::model::checkpoint::{CONFIG, TOKENIZER};
use crate::model::tensors::WEIGHTS;
use crate::model::{BASE_MODEL, MULTILINGUAL_BASE};

/// The SHA-256 of each file of the built-in models' bases.
const PINNED: [(&str, &str, &str); 6] = [
    (BASE_MODEL, CONFIG, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    (BASE_MODEL, TOKENIZER, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    (BASE_MODEL, WEIGHTS, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    (MULTILINGUAL_BASE, CONFIG, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
    (MULTILINGUAL_BASE, TOKENIZER, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    (MULTILINGUAL_BASE, WEIGHTS, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
];

/// Whether `path` holds the file `name` of a model. Without a built-in hash it need only be whole.
pub fn is_sound(model: &str, name: &str, path: &Path) -> bool {
    let Ok(bytes) = mapped(path) else { return false };
    match PINNED.iter().find(|pinned| (pinned.0, pinned.1) == (model, name)) {
        Some((.., hash)) => crate::files::hexadecimal(&Sha256::digest(&*bytes)) == *hash,
        None if name == WEIGHTS => safetensors::SafeTensors::deserialize(&bytes).is_ok(),
        None if name.ends_with(".json") => serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok(),
        None => !bytes.trim_ascii_start().starts_with(b"<"),
    }
}

/// A file's size and the time of its last change, which tell that it is still the one that was checked.
pub fn stamp(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    let stamp = format!("{} {}.", metadata.len(), changed.as_secs());
    // An archive or an image keeps whole seconds only, and such a stamp is then the start of the stored one.
    Some(if changed.subsec_nanos() == 0 { stamp } else { format!("{stamp}{:09}", changed.subsec_nanos()) })
}
