//! Statements that are written once and run on either database.

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AssertSqlSafe};

use crate::Address;

/// A placeholder, and what stands for it in SQLite and in PostgreSQL.
const DIALECTS: [(&str, &str, &str); 6] = [
    ("{sequence}", "INTEGER PRIMARY KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
    // Text that is ordered by its bytes, whatever the server's locale.
    ("{name}", "TEXT", "TEXT COLLATE \"C\""),
    ("{bytes}", "BLOB", "BYTEA"),
    ("{no_bytes}", "X''", "''"),
    ("{now}", "unixepoch()", "CAST(floor(extract(epoch FROM now())) AS BIGINT)"),
    // SQLite has one writer at a time.
    ("{skip_locked}", "", "FOR UPDATE SKIP LOCKED"),
];

pub(crate) fn in_dialect(sql: &str, address: &Address) -> AssertSqlSafe<String> {
    AssertSqlSafe(DIALECTS.iter().fold(sql.to_owned(), |sql, (placeholder, sqlite, postgres)| {
        sql.replace(placeholder, if address.is_postgres() { postgres } else { sqlite })
    }))
}

/// Its values are bound in the order of their numbers.
pub(crate) struct Statement(pub Query<'static, Any, AnyArguments>);

impl Statement {
    /// PostgreSQL's text cannot hold a NUL, so both databases get a replacement character.
    pub fn text(self, text: &str) -> Self {
        Self(self.0.bind(text.replace('\0', "\u{fffd}")))
    }

    pub fn texts(self, texts: &[&str]) -> Self {
        texts.iter().fold(self, |statement, text| statement.text(text))
    }

    pub fn number(self, number: impl TryInto<i64>) -> Self {
        Self(self.0.bind(number.try_into().unwrap_or(i64::MAX)))
    }

    pub fn real(self, real: f64) -> Self {
        Self(self.0.bind(real))
    }

    pub fn bytes(self, bytes: Vec<u8>) -> Self {
        Self(self.0.bind(bytes))
    }
}
