//! The flags that ask for a review page.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use relata::alignment::Alignment;
use relata::matching::Mapping;
use relata::ontology::Ontology;
use relata::report::{AlignmentPage, Candidates};

use super::output::{Output, check_place, is_same_file, write_file};

#[derive(clap::Args)]
pub struct Report {
    /// Also write a page on which to see and review the result
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Report {
    pub fn is_wanted(&self) -> bool {
        self.report.is_some()
    }

    /// Refuses, before the work starts, a file that cannot be written, or that is an input or the result.
    pub fn check<'a>(&self, output: &Output, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
        let Some(path) = &self.report else { return Ok(()) };
        let is_result = output.path().is_some_and(|result| is_same_file(result, path));
        ensure!(!is_result, "{} is named for both the result and the report", path.display());
        check_place(path, inputs)
    }

    /// Makes the page only if it is wanted.
    pub fn write(&self, page: impl FnOnce() -> String) -> anyhow::Result<()> {
        let Some(path) = &self.report else { return Ok(()) };
        write_file(path, &page())?;
        log::info!("the review page is {}", path.display());
        Ok(())
    }
}

/// The page of `match` and `refine`.
#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    report: Report,
    /// The right alignment, for the page to show the errors
    #[arg(long, value_name = "FILE", requires = "report")]
    reference: Option<PathBuf>,
}

impl Review {
    pub fn is_wanted(&self) -> bool {
        self.report.is_wanted()
    }

    /// Checks the page's place, and reads the reference.
    pub fn prepare<'a>(
        &'a self,
        output: &Output,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> anyhow::Result<Option<Alignment>> {
        output.check(&self.reference)?;
        self.report.check(output, inputs.into_iter().chain(&self.reference))?;
        Ok(self.reference.as_ref().map(Alignment::from_path).transpose()?)
    }

    /// Writes the result, and the page even if the result's reader has gone.
    pub fn deliver(&self, output: &Output, page: AlignmentPage, mapping: &Mapping) -> anyhow::Result<()> {
        let reference = page.reference.map(|reference| reference.clone().oriented(page.ontologies));
        if let (Some(path), Some(reference)) = (&self.reference, &reference) {
            warn_of_misfit(path, reference, page.ontologies);
        }
        let page = AlignmentPage { reference: reference.as_ref(), ..page };
        let written = output.write_alignment(page.alignment, page.ontologies);
        self.report.write(|| page.to_html_with(Candidates { mapping, rows: None })).and(written)
    }
}

pub fn warn_of_misfit(path: &Path, alignment: &Alignment, ontologies: [&Ontology; 2]) {
    if let Some(warning) = alignment.misfit(ontologies) {
        log::warn!("{}: {warning}", path.display());
    }
}

/// What a page calls a file. It gets passed around, so it names no folder.
pub fn title(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("ontology")
}
