use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};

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
            // A closed standard error is no reason to stop the work.
            let _ = writeln!(std::io::stderr(), "{prefix}{}", record.args());
        }
    }

    fn flush(&self) {}
}
