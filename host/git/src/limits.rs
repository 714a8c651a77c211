//! The time and the space that a clone may take when a server's user asks for it.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::{Error, Remote};

/// A clone that has limits also follows no redirect, so git talks to the URL's host and no other.
#[derive(Clone, Debug)]
pub struct Limits {
    pub time: Duration,
    /// For the history and the files together.
    pub megabytes: u64,
}

impl Limits {
    /// `file_bytes` is the size of what is about to be checked out in `clone`.
    pub(crate) fn check(
        &self,
        remote: &Remote,
        started: Instant,
        clone: &Path,
        file_bytes: u64,
    ) -> Result<(), Error> {
        if started.elapsed() >= self.time {
            return Err(Error::TooSlow { location: remote.location(), seconds: self.time.as_secs() });
        }
        if size(&clone.join(".git")).saturating_add(file_bytes) > self.megabytes.saturating_mul(1_000_000) {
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
