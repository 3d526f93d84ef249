//! The two forms of a request's body.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use percent_encoding::percent_decode;
use tokio::fs::File;
use tokio::io::{AsyncWriteExt, BufWriter};

use super::body::Body;
use super::routes::Refusal;
use crate::oaei::{Input, Request};

const FIELDS: [&str; 4] = ["source", "target", "inputAlignment", "parameters"];
const LARGEST_FORM: usize = 1 << 16;
const MOST_HELD: usize = 8 << 20;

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
pub async fn uploads(body: &mut Body, content_type: &str, folder: &Path) -> Result<Request, Refusal> {
    // The parser keeps in memory whatever it has not yet handed on.
    let held = &AtomicUsize::new(0);
    let chunks = futures_util::stream::try_unfold(&mut *body, |body| async {
        if held.load(Ordering::Relaxed) > MOST_HELD {
            return Err(Refusal::bad("the multipart body is broken: its boundary or headers were not found".into()));
        }
        let chunk = body.chunk().await?;
        held.fetch_add(chunk.as_ref().map_or(0, |chunk| chunk.len()), Ordering::Relaxed);
        Ok(chunk.map(|chunk| (chunk, body)))
    });
    let mut parts = multer::Multipart::new(chunks, multer::parse_boundary(content_type)?);
    let mut fields = Fields::default();
    while let Some(mut part) = parts.next_field().await? {
        let field = part.name().and_then(|name| known(name.as_bytes()));
        let mut file = None;
        while let Some(chunk) = part.chunk().await? {
            held.store(0, Ordering::Relaxed);
            if let Some(field) = field.filter(|_| file.is_none() && !chunk.is_empty()) {
                fields.insert(field, Input::File(folder.join(field)))?;
                file = Some(BufWriter::with_capacity(1 << 18, File::create(folder.join(field)).await?));
            }
            if let Some(file) = &mut file {
                file.write_all(&chunk).await?;
            }
        }
        if let Some(mut file) = file {
            file.flush().await?;
        }
    }
    drop(parts);
    // Only at the end of the body does the server notice a client that hangs up.
    while body.chunk().await?.is_some() {}
    fields.into_request()
}

impl From<multer::Error> for Refusal {
    fn from(error: multer::Error) -> Self {
        let broken = |error: &dyn std::fmt::Display| Self::bad(format!("the multipart body is broken: {error}"));
        match error {
            multer::Error::StreamReadFailed(cause) => {
                cause.downcast().map_or_else(|cause| broken(&cause), |refusal| *refusal)
            }
            error => broken(&error),
        }
    }
}

/// Reads form-encoded URLs. MELT encodes them in Latin-1, and other clients in UTF-8.
pub async fn urls(body: &mut Body) -> Result<Request, Refusal> {
    let mut form = Vec::new();
    while let Some(chunk) = body.chunk().await? {
        form.extend(chunk.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }));
        if form.len() > LARGEST_FORM {
            return Err(Refusal::bad(format!("a form of URLs may have {LARGEST_FORM} bytes at most")));
        }
    }
    let mut fields = Fields::default();
    for pair in form.split(|&byte| byte == b'&') {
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
