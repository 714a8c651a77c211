//! Holds the snapshots that a Spin edge's questions are reading, while their repositories move on.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::open::OpenRepository;
use crate::threads::locked;

/// Since it was last read. A stage may wait this long for its model.
const KEPT_FOR: Duration = Duration::from_secs(900);
const MOST_SNAPSHOTS: usize = 64;

/// A repository's name, and the fingerprint of one of its snapshots. That of a revision ends with `@` and its name.
type Key = (String, String);

#[derive(Default)]
pub struct Leases(Mutex<HashMap<Key, Lease>>);

struct Lease {
    opened: OpenRepository,
    last_read: Instant,
}

impl Leases {
    /// Returns what the snapshot can be got by, on this host or on another that has the same files.
    pub fn take(&self, opened: &OpenRepository, revision: Option<&str>) -> Key {
        let at = revision.map(|name| format!("@{name}")).unwrap_or_default();
        let key = (opened.name().to_owned(), format!("{:016x}{at}", opened.snapshot.fingerprint()));
        let mut leases = locked(&self.0);
        leases.insert(key.clone(), Lease { opened: opened.clone(), last_read: Instant::now() });
        if leases.len() > MOST_SNAPSHOTS {
            let oldest = leases.values().map(|lease| lease.last_read).min();
            leases.retain(|_, lease| Some(lease.last_read) != oldest);
        }
        key
    }

    pub fn revision((_, snapshot): &Key) -> Option<&str> {
        snapshot.split_once('@').map(|(_, revision)| revision)
    }

    pub fn get(&self, key: &Key) -> Option<OpenRepository> {
        let mut leases = locked(&self.0);
        let lease = leases.get_mut(key)?;
        lease.last_read = Instant::now();
        Some(lease.opened.clone())
    }

    /// A snapshot that is held keeps its deleted segments on the disk.
    pub(crate) fn release_idle(&self) {
        locked(&self.0).retain(|_, lease| lease.last_read.elapsed() < KEPT_FOR);
    }

    pub(crate) fn release(&self, repository: &str) {
        locked(&self.0).retain(|(name, _), _| name != repository);
    }
}
