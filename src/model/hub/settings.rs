//! The environment variables that the hub's own clients read.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use crate::{Error, Result};

/// How long the hub may stay silent, unless a variable says otherwise.
const PATIENCE: Duration = Duration::from_secs(30);

/// The first of some variables that is set.
fn setting(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

fn is_on(names: &[&str]) -> bool {
    setting(names).is_some_and(|flag| ["1", "on", "yes", "true"].contains(&&*flag.to_lowercase()))
}

fn path(names: &[&str]) -> Option<PathBuf> {
    let path = PathBuf::from(setting(names)?);
    Some(path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or(path))
}

fn home() -> Option<PathBuf> {
    let user_cache = || path(&["XDG_CACHE_HOME"]).or_else(|| Some(env::home_dir()?.join(".cache")));
    path(&["HF_HOME"]).or_else(|| Some(user_cache()?.join("huggingface")))
}

/// The folder in which the hub's models are kept.
pub fn cache() -> Result<PathBuf> {
    let cache = path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).or_else(|| Some(home()?.join("hub")));
    cache.ok_or_else(|| Error::Model("there is no home folder to keep models in; set HF_HOME".into()))
}

pub fn is_offline() -> bool {
    is_on(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
}

pub fn url(path: &str) -> String {
    format!("{}/{path}", setting(&["HF_ENDPOINT"]).as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/'))
}

/// From a variable, or else as `hf auth login` stored it.
pub fn token() -> Option<String> {
    let stored = || std::fs::read_to_string(path(&["HF_TOKEN_PATH"]).or_else(|| Some(home()?.join("token")))?).ok();
    let token = setting(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(stored).map(|token| token.trim().to_owned());
    token.filter(|token| !token.is_empty() && !is_on(&["HF_HUB_DISABLE_IMPLICIT_TOKEN"]))
}

/// A variable's number of seconds, up to a day.
pub fn timeout(name: &str) -> Duration {
    let seconds = setting(&[name]).and_then(|seconds| seconds.parse::<u64>().ok()).filter(|&seconds| seconds > 0);
    seconds.map_or(PATIENCE, |seconds| Duration::from_secs(seconds.min(86_400)))
}
