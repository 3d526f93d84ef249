//! Each match runs in a process of its own, started ahead of time with the model loaded. Killing
//! it stops the work at once, and its end gives all memory back and leaves no state behind.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};
use tokio::sync::Mutex;

use crate::alignment::Alignment;
use crate::matching::RelationKind;
use crate::oaei::{Inputs, Request};
use crate::{Error, Result, files};

/// What the server writes to a worker, as one line of JSON.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub request: Request,
    /// Holds the uploads and downloads.
    pub folder: PathBuf,
    pub limit: u64,
    pub result: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Fault {
    BadInput(String),
    Internal(String),
}

/// A worker writes one of these when it has loaded the model, and one when it has done the job.
type Report = Result<(), Fault>;

/// The body of a worker process: loads a matcher, then does the one job on standard input.
pub fn work<M>(
    kinds: &[RelationKind],
    load: impl FnOnce() -> Result<M>,
    align: impl FnOnce(&M, &Inputs) -> Result<Alignment>,
) -> std::io::Result<()> {
    let report = |report: Report| {
        std::io::Write::write_all(&mut std::io::stdout(), format!("{}\n", serde_json::json!(report)).as_bytes())
    };
    let internal = |error: Error| Fault::Internal(error.to_string());
    let matcher = match load() {
        Ok(matcher) => matcher,
        Err(error) => return report(Err(internal(error))),
    };
    report(Ok(()))?;
    let Some(line) = std::io::stdin().lines().next() else { return Ok(()) };
    let Job { request, folder, limit, result } = serde_json::from_str(&line?)?;
    // To the client, an upload is known by the name of its field.
    let bad_input = |error: Error| Fault::BadInput(error.to_string().replace(&*folder.join("").to_string_lossy(), ""));
    report(request.read(kinds, &folder, limit).map_err(bad_input).and_then(|inputs| {
        let alignment = align(&matcher, &inputs).map_err(internal)?;
        log::info!("{} correspondences", alignment.correspondences().len());
        files::write_atomically(&result, alignment.to_xml().as_bytes()).map_err(internal)
    }))
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Internal(error.to_string())
    }
}

struct Worker {
    process: Child,
    reports: Lines<BufReader<ChildStdout>>,
    is_loaded: bool,
}

impl Worker {
    fn start(command: std::process::Command) -> std::io::Result<Self> {
        let mut process = tokio::process::Command::from(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let stdout = process.stdout.take().ok_or(std::io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, reports: BufReader::new(stdout).lines(), is_loaded: false })
    }

    async fn report(&mut self) -> Report {
        match self.reports.next_line().await? {
            Some(line) => serde_json::from_str(&line).map_err(std::io::Error::from)?,
            None => Err(Fault::Internal(format!("the matcher stopped, {}", self.process.wait().await?))),
        }
    }

    async fn load(&mut self) -> Report {
        if !self.is_loaded {
            self.report().await?;
            self.is_loaded = true;
        }
        Ok(())
    }

    async fn run(mut self, job: &Job) -> Report {
        self.load().await?;
        let line = serde_json::to_string(job).map_err(|_| Fault::BadInput("a file's path is not UTF-8".into()))?;
        if let Some(mut stdin) = self.process.stdin.take() {
            stdin.write_all(line.as_bytes()).await?;
        }
        self.report().await
    }
}

/// Runs jobs one at a time, in the order of their arrival; each has all the cores.
pub struct Workers {
    command: Box<dyn Fn() -> std::process::Command + Send + Sync>,
    next: Mutex<Option<Worker>>,
    is_ready: AtomicBool,
}

impl Workers {
    pub fn new(command: Box<dyn Fn() -> std::process::Command + Send + Sync>) -> Self {
        Self { command, next: Mutex::default(), is_ready: AtomicBool::new(false) }
    }

    /// Whether the model has been loaded once.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    /// Starts the first worker. Jobs wait until it has the model.
    pub async fn warm_up(&self) -> Result<()> {
        let mut next = self.next.lock().await;
        let loaded = async { next.insert(Worker::start((self.command)())?).load().await };
        loaded.await.map_err(|(Fault::BadInput(reason) | Fault::Internal(reason))| Error::Model(reason))?;
        self.is_ready.store(true, Ordering::Relaxed);
        log::info!("the model is loaded");
        Ok(())
    }

    /// Dropping the future kills the job.
    pub async fn run(&self, job: &Job) -> Report {
        let mut next = self.next.lock().await;
        let waiting =
            next.take().and_then(|mut worker| matches!(worker.process.try_wait(), Ok(None)).then_some(worker));
        let report = waiting.map_or_else(|| Worker::start((self.command)()), Ok)?.run(job).await;
        *next = Worker::start((self.command)()).ok();
        report
    }
}
