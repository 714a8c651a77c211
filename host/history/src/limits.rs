//! What a service allows a clone that somebody else has asked for.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Remote};

/// Under any limits git follows no redirect, so it talks to the URL's host and no other.
pub struct Limits {
    pub time: Duration,
    /// For the history and the files together.
    pub megabytes: u64,
    /// Set it to end the transfer.
    pub stop: Arc<AtomicBool>,
}

impl Limits {
    /// `files` is the size of what is about to be checked out in `clone`.
    pub(crate) fn check(
        &self,
        remote: &Remote,
        started: Instant,
        clone: &Path,
        files: u64,
    ) -> Result<(), Error> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Error::Stopped);
        }
        if started.elapsed() >= self.time {
            return Err(Error::TooSlow { location: remote.location(), seconds: self.time.as_secs() });
        }
        if size(&clone.join(".git")).saturating_add(files) > self.megabytes.saturating_mul(1_000_000) {
            return Err(Error::TooLarge { location: remote.location(), megabytes: self.megabytes });
        }
        Ok(())
    }
}

fn size(folder: &Path) -> u64 {
    let of_entry = |entry: fs::DirEntry| match entry.metadata() {
        Ok(about) if about.is_dir() => size(&entry.path()),
        about => about.map_or(0, |about| about.len()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(of_entry).sum()
}
