//! Values that are made when they are first needed.

use std::sync::OnceLock;

use crate::Result;

/// No lock is held while `make` runs, so it may use the thread pool. Two threads may both run it.
pub fn get_or_try<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
