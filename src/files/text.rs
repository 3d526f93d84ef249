//! A file as a stream of UTF-8.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::{INDEX_MAGIC, LARGEST_TEXT, is_standard_input, line_at, local_path, sheet_of, workbook};
use crate::{Error, Result};

const CHUNK: usize = 64 << 10;
const LONGEST_LINE: u64 = 16 << 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The text of a file, read a piece at a time. Every line ends in `\n` alone.
pub struct Text {
    /// What messages call the file.
    name: PathBuf,
    source: Box<dyn Read + Send>,
    /// Absent once the source has ended.
    decoder: Option<Decoder>,
    decoded: String,
    /// How much of `decoded` has been handed out.
    consumed: usize,
    /// The line that `decoded` starts on.
    first_line: usize,
    after_return: bool,
    /// The size on disk, where it is known.
    stored_size: u64,
    bytes_read: u64,
    limit: u64,
    /// Whether it is the sheet of a workbook, whose cells are parted by tabs.
    pub(crate) is_sheet: bool,
}

impl Text {
    /// Opens a path, a `file:` URL, or `-` for standard input, gzipped or not and of any size. It
    /// is UTF-8 unless a byte-order mark or an XML declaration says otherwise. A workbook gives the rows of a sheet,
    /// which `FILE#SHEET` may name.
    pub fn open(path: &Path) -> Result<Self> {
        static IS_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
        if !is_standard_input(path) {
            let file = File::open(local_path(path)?).map_err(Error::reading(path))?;
            let stored_size = file.metadata().map_or(0, |metadata| metadata.len());
            Ok(Self { stored_size, ..Self::unpack(Box::new(file), path)? })
        } else if IS_INPUT_TAKEN.swap(true, Ordering::Relaxed) {
            Err(Error::input_taken())
        } else {
            Self::unpack(Box::new(io::stdin()), Path::new("standard input"))
        }
    }

    fn unpack(mut source: Box<dyn Read + Send>, name: &Path) -> Result<Self> {
        let mut start = read_chunk(&mut source, name)?;
        if start.starts_with(GZIP_MAGIC) {
            source = Box::new(MultiGzDecoder::new(Cursor::new(start).chain(source)));
            start = read_chunk(&mut source, name)?;
        }
        if start.starts_with(INDEX_MAGIC) {
            return Err(Error::content(
                name,
                None,
                "an index stands only for an ontology, and must be a file of its own, not packed or piped",
            ));
        }
        let sheet = sheet_of(name).map(|(_, sheet)| sheet);
        if workbook::MAGICS.iter().any(|magic| start.starts_with(magic)) {
            source.take(workbook::LARGEST as u64).read_to_end(&mut start).map_err(Error::reading(name))?;
            let rows = workbook::text(&start, sheet, &name.display().to_string());
            let rows = rows.map_err(|message| Error::content(name, None, message))?;
            return Ok(Self { is_sheet: true, ..Self::decode(Box::new(Cursor::new(rows)), UTF_8, name)? });
        } else if sheet.is_some() {
            return Err(Error::content(name, None, "the file is no workbook, so it has no sheets"));
        }
        let encoding = super::encoding::declared_encoding(&start).unwrap_or(UTF_8);
        Self::decode(Box::new(Cursor::new(start).chain(source)), encoding, name)
    }

    fn decode(source: Box<dyn Read + Send>, encoding: &'static Encoding, name: &Path) -> Result<Self> {
        let mut text = Self {
            name: name.into(),
            source,
            decoder: Some(encoding.new_decoder()),
            decoded: String::new(),
            consumed: 0,
            first_line: 1,
            after_return: false,
            stored_size: 0,
            bytes_read: 0,
            limit: u64::MAX,
            is_sheet: false,
        };
        text.look_ahead()?;
        // ASCII in UTF-16 without its mark is valid UTF-8 too.
        if text.ahead().bytes().take(2).any(|byte| byte == 0) {
            return Err(text.fault("this is not UTF-8 text; save the file as UTF-8"));
        }
        Ok(text)
    }

    /// Refuses more than so many bytes, which must be whole MiB.
    pub(crate) fn limited(mut self, limit: u64) -> Result<Self> {
        self.limit = self.limit.min(limit);
        self.check_size().map(|()| self)
    }

