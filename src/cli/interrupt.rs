//! Ctrl-C and SIGTERM end the program at once, but never in the middle of writing a result.

use std::sync::{Mutex, PoisonError};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static WRITING: Mutex<()> = Mutex::new(());

pub fn watch() {
    // This declines where a signal is set to be ignored, as under `nohup`, and so it stays.
    let _ = ctrlc::try_set_handler(|| {
        let _written = WRITING.lock();
        relata::progress::hide_bars();
        std::process::exit(INTERRUPTED);
    });
}

/// Finishes `write` even if a signal comes, so that it leaves no temporary file.
pub fn deferred<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    write()
}
