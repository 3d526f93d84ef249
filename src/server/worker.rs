//! Each match runs in a process of its own, started ahead of time with the model loaded. Killing
//! it stops the work at once, and its end gives all memory back and leaves no state behind.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::sync::Mutex;

use crate::matchers::Matchers;
use crate::matching::RelationKind;
use crate::oaei::Request;
use crate::ontology::Reader;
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

/// A worker writes one of these when it has loaded the models, and one when it has done the job.
type Report = Result<Models, Fault>;

/// Which models a worker has loaded. The server's first line to a worker says which it should load.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Models {
    multilingual: bool,
}

/// The body of a worker process: loads the matchers, then does the one job on standard input. The process ends
/// as soon as that input is closed, as it is when the server dies.
pub fn work(reader: Reader, kinds: &[RelationKind], load: impl FnOnce() -> Result<Matchers>) -> std::io::Result<()> {
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).for_each(|line| drop(sender.send(line)));
        std::process::exit(0);
    });
    let report = |report: Report| {
        std::io::Write::write_all(&mut std::io::stdout(), format!("{}\n", serde_json::json!(report)).as_bytes())
    };
    let internal = |error: Error| Fault::Internal(error.to_string());
    let wanted: Models = serde_json::from_str(&lines.recv().map_err(std::io::Error::other)?)?;
    let matchers = match load().and_then(|matchers| matchers.load_first().map(|()| matchers)) {
        Ok(matchers) => matchers,
        Err(error) => return report(Err(internal(error))),
    };
    // A failure shows again in the job that needs the model.
    drop(wanted.multilingual.then(|| matchers.load_multilingual()));
    let loaded = || Models { multilingual: matchers.has_multilingual() };
    report(Ok(loaded()))?;
    let Job { request, folder, limit, result } = serde_json::from_str(&lines.recv().map_err(std::io::Error::other)?)?;
    // To the client, an upload is known by the name of its field.
    let bad_input = |error: Error| Fault::BadInput(error.to_string().replace(&*folder.join("").to_string_lossy(), ""));
    report(request.read(&reader.untrusted(), kinds, &folder, limit).map_err(bad_input).and_then(|inputs| {
        let alignment = matchers.align(&inputs).map_err(internal)?;
        log::info!("{} correspondences", alignment.correspondences().len());
        files::write_atomically(&result, alignment.to_xml().as_bytes()).map_err(internal)?;
        Ok(loaded())
    }))
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Internal(error.to_string())
    }
}

struct Worker {
    process: Child,
    orders: ChildStdin,
    reports: Lines<BufReader<ChildStdout>>,
    is_loaded: bool,
}

impl Worker {
    async fn start(command: std::process::Command, models: Models) -> std::io::Result<Self> {
        let mut process = tokio::process::Command::from(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (mut orders, stdout) =
            process.stdin.take().zip(process.stdout.take()).ok_or(std::io::ErrorKind::BrokenPipe)?;
        orders.write_all(format!("{}\n", serde_json::json!(models)).as_bytes()).await?;
        Ok(Self { process, orders, reports: BufReader::new(stdout).lines(), is_loaded: false })
    }

    async fn report(&mut self) -> Report {
        match self.reports.next_line().await? {
            Some(line) => serde_json::from_str(&line).map_err(std::io::Error::from)?,
            None => Err(Fault::Internal(format!("the matcher stopped, {}", self.process.wait().await?))),
        }
    }

    async fn load(&mut self) -> Result<(), Fault> {
        if !self.is_loaded {
            self.report().await?;
            self.is_loaded = true;
        }
        Ok(())
    }

    async fn run(mut self, job: &Job) -> Report {
        self.load().await?;
        let line = serde_json::to_string(job).map_err(|_| Fault::BadInput("a file's path is not UTF-8".into()))?;
        self.orders.write_all((line + "\n").as_bytes()).await?;
        self.report().await
    }
}

/// Runs jobs one at a time, in the order of their arrival; each has all the cores.
pub struct Workers {
    command: Box<dyn Fn() -> std::process::Command + Send + Sync>,
    next: Mutex<Option<Worker>>,
    is_ready: AtomicBool,
    /// Whether a job has needed the multilingual model, so that later workers load it ahead of time.
    needs_multilingual: AtomicBool,
}

impl Workers {
    pub fn new(command: Box<dyn Fn() -> std::process::Command + Send + Sync>) -> Self {
        Self {
            command,
            next: Mutex::default(),
            is_ready: AtomicBool::new(false),
            needs_multilingual: AtomicBool::new(false),
        }
    }

    async fn start(&self) -> std::io::Result<Worker> {
        Worker::start((self.command)(), Models { multilingual: self.needs_multilingual.load(Ordering::Relaxed) }).await
    }

    /// Whether the model has been loaded once.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    /// Starts the first worker. Jobs wait until it has the model.
    pub async fn warm_up(&self) -> Result<()> {
        let mut next = self.next.lock().await;
        let loaded = async { next.insert(self.start().await?).load().await };
        loaded.await.map_err(|(Fault::BadInput(reason) | Fault::Internal(reason))| Error::Model(reason))?;
        self.is_ready.store(true, Ordering::Relaxed);
        log::info!("the model is loaded");
        Ok(())
    }

    /// Dropping the future kills the job.
    pub async fn run(&self, job: &Job) -> Result<(), Fault> {
        let mut next = self.next.lock().await;
        let waiting =
            next.take().and_then(|mut worker| matches!(worker.process.try_wait(), Ok(None)).then_some(worker));
        let worker = if let Some(worker) = waiting { worker } else { self.start().await? };
        let report = worker.run(job).await;
        self.needs_multilingual.fetch_or(report.as_ref().is_ok_and(|models| models.multilingual), Ordering::Relaxed);
        *next = self.start().await.ok();
        report.map(drop)
    }
}
