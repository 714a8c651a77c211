//! The time, from WASI.

use std::sync::Arc;
use std::time::Duration;

use inquest_corpus::Clock;
use wasi::clocks::{monotonic_clock, wall_clock};

struct StageClock {
    deadline: u64,
}

impl Clock for StageClock {
    fn elapsed(&self) -> Duration {
        Duration::from_nanos(monotonic_clock::now())
    }

    fn seconds_since_1970(&self) -> i64 {
        wall_clock::now().seconds as i64
    }

    fn is_cancelled(&self) -> bool {
        monotonic_clock::now() >= self.deadline
    }
}

/// Its work is cancelled at that instant of the monotonic clock.
pub fn until(deadline: u64) -> Arc<dyn Clock> {
    Arc::new(StageClock { deadline })
}
