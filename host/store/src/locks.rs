//! Named locks that end with their holder: advisory locks in PostgreSQL, and the system's beside SQLite.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::{AnyConnection, Executor};
use xxhash_rust::xxh3::xxh3_64;

use crate::connections::QUERY_TIMEOUT;
use crate::idle_timeout::with_idle_timeout;
use crate::statement::Statement;
use crate::{Error, Store};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// Makes the server close the connection of a holder that is frozen or cut off, which frees its lock.
/// PostgreSQL before 14 lacks the last setting, and so notices only a holder that is cut off.
const HANG_UP: &str = "SELECT count(set_config(name, wanted, false)) FROM pg_settings JOIN (VALUES
    ('tcp_keepalives_idle', '15'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3'),
    ('idle_session_timeout', '30s')) AS limits (name, wanted) USING (name)";

/// Held until it is dropped, or [`Lock::lost`].
pub struct Lock(Holder);

enum Holder {
    File { _held: FileLock },
    Connection(AnyConnection),
}

impl Lock {
    /// Keeps the lock for as long as it is awaited, and returns if it can no longer be counted on.
    pub async fn lost(&mut self) {
        let Holder::Connection(connection) = &mut self.0 else { return std::future::pending().await };
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            if with_idle_timeout(QUERY_TIMEOUT, connection.execute("SELECT 1")).await.is_err() {
                return;
            }
        }
    }
}

impl Store {
    /// `None` if any process on any host holds it, this one included.
    pub async fn try_lock(&self, name: &str) -> Result<Option<Lock>, Error> {
        if let Some(path) = self.lock_file(name) {
            return Ok(FileLock::try_take(&path)?.map(|_held| Lock(Holder::File { _held })));
        }
        let Statement(query) = self.sql("SELECT 1 WHERE pg_try_advisory_lock($1)").number(key(name));
        let mut connection = self.connections.take().await?;
        let taking = async {
            connection.execute(HANG_UP).await?;
            Ok(!connection.fetch_all(query).await?.is_empty())
        };
        let taken = self.connections.within(QUERY_TIMEOUT, taking).await;
        Ok(taken
            .map_err(|cause| self.connections.failed(cause))?
            .then_some(Lock(Holder::Connection(connection))))
    }

    pub(crate) async fn is_locked(&self, name: &str) -> Result<bool, Error> {
        if let Some(path) = self.lock_file(name) {
            return Ok(FileLock::try_take(&path)?.is_none());
        }
        self.run(self.sql("SELECT 1 WHERE NOT pg_try_advisory_xact_lock_shared($1)").number(key(name))).await
    }

    /// Makes the transactions that start with it run one at a time, as all do in SQLite.
    pub(crate) fn one_at_a_time(&self, name: &str) -> Option<Statement> {
        self.address().is_postgres().then(|| self.sql("SELECT pg_advisory_xact_lock($1)").number(key(name)))
    }

    fn lock_file(&self, name: &str) -> Option<PathBuf> {
        Some(self.address().file.as_ref()?.with_file_name("locks").join(format!("{:016x}", key(name))))
    }
}

fn key(name: &str) -> i64 {
    xxh3_64(name.as_bytes()).cast_signed()
}

/// A lock among the processes of one machine. On Unix its file goes when it is dropped.
pub struct FileLock {
    path: PathBuf,
    file: File,
}

impl FileLock {
    /// `None` if it is held.
    pub fn try_take(path: &Path) -> Result<Option<Self>, Error> {
        let take = || -> io::Result<Option<Self>> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            loop {
                let file = File::options().create(true).read(true).append(true).open(path)?;
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => return Ok(None),
                    Err(TryLockError::Error(error)) => return Err(error),
                    // Its last holder deleted it after it was opened here.
                    Ok(()) if was_deleted(&file)? => {}
                    Ok(()) => return Ok(Some(Self { path: path.to_owned(), file })),
                }
            }
        };
        take().map_err(|cause| Error::Lock { path: path.display().to_string(), cause: cause.to_string() })
    }
}

#[cfg(unix)]
fn was_deleted(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn was_deleted(_file: &File) -> io::Result<bool> {
    Ok(false)
}

impl Drop for FileLock {
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.unlock();
    }
}
