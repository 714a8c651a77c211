//! Says when work has to stop: at a set time, or as soon as its request is cancelled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

/// How long a wait may go without a look at the cancellation token.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// `Duration::MAX` would overflow the clock.
const LONGEST_BUDGET: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone)]
pub struct Deadline {
    at: Instant,
    is_cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Deadline {
    pub fn new(budget: Duration, cancel: &CancellationToken) -> Deadline {
        let cancel = cancel.clone();
        Deadline::unless(budget, move || cancel.is_cancelled())
    }

    pub fn unless(budget: Duration, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Deadline {
        Deadline { at: Instant::now() + budget.min(LONGEST_BUDGET), is_cancelled: Arc::new(is_cancelled) }
    }

    /// A deadline that nothing can cancel, for work that is brief.
    pub fn after(budget: Duration) -> Deadline {
        Deadline::unless(budget, || false)
    }

    /// A deadline for one step of the work, which may use this share of the time that is left.
    pub fn share(&self, share: f32) -> Deadline {
        self.renewed(self.time_left().mul_f32(share))
    }

    /// A new budget for the same request, which can still be cancelled.
    pub fn renewed(&self, budget: Duration) -> Deadline {
        Deadline { at: Instant::now() + budget.min(LONGEST_BUDGET), ..self.clone() }
    }

    /// Whether the time is up or the request has been cancelled.
    pub fn passed(&self) -> bool {
        self.time_left().is_zero() || self.is_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    fn time_left(&self) -> Duration {
        self.at.saturating_duration_since(Instant::now())
    }
}
