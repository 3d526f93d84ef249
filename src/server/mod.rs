//! The OAEI web interface: `POST /match`, as MELT calls it.

mod body;
mod connections;
mod forms;
mod routes;
mod worker;

use std::net::SocketAddr;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;

pub use worker::work;

use crate::{Error, Result};

/// How long running requests may take to finish after a signal. Docker waits 10 s.
const GRACE: Duration = Duration::from_secs(5);

/// How to serve.
pub struct Settings {
    /// The address to listen on.
    pub host: String,
    /// The port, or 0 for any free one.
    pub port: u16,
    /// Take the URL form even when not on loopback. Clients can then have the server read its own
    /// files and fetch any address.
    pub allow_urls: bool,
    /// The most bytes that one request may upload, and that one URL may hold.
    pub limit: u64,
    /// Makes the command of a process that calls [`work`].
    pub worker: Box<dyn Fn() -> Command + Send + Sync>,
}

fn failure(action: &str) -> impl FnOnce(std::io::Error) -> Error {
    move |error| Error::Invalid(format!("cannot {action}: {error}"))
}

/// Serves until SIGTERM or Ctrl-C.
pub fn serve(settings: Settings) -> Result<()> {
    let folder = private_folder().map_err(failure("make a temporary folder"))?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure("start"))?;
    runtime.block_on(run(settings, folder.path().into()))
}

/// Uploads and results are for this user's eyes only.
fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("relata-").tempdir()
}

async fn run(Settings { host, port, allow_urls, limit, worker }: Settings, folder: std::path::PathBuf) -> Result<()> {
    let signal = termination().map_err(failure("watch for signals"))?;
    let listener =
        TcpListener::bind((&*host, port)).await.map_err(failure(&format!("listen on {host} port {port}")))?;
    let address: SocketAddr = listener.local_addr().map_err(failure("listen"))?;
    log::info!("listening on http://{address}/match");
    let service = Arc::new(routes::Service::new(
        worker::Workers::new(worker),
        folder,
        allow_urls || address.ip().is_loopback(),
        limit,
    ));
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let server = connections::serve(listener, routes::router(service.clone()), async { drop(stopped.await) });
    let deadline = async {
        signal.await;
        log::info!("shutting down");
        drop(stop);
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        // First, so that no request gets ahead of the model's loading.
        biased;
        Err(error) = service.workers.warm_up() => Err(error),
        () = server => Ok(()),
        () = deadline => Ok(()),
    }
}

#[cfg(unix)]
fn termination() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn termination() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
