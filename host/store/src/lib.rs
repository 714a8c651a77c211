//! Repositories, conversations and traces in a database.

mod repositories;
mod traces;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection, SqliteJournalMode, SqliteSynchronous};
use sqlx::{AssertSqlSafe, Connection, Executor};
use tokio::sync::Mutex;

pub use repositories::Repository;
pub use traces::TraceSummary;

/// In order. The database's `user_version` is how many it has had. Never edit a released one.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1.sql")];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open the database {path}: {cause}; if it is damaged, move it aside to start a new one")]
    Open { path: PathBuf, cause: sqlx::Error },
    #[error(
        "{path} was written by a newer Inquest (format {found}); upgrade, or set INQUEST_HOME to another folder"
    )]
    Newer { path: PathBuf, found: usize },
    #[error("the database failed: {0}")]
    Query(sqlx::Error),
    #[error("a trace cannot be read or written: {0}")]
    Body(serde_json::Error),
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        Self::Query(cause)
    }
}

pub struct Store {
    connection: Mutex<SqliteConnection>,
}

impl Store {
    /// Opens the SQLite file, creating or upgrading it as needed.
    pub async fn open(path: &Path) -> Result<Self, Error> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            // Commands are short and write once. A write-ahead log would add a checkpoint to each,
            // and turning one on fails at once if another process is starting too.
            .journal_mode(SqliteJournalMode::Truncate)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(30));
        let opened = async {
            let mut connection = SqliteConnection::connect_with(&options).await?;
            Ok((migrate(&mut connection).await?, connection))
        };
        match opened.await.map_err(|cause| Error::Open { path: path.to_owned(), cause })? {
            (found, _) if found > MIGRATIONS.len() => Err(Error::Newer { path: path.to_owned(), found }),
            (_, connection) => Ok(Self { connection: Mutex::new(connection) }),
        }
    }
}

/// Applies the migrations that are due, and returns the version that it found.
async fn migrate(connection: &mut SqliteConnection) -> sqlx::Result<usize> {
    async fn version(connection: &mut SqliteConnection) -> sqlx::Result<usize> {
        Ok(sqlx::query_scalar::<_, u32>("PRAGMA user_version").fetch_one(connection).await? as usize)
    }
    let found = version(connection).await?;
    if found >= MIGRATIONS.len() {
        return Ok(found);
    }
    let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
    // Another process may have done it while this one waited for the lock.
    let found = version(&mut transaction).await?;
    for (place, migration) in MIGRATIONS.iter().enumerate().skip(found) {
        transaction.execute(*migration).await?;
        transaction.execute(AssertSqlSafe(format!("PRAGMA user_version = {}", place + 1))).await?;
    }
    transaction.commit().await?;
    Ok(found)
}
