use std::process::Command;

use relata::server::{self, Settings};

use super::options::{MatcherOptions, Relations};

/// Serve the OAEI web interface, POST /match
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  relata serve &\n  curl -F source=@a.owl -F target=@b.owl http://127.0.0.1:8080/match"
)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, env = "RELATA_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The port, or 0 for any free one
    #[arg(long, env = "RELATA_PORT", default_value_t = 8080)]
    port: u16,
    /// Take the URL form on any address. Clients can then have the server read its files and fetch addresses
    #[arg(long, env = "RELATA_ALLOW_URLS")]
    allow_urls: bool,
    /// The most that one request may upload, in MiB
    #[arg(long, env = "RELATA_MAX_UPLOAD", value_name = "MIB", default_value_t = 2048)]
    max_upload: u32,
    #[command(flatten)]
    relations: Relations,
    #[command(flatten)]
    matcher: MatcherOptions,
    /// The server runs its own command line again with this flag, for each match
    #[arg(long, hide = true)]
    worker: bool,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        let reader = self.matcher.reader()?;
        if self.worker {
            return Ok(server::work(reader, &self.relations.kinds, || self.matcher.load_for_benchmark())?);
        }
        let program = std::env::current_exe()?;
        let worker = Box::new(move || {
            let mut command = Command::new(&program);
            command.args(std::env::args_os().skip(1)).arg("--worker");
            command
        });
        let limit = u64::from(self.max_upload) << 20;
        Ok(server::serve(Settings { host: self.host, port: self.port, allow_urls: self.allow_urls, limit, worker })?)
    }
}
