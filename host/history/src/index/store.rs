//! Keeps the index of one history on disk and in memory, and up to date.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use inquest_commits::index::Log;
use inquest_git::{Deadline, Error};

use super::catch_up::catch_up;
use crate::cache;
use crate::work_tree::WorkTree;

pub struct Store {
    file: PathBuf,
    /// The index of another head of the same repository, to start from while there is none of its own.
    seed: Option<PathBuf>,
    /// As it was last read. It is used only while it is of HEAD.
    log: Mutex<Option<Arc<Log>>>,
}

impl Store {
    pub fn new(file: PathBuf, seed: Option<PathBuf>) -> Store {
        Store { file, seed, log: Mutex::new(None) }
    }

    /// The index, and whether it could be stored. No lock is held while git runs, so that one
    /// caller's long budget never delays another.
    pub fn current(
        &self,
        tree: &WorkTree,
        deadline: &Deadline,
    ) -> Result<(Arc<Log>, Result<(), Error>), Error> {
        let slot = || self.log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(log) = slot().clone().filter(|log| log.is_current(&tree.head, tree.shallow)) {
            return Ok((log, Ok(())));
        }
        let mut log: Log =
            cache::load(&self.file).or_else(|| cache::load(self.seed.as_ref()?)).unwrap_or_default();
        let mut stored = Ok(());
        if !log.is_current(&tree.head, tree.shallow) {
            catch_up(&mut log, tree, deadline)?;
            // Another process, with more time, may have finished meanwhile.
            if !log.complete
                && let Some(finished) =
                    cache::load::<Log>(&self.file).filter(|other| other.is_current(&tree.head, tree.shallow))
            {
                log = finished;
            } else {
                stored = cache::store(&self.file, &log);
            }
        }
        Ok((slot().insert(Arc::new(log)).clone(), stored))
    }
}
