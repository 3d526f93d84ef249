//! Fetching from the Hugging Face hub, into the cache that its other clients share.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result, files, http};

/// One commit of a repository on the hub.
pub struct Snapshot {
    repository: String,
    commit: String,
    folder: PathBuf,
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Also keeps a name from leading out of the cache.
fn is_plain(segment: &str) -> bool {
    segment.starts_with(|c: char| c.is_ascii_alphanumeric())
        && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn cache() -> Result<PathBuf> {
    let user_cache = || setting("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = || setting("HF_HOME").map(PathBuf::from).or_else(|| Some(user_cache()?.join("huggingface")));
    let cache = setting("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")));
    cache.ok_or_else(|| Error::Model("there is no home folder to keep models in; set HF_HOME".into()))
}

/// The body of the hub's answer, or `None` if it has no such file.
fn get(repository: &str, path: &str) -> Result<Option<ureq::Body>> {
    if setting("HF_HUB_OFFLINE").is_some_and(|flag| ["1", "on", "yes", "true"].contains(&&*flag.to_lowercase())) {
        return Err(unavailable(repository, "it is not in the cache and HF_HUB_OFFLINE is set"));
    }
    let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    match http::get(&format!("{}/{path}", endpoint.trim_end_matches('/'))) {
        Ok(body) => Ok(Some(body)),
        Err(ureq::Error::StatusCode(404)) => Ok(None),
        Err(error) => Err(unavailable(repository, error)),
    }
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
        Ok(Self { repository: repository.into(), folder: root.join("snapshots").join(&commit), commit })
    }

    /// The name that always gives these same files.
    pub fn pinned_name(&self) -> String {
        format!("{}@{}", self.repository, self.commit)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes sure that one of the files is in the folder.
    pub fn fetch_any(&self, names: &[&str]) -> Result<()> {
        if names.iter().any(|name| self.folder.join(name).is_file()) {
            return Ok(());
        }
        for name in names {
            let path = format!("{}/resolve/{}/{name}", self.repository, self.commit);
            if let Some(body) = get(&self.repository, &path)? {
                log::info!("fetching {name} of {}", self.repository);
                files::create_folder(&self.folder)?;
                let copy = |file: &mut _| std::io::copy(&mut body.into_reader(), file).map(drop);
                return files::write_with(&self.folder.join(name), copy)
                    .map_err(|error| unavailable(&self.repository, error));
            }
        }
        Err(unavailable(&self.repository, format!("it has no {}", names.join(" or "))))
    }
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
    let body = get(repository, &format!("api/models/{repository}/revision/{revision}"))?;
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
