//! Says when work has to stop: at a set time, or as soon as its request is cancelled.

use std::sync::Arc;
use std::time::Duration;

/// The time as one request sees it. WebAssembly has no clock of its own.
pub trait Clock: Send + Sync {
    /// Since any fixed moment. It never goes back.
    fn elapsed(&self) -> Duration;
    fn seconds_since_1970(&self) -> i64;
    fn is_cancelled(&self) -> bool;
}

#[derive(Clone)]
pub struct Deadline {
    at: Duration,
    pub clock: Arc<dyn Clock>,
}

impl Deadline {
    pub fn new(budget: Duration, clock: &Arc<dyn Clock>) -> Deadline {
        Deadline { at: clock.elapsed().saturating_add(budget), clock: clock.clone() }
    }

    /// A deadline for one step of the work, which may use this share of the time that is left.
    pub fn share(&self, share: f32) -> Deadline {
        Deadline::new(self.time_left().mul_f32(share), &self.clock)
    }

    /// Whether the time is up or the request has been cancelled.
    pub fn passed(&self) -> bool {
        self.time_left().is_zero() || self.clock.is_cancelled()
    }

    pub fn time_left(&self) -> Duration {
        self.at.saturating_sub(self.clock.elapsed())
    }
}
