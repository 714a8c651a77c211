//! Tells whether any of a set of files and folders has changed, with one `stat` each.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use inquest_search::store::manifest::Stamp;

use super::found::settled_stamp;
use super::walk::Listing;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Absent,
    Settled(Stamp),
    /// It changed so lately that another change could go unnoticed.
    Unsettled,
}

pub struct Stamps {
    /// When the caller began to read what these describe. Whatever changed after that is unsettled.
    started: Duration,
    states: Vec<(PathBuf, State)>,
}

pub fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

fn state_of(path: &Path, started: Duration) -> State {
    match path.metadata() {
        Ok(metadata) => settled_stamp(&metadata, started).map_or(State::Unsettled, State::Settled),
        Err(_) => State::Absent,
    }
}

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>, started: Duration) -> Self {
        let mut stamps = Self { started, states: Vec::new() };
        paths.into_iter().for_each(|path| stamps.add(path));
        stamps
    }

    /// Covers all that a walk depends on. A folder's stamp changes when it gains or loses an entry.
    pub fn of_walk(root: &Path, listing: &Listing, started: Duration) -> Self {
        let mut stamps = Self::of(listing.other_inputs.iter().cloned(), started);
        if listing.git_failed {
            stamps.states.push((root.to_owned(), State::Unsettled));
        }
        for file in &listing.found {
            let path = root.join(&file.path);
            match file.stamp {
                Some(stamp) => stamps.states.push((path, State::Settled(stamp))),
                None => stamps.add(path),
            }
        }
        stamps
    }

    pub fn add(&mut self, path: PathBuf) {
        let state = state_of(&path, self.started);
        self.states.push((path, state));
    }

    pub fn are_unchanged(&self) -> bool {
        let is_unchanged = |(path, state): &(PathBuf, State)| {
            *state != State::Unsettled && state_of(path, self.started) == *state
        };
        self.states.iter().all(is_unchanged)
    }
}
