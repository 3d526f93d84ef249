//! Reading and writing whole files.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;

use crate::{Error, Result, xml};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The most that is read from one text file, after decompression.
pub const LARGEST_TEXT: u64 = 2 << 30;

/// Reads a text file, gzipped or not. It is UTF-8 unless a byte-order mark or an XML declaration
/// says otherwise.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = read_limited(fs::File::open(path).map_err(Error::reading(path))?, path)?;
    if bytes.starts_with(&GZIP_MAGIC) {
        bytes = read_limited(MultiGzDecoder::new(bytes.as_slice()), path)?;
    }
    let declared = xml::declared_encoding(&bytes).and_then(|label| Encoding::for_label(&label));
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let (text, encoding, malformed) = declared.map_or(UTF_8, Encoding::output_encoding).decode(&bytes);
    if malformed {
        let line = text.find(char::REPLACEMENT_CHARACTER).map(|offset| line_at(&text, offset));
        let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(Error::content(path, line, message));
    }
    Ok(text.into_owned())
}

fn read_limited(reader: impl Read, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(LARGEST_TEXT + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() as u64 > LARGEST_TEXT {
        return Err(Error::content(path, None, "larger than the limit of 2 GiB"));
    }
    Ok(bytes)
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|error| Error::content(path, Some(error.line()), error))
}

/// The line, counted from 1, that holds a byte offset.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Replaces a file in one step, so that a failure leaves the old content and no partial file.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(content))
}

pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Result<()> {
    let write = || {
        let existing = fs::metadata(path).ok();
        // Renaming over a device or a pipe would replace it.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fill(&mut fs::File::create(path)?);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    write().map_err(Error::writing(path))
}

pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write_with(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        file.write_all(b"\n")
    })
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::writing(path))
}

/// Reads JSON whose `format` field gives the version of a stored format.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }

    match read_json::<Versioned>(path)?.format {
        format if format <= newest => read_json(path),
        format => {
            Err(Error::content(path, None, format!("format {format} is from a newer relata; upgrade to open it")))
        }
    }
}

/// Reads lines of exactly `N` tab-separated fields. A blank line gives `None`, unless it ends the file.
pub fn read_rows<const N: usize, T>(
    path: &Path,
    mut parse: impl FnMut([&str; N]) -> Result<T, String>,
) -> Result<Vec<Option<T>>> {
    // Spreadsheets quote a field that has a comma or a quote.
    let unquoted = |field: &str| match field.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => field.trim().to_owned(),
    };
    let text = read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let rows = text.trim_end().lines().map(str::trim_end).zip(1..).map(|(line, number)| {
        let row = match <[String; N]>::try_from(line.split('\t').map(unquoted).collect::<Vec<_>>()) {
            _ if line.is_empty() => Ok(None),
            Ok(fields) => parse(fields.each_ref().map(String::as_str)).map(Some),
            Err(fields) => Err(format!("expected {N} fields separated by tabs, found {}", fields.len())),
        };
        row.map_err(|message| Error::content(path, Some(number), message))
    });
    rows.collect()
}

/// The entries of a folder, sorted.
pub(crate) fn list_folder(path: &Path) -> Result<Vec<std::path::PathBuf>> {
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(Error::reading(path))?;
    paths.sort();
    Ok(paths)
}
