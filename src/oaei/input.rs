use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result, files, http};

/// Where an input is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// On this machine.
    File(PathBuf),
    /// At an `http:` or `https:` URL.
    Remote(String),
}

impl std::str::FromStr for Input {
    type Err = String;

    /// Takes `file:/path`, `file:///path`, `http:` and `https:` URLs.
    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = || format!("{text:?} is not a file:, http: or https: URL");
        let url = Url::parse(text).map_err(|_| refusal())?;
        match url.scheme() {
            "file" => {
                url.to_file_path().map(Self::File).map_err(|()| format!("{text:?} is not a file on this machine"))
            }
            "http" | "https" => Ok(Self::Remote(url.into())),
            _ => Err(refusal()),
        }
    }
}

impl Input {
    /// The file itself, or its download at `place`.
    pub fn to_local(&self, place: &Path, limit: u64) -> Result<PathBuf> {
        let path = match self {
            Self::File(path) => path,
            Self::Remote(url) => {
                let body = http::get(url).map_err(|error| Error::Invalid(format!("cannot fetch {url}: {error}")))?;
                files::write_with(place, |file| {
                    std::io::copy(&mut body.into_reader().take(limit + 1), file).map(drop)
                })?;
                place
            }
        };
        match std::fs::metadata(path).map_err(Error::reading(path))? {
            // A pipe or a device could keep the reader waiting for ever.
            metadata if !metadata.is_file() => Err(Error::content(path, None, "not a regular file")),
            metadata if metadata.len() > limit => {
                Err(Error::content(path, None, format!("larger than the limit of {limit} bytes")))
            }
            _ => Ok(path.into()),
        }
    }
}

/// The `file:` URL of a path.
pub fn file_url(path: &Path) -> Result<String> {
    let url = std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok());
    url.map(Into::into).ok_or_else(|| Error::Invalid(format!("{} has no URL", path.display())))
}
