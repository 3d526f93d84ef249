//! Giving each core a batch of its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Result};

/// Maps `jobs` in order, on as many threads as the current Rayon pool has.
///
/// Each worker sits in a pool of one. Otherwise the matrix library would split every small product
/// across all cores again, and lose more time in waiting than it gains.
pub fn map<Job: Sync, Output: Send>(jobs: &[Job], run: impl Fn(&Job) -> Result<Output> + Sync) -> Result<Vec<Output>> {
    if jobs.len() == 1 || rayon::current_num_threads() == 1 {
        return jobs.iter().map(run).collect();
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, run(jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let alone = || rayon::ThreadPoolBuilder::new().num_threads(1).build().map(|pool| pool.install(work));
    let finished = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..rayon::current_num_threads().min(jobs.len())).map(|_| scope.spawn(alone)).collect();
        let joined =
            workers.into_iter().map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.collect::<Result<Vec<_>, _>>()
    });
    let finished = finished.map_err(|error| Error::Invalid(format!("cannot start a thread: {error}")))?;
    let mut outputs: Vec<_> = finished.into_iter().flatten().collect();
    outputs.sort_by_key(|&(index, _)| index);
    outputs.into_iter().map(|(_, output)| output).collect()
}
