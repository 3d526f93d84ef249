//! Reading and writing files.

mod encoding;
pub(crate) mod escapes;
mod text;
mod workbook;

use std::borrow::Cow;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use url::Url;

pub use escapes::guarded;
pub use text::Text;

use crate::{Error, Result};

/// The most that is read from one text file, after decompression, unless it is streamed.
pub const LARGEST_TEXT: u64 = 2 << 30;

/// The first bytes of a file from `relata index`.
pub(crate) const INDEX_MAGIC: &[u8] = b"\x89relata index\r\n\x1a";

/// Whether a file argument is `-`.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The workbook and the sheet of an argument such as `shop.xlsx#Categories`, unless a file has that very name.
fn sheet_of(path: &Path) -> Option<(&Path, &str)> {
    let text = path.to_str().filter(|text| text.contains('#') && !path.exists())?;
    let mut parts = text.match_indices('#').map(|(mark, _)| (Path::new(&text[..mark]), &text[mark + 1..]));
    parts.find(|(file, _)| file.is_file())
}

/// The file that an argument means: a `file:` URL's path, the workbook of a sheet, or else the argument itself.
pub fn local_path(path: &Path) -> Result<Cow<'_, Path>> {
    let path = sheet_of(path).map_or(path, |(workbook, _)| workbook);
    let url = path.to_str().filter(|text| text.contains(":/")).and_then(|text| Url::parse(text).ok());
    let refusal = |reason| Error::content(path, None, reason);
    match url.as_ref().map(|url| (url.scheme(), url)) {
        Some(("file", url)) => url.to_file_path().map(Cow::Owned).map_err(|()| refusal("not a file on this machine")),
        Some(("http" | "https", _)) => Err(refusal("not a file on this machine; download it first")),
        _ => Ok(path.into()),
    }
}

/// The same for a file that is to be written. It never stands for another that has a part of its name.
pub fn result_path(path: &Path) -> Result<Cow<'_, Path>> {
    if sheet_of(path).is_some() { Ok(path.into()) } else { local_path(path) }
}

/// Reads all of a [`Text`].
pub fn read_text(path: &Path) -> Result<String> {
    Text::open(path)?.into_string()
}

/// A file's bytes, which the system reads when they are touched.
pub(crate) fn mapped(path: &Path) -> Result<memmap2::Mmap> {
    let file = fs::File::open(path).map_err(Error::reading(path))?;
    // SAFETY: relata and the hub's clients replace a model or an index by renaming, and never write into one.
    #[expect(unsafe_code)]
    unsafe { memmap2::Mmap::map(&file) }.map_err(Error::reading(path))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_json(&read_text(path)?, path)
}

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::content(path, Some(error.line()), error))
}

/// The line, counted from 1, that holds a byte offset.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count()
}

/// Replaces a file in one step, so that a failure leaves the old content and no partial file.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(content))
}

/// The same for content that comes in parts. `fill` gets the function that writes one.
pub fn write_in_parts(path: &Path, fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>) -> Result<()> {
    let written = write_with(path, |file| {
        fill(&mut |bytes| file.write_all(bytes).map_err(Error::writing(path))).map_err(std::io::Error::other)
    });
    written.map_err(|error| match error {
        Error::Io { action, path, reason } => {
            reason.downcast().unwrap_or_else(|reason| Error::Io { action, path, reason })
        }
        other => other,
    })
}

/// The temporary files that this process has made. Most have been renamed since.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the temporary files of unfinished writes. No write can begin while the result is held.
#[must_use]
pub fn discard_drafts() -> impl Sized {
    let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    drafts
}

pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Result<()> {
    let path = &*result_path(path)?;
    let write = || {
        let existing = fs::metadata(path).ok();
        // Renaming over a device or a pipe would replace it.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fill(&mut fs::File::create(path)?);
        }
        let path = real_place(path)?;
        let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |path| fs::File::create_new(path))?;
        drafts.push(draft.path().into());
        drop(drafts);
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

/// Makes a folder for results, and refuses one that takes no file.
pub fn prepare_folder(path: &Path) -> Result<()> {
    create_folder(path).and_then(|()| tempfile::tempfile_in(path).map(drop).map_err(Error::writing(path)))
}

/// Refuses a file that [`write_atomically`] could not write, or that is marked read-only.
pub fn check_writable(path: &Path) -> Result<()> {
    let path = &*result_path(path)?;
    let check = || {
        match fs::metadata(path) {
            // Opening a pipe would wait for its reader.
            Ok(metadata) if !metadata.is_file() => return Ok(()),
            Ok(_) => drop(fs::File::options().append(true).open(path)?),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        tempfile::tempfile_in(folder_of(&real_place(path)?)).map(drop)
    };
    check().map_err(Error::writing(path))
}

fn real_place(path: &Path) -> std::io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The version of a stored format, which JSON gives in its `format` field.
pub(crate) fn format_of(text: &str, path: &Path, newest: u32) -> Result<u32> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }

    match parse_json::<Versioned>(text, path)?.format {
        format if format <= newest => Ok(format),
        format => {
            Err(Error::content(path, None, format!("format {format} is from a newer relata; upgrade to open it")))
        }
    }
}

/// Reads JSON in any version of a stored format up to `newest`.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    let text = read_text(path)?;
    format_of(&text, path, newest).and_then(|_| parse_json(&text, path))
}

/// Reads lines of exactly `N` tab-separated fields. A blank line gives `None`, unless it ends the file.
pub(crate) fn read_rows<const N: usize, T>(
    path: &Path,
    mut parse: impl FnMut([&str; N]) -> Result<T, String>,
) -> Result<Vec<Option<T>>> {
    let text = read_text(path)?;
    let rows = text.trim_end().lines().map(str::trim_end).zip(1..).map(|(line, number)| {
        let row = match <[String; N]>::try_from(
            line.split('\t').map(|field| escapes::unquoted(field.trim()).into_owned()).collect::<Vec<_>>(),
        ) {
            _ if line.is_empty() => Ok(None),
            Ok(fields) => parse(fields.each_ref().map(String::as_str)).map(Some),
            Err(fields) => Err(format!("expected {N} fields separated by tabs, found {}", fields.len())),
        };
        row.map_err(|message| Error::content(path, Some(number), message))
    });
    rows.collect()
}

/// The entries of a folder, sorted.
pub(crate) fn list_folder(path: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(Error::reading(path))?;
    paths.sort();
    Ok(paths)
}
