//! Requests to the hub that are tried again, and downloads that carry on where they stopped.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::mpsc;
use std::time::Duration;

use ureq::http::Response;

use super::settings;
use crate::{http, progress};

/// The tries that bring no new bytes before a download is given up.
const TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub enum Failure {
    NotFound,
    /// Another try may succeed, perhaps after a time that the hub names.
    Passing(String, Option<Duration>),
    Lasting(String),
    /// The fault is this machine's.
    Disk(std::io::Error),
}

fn passing(reason: impl ToString) -> Failure {
    Failure::Passing(reason.to_string(), None)
}

/// Runs `attempt` until it succeeds or keeps failing. It says how far it has got.
pub fn persist<T>(mut attempt: impl FnMut(&mut u64) -> Result<T, Failure>) -> Result<T, Failure> {
    let (mut tries, mut furthest) = (0, 0);
    loop {
        let mut reached = 0;
        let outcome = attempt(&mut reached);
        (tries, furthest) = if reached > furthest { (1, reached) } else { (tries + 1, furthest) };
        match outcome {
            Err(Failure::Passing(reason, pause)) if tries < TRIES => {
                log::info!("{reason}; trying again");
                std::thread::sleep(pause.unwrap_or(FIRST_PAUSE * (1 << (tries - 1))).min(LONGEST_PAUSE));
            }
            outcome => return outcome,
        }
    }
}

fn header<'a>(response: &'a Response<ureq::Body>, name: &str) -> &'a str {
    response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub fn check_online() -> Result<(), Failure> {
    if settings::is_offline() {
        Err(Failure::Lasting("it is not in the cache and HF_HUB_OFFLINE is set".into()))
    } else {
        Ok(())
    }
}

/// Asks for a path of the hub from a byte on. The answer may be all of it.
pub fn request(path: &str, start: u64, patience: Duration) -> Result<Response<ureq::Body>, Failure> {
    check_online()?;
    let request = http::agent(patience).get(settings::url(path)).config().http_status_as_error(false).build();
    let token = settings::token().map(|token| ("Authorization", format!("Bearer {token}")));
    let headers = token.into_iter().chain((start > 0).then(|| ("Range", format!("bytes={start}-"))));
    let response =
        headers.fold(request, |request, (name, value)| request.header(name, value)).call().map_err(passing)?;
    let answer = format!("the hub answered {}", response.status());
    match response.status().as_u16() {
        200 if header(&response, "content-type").starts_with("text/html") => {
            Err(Failure::Lasting("a web page came in its place; the network may want you to log in".into()))
        }
        200 | 206 | 416 => Ok(response),
        404 => Err(Failure::NotFound),
        401 | 403 => Err(Failure::Lasting(format!("{answer}, so the name is wrong or it needs a valid HF_TOKEN"))),
        408 | 429 | 500.. => {
            Err(Failure::Passing(answer, header(&response, "retry-after").parse().ok().map(Duration::from_secs)))
        }
        _ => Err(Failure::Lasting(answer)),
    }
}

/// Adds the rest of a file to the part that `partial` holds, and counts the bytes that it then has.
pub fn resume(path: &str, partial: &mut File, length: &mut u64) -> Result<(), Failure> {
    const CHUNK: usize = 1 << 18;
    let (start, patience) =
        (partial.seek(std::io::SeekFrom::End(0)).map_err(Failure::Disk)?, settings::timeout("HF_HUB_DOWNLOAD_TIMEOUT"));
    let response = request(path, start, patience)?;
    match response.status().as_u16() {
        // Nothing is left, if the file passes its check.
        416 => return Ok(()),
        206 if header(&response, "content-range").starts_with(&format!("bytes {start}-")) => *length = start,
        _ => partial.set_len(0).and_then(|()| partial.rewind()).map_err(Failure::Disk)?,
    }
    let bar = progress::start("fetching", response.body().content_length().unwrap_or_default() as usize);
    // The client has no limit on the time between two bytes, so another thread reads.
    let (sender, chunks) = mpsc::sync_channel(4);
    std::thread::spawn(move || {
        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; CHUNK]);
        while sender.send(body.read(&mut buffer).map(|count| buffer[..count].to_vec())).is_ok() {}
    });
    loop {
        let chunk = chunks.recv_timeout(patience).map_err(|_| passing("the download stalled"))?;
        let chunk = chunk.map_err(|error| passing(format!("the download broke off: {error}")))?;
        if chunk.is_empty() {
            return Ok(());
        }
        partial.write_all(&chunk).map_err(Failure::Disk)?;
        *length += chunk.len() as u64;
        bar.advance(chunk.len());
    }
}
