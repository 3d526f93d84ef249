//! Fetching a model from a hub on loopback that fails in various ways.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use relata::model::{BASE_MODEL, Model};

use crate::support::{Outcome, Scratch};

const WEIGHTS: &str = "model.safetensors";

/// The folder of the English base in a cache.
fn snapshot(cache: PathBuf) -> PathBuf {
    let (repository, commit) = BASE_MODEL.split_once('@').unwrap();
    cache.join(format!("models--{}/snapshots/{commit}", repository.replace('/', "--")))
}

fn real_file(name: &str) -> Vec<u8> {
    Model::load(BASE_MODEL).unwrap();
    std::fs::read(snapshot(relata::model::hub_cache().unwrap()).join(name)).unwrap()
}

struct Hub {
    address: String,
    /// The head of each request, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
    scratch: Scratch,
}

fn head(stream: &TcpStream) -> String {
    BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
        .to_lowercase()
}

impl Hub {
    /// Its first answers for the weights have these faults. It is a proxy to itself too.
    fn start(faults: &[&'static str]) -> Self {
        let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<String>>>::default());
        let (address, log, mut faults) =
            (format!("http://{}", listener.local_addr().unwrap()), requests.clone(), Vec::from(faults).into_iter());
        let files = ["config.json", "tokenizer.json", WEIGHTS].map(|name| (name, real_file(name)));
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let request = head(&stream);
                log.lock().unwrap().push(request.clone());
                let (name, bytes) = files.iter().find(|(name, _)| request.contains(name)).unwrap();
                let start = request
                    .lines()
                    .find_map(|line| line.strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok());
                let (rest, fault) = (&bytes[start.unwrap_or(0)..], if *name == WEIGHTS { faults.next() } else { None });
                let status = start
                    .map_or("200 OK".into(), |start: usize| format!("206 Partial\r\nContent-Range: bytes {start}-/*"));
                let sized = format!("{status}\r\nContent-Length: {}", rest.len());
                let (head, body) = match fault {
                    Some("busy") => ("429 Busy\r\nRetry-After: 0\r\nContent-Length: 0".into(), Vec::new()),
                    Some("drop" | "stall") => (sized, rest[..rest.len() / 2].into()),
                    Some("cut") => (status, rest[..rest.len() / 2].into()),
                    Some("wrong") => (sized, [&rest[..rest.len() - 4], &[7; 4]].concat()),
                    Some("page") => ("200 OK\r\nContent-Type: text/html".into(), b"<html>Log in</html>".into()),
                    _ => (sized, rest.into()),
                };
                drop(
                    stream.write_all(
                        &[format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n").into_bytes(), body].concat(),
                    ),
                );
                stalled.extend((fault == Some("stall")).then_some(stream));
            }
        });
        Self { address, requests, scratch: Scratch::new() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.scratch.command(arguments);
        command.env_clear().env("HF_HOME", self.scratch.path("home")).env("HF_ENDPOINT", &self.address);
        command
    }

    fn run(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Outcome {
        Outcome::of(self.command(arguments).envs(variables.iter().copied()))
    }

    fn weights(&self) -> PathBuf {
        snapshot(self.scratch.path("home/hub")).join(WEIGHTS)
    }

    #[track_caller]
    fn fetch(&self, variables: &[(&str, &str)]) {
        let outcome = self.run(&["model", "fetch", "english"], variables);
        assert!(
            outcome.code == Some(0) && std::fs::read(self.weights()).unwrap() == real_file(WEIGHTS),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_download_is_tried_again_and_carries_on_where_it_stopped() {
    let hub = Hub::start(&["busy", "drop", "stall"]);
    hub.fetch(&[("HF_HUB_DOWNLOAD_TIMEOUT", "3"), ("HF_TOKEN", "secret")]);
    let (requests, half) = (hub.requests.lock().unwrap(), real_file(WEIGHTS).len() / 2);
    assert!(
        requests[4].contains(&format!("range: bytes={half}-"))
            && requests.iter().all(|head| head.contains("bearer secret")),
        "{requests:?}"
    );
}

#[test]
fn wrong_bytes_never_enter_the_cache() {
    for (faults, reason) in [(&["wrong", "cut", "wrong", "cut"][..], "other bytes"), (&["page"], "a web page")] {
        let hub = Hub::start(faults);
        assert!(hub.run(&["classify", "apple", "fruit"], &[]).error().contains(reason) && !hub.weights().exists());
        hub.fetch(&[]);
    }
}

#[test]
fn a_damaged_file_in_the_cache_is_refused_offline_and_replaced_through_a_proxy() {
    let hub = Hub::start(&[]);
    hub.fetch(&[]);
    let mut weights = real_file(WEIGHTS);
    weights[50_000_000] ^= 1;
    std::fs::write(hub.weights(), weights).unwrap();
    let offline = hub.run(&["classify", "apple", "fruit"], &[("HF_HUB_OFFLINE", "1")]);
    assert!(offline.error().contains("cannot fetch") && offline.stderr.contains("is damaged"), "{}", offline.stderr);
    hub.fetch(&[("HTTP_PROXY", &hub.address)]);
    assert!(hub.requests.lock().unwrap().last().unwrap().starts_with("get http://"));
}

#[test]
fn what_a_killed_download_left_is_used_by_the_next() {
    let hub = Hub::start(&["stall"]);
    let mut first = hub.command(&["model", "fetch", "english", "--quiet"]).spawn().unwrap();
    let commit = hub.weights().parent().unwrap().to_owned();
    let partial = commit
        .parent()
        .unwrap()
        .with_file_name(".relata")
        .join(commit.file_name().unwrap())
        .join(format!("{WEIGHTS}.partial"));
    while partial.metadata().map_or(0, |file| file.len()) == 0 && first.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    hub.fetch(&[]);
    assert!(hub.requests.lock().unwrap().last().unwrap().contains("range: ") && !partial.exists());
}
