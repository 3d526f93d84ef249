//! The server, on loopback, with the bytes that MELT sends.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{Outcome, Scratch, alignment_xml, case, mock_server};

const NO_CLASSES: &str = "http://oaei.ontologymatching.org/matchingClasses";

struct Server {
    process: Child,
    port: u16,
    log: Receiver<String>,
    scratch: Scratch,
}

impl Server {
    fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        std::fs::create_dir(scratch.path("tmp")).unwrap();
        let mut command = scratch.command(&[&["serve", "--port", "0"], arguments].concat());
        command.env("TMPDIR", scratch.path("tmp")).env("NO_PROXY", "127.0.0.1").envs(variables.iter().copied());
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, log)) = (BufReader::new(process.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut server = Self { process, port: 0, log, scratch };
        server.port =
            server.logged("listening").rsplit(':').next().unwrap().trim_end_matches("/match").parse().unwrap();
        server
    }

    /// Waits for a line of the log.
    fn logged(&self, text: &str) -> String {
        std::iter::repeat_with(|| self.log.recv_timeout(Duration::from_secs(300)).unwrap())
            .find(|line| line.contains(text))
            .unwrap()
    }

    fn temporary_files(&self) -> Vec<PathBuf> {
        let entries = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        entries(self.scratch.path("tmp")).flat_map(entries).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn open(port: u16, request: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.write_all(request).unwrap();
    stream
}

fn send(port: u16, request: &[u8]) -> (u16, String) {
    let mut reply = BufReader::new(open(port, request));
    let head: Vec<_> = reply.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    (head[0].split(' ').nth(1).unwrap().parse().unwrap(), std::io::read_to_string(reply.take(length)).unwrap())
}

fn multipart(parts: &[(&str, &str)]) -> Vec<u8> {
    let parts = parts.iter().map(|(name, content)| {
        let headers = "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: binary";
        format!("--b0_x\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"../my%20?+.rdf\"\r\n{headers}\r\n\r\n{content}\r\n")
    });
    let body = String::from_iter(parts) + "--b0_x--\r\n";
    let mut request = Vec::from(
        "POST /match HTTP/1.1\r\nTransfer-Encoding: chunked\r\nContent-Type: multipart/form-data; boundary=b0_x\r\nHost: 127.0.0.1\r\n\r\n",
    );
    for chunk in body.as_bytes().chunks(4096).chain([&[][..]]) {
        request.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    request
}

fn form(extra_headers: &str, body: &str) -> Vec<u8> {
    let headers =
        format!("Content-Length: {}\r\nContent-Type: application/x-www-form-urlencoded\r\nHost: 127.0.0.1", body.len());
    format!("POST /match HTTP/1.1\r\n{extra_headers}{headers}\r\n\r\n{body}").into()
}

fn contents(name: &str) -> [String; 3] {
    case(name).map(|path| std::fs::read_to_string(path).unwrap())
}

fn by_command_line(name: &str, flags: &[&str]) -> String {
    let [source, target, _] = case(name);
    Scratch::new().succeed(&[&["match", &source, &target, "--homes", "auto"], flags].concat()).stdout
}

fn read_url(url: &str) -> String {
    std::fs::read_to_string(url::Url::parse(url.trim()).unwrap().to_file_path().unwrap()).unwrap()
}

#[test]
fn clients_at_once_get_the_command_lines_bytes_or_a_reason() {
    let (server, [source, target, _]) =
        (Server::start(&[], &[("RELATA_RELATIONS", "equivalence")]), contents("transport"));
    let expected = by_command_line("transport", &["--relations", "equivalence"]);
    let (source, target) = (("source", &*source), ("target", &*target));
    let requests = [
        (multipart(&[source, target]), 200, &*expected),
        (multipart(&[target, ("other", "x"), source, ("inputAlignment", "")]), 200, &expected),
        (multipart(&[source, target, ("parameters", "{ not: [ readable")]), 200, &expected),
        (multipart(&[source]), 400, "`target` is missing or empty\n"),
        (multipart(&[source, source]), 400, "the request has `source` twice\n"),
        (
            multipart(&[source, ("target", "<a xmlns='x'>")]),
            400,
            "target:1: this XML is not RDF: its root is <a>, not <rdf:RDF>\n",
        ),
        (form("", "source=a&target=b"), 400, "source: \"a\" is not a file:, http: or https: URL\n"),
        (
            b"POST /match HTTP/1.1\r\nHost: a\r\n\r\n".into(),
            415,
            "send multipart/form-data or application/x-www-form-urlencoded\n",
        ),
    ];
    let port = server.port;
    std::thread::scope(|scope| {
        for (request, status, body) in &requests {
            scope.spawn(move || assert_eq!(send(port, request), (*status, body.to_string())));
        }
    });
    assert_eq!(server.temporary_files(), Vec::<PathBuf>::new());
    assert_eq!(send(port, b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n"), (200, "ready\n".into()));
}

#[test]
fn trusted_pairs_stay_and_parameters_are_honoured() {
    let (server, [source, target, _]) = (Server::start(&[], &[]), contents("transport"));
    let trusted = alignment_xml(&[
        ("http://example.org/transport/source#Truck", "=", "http://example.org/transport/target#Cars"),
        ("a", "~", "b"),
    ]);
    let path = server.scratch.write("trusted.rdf", &trusted);
    let parts = [("source", &*source), ("target", &*target), ("inputAlignment", &*trusted)];
    let (_, extended) = send(server.port, &multipart(&parts));
    assert_eq!(extended, by_command_line("transport", &["--input-alignment", path.to_str().unwrap()]));
    let only_trusted = relata::alignment::Alignment::from_path(path).unwrap().to_xml();
    for parameters in [format!("{{\"{NO_CLASSES}\":\tfalse}}"), format!("other: 1\n{NO_CLASSES}: false\n")] {
        assert_eq!(
            send(server.port, &multipart(&[&parts[..], &[("parameters", &parameters)]].concat())),
            (200, only_trusted.clone())
        );
    }
}

#[test]
fn urls_are_answered_with_a_url_that_lasts_until_a_clean_shutdown() {
    let (mut server, [source, target, _]) = (Server::start(&[], &[]), contents("transport"));
    let folder = server.scratch.write("my ö+.rdf", source).with_file_name("");
    let remote = mock_server(format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{target}", target.len()));
    let expected = by_command_line("transport", &[]);
    let mut results = Vec::new();
    // As MELT encodes it, and as other clients do.
    for file in [
        format!("file%3A{}my%2520%F6%2B.rdf", folder.display()),
        format!("file://{}my%2520%C3%B6%2B.rdf", folder.display()),
    ] {
        let (status, url) = send(server.port, &form("", &format!("source={file}&target={remote}/b.rdf")));
        assert_eq!(status, 200, "{url}");
        results.push(url);
    }
    assert_eq!(results.iter().map(|url| read_url(url)).collect::<Vec<_>>(), [&*expected; 2]);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -TERM {}", server.process.id())]).status().unwrap().success()
    );
    assert!(server.process.wait().unwrap().success());
    assert_eq!(std::fs::read_dir(server.scratch.path("tmp")).unwrap().count(), 0);
}

#[test]
fn urls_are_refused_from_web_pages_and_off_loopback_unless_allowed() {
    let [source, target, _] = case("transport").map(|path| url::Url::from_file_path(path).unwrap());
    let body = format!("source={source}&target={target}");
    for (arguments, headers, status) in [
        (&[][..], "Origin: http://example.org\r\n", 403),
        (&["--host", "0.0.0.0"], "", 403),
        (&["--host", "0.0.0.0", "--allow-urls"], "", 200),
    ] {
        assert_eq!(send(Server::start(arguments, &[]).port, &form(headers, &body)).0, status, "{arguments:?}");
    }
}

#[test]
fn an_upload_past_the_limit_is_refused_and_the_server_goes_on() {
    let (server, [source, target, _]) = (Server::start(&["--max-upload", "1"], &[]), contents("transport"));
    let (status, reason) = send(server.port, &multipart(&[("source", &" ".repeat(30 << 20)), ("target", &target)]));
    assert!(status == 413 && reason.contains("limit"), "{status} {reason}");
    assert_eq!(send(server.port, &multipart(&[("source", &source), ("target", &target)])).0, 200);
}

#[test]
fn a_large_upload_is_matched_but_a_large_body_without_its_boundary_is_not_kept() {
    let (server, [source, target, _]) = (Server::start(&[], &[]), contents("transport"));
    let request = multipart(&[("source", &(source + &" ".repeat(20 << 20))), ("target", &target)]);
    assert_eq!(send(server.port, &request), (200, by_command_line("transport", &[])));
    let (status, reason) = send(server.port, String::from_utf8(request).unwrap().replace("=b0_x", "=other").as_bytes());
    assert!(status == 400 && reason.contains("boundary"), "{status} {reason}");
}

#[test]
fn a_client_that_hangs_up_stops_its_work() {
    let server = Server::start(&[], &[]);
    // A download that never ends keeps the worker busy until it is killed.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let client =
        open(server.port, &form("", &format!("source=http://{0}/&target=http://{0}/", silent.local_addr().unwrap())));
    let (mut download, _) = silent.accept().unwrap();
    drop(client);
    download.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    download.read_to_end(&mut Vec::new()).expect("the worker's connection closes with it");
    let [source, target, _] = contents("transport");
    assert_eq!(send(server.port, &multipart(&[("source", &source), ("target", &target)])).0, 200);
    assert_eq!(server.temporary_files(), Vec::<PathBuf>::new());
}

#[test]
fn a_model_that_does_not_load_stops_the_server() {
    assert!(
        Scratch::new()
            .run(&["serve", "--port", "0", "--model", "../absent"])
            .error()
            .contains("neither a folder nor a hub name")
    );
}

#[test]
fn melts_command_line_convention_is_followed() {
    let scratch = Scratch::new();
    let [source, target, reference] = &case("transport").map(|path| format!("file:{path}"));
    let parameters = &format!("file:{}", scratch.write("parameters.rdf", format!("{NO_CLASSES}: false")).display());
    let extended = by_command_line("transport", &["--input-alignment", &case("transport")[2]]);
    for (arguments, expected) in [
        (&[source.as_str(), target][..], by_command_line("transport", &[])),
        (&[source, target, reference], extended.clone()),
        (&[source, target, parameters], relata::alignment::Alignment::default().to_xml()),
        (&["-s", source, "-t", target, "-i", reference], extended),
    ] {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/oaei-wrapper/melt-cli"));
        let outcome = Outcome::of(
            command.args(arguments).env("RELATA", env!("CARGO_BIN_EXE_relata")).env("TMPDIR", scratch.path("")),
        );
        assert_eq!(read_url(outcome.stdout.lines().last().expect(&outcome.stderr)), expected);
    }
}

#[test]
fn a_connection_that_sends_nothing_is_closed() {
    let server = Server::start(&[], &[]);
    let mut idle = open(server.port, b"");
    idle.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_busy_worker_ends_with_a_server_that_is_killed() {
    let (mut server, silent) = (Server::start(&[], &[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/a.owl", silent.local_addr().unwrap());
    let _client = open(server.port, &form("", &format!("source={url}&target={url}")));
    let (mut download, _) = silent.accept().unwrap();
    server.process.kill().unwrap();
    // The worker would wait five minutes for its answer.
    download.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    assert!(std::io::read_to_string(&mut download).unwrap().starts_with("GET"));
}

#[test]
fn the_multilingual_model_is_loaded_ahead_once_it_was_needed() {
    let server = Server::start(&[], &[]);
    let german = "Möbel > Stühle > Bürostühle\nMöbel > Tische > Küchentische";
    for _ in 0..2 {
        assert_eq!(send(server.port, &multipart(&[("source", german), ("target", german)])).0, 200);
    }
    server.logged("the multilingual model is used");
    server.logged("the multilingual model is loaded");
    let mut second_job =
        std::iter::repeat_with(|| server.logged("")).take_while(|line| !line.contains("correspondences"));
    assert!(!second_job.any(|line| line.contains("multilingual")));
}
