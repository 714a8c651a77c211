//! Bounds how much of one kind of work runs at once, and how much waits its turn.

use std::sync::Arc;
use std::time::Duration;

use inquest_corpus::{Fault, FaultKind};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Lane {
    /// What runs in it, such as `questions`.
    pub name: &'static str,
    slots: Places,
    queue: Places,
}

/// The right to run in a lane. It is given back when this is dropped.
pub struct Slot {
    _permit: OwnedSemaphorePermit,
}

struct Places {
    total: usize,
    free: Arc<Semaphore>,
}

impl Places {
    fn new(total: usize) -> Self {
        let total = total.min(Semaphore::MAX_PERMITS);
        Self { total, free: Arc::new(Semaphore::new(total)) }
    }

    fn taken(&self) -> usize {
        self.total - self.free.available_permits()
    }
}

impl Lane {
    pub fn new(name: &'static str, most_running: usize, most_waiting: usize) -> Self {
        Self { name, slots: Places::new(most_running), queue: Places::new(most_waiting) }
    }

    /// Waits for a slot, first come first served.
    pub async fn enter(&self) -> Result<Slot, Fault> {
        if let Ok(permit) = self.slots.free.clone().try_acquire_owned() {
            return Ok(Slot { _permit: permit });
        }
        let _in_queue = self.queue.free.try_acquire().map_err(|_| self.busy())?;
        match tokio::time::timeout(LONGEST_WAIT, self.slots.free.clone().acquire_owned()).await {
            Ok(Ok(permit)) => Ok(Slot { _permit: permit }),
            _ => Err(self.busy()),
        }
    }

    /// Refuses at once what [`Lane::enter`] would refuse at once, without taking a slot.
    pub fn ensure_room(&self) -> Result<(), Fault> {
        let is_full = self.slots.free.available_permits() == 0 && self.queue.free.available_permits() == 0;
        if is_full { Err(self.busy()) } else { Ok(()) }
    }

    fn busy(&self) -> Fault {
        Fault::new(
            FaultKind::Busy,
            format!("the server is busy with other {}; try again in a moment", self.name),
        )
    }

    pub fn running(&self) -> usize {
        self.slots.taken()
    }

    pub fn waiting(&self) -> usize {
        self.queue.taken()
    }
}
