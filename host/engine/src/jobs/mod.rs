//! The work that a service does behind its requests.

mod filling;
mod run;
mod submit;
mod upkeep;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use inquest_history::Limits;
use inquest_store::Repository;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use inquest_history::Remote;
pub use inquest_store::{Job, JobState};
pub use submit::Source;

use crate::Engine;

/// How often a host looks for work that it was not told of.
const TICK: Duration = Duration::from_secs(1);
/// How long stopping waits for git to end and for finished vectors to be saved.
const GRACE: Duration = Duration::from_secs(3);
/// The same trouble is reported at most once in this long.
const QUIET: Duration = Duration::from_secs(600);

/// What an engine keeps between calls.
pub(crate) struct State {
    /// The lock that this process holds while it takes jobs.
    worker: String,
    submitted: Notify,
    /// The URLs that came with credentials, by job. They are nowhere else.
    credentials: Mutex<HashMap<String, Remote>>,
    /// When each repository's vectors are next due, by name.
    unfilled: Mutex<HashMap<String, Instant>>,
    filling: Mutex<Option<(Repository, Arc<AtomicBool>)>>,
    /// When and why, by identity.
    pub failed_fetches: Mutex<HashMap<String, (Instant, String)>>,
    /// The blocking work that stopping waits for.
    pub running: TaskTracker,
    pub stopping: Arc<AtomicBool>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            worker: format!("worker {}", uuid::Uuid::new_v4()),
            submitted: Notify::new(),
            credentials: Mutex::default(),
            unfilled: Mutex::default(),
            filling: Mutex::default(),
            failed_fetches: Mutex::default(),
            running: TaskTracker::new(),
            stopping: Arc::default(),
        }
    }
}

impl Engine {
    /// Runs jobs, refreshes repositories, fills in vectors and deletes old traces, until `stop`.
    /// A job that is unfinished then goes back to the queue. Call it once for an engine.
    pub async fn work(&self, stop: CancellationToken, report: Arc<dyn Fn(&str) + Send + Sync>) {
        let trouble = &Trouble { report, reported: Mutex::default() };
        let chores = async {
            tokio::join!(
                self.take_jobs(trouble),
                self.keep_up(trouble),
                self.clear_out(trouble),
                self.fill_behind(trouble)
            )
        };
        stop.run_until_cancelled(chores).await;
        let state = &self.0.jobs;
        state.stopping.store(true, Ordering::Relaxed);
        state.running.close();
        // If the database is not told, the job is taken over all the same.
        let leaving = async { tokio::join!(self.0.store.release_jobs(&state.worker), state.running.wait()) };
        let _ = tokio::time::timeout(GRACE, leaving).await;
    }

    pub(crate) fn limits(&self, stop: Arc<AtomicBool>) -> Limits {
        let settings = &self.settings().storage;
        Limits { time: settings.clone_time, megabytes: settings.clone_megabytes.into(), stop }
    }
}

/// Passes on what goes wrong, without repeating itself at every try.
struct Trouble {
    report: Arc<dyn Fn(&str) + Send + Sync>,
    reported: Mutex<HashMap<String, Instant>>,
}

impl Trouble {
    fn note(&self, outcome: Result<()>) {
        let Err(message) = outcome.map_err(|error| format!("{error:#}")) else { return };
        let mut reported = held(&self.reported);
        reported.retain(|_, when| when.elapsed() < QUIET);
        reported.entry(message).or_insert_with_key(|message| {
            (self.report)(message);
            Instant::now()
        });
    }
}

/// Stops blocking work when the future that waits for it is dropped.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub(crate) fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
