//! Keeps connections between calls, and notices when PostgreSQL goes away and comes back.
//!
//! sqlx's own pool retries a refused connection until its timeout, and then cannot tell a database
//! that is down from one that is busy. An answer must wait for neither.

use std::io;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Connection, Executor};
use tokio::sync::Semaphore;

use crate::error::{is_transient, is_untrusted_certificate, reason};
use crate::idle_timeout::with_idle_timeout;
use crate::mutex::lock;
use crate::statement::Statement;
use crate::{Address, Error, migrations};

const POSTGRES_CONNECTIONS: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
pub(crate) const QUERY_TIMEOUT: Duration = Duration::from_secs(10);
const LONG_TIMEOUT: Duration = Duration::from_secs(600);
const BETWEEN_PROBES: Duration = Duration::from_millis(500);

/// Commands are short and write once. A write-ahead log would add a checkpoint to each, and turning
/// one on fails at once if another process is starting too.
const SQLITE_SETTINGS: &str =
    "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL";

pub(crate) struct Connections {
    pub address: Address,
    /// Bounds how many calls use a connection at once.
    turns: Semaphore,
    idle: Mutex<Vec<AnyConnection>>,
    /// Why the database is down. While this is set, calls fail with it at once, and `probe` retries.
    outage: Mutex<Option<Error>>,
}

impl Connections {
    pub fn to(address: Address) -> Self {
        sqlx::any::install_default_drivers();
        let turns = Semaphore::new(if address.is_postgres() { POSTGRES_CONNECTIONS } else { 1 });
        Self { address, turns, idle: Mutex::default(), outage: Mutex::default() }
    }

    /// A connection is kept only after a success. Closing any other rolls back what it had begun.
    pub async fn run(self: &Arc<Self>, statements: Vec<Statement>) -> Result<Vec<AnyRow>, Error> {
        self.fail_if_down()?;
        let _turn = self.turns.acquire().await;
        let mut connection = self.take().await?;
        let begin = if self.address.is_postgres() { "BEGIN" } else { "BEGIN IMMEDIATE" };
        let outcome = self.within(QUERY_TIMEOUT, transact(&mut connection, begin, statements)).await;
        let rows = outcome.map_err(|cause| self.failed(cause))?;
        lock(&self.idle).push(connection);
        Ok(rows)
    }

    /// For work that takes as long as the tables are large.
    pub async fn run_long(self: &Arc<Self>, sql: &'static str) -> Result<(), Error> {
        let _turn = self.turns.acquire().await;
        let mut connection = self.take().await?;
        let outcome = self.within(LONG_TIMEOUT, connection.execute(sql)).await;
        outcome.map_err(|cause| self.failed(cause))?;
        lock(&self.idle).push(connection);
        Ok(())
    }

    /// A connection that has just been seen to work.
    pub async fn take(self: &Arc<Self>) -> Result<AnyConnection, Error> {
        self.fail_if_down()?;
        let idle = lock(&self.idle).pop();
        if let Some(mut connection) = idle {
            if !self.address.is_postgres() {
                return Ok(connection);
            }
            match with_idle_timeout(CONNECT_TIMEOUT, connection.ping()).await {
                Ok(()) => return Ok(connection),
                Err(sqlx::Error::Io(cause)) if cause.kind() == io::ErrorKind::TimedOut => {
                    return Err(self.failed(cause.into()));
                }
                // The server has restarted since.
                Err(_) => lock(&self.idle).clear(),
            }
        }
        self.connect().await.map_err(|error| self.record_outage(error))
    }

    /// The error for a failure. One that means that PostgreSQL is down also starts an outage.
    pub fn failed(self: &Arc<Self>, cause: sqlx::Error) -> Error {
        if self.address.is_postgres() && is_transient(&cause) {
            self.record_outage(self.unusable(&cause))
        } else {
            cause.into()
        }
    }

    /// Gives up on a PostgreSQL that says nothing for `timeout`. SQLite has a timeout of its own.
    pub async fn within<T>(
        &self,
        timeout: Duration,
        work: impl Future<Output = sqlx::Result<T>>,
    ) -> sqlx::Result<T> {
        if self.address.is_postgres() { with_idle_timeout(timeout, work).await } else { work.await }
    }

    fn fail_if_down(&self) -> Result<(), Error> {
        lock(&self.outage).clone().map_or(Ok(()), Err)
    }

    /// Each connection checks the format, since another host may have upgraded it.
    async fn connect(&self) -> Result<AnyConnection, Error> {
        let address = &self.address;
        let connected = async {
            let mut connection =
                self.within(CONNECT_TIMEOUT, AnyConnection::connect_with(&address.options)).await?;
            if !address.is_postgres() {
                connection.execute(SQLITE_SETTINGS).await?;
            }
            let found = match self.within(QUERY_TIMEOUT, migrations::format(&mut connection, address)).await?
            {
                ..migrations::FORMAT => {
                    self.within(LONG_TIMEOUT, migrations::apply(&mut connection, address)).await?
                }
                found => found,
            };
            Ok((found, connection))
        };
        let (found, connection) = connected.await.map_err(|cause| self.unusable(&cause))?;
        if found > migrations::FORMAT {
            let setting = if address.is_postgres() { "INQUEST_DB_URL" } else { "INQUEST_HOME" };
            return Err(Error::Newer { place: address.to_string(), found, setting });
        }
        Ok(connection)
    }

    fn unusable(&self, failure: &sqlx::Error) -> Error {
        let place = self.address.to_string();
        let cause = reason(failure);
        if !self.address.is_postgres() {
            Error::Open { place, cause }
        } else if is_untrusted_certificate(failure) {
            Error::Untrusted { place, cause }
        } else if let Some(cause) = self.address.unreadable_certificate(failure) {
            Error::Refused { place, cause }
        } else if let Some(parameter) = cause.strip_prefix("unsupported startup parameter: ") {
            // PgBouncer's words. It gives them the code of a broken connection, which would pass for an outage.
            Error::Pooler { place, parameter: parameter.split('=').next().unwrap_or_default().to_owned() }
        } else if is_transient(failure) {
            Error::Down { place, cause }
        } else {
            Error::Refused { place, cause }
        }
    }

    fn record_outage(self: &Arc<Self>, error: Error) -> Error {
        if self.address.is_postgres() && lock(&self.outage).replace(error.clone()).is_none() {
            lock(&self.idle).clear();
            tokio::spawn(probe(Arc::downgrade(self)));
        }
        error
    }
}

/// Tries to connect until it can, and then ends the outage.
async fn probe(connections: Weak<Connections>) {
    loop {
        tokio::time::sleep(BETWEEN_PROBES).await;
        let Some(connections) = connections.upgrade() else { return };
        let outage = connections.connect().await.err();
        let is_back = outage.is_none();
        *lock(&connections.outage) = outage;
        if is_back {
            return;
        }
    }
}

async fn transact(
    connection: &mut AnyConnection,
    begin: &'static str,
    statements: Vec<Statement>,
) -> sqlx::Result<Vec<AnyRow>> {
    let several = statements.len() > 1;
    let mut rows = Vec::new();
    if several {
        connection.execute(begin).await?;
    }
    for Statement(query) in statements {
        rows = connection.fetch_all(query).await?;
    }
    if several {
        connection.execute("COMMIT").await?;
    }
    Ok(rows)
}
