//! Says when work has to stop: at a set time, or as soon as its request is cancelled.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

/// How long a wait may go without a look at the cancellation token.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// `Duration::MAX` would overflow the clock.
const LONGEST_BUDGET: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone)]
pub struct Deadline {
    at: Instant,
    cancel: CancellationToken,
}

impl Deadline {
    pub fn new(budget: Duration, cancel: &CancellationToken) -> Deadline {
        Deadline { at: Instant::now() + budget.min(LONGEST_BUDGET), cancel: cancel.clone() }
    }

    /// A deadline that nothing can cancel, for work that is brief.
    pub fn after(budget: Duration) -> Deadline {
        Deadline::new(budget, &CancellationToken::new())
    }

    /// A deadline for one step of the work, which may use this share of the time that is left.
    pub fn share(&self, share: f32) -> Deadline {
        Deadline::new(self.time_left().mul_f32(share), &self.cancel)
    }

    /// A new budget for the same request, which can still be cancelled.
    pub fn renewed(&self, budget: Duration) -> Deadline {
        Deadline::new(budget, &self.cancel)
    }

    /// Whether the time is up or the request has been cancelled.
    pub fn passed(&self) -> bool {
        self.time_left().is_zero() || self.is_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn time_left(&self) -> Duration {
        self.at.saturating_duration_since(Instant::now())
    }
}
