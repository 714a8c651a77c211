//! Brings a database's tables up to this release's format.

use sqlx::{AnyConnection, AssertSqlSafe, Executor, Row};

use crate::Address;
use crate::statement::in_dialect;

/// In order. A database's format is how many it has had. Never edit a released one.
const MIGRATIONS: [&str; 2] = [include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql")];

pub(crate) const FORMAT: i64 = MIGRATIONS.len() as i64;

/// Every release has to take this same lock. Its number is "inquest" in ASCII.
const BEGIN_ON_POSTGRES: &str = "BEGIN; SELECT pg_advisory_xact_lock(29676306134561652);
    CREATE TABLE IF NOT EXISTS inquest_migrations (format BIGINT PRIMARY KEY)";

/// Applies the migrations that are due, all or none, and returns the format that it found.
pub(crate) async fn apply(connection: &mut AnyConnection, address: &Address) -> sqlx::Result<i64> {
    let postgres = address.is_postgres();
    connection.execute(if postgres { BEGIN_ON_POSTGRES } else { "BEGIN IMMEDIATE" }).await?;
    // Another process may have done it while this one waited for the lock.
    let found = format(connection, address).await?;
    for next in found.max(0) + 1..=FORMAT {
        connection.execute(in_dialect(MIGRATIONS[next as usize - 1], address)).await?;
        let record = if postgres {
            format!("INSERT INTO inquest_migrations VALUES ({next})")
        } else {
            format!("PRAGMA user_version = {next}")
        };
        connection.execute(AssertSqlSafe(record)).await?;
    }
    connection.execute("COMMIT").await?;
    Ok(found)
}

pub(crate) async fn format(connection: &mut AnyConnection, address: &Address) -> sqlx::Result<i64> {
    if !address.is_postgres() {
        return number(connection, "PRAGMA user_version").await;
    }
    match number(connection, "SELECT count(to_regclass('inquest_migrations'))").await? {
        0 => Ok(0),
        _ => number(connection, "SELECT coalesce(max(format), 0) FROM inquest_migrations").await,
    }
}

async fn number(connection: &mut AnyConnection, sql: &'static str) -> sqlx::Result<i64> {
    connection.fetch_all(sql).await?.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)
}
