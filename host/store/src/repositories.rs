//! The register of repositories, each under a name of its own.

use crate::{Error, Store};

#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    pub name: String,
    /// The same for every spelling of one path or URL.
    pub identity: String,
    /// An absolute path, or a URL without credentials.
    pub location: String,
    pub is_remote: bool,
}

impl Store {
    /// By name.
    pub async fn repositories(&self) -> Result<Vec<Repository>, Error> {
        let query =
            sqlx::query_as("SELECT name, identity, location, is_remote FROM repositories ORDER BY name");
        let rows = query.fetch_all(&mut *self.connection.lock().await).await?;
        let read = |(name, identity, location, is_remote)| Repository { name, identity, location, is_remote };
        Ok(rows.into_iter().map(read).collect())
    }

    /// Adds a repository, or renames the one with its identity. False if another has its name.
    pub async fn register(&self, repository: &Repository) -> Result<bool, Error> {
        let query = sqlx::query(
            "INSERT INTO repositories (name, identity, location, is_remote) VALUES ($1, $2, $3, $4)
             ON CONFLICT (identity) DO UPDATE SET name = excluded.name, location = excluded.location",
        );
        let Repository { name, identity, location, is_remote } = repository;
        let query = query.bind(name).bind(identity).bind(location).bind(is_remote);
        match query.execute(&mut *self.connection.lock().await).await {
            Ok(_) => Ok(true),
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Its traces stay.
    pub async fn unregister(&self, identity: &str) -> Result<(), Error> {
        let query = sqlx::query("DELETE FROM repositories WHERE identity = $1").bind(identity);
        query.execute(&mut *self.connection.lock().await).await?;
        Ok(())
    }
}
