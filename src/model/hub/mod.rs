//! Fetching from the Hugging Face hub, into the cache that its other clients share.

mod checks;
mod download;
mod settings;

use std::fs::File;
use std::path::{Path, PathBuf};

use self::download::Failure;
pub use self::settings::cache;
use crate::{Error, Result, files};

/// Beside a repository's snapshots: its unfinished downloads, and the stamps of the files that were checked.
const NOTES: &str = ".relata";

/// One commit of a repository on the hub.
pub struct Snapshot {
    repository: String,
    commit: String,
    folder: PathBuf,
    notes: PathBuf,
}

fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Also keeps a name from leading out of the cache.
fn is_plain(segment: &str) -> bool {
    segment.starts_with(|c: char| c.is_ascii_alphanumeric())
        && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn unavailable(repository: &str, reason: impl std::fmt::Display) -> Error {
    Error::Model(format!(
        "cannot fetch the model {repository}: {reason}; check the name, the network and HF_ENDPOINT, \
         or run `relata model fetch` where the hub can be reached and copy HF_HOME"
    ))
}

impl Snapshot {
    /// `name` is `owner/model`, or `owner/model@revision`.
    pub fn new(name: &str) -> Result<Self> {
        let (repository, revision) = name.split_once('@').unwrap_or((name, "main"));
        if !(repository.splitn(2, '/').all(is_plain) && is_plain(revision)) {
            return Err(Error::Model(format!(
                "the model `{name}` is neither a folder nor a hub name like owner/model"
            )));
        }
        let root = cache()?.join(format!("models--{}", repository.replace('/', "--")));
        let commit = if is_commit(revision) { revision.into() } else { resolve(repository, revision, &root)? };
        Ok(Self {
            repository: repository.into(),
            folder: root.join("snapshots").join(&commit),
            notes: root.join(NOTES).join(&commit),
            commit,
        })
    }

    /// The name that always gives these same files.
    pub fn pinned_name(&self) -> String {
        format!("{}@{}", self.repository, self.commit)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes sure that one of the files is in the folder, and sound.
    pub fn fetch_any(&self, names: &[&str]) -> Result<()> {
        if names.iter().any(|name| self.has(name)) {
            return Ok(());
        }
        let damaged = names.iter().map(|name| self.folder.join(name)).find(|path| path.exists());
        if let Some(path) = &damaged {
            log::warn!("{} is damaged, and has to be fetched again", path.display());
        }
        for name in names {
            match self.fetch(name) {
                Err(Failure::NotFound) => {}
                Err(Failure::Passing(reason, _) | Failure::Lasting(reason)) => {
                    return Err(unavailable(&self.repository, format!("{name}: {reason}")));
                }
                Err(Failure::Disk(error)) => return Err(Error::writing(&self.folder.join(name))(error)),
                Ok(()) => return Ok(()),
            }
        }
        Err(unavailable(&self.repository, format!("it has no {}", names.join(" or "))))
    }

    /// Checks a file, unless it is unchanged since it last passed.
    fn has(&self, name: &str) -> bool {
        let (path, note) = (self.folder.join(name), self.notes.join(name).with_added_extension("checked"));
        let Some(stamp) = checks::stamp(&path) else { return false };
        if std::fs::read_to_string(&note).is_ok_and(|stored| stored.starts_with(&stamp)) {
            return true;
        }
        let is_sound = checks::is_sound(&self.pinned_name(), name, &path);
        // A cache that cannot be written is checked each time.
        if is_sound && std::fs::create_dir_all(&self.notes).is_ok() {
            drop(std::fs::write(note, stamp));
        }
        is_sound
    }

    fn fetch(&self, name: &str) -> Result<(), Failure> {
        let (address, draft) = (
            format!("{}/resolve/{}/{name}", self.repository, self.commit),
            self.notes.join(name).with_added_extension("partial"),
        );
        download::check_online()?;
        let open = |path: &Path| File::options().write(true).create(true).truncate(false).open(path);
        // Another process may be fetching the same file.
        let lock = std::fs::create_dir_all(&self.notes)
            .and_then(|()| open(&self.notes.join("lock")))
            .map_err(Failure::Disk)?;
        drop(lock.lock());
        if self.has(name) {
            return Ok(());
        }
        log::info!("fetching {name} of {}", self.repository);
        let mut partial = open(&draft).map_err(Failure::Disk)?;
        download::persist(|reached| {
            download::resume(&address, &mut partial, reached)?;
            if checks::is_sound(&self.pinned_name(), name, &draft) {
                return Ok(());
            }
            *reached = 0;
            partial.set_len(0).map_err(Failure::Disk)?;
            Err(Failure::Passing("other bytes came than the model has".into(), None))
        })?;
        let place =
            || std::fs::create_dir_all(&self.folder).and_then(|()| std::fs::rename(&draft, self.folder.join(name)));
        partial.sync_all().and_then(|()| place()).map_err(Failure::Disk)?;
        self.has(name);
        Ok(())
    }
}

/// Has the next use of each cached file check it in full.
pub fn distrust_cache() -> Result<()> {
    let inside = |folder: PathBuf| files::list_folder(&folder).unwrap_or_default();
    let notes = inside(cache()?).into_iter().flat_map(|repository| inside(repository.join(NOTES))).flat_map(inside);
    notes
        .filter(|note| note.extension().is_some_and(|kind| kind == "checked"))
        .for_each(|note| drop(std::fs::remove_file(note)));
    Ok(())
}

/// The commit of a branch or tag. Once known it is kept, so that results do not drift.
fn resolve(repository: &str, revision: &str, root: &Path) -> Result<String> {
    #[derive(serde::Deserialize)]
    struct Revision {
        sha: String,
    }

    let reference = root.join("refs").join(revision);
    if let Some(commit) = std::fs::read_to_string(&reference).ok().filter(|commit| is_commit(commit)) {
        return Ok(commit);
    }
    let address = format!("api/models/{repository}/revision/{revision}");
    let body = match download::persist(|_| download::request(&address, 0, settings::timeout("HF_HUB_ETAG_TIMEOUT"))) {
        Err(Failure::Passing(reason, _) | Failure::Lasting(reason)) => return Err(unavailable(repository, reason)),
        outcome => outcome.ok().map(ureq::http::Response::into_body),
    };
    let revision = body.and_then(|body| serde_json::from_reader::<_, Revision>(body.into_reader()).ok());
    let commit = revision.map(|revision| revision.sha).filter(|commit| is_commit(commit));
    let commit =
        commit.ok_or_else(|| unavailable(repository, "there is no such folder, and the hub does not know it"))?;
    files::create_folder(&root.join("refs"))?;
    files::write_atomically(&reference, commit.as_bytes())?;
    Ok(commit)
}

/// The repositories in the cache.
pub fn cached_repositories() -> Result<Vec<String>> {
    let entries = std::fs::read_dir(cache()?).into_iter().flatten().flatten();
    let names =
        entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_prefix("models--")?.replace("--", "/")));
    let mut names: Vec<_> = names.collect();
    names.sort();
    Ok(names)
}
