//! This machine's time, as a request sees it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use inquest_commits::{Clock, Deadline};
use tokio_util::sync::CancellationToken;

struct RequestClock {
    started: Instant,
    cancel: CancellationToken,
}

impl Clock for RequestClock {
    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn seconds_since_1970(&self) -> i64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }
}

pub fn clock(cancel: &CancellationToken) -> Arc<dyn Clock> {
    Arc::new(RequestClock { started: Instant::now(), cancel: cancel.clone() })
}

/// The same deadline, for a git process.
pub(crate) fn for_git(deadline: &Deadline) -> inquest_git::Deadline {
    let clock = deadline.clock.clone();
    inquest_git::Deadline::unless(deadline.time_left(), move || clock.is_cancelled())
}
