use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use relata::alignment::Alignment;

pub const PREFIXES: &str = "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n";

/// A folder to work in, removed afterwards.
pub struct Scratch(tempfile::TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The source, the target and the reference of one of the project's cases.
pub fn case(name: &str) -> [String; 3] {
    ["source", "target", "reference"].map(|file| format!("{}/testcases/{name}/{file}.rdf", env!("CARGO_MANIFEST_DIR")))
}

/// The workbook and the catalogue of the README's first example.
pub fn shop() -> [String; 2] {
    ["shop.xlsx", "catalogue.txt"].map(|file| format!("{}/testcases/shop/{file}", env!("CARGO_MANIFEST_DIR")))
}

/// A row's cells by their titles.
pub type Row = BTreeMap<String, String>;

pub fn table(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The row of each source's first candidate.
pub fn firsts(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.iter().filter(|row| row["rank"] == "1")
}

pub fn alignment_xml(cells: &[(&str, &str, &str)]) -> String {
    let cells = cells.iter().map(|(source, relation, target)| {
        let relation = relation.replace('<', "&lt;");
        format!(r#"<map><Cell><entity1 rdf:resource="{source}"/><entity2 rdf:resource="{target}"/><relation>{relation}</relation></Cell></map>"#)
    });
    format!(
        r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment>{}</Alignment></rdf:RDF>"#,
        String::from_iter(cells)
    )
}

/// A combiner in format 1 or 2 that has one table for every question.
pub fn linear_combiner(format: u32, table: &str) -> String {
    let questions = ["isolated", "refine", "screen", "search"].into_iter().chain((format > 1).then_some("typed"));
    let tables = Vec::from_iter(questions.map(|question| format!(r#""{question}": {table}"#))).join(",");
    format!(r#"{{"format": {format}, "usual_mix": [1, 1, 1, 1, 1, 1, 1], {tables}}}"#)
}

/// Each cell as `Name < Name`, by the last segments of its IRIs.
pub fn statements(alignment: &Alignment) -> BTreeSet<String> {
    let name = |iri: &str| iri.rsplit(['#', '/']).next().unwrap().to_owned();
    let cells = alignment.correspondences().iter();
    cells.map(|cell| format!("{} {} {}", name(&cell.source), cell.predicate.symbol(), name(&cell.target))).collect()
}

/// Starts a server on loopback that gives every request the same answer, and returns its URL.
pub fn mock_server(response: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            if stream.read(&mut [0; 4096]).is_ok_and(|read| read > 0) {
                stream.write_all(response.as_bytes()).unwrap();
            }
        }
    });
    endpoint
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The one line of a failure.
    #[track_caller]
    pub fn error(&self) -> &str {
        let errors: Vec<_> = self.stderr.lines().skip_while(|line| !line.starts_with("error: ")).collect();
        assert!(
            self.code == Some(1) && self.stdout.is_empty() && errors.len() == 1,
            "{:?}: {}",
            self.code,
            self.stderr
        );
        errors[0]
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn turtle(&self, name: &str, statements: &str) -> PathBuf {
        self.write(name, format!("{PREFIXES}{statements}"))
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relata"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome
    }

    /// The alignment that a command prints.
    #[track_caller]
    pub fn alignment(&self, arguments: &[&str]) -> Alignment {
        Alignment::from_path(self.write("printed.rdf", self.succeed(arguments).stdout)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.succeed(arguments).stdout).unwrap()
    }
}
