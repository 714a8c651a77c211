//! The register of repositories, each under a name of its own.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::statement::Statement;
use crate::{Error, Store};

const COLUMNS: &str = "name, host, identity, location, commit_hash, files, chunks";

/// Follows an insert of a repository that is there already.
pub(crate) const OR_RENAME: &str = "ON CONFLICT (host, identity) DO UPDATE SET name = excluded.name,
    location = excluded.location, commit_hash = excluded.commit_hash, files = excluded.files,
    chunks = excluded.chunks, checked_at = excluded.checked_at";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    pub name: String,
    /// The host that has the folder. Empty for a URL, which every host can fetch.
    pub host: String,
    /// The same for every spelling of one path or URL.
    pub identity: String,
    /// An absolute path, or a URL without credentials.
    pub location: String,
    pub is_remote: bool,
    /// What every host answers from. `None` for a folder.
    pub commit: Option<String>,
    /// As it was last indexed, for the hosts that have no index of it.
    pub files: u64,
    pub chunks: u64,
}

impl Repository {
    /// Whether both are the same folder or URL, whatever they are called.
    pub fn is(&self, other: &Self) -> bool {
        (&self.host, &self.identity) == (&other.host, &other.identity)
    }

    /// Tells it from another that has its name later, without saying where it is.
    pub fn id(&self) -> String {
        format!("{:016x}", xxh3_64(format!("{}\n{}", self.host, self.identity).as_bytes()))
    }

    /// One that is known only by its name, host, identity and location.
    pub(crate) fn at((name, host, identity, location): (String, String, String, String)) -> Self {
        Self { name, is_remote: host.is_empty(), host, identity, location, ..Self::default() }
    }

    /// Binds what indexing found: the commit, the files and the chunks.
    pub(crate) fn bind_index_state(&self, statement: Statement) -> Statement {
        statement.text(self.commit.as_deref().unwrap_or_default()).number(self.files).number(self.chunks)
    }

    pub(crate) fn bind_identity(&self, statement: Statement) -> Statement {
        statement.texts(&[&self.name, &self.host, &self.identity, &self.location])
    }
}

impl Store {
    /// By name.
    pub async fn repositories(&self) -> Result<Vec<Repository>, Error> {
        self.read_repositories(self.sql(&format!("SELECT {COLUMNS} FROM repositories ORDER BY name"))).await
    }

    /// Adds a repository, or renames and updates the one with its identity. False if another has its name.
    pub async fn register(&self, repository: &Repository) -> Result<bool, Error> {
        let insert = self.sql(&format!(
            "INSERT INTO repositories ({COLUMNS}, checked_at) VALUES ($1, $2, $3, $4, $5, $6, $7, {{now}})
             {OR_RENAME}"
        ));
        match self.run(repository.bind_index_state(repository.bind_identity(insert))).await {
            Err(Error::Taken(_)) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// Its unfinished jobs fail and its shared vectors go. Its traces stay.
    pub async fn unregister(&self, repository: &Repository) -> Result<(), Error> {
        let statements = [
            "UPDATE jobs SET state = 'failed', phase = '', error = 'the repository was removed; add it again'
             WHERE host = $1 AND identity = $2 AND state IN ('queued', 'running')",
            "DELETE FROM repositories WHERE host = $1 AND identity = $2",
            "DELETE FROM vectors WHERE $1 = '' AND identity = $2",
        ];
        let bound = statements.map(|sql| self.sql(sql).texts(&[&repository.host, &repository.identity]));
        self.atomically(bound.into()).await.map(drop)
    }

    /// Those within reach of `host` that have no job and were last checked `seconds` ago or more.
    /// They count as checked from now, so only one caller gets each.
    pub async fn take_due_repositories(&self, host: &str, seconds: u64) -> Result<Vec<Repository>, Error> {
        let update = self.sql(&format!(
            "UPDATE repositories SET checked_at = {{now}} WHERE name IN (
                 SELECT name FROM repositories AS due WHERE host IN ('', $1) AND {{now}} - checked_at >= $2
                 AND NOT EXISTS (SELECT 1 FROM jobs WHERE state IN ('queued', 'running')
                                 AND jobs.host = due.host AND jobs.identity = due.identity)
                 {{skip_locked}})
             RETURNING {COLUMNS}"
        ));
        self.read_repositories(update.text(host).number(seconds)).await
    }

    async fn read_repositories(&self, statement: Statement) -> Result<Vec<Repository>, Error> {
        let rows: Vec<(_, _, _, _, String, i64, i64)> = self.rows(statement).await?;
        let read =
            rows.into_iter().map(|(name, host, identity, location, commit, files, chunks)| Repository {
                commit: Some(commit).filter(|commit| !commit.is_empty()),
                files: files.unsigned_abs(),
                chunks: chunks.unsigned_abs(),
                ..Repository::at((name, host, identity, location))
            });
        Ok(read.collect())
    }
}
