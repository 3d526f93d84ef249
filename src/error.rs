use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message is one line that names the file and, where it can, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("cannot {action} {}: {reason}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// A file does not hold what it should.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Content {
        /// The file.
        path: PathBuf,
        /// The line of the fault, counted from 1.
        line: Option<usize>,
        /// The fault.
        message: String,
    },
    /// A model could not be fetched, loaded or run.
    #[error("{0}")]
    Model(String),
    /// The request cannot be met with these inputs.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |reason| Self::Io { action: "read", path: path.into(), reason }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |reason| Self::Io { action: "write", path: path.into(), reason }
    }

    pub(crate) fn input_taken() -> Self {
        Self::Invalid("standard input can be read only once; give `-` for one file and name the others".into())
    }

    pub(crate) fn content(path: &Path, line: Option<usize>, message: impl Display) -> Self {
        Self::Content { path: path.into(), line, message: one_line(message) }
    }
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Model(format!("the model does not run: {}", one_line(error)))
    }
}

/// Parsers quote the input in their messages, line breaks and all.
fn one_line(message: impl Display) -> String {
    const LONGEST: usize = 400;
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    message.to_string().chars().take(LONGEST).map(printable).collect()
}
