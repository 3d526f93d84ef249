//! Where results go.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use relata::alignment::{Alignment, Predicate, Relation};

#[derive(clap::Args)]
pub struct Output {
    /// Write the result here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    /// Refuses, before the work starts, a file that cannot be written or that is one of the inputs.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        let has_folder = std::path::absolute(path)?.parent().is_some_and(|folder| folder.is_dir());
        ensure!(has_folder, "cannot write {}: its folder does not exist", path.display());
        ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
        let existing = path.canonicalize().ok().filter(|path| path.is_file());
        let is_input = existing.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == existing);
        ensure!(!is_input, "{} is an input; choose another file for the result", path.display());
        Ok(())
    }

    pub fn check_alignment(&self, inputs: &[&PathBuf]) -> anyhow::Result<()> {
        // XML under one of these names would mislead whoever opens it.
        if let Some(path) =
            self.output.as_ref().filter(|path| path.extension().is_some_and(|end| end == "tsv" || end == "ttl"))
        {
            bail!("cannot write {}: alignments are written as XML; name the file .rdf or .xml", path.display());
        }
        self.check(inputs.iter().copied())
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        match &self.output {
            Some(path) => Ok(relata::files::write_atomically(path, text.as_bytes())?),
            None => print(text),
        }
    }

    pub fn write_alignment(&self, alignment: &Alignment) -> anyhow::Result<()> {
        self.write(&alignment.to_xml())?;
        let cells = alignment.correspondences();
        let counts = Relation::ALL.map(|relation| {
            (cells.iter().filter(|cell| cell.predicate == Predicate::Known(relation)).count(), relation)
        });
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, relation)| format!(", {count} {relation}"));
        log::info!("{} correspondences{}", cells.len(), String::from_iter(counts));
        Ok(())
    }
}

pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}
