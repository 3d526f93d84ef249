//! A request's body, read within limits.

use std::time::Duration;

use axum::body::{BodyDataStream, Bytes};
use axum::http::StatusCode;
use futures_util::StreamExt;

use super::routes::Refusal;

/// How long an upload may stall before it is given up.
const PATIENCE: Duration = Duration::from_secs(120);
/// How long the rest of a refused body is still taken in.
const LINGER: Duration = Duration::from_secs(30);

pub struct Body {
    stream: BodyDataStream,
    limit: u64,
    read: u64,
}

impl Body {
    pub fn new(body: axum::body::Body, limit: u64) -> Self {
        Self { stream: body.into_data_stream(), limit, read: 0 }
    }

    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Refusal> {
        let stalled = |_| Refusal(StatusCode::REQUEST_TIMEOUT, "the upload stalled".into());
        let chunk = tokio::time::timeout(PATIENCE, self.stream.next()).await.map_err(stalled)?;
        let chunk = chunk.transpose().map_err(|error| Refusal::bad(format!("cannot read the request: {error}")))?;
        self.read += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        if self.read > self.limit { Err(Refusal::too_large(self.limit)) } else { Ok(chunk) }
    }

    /// Throws the rest away in the background. A client that reads only once it has sent everything,
    /// as MELT does, would otherwise see a broken connection and not the refusal.
    pub fn discard(mut self) {
        tokio::spawn(tokio::time::timeout(LINGER, async move { while let Some(Ok(_)) = self.stream.next().await {} }));
    }
}
