//! The `relata` program.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// Candle allocates every intermediate tensor anew, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Every core already has a batch of its own; Candle's threads would only spin beside them.
    // SAFETY: no other thread has started yet.
    #[expect(unsafe_code)]
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    let Err(error) = cli::Cli::parse().run() else { return ExitCode::SUCCESS };
    // The reader has seen all that it wants.
    let reason = match error.downcast_ref() {
        Some(relata::Error::Io { action: "write", reason, .. }) => Some(reason),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    if reason.is_some_and(|reason| reason.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    log::error!("{error:#}");
    ExitCode::FAILURE
}
