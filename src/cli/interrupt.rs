//! Ctrl-C and SIGTERM end the program at once, and leave no temporary file.

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub fn watch() {
    // This declines where a signal is set to be ignored, as under `nohup`, and so it stays.
    let _ = ctrlc::try_set_handler(|| {
        relata::progress::hide_bars();
        let _no_more_writes = relata::files::discard_drafts();
        std::process::exit(INTERRUPTED);
    });
}
