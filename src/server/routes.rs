//! The paths, their guards and their replies.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::body::Body;
use super::forms;
use super::worker::{Fault, Job, Workers};
use crate::oaei::file_url;

pub struct Service {
    pub workers: Workers,
    /// Holds a folder for each running request, and the results of the URL form.
    folder: PathBuf,
    allows_urls: bool,
    limit: u64,
}

impl Service {
    pub fn new(workers: Workers, folder: PathBuf, allows_urls: bool, limit: u64) -> Self {
        Self { workers, folder, allows_urls, limit }
    }
}

pub fn router(service: Arc<Service>) -> Router {
    Router::new().route("/match", post(matching)).route("/health", get(health)).with_state(service)
}

async fn health(State(service): State<Arc<Service>>) -> &'static str {
    if service.workers.is_ready() { "ready\n" } else { "loading\n" }
}

async fn matching(State(service): State<Arc<Service>>, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let mut body = Body::new(body, service.limit);
    answer(&service, &head.headers, &mut body).await.inspect_err(|_| body.discard())
}

async fn answer(service: &Service, headers: &HeaderMap, body: &mut Body) -> Result<Response, Refusal> {
    // Browsers put this on every POST, and relata serves no page of its own.
    if headers.contains_key(header::ORIGIN) {
        return Err(Refusal(StatusCode::FORBIDDEN, "requests sent by a web page are refused".into()));
    }
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if text(header::CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > service.limit) {
        return Err(Refusal::too_large(service.limit));
    }
    match &*text(header::CONTENT_TYPE).split(';').next().unwrap_or_default().trim().to_lowercase() {
        "multipart/form-data" => match_uploads(service, text(header::CONTENT_TYPE), body).await,
        "application/x-www-form-urlencoded" if service.allows_urls => match_urls(service, body).await,
        "application/x-www-form-urlencoded" => Err(Refusal(
            StatusCode::FORBIDDEN,
            "URLs are taken only on loopback or with --allow-urls; send the files as multipart/form-data".into(),
        )),
        _ => Err(Refusal(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "send multipart/form-data or application/x-www-form-urlencoded".into(),
        )),
    }
}

async fn match_uploads(service: &Service, content_type: &str, body: &mut Body) -> Result<Response, Refusal> {
    let folder = tempfile::tempdir_in(&service.folder)?;
    let request = forms::uploads(body, content_type, folder.path()).await?;
    let result = run(service, request, &folder).await?;
    Ok(([(header::CONTENT_TYPE, "application/xml")], tokio::fs::read(result).await?).into_response())
}

async fn match_urls(service: &Service, body: &mut Body) -> Result<Response, Refusal> {
    let request = forms::urls(body).await?;
    let folder = tempfile::tempdir_in(&service.folder)?;
    let result = run(service, request, &folder).await?;
    // Moved out of the request's folder, it stays until the client deletes it or the server stops.
    let (_, kept) = tempfile::Builder::new()
        .prefix("alignment-")
        .suffix(".rdf")
        .tempfile_in(&service.folder)?
        .keep()
        .map_err(std::io::Error::from)?;
    std::fs::rename(result, &kept)?;
    Ok(file_url(&kept).map_err(|error| Fault::Internal(error.to_string()))?.into_response())
}

async fn run(service: &Service, request: crate::oaei::Request, folder: &tempfile::TempDir) -> Result<PathBuf, Fault> {
    let job = Job { request, folder: folder.path().into(), limit: service.limit, result: folder.path().join("result") };
    service.workers.run(&job).await?;
    Ok(job.result)
}

/// Any answer but a result: its status, and the reason in plain text.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(reason: String) -> Self {
        Self(StatusCode::BAD_REQUEST, reason)
    }

    pub fn too_large(limit: u64) -> Self {
        Self(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the request is larger than the limit of {limit} bytes; see --max-upload"),
        )
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::BadInput(reason) => Self::bad(reason),
            Fault::Internal(reason) => Self(StatusCode::INTERNAL_SERVER_ERROR, reason),
        }
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Fault::from(error).into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        log::warn!("answered {}: {}", self.0.as_u16(), self.1);
        (self.0, [(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], self.1 + "\n").into_response()
    }
}
