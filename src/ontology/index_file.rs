//! The file that `relata index` writes: a header, three parts in Postcard's encoding, and the bytes of the embeddings.
//! The parts are the ontology with its rows, what the closure measure needs, and the matcher's analysis.

use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Source;
use super::mentions::Mentions;
use crate::files::{self, INDEX_MAGIC};
use crate::{Error, Result};

const EXTENSION: &str = "relata";
/// Goes up with every change to the header or to the types of the first two parts.
const FORMAT: u32 = 1;
const AGAIN: &str = "run `relata index` again";

/// An index file that has been checked.
#[derive(Clone, Debug)]
pub struct IndexFile {
    pub path: PathBuf,
    pub bytes: Arc<Mmap>,
    /// Where each part starts, and then the embeddings.
    starts: [usize; 4],
}

/// The index file that an ontology came from. The ontology is the same with or without it.
#[derive(Clone, Debug, Default)]
pub struct Origin(pub Option<IndexFile>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// After the magic bytes come the format, the CRC-32 of all that follows it, and the lengths of the parts. All are
/// little-endian.
pub fn write(
    path: &Path,
    source: &Source,
    mentions: Option<Mentions>,
    analysis: &impl Serialize,
    rows: &[&[u8]],
) -> Result<()> {
    let parts = [postcard::to_stdvec(source), postcard::to_stdvec(&mentions), postcard::to_stdvec(analysis)];
    let parts: Result<Vec<_>, _> = parts.into_iter().collect();
    let parts = parts.map_err(|error| Error::Invalid(format!("cannot encode the index: {error}")))?;
    let lengths = Vec::from_iter(parts.iter().flat_map(|part| (part.len() as u64).to_le_bytes()));
    let body = || [&lengths].into_iter().chain(&parts).map(Vec::as_slice).chain(rows.iter().copied());
    let mut checksum = crc32fast::Hasher::new();
    body().for_each(|bytes| checksum.update(bytes));
    let header = [INDEX_MAGIC, &FORMAT.to_le_bytes(), &checksum.finalize().to_le_bytes()].concat();
    files::write_with(path, |file| {
        let mut file = BufWriter::with_capacity(1 << 20, file);
        file.write_all(&header)?;
        body().try_for_each(|bytes| file.write_all(bytes))?;
        file.flush()
    })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Where the parts of a file of `size` bytes start, if `rest`, which follows its format, is whole.
fn starts(mut rest: &[u8], size: usize) -> Option<[usize; 4]> {
    take(&mut rest).filter(|&checksum| checksum == crc32fast::hash(rest).to_le_bytes())?;
    let lengths = [(); 3].map(|()| usize::try_from(u64::from_le_bytes(take(&mut rest)?)).ok());
    let mut starts = [size - rest.len(); 4];
    for (part, length) in lengths.into_iter().enumerate() {
        starts[part + 1] = starts[part].checked_add(length?).filter(|&end| end <= size)?;
    }
    Some(starts)
}

pub fn stale(path: &Path) -> Error {
    Error::content(path, None, format!("this index is stale: another version of relata made it; {AGAIN}"))
}

impl IndexFile {
    /// Nothing if the path is neither an index nor named like one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let damaged = || Error::content(path, None, format!("this index is damaged or cut short; {AGAIN}"));
        let (local, mut start) = (files::local_path(path)?, Vec::new());
        // Reading from a pipe would take its start away.
        if files::is_standard_input(path) || !local.is_file() {
            return Ok(None);
        }
        let file = std::fs::File::open(&local).map_err(Error::reading(path))?;
        file.take(INDEX_MAGIC.len() as u64).read_to_end(&mut start).map_err(Error::reading(path))?;
        if start != INDEX_MAGIC {
            return if local.extension().is_some_and(|it| it == EXTENSION) { Err(damaged()) } else { Ok(None) };
        }
        let bytes = Arc::new(files::mapped(&local)?);
        let mut rest = bytes.get(INDEX_MAGIC.len()..).unwrap_or_default();
        if take(&mut rest).ok_or_else(damaged)? != FORMAT.to_le_bytes() {
            return Err(stale(path));
        }
        Ok(Some(Self { starts: starts(rest, bytes.len()).ok_or_else(damaged)?, path: path.into(), bytes }))
    }

    /// A part, or as much of its start as `T` takes.
    fn part<T: DeserializeOwned>(&self, part: usize) -> Result<T> {
        postcard::from_bytes(&self.bytes[self.starts[part]..self.starts[part + 1]]).map_err(|_| stale(&self.path))
    }

    /// Its ontology keeps the file, for the matcher.
    pub fn into_source(self) -> Result<Source> {
        let mut source: Source = self.part(0)?;
        source.ontology.origin = Origin(Some(self));
        Ok(source)
    }

    pub fn mentions(&self) -> Result<Option<Mentions>> {
        self.part(1)
    }

    pub fn analysis<T: DeserializeOwned>(&self) -> Result<T> {
        self.part(2)
    }

    /// Where the embeddings start.
    pub fn vectors(&self) -> usize {
        self.starts[3]
    }
}
