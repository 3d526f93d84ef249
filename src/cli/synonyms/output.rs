//! Where the results of these commands go.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use relata::files;

#[derive(clap::Args)]
pub struct Output {
    /// Write the result here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        self.path().map_or_else(|| crate::cli::output::print(text), |path| write_file(path, text))
    }
}

pub fn check_place<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let is_input = inputs.into_iter().any(|input| is_same_file(input, path));
    ensure!(!is_input, "{} is an input; choose another file for the result", path.display());
    Ok(())
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let place = |path| files::local_path(path).ok()?.canonicalize().ok();
    first == second || place(first).is_some() && place(first) == place(second)
}

pub fn write_file(path: &Path, text: &str) -> anyhow::Result<()> {
    Ok(files::write_atomically(path, text.as_bytes())?)
}
