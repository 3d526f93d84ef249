//! Where results go.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use relata::alignment::{Alignment, Format};
use relata::ontology::Ontology;
use relata::table::TableFormat;
use relata::{Error, Result, files, progress};

#[derive(clap::Args)]
pub struct Output {
    /// Write the result here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    /// Refuses, before the work starts, a file that cannot be written or that is one of the inputs.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
        self.path().map_or(Ok(()), |path| check_place(path, inputs))
    }

    /// A result may replace the Alignment XML that it was made from, but no review and no table.
    pub fn check_replacing(&self, path: &Path, alignment: &Alignment) -> anyhow::Result<()> {
        let has_rejections = alignment.stated().count() < alignment.correspondences().len();
        let is_table =
            TableFormat::of_path(path).map_or(true, |it| matches!(it, TableFormat::Xlsx | TableFormat::CsvForExcel));
        let would_lose = has_rejections || is_table || Format::of_path(path) != Format::Xml;
        ensure!(
            !(would_lose && self.path().is_some_and(|result| is_same_file(result, path))),
            "{} is an input, and a result has none of its rejections or notes; choose another file for the result",
            path.display()
        );
        Ok(())
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> anyhow::Result<()> {
        match self.path() {
            Some(path) => Ok(files::write_atomically(path, bytes)?),
            None => Ok(print_bytes(bytes)?),
        }
    }

    /// `fill` gets the function that writes a part.
    pub fn write_in_parts(&self, fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>) -> Result<()> {
        let failed = |reason| Error::Io { action: "write", path: "standard output".into(), reason };
        match self.path() {
            Some(path) => files::write_in_parts(path, fill),
            None => fill(&mut |bytes| progress::between_bars(|| print_bytes(bytes)).map_err(failed)),
        }
    }

    /// Writes the format that the file's name asks for, and says how many cells of each relation it got.
    pub fn write_alignment(&self, alignment: &Alignment, ontologies: [&Ontology; 2]) -> anyhow::Result<()> {
        self.write(&alignment.to_text(self.path().map(Format::of_path).unwrap_or_default(), ontologies)?)?;
        let mut counts = BTreeMap::<_, usize>::new();
        alignment.stated().for_each(|cell| *counts.entry(&cell.predicate).or_default() += 1);
        let each = counts.iter().map(|(predicate, count)| format!(", {count} {}", predicate.symbol()));
        log::info!("{} correspondences{}", counts.values().sum::<usize>(), String::from_iter(each));
        Ok(())
    }
}

pub fn check_place<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let path = &*files::result_path(path)?;
    let has_folder = std::path::absolute(path)?.parent().is_some_and(|folder| folder.is_dir());
    ensure!(has_folder, "cannot write {}: its folder does not exist", path.display());
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    let is_input = path.is_file() && inputs.into_iter().any(|input| is_same_file(input, path));
    ensure!(!is_input, "{} is an input; choose another file for the result", path.display());
    Ok(files::check_writable(path)?)
}

/// Whether two names lead to one place, where no file need be yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second].map(|path| {
        let path = std::path::absolute(files::local_path(path).ok()?).ok()?;
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    });
    first.is_some() && first == second
}

pub fn write_file(path: &Path, text: &str) -> anyhow::Result<()> {
    Ok(files::write_atomically(path, text.as_bytes())?)
}

pub fn print(text: &str) -> anyhow::Result<()> {
    Ok(print_bytes(text.as_bytes())?)
}

fn print_bytes(bytes: &[u8]) -> std::io::Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}
