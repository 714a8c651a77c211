//! An open database, and how statements are run on it. Each table's queries are in a file of their own.

use std::sync::Arc;

use sqlx::FromRow;
use sqlx::any::AnyRow;

use crate::connections::Connections;
use crate::statement::{Statement, in_dialect};
use crate::unsaved::Unsaved;
use crate::{Address, Error};

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pub(crate) connections: Arc<Connections>,
    pub(crate) unsaved: Arc<Unsaved>,
}

impl Store {
    /// Opens the database, creating or upgrading its tables as needed.
    ///
    /// A PostgreSQL that is down is no error here: each call fails at once until it is back.
    pub async fn open(address: Address) -> Result<Self, Error> {
        let store = Self { connections: Arc::new(Connections::to(address)), unsaved: Arc::default() };
        match store.check().await {
            Ok(()) | Err(Error::Down { .. }) => Ok(store),
            Err(error) => Err(error),
        }
    }

    pub fn address(&self) -> &Address {
        &self.connections.address
    }

    /// Whether the database can be used now.
    pub async fn check(&self) -> Result<(), Error> {
        self.atomically(Vec::new()).await.map(drop)
    }

    /// `sql` is this crate's own text. Whatever comes from outside is bound.
    pub(crate) fn sql(&self, sql: &str) -> Statement {
        Statement(sqlx::query(in_dialect(sql, self.address())))
    }

    /// Runs all of the statements or none, and returns the rows of the last.
    pub(crate) async fn atomically(&self, statements: Vec<Statement>) -> Result<Vec<AnyRow>, Error> {
        self.connections.run(statements).await
    }

    /// Whether it returned a row.
    pub(crate) async fn run(&self, statement: Statement) -> Result<bool, Error> {
        Ok(!self.atomically(vec![statement]).await?.is_empty())
    }

    pub(crate) async fn rows<T>(&self, statement: Statement) -> Result<Vec<T>, Error>
    where
        T: for<'r> FromRow<'r, AnyRow>,
    {
        self.atomically(vec![statement]).await?.iter().map(|row| Ok(T::from_row(row)?)).collect()
    }
}
