//! Folders of test cases, in the layout of MELT's local tracks.

use std::path::{Path, PathBuf};

use super::{Crosswalk, Hierarchies, Scores};
use crate::alignment::Alignment;
use crate::matching::RelationKind;
use crate::oaei::{Input, Inputs, Request};
use crate::ontology::{Ontology, Reader};
use crate::{Error, Result, files};

const SOURCE: &str = "source.rdf";
const TARGET: &str = "target.rdf";
const REFERENCE: &str = "reference.rdf";
const EXCLUSION: &str = "evaluationexclusion.rdf";

/// A folder with `source.rdf`, `target.rdf` and `reference.rdf`. Each may have another ending, such as `.ttl.gz`.
#[derive(Clone, Debug)]
pub struct Case {
    folder: PathBuf,
}

/// The file of this name in a folder, or else the first with its stem and another ending.
fn file(folder: &Path, name: &str) -> PathBuf {
    let (usual, stem) = (folder.join(name), Path::new(name).file_prefix());
    let other =
        || files::list_folder(folder).ok()?.into_iter().find(|path| path.file_prefix() == stem && path.is_file());
    if usual.exists() { usual } else { other().unwrap_or(usual) }
}

impl Case {
    /// The cases in a track's folder, by name; or the one case that the folder itself is.
    pub fn all_in(track: &Path) -> Result<Vec<Self>> {
        let is_case = |folder: &Path| [SOURCE, TARGET, REFERENCE].iter().any(|name| file(folder, name).exists());
        let folders = if is_case(track) { vec![track.into()] } else { files::list_folder(track)? };
        let cases: Vec<_> =
            folders.into_iter().filter(|folder| is_case(folder)).map(|folder| Self { folder }).collect();
        if cases.is_empty() {
            return Err(Error::content(
                track,
                None,
                format!("no test case here: each is a folder with {SOURCE}, {TARGET} and {REFERENCE}"),
            ));
        }
        Ok(cases)
    }

    pub(crate) fn create(folder: &Path, [source, target]: &[Ontology; 2], reference: &Alignment) -> Result<()> {
        files::create_folder(folder)?;
        let contents = [(SOURCE, source.to_turtle()), (TARGET, target.to_turtle()), (REFERENCE, reference.to_xml())];
        contents.iter().try_for_each(|(file, text)| files::write_atomically(&folder.join(file), text.as_bytes()))
    }

    /// The folder's name.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or(self.folder.as_os_str()).display().to_string()
    }

    /// The source and the target.
    pub fn ontologies(&self) -> Result<[Ontology; 2]> {
        Ontology::from_paths(&file(&self.folder, SOURCE), &file(&self.folder, TARGET))
    }

    /// The ontologies, with the case's `input.rdf` and `parameters.rdf` if it has them.
    pub fn inputs(&self, reader: &Reader, kinds: &[RelationKind]) -> Result<Inputs> {
        let file = |name| Input::File(file(&self.folder, name));
        let optional = |name| self.folder.join(name).exists().then(|| file(name));
        let request = Request {
            source: file(SOURCE),
            target: file(TARGET),
            input_alignment: optional("input.rdf"),
            parameters: optional("parameters.rdf"),
        };
        request.read(reader, kinds, &self.folder, files::LARGEST_TEXT)
    }

    /// The right answer.
    pub fn reference(&self) -> Result<Alignment> {
        Alignment::from_path(file(&self.folder, REFERENCE))
    }

    /// What its `case.json` says, if it is a crosswalk.
    pub fn crosswalk(&self) -> Result<Option<Crosswalk>> {
        Crosswalk::in_folder(&self.folder)
    }

    /// Scores an alignment of this case by every measure, without the cells of its `evaluationexclusion.rdf`.
    pub fn score(&self, system: &Alignment, ontologies: [&Ontology; 2]) -> Result<Scores> {
        let reference = self.reference()?.oriented(ontologies).without_rejections();
        if let Some(warning) = reference.misfit(ontologies) {
            log::warn!("{}: {warning}", file(&self.folder, REFERENCE).display());
        }
        let exclusion = Some(self.folder.join(EXCLUSION)).filter(|path| path.exists()).map(Alignment::from_path);
        let system = &system.without_rejections().without(&exclusion.transpose()?.unwrap_or_default());
        let hierarchies = Hierarchies::from_paths(&file(&self.folder, SOURCE), &file(&self.folder, TARGET))?;
        Ok(Scores { closure: Some(hierarchies.score(system, &reference)?), ..Scores::new(system, &reference) })
    }
}
