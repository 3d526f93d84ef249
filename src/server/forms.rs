//! The two forms of a request's body.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use percent_encoding::percent_decode;
use tokio::io::AsyncWriteExt;

use super::routes::Refusal;
use crate::oaei::{Input, Request};

const FIELDS: [&str; 4] = ["source", "target", "inputAlignment", "parameters"];
/// How long an upload may stall before it is given up.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Fields(HashMap<&'static str, Input>);

impl Fields {
    fn insert(&mut self, field: &'static str, input: Input) -> Result<(), Refusal> {
        match self.0.insert(field, input) {
            Some(_) => Err(Refusal::bad(format!("the request has `{field}` twice"))),
            None => Ok(()),
        }
    }

    fn into_request(mut self) -> Result<Request, Refusal> {
        let [source, target, input_alignment, parameters] = FIELDS.map(|field| self.0.remove(field));
        let required =
            |input: Option<Input>, field| input.ok_or_else(|| Refusal::bad(format!("`{field}` is missing or empty")));
        Ok(Request {
            source: required(source, FIELDS[0])?,
            target: required(target, FIELDS[1])?,
            input_alignment,
            parameters,
        })
    }
}

fn known(name: &[u8]) -> Option<&'static str> {
    FIELDS.into_iter().find(|field| field.as_bytes() == name)
}

/// Streams each part to a file named after its field; the client's file names are never used.
pub async fn uploads(mut parts: Multipart, folder: &Path, limit: u64) -> Result<Request, Refusal> {
    let mut fields = Fields::default();
    while let Some(mut part) = patiently(parts.next_field(), limit).await? {
        let Some(field) = part.name().and_then(|name| known(name.as_bytes())) else { continue };
        let path = folder.join(field);
        let mut file = tokio::io::BufWriter::with_capacity(
            1 << 18,
            tokio::fs::File::options().append(true).create(true).open(&path).await?,
        );
        let mut is_empty = true;
        while let Some(chunk) = patiently(part.chunk(), limit).await? {
            is_empty &= chunk.is_empty();
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        if !is_empty {
            fields.insert(field, Input::File(path))?;
        }
    }
    fields.into_request()
}

async fn patiently<T>(read: impl Future<Output = Result<T, MultipartError>>, limit: u64) -> Result<T, Refusal> {
    match tokio::time::timeout(PATIENCE, read).await {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::too_large(limit)),
        Ok(Err(error)) => Err(Refusal::bad(format!("the multipart body is broken: {}", error.body_text()))),
        Err(_) => Err(Refusal(StatusCode::REQUEST_TIMEOUT, "the upload stalled".into())),
    }
}

/// Reads form-encoded URLs. MELT encodes them in Latin-1, and other clients in UTF-8.
pub fn urls(body: &[u8]) -> Result<Request, Refusal> {
    let body: Vec<_> = body.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
    let mut fields = Fields::default();
    for pair in body.split(|&byte| byte == b'&') {
        let mut halves = pair.splitn(2, |&byte| byte == b'=').map(|half| percent_decode(half).collect::<Vec<_>>());
        let (Some(field), Some(value)) = (halves.next().and_then(|name| known(&name)), halves.next()) else { continue };
        let value = String::from_utf8(value)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect());
        match value.parse() {
            Ok(input) => fields.insert(field, input)?,
            Err(_) if value.is_empty() => {}
            Err(reason) if field == "parameters" => log::warn!("the parameters are ignored: {reason}"),
            Err(reason) => return Err(Refusal::bad(format!("{field}: {reason}"))),
        }
    }
    fields.into_request()
}
