//! Runs jobs that each wait on a git, a few at a time.
//!
//! Each call has a pool of its own. In rayon's global pool, one slow repository would hold up all others.

use std::{io, thread};

use inquest_git::Error;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Each thread keeps a git busy as well.
const MOST_THREADS: usize = 4;

/// The results of `work` in the order of `jobs`. They are also started in that order, so the first ones
/// are done if time runs out. Each thread keeps one `State` for the jobs that it does.
pub fn map<Job: Sync, State: Default, Done: Send>(
    jobs: &[Job],
    work: impl Fn(&mut State, &Job) -> Done + Sync,
) -> Result<Vec<Done>, Error> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(jobs.len());
    if threads == 0 {
        return Ok(Vec::new());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(io::Error::other).map_err(Error::Threads)?;
    let numbered = jobs.iter().enumerate().par_bridge();
    let results = numbered.map_init(State::default, |state, (number, job)| (number, work(state, job)));
    let mut results: Vec<(usize, Done)> = pool.install(|| results.collect());
    results.sort_by_key(|(number, _)| *number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
