//! Logs what goes wrong in the background, without repeating itself at every try.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::threads::locked;

/// How often a host looks for work that it was not told of, and tries again what failed.
pub(super) const TICK: Duration = Duration::from_secs(1);
/// The same trouble is logged at most once in this long.
const QUIET: Duration = Duration::from_secs(600);

/// When each message was logged. There is one log, so there is one of these.
static LOGGED: LazyLock<Mutex<HashMap<String, Instant>>> = LazyLock::new(Mutex::default);

pub(super) fn log_failure(outcome: Result<()>) {
    let Err(message) = outcome.map_err(|error| format!("{error:#}")) else { return };
    let mut logged = locked(&LOGGED);
    logged.retain(|_, when| when.elapsed() < QUIET);
    logged.entry(message).or_insert_with_key(|error| {
        tracing::warn!(error, "background work failed");
        Instant::now()
    });
}