    fn check_size(&self) -> Result<()> {
        if self.stored_size.max(self.bytes_read) <= self.limit {
            return Ok(());
        }
        let (number, unit) = if self.limit < 1 << 30 { (self.limit >> 20, "MiB") } else { (self.limit >> 30, "GiB") };
        Err(Error::content(&self.name, None, format!("larger than the limit of {number} {unit}")))
    }

    /// What messages call the file.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// What comes next. After opening, that is the first 64 KiB or more, or all of a smaller file.
    pub(crate) fn ahead(&self) -> &str {
        &self.decoded[self.decoded.ceil_char_boundary(self.consumed)..]
    }

    /// Whether [`Text::ahead`] reaches the end of the file.
    pub(crate) fn is_all_ahead(&self) -> bool {
        self.decoder.is_none()
    }

    /// Makes [`Text::ahead`] as long again as it is after opening.
    pub(crate) fn look_ahead(&mut self) -> Result<()> {
        self.look_ahead_by(CHUNK)
    }

    /// Makes it at least so many bytes long, if the file has them.
    pub(crate) fn look_ahead_by(&mut self, length: usize) -> Result<()> {
        let done = self.decoded.floor_char_boundary(self.consumed);
        self.first_line += line_at(&self.decoded, done) - 1;
        self.decoded.drain(..done);
        self.consumed -= done;
        while self.decoded.len() < length && self.decoder.is_some() {
            self.decode_chunk()?;
        }
        Ok(())
    }

    fn decode_chunk(&mut self) -> Result<()> {
        let Some(mut decoder) = self.decoder.take() else { return Ok(()) };
        let bytes = read_chunk(&mut self.source, &self.name)?;
        let is_last = bytes.len() < CHUNK;
        self.bytes_read += bytes.len() as u64;
        self.check_size()?;
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut piece = String::with_capacity(room.unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut piece, is_last);
        let fresh = piece.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(&piece);
        if fresh.contains('\r') {
            self.decoded += &fresh.replace("\r\n", "\n").replace('\r', "\n");
        } else {
            self.decoded += fresh;
        }
        self.after_return = piece.ends_with('\r');
        if result != DecoderResult::InputEmpty {
            let message = format!("this is not {} text; save the file as UTF-8", decoder.encoding().name());
            return Err(Error::content(&self.name, Some(self.line_at(self.decoded.len())), message));
        }
        self.decoder = (!is_last).then_some(decoder);
        Ok(())
    }

    fn line_at(&self, offset: usize) -> usize {
        self.first_line + line_at(&self.decoded, offset) - 1
    }

    /// The line that reading has reached, counted from 1.
    pub(crate) fn line(&self) -> usize {
        self.line_at(self.consumed)
    }

    /// A fault at the line that reading has reached.
    pub(crate) fn fault(&self, message: impl Display) -> Error {
        Error::content(&self.name, Some(self.line()), message)
    }

    /// What a failed read of this text, or of a filter over it, stands for.
    pub(crate) fn failure(&self, error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|error| self.fault(error))
    }

    /// Hands each line to `visit`, without its ending, and puts the line's number on a refusal.
    pub fn for_each_line(mut self, mut visit: impl FnMut(&str) -> Result<(), String>) -> Result<()> {
        let mut line = String::new();
        for number in self.line().. {
            line.clear();
            let outcome = match self.by_ref().take(LONGEST_LINE).read_line(&mut line) {
                Ok(0) => break,
                Ok(length) if length as u64 == LONGEST_LINE => Err("this line is over the limit of 16 MiB".into()),
                Ok(_) => visit(line.trim_end_matches('\n')),
                Err(error) => return Err(self.failure(error)),
            };
            outcome.map_err(|message| Error::content(&self.name, Some(number), message))?;
        }
        Ok(())
    }

    /// All the rest, up to [`LARGEST_TEXT`] bytes.
    pub(crate) fn into_string(self) -> Result<String> {
        let mut text = self.limited(LARGEST_TEXT)?;
        while text.decoder.is_some() {
            text.decode_chunk()?;
        }
        text.decoded.drain(..text.decoded.ceil_char_boundary(text.consumed));
        Ok(text.decoded)
    }
}

fn read_chunk(source: &mut dyn Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(CHUNK);
    source.take(CHUNK as u64).read_to_end(&mut bytes).map_err(Error::reading(name))?;
    Ok(bytes)
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.decoded.len() {
            self.look_ahead().map_err(io::Error::other)?;
        }
        Ok(&self.decoded.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
