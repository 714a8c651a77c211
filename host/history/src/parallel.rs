//! Spreads jobs over a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Each thread keeps a git busy as well.
const MOST_THREADS: usize = 4;

/// The results of `work` in the order of `jobs`, which are also started in that order. Each thread
/// keeps one `State` for all of its jobs.
pub fn map<Job: Sync, State: Default, Done: Send>(
    jobs: &[Job],
    work: impl Fn(&mut State, &Job) -> Done + Sync,
) -> Vec<Done> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let mut state = State::default();
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(at) else { return done };
            done.push((at, work(&mut state, job)));
        }
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(jobs.len());
    let mut done = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(drain)).collect();
        let mut done = drain();
        for other in others {
            done.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
