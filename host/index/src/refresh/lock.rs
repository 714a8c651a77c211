//! The lock that lets one process at a time write to an index.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use inquest_search::Error;

use super::options::RefreshOptions;

const FILE_NAME: &str = "lock";
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

/// Takes the lock, or gives up after `patience`. The system releases it however its holder ends.
pub fn take(index_dir: &Path, patience: Duration, options: &RefreshOptions) -> Result<File, Error> {
    let path = index_dir.join(FILE_NAME);
    let file =
        File::options().create(true).read(true).append(true).open(&path).map_err(Error::io("lock", &path))?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(Error::io("lock", &path)(error)),
            Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Err(Error::Busy),
            Err(TryLockError::WouldBlock) => options.ensure_not_cancelled()?,
        }
        std::thread::sleep(BETWEEN_TRIES);
    }
}
