//! Bounds how much of one kind of work runs at once, and how much waits its turn.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::Refusal;
use crate::metrics::Metrics;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(crate) struct Lane {
    name: &'static str,
    places: Arc<Semaphore>,
    most_waiting: usize,
    running: Gauge,
    waiting: Gauge,
}

/// A place in a lane, which is given back when this is dropped.
pub(crate) struct Place {
    _permit: OwnedSemaphorePermit,
    _counted: Counted,
}

struct Counted(Gauge);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

/// Also gives how many were counted before.
fn count(gauge: &Gauge) -> (Counted, usize) {
    (Counted(gauge.clone()), usize::try_from(gauge.inc()).unwrap_or_default())
}

impl Lane {
    pub fn new(name: &'static str, places: usize, most_waiting: usize, metrics: &Metrics) -> Self {
        let (running, waiting) = metrics.lane(name);
        Self { name, places: Arc::new(Semaphore::new(places)), most_waiting, running, waiting }
    }

    /// Waits for a place, first come first served.
    pub async fn enter(&self) -> Result<Place, Refusal> {
        let permit = match self.places.clone().try_acquire_owned() {
            Ok(permit) => Some(permit),
            Err(_) => match count(&self.waiting) {
                (_waiting, ahead) if ahead < self.most_waiting => {
                    let turn = tokio::time::timeout(LONGEST_WAIT, self.places.clone().acquire_owned());
                    turn.await.ok().and_then(Result::ok)
                }
                _ => None,
            },
        };
        let busy = || format!("the server is busy with other {}; try again in a moment", self.name);
        let permit = permit.ok_or_else(|| Refusal::new(StatusCode::TOO_MANY_REQUESTS, busy()))?;
        Ok(Place { _permit: permit, _counted: count(&self.running).0 })
    }
}
