use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};
use relata::progress;

/// Writes relata's own messages, and no library's, to standard error.
struct Logger;

pub fn install(quiet: bool) {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(if quiet { LevelFilter::Warn } else { LevelFilter::Info });
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        let prefix = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        if self.enabled(record.metadata()) {
            let line = format!("{prefix}{}\n", record.args());
            // A closed standard error is no reason to stop the work.
            let _ = progress::between_bars(|| std::io::stderr().write_all(line.as_bytes()));
        }
    }

    fn flush(&self) {}
}
