//! The repositories whose vectors are due to be filled in, by name.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::threads::locked;

#[derive(Default)]
pub(crate) struct VectorQueue {
    due: Mutex<HashMap<String, Instant>>,
    added_once: Mutex<HashSet<String>>,
}

impl VectorQueue {
    pub fn add(&self, name: &str, after: Duration) {
        let due = Instant::now() + after;
        locked(&self.due).entry(name.to_owned()).and_modify(|when| *when = due.min(*when)).or_insert(due);
    }

    /// Does nothing from the second time on.
    pub fn add_once(&self, name: &str) {
        if locked(&self.added_once).insert(name.to_owned()) {
            self.add(name, Duration::ZERO);
        }
    }

    /// Takes out the one that has been due the longest.
    pub fn take_due(&self) -> Option<String> {
        let mut all = locked(&self.due);
        let (name, _) = all.iter().filter(|(_, due)| **due <= Instant::now()).min_by_key(|(_, due)| **due)?;
        let name = name.clone();
        all.remove(&name);
        Some(name)
    }
}
