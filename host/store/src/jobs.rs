//! Indexing jobs, as those who submit and watch them see them.

use serde::Serialize;

use crate::statement::Statement;
use crate::{Error, Repository, Store};

const COLUMNS: &str = "id, name, location, state, phase, done, total, message, error, files, chunks";
const LISTED: u32 = 100;
const CANCELLED: &str = "it was cancelled";
const KEPT_SECONDS: u32 = 7 * 24 * 3_600;

#[derive(Clone, Debug, Serialize)]
pub struct Job {
    pub id: String,
    pub repo_name: String,
    /// An absolute path, or a URL without credentials.
    pub location: String,
    pub state: JobState,
    /// While it runs: `cloning`, `indexing` or `history`. Otherwise empty.
    pub phase: String,
    /// Files, while it is indexing.
    pub done: u64,
    pub total: u64,
    /// Git's line of progress.
    pub message: String,
    pub error: Option<String>,
    pub files: u64,
    pub chunks: u64,
}

impl Job {
    /// Such a job has failed.
    pub fn was_cancelled(&self) -> bool {
        self.error.as_deref() == Some(CANCELLED)
    }
}

/// How the refreshing of a registered repository has gone.
#[derive(Clone, Debug)]
pub struct LastRefresh {
    pub repository: Repository,
    /// When the last one that worked was, in seconds since 1970, if that is known.
    pub succeeded_at: Option<i64>,
    /// Why the latest one failed, if it did.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    Queued,
    Running,
    /// The repository can be asked.
    Done,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    /// Registers its repository under the job's name.
    Index,
    /// Updates a repository, if it is still registered.
    Refresh,
    /// A refresh that nobody waits for. It comes last, is not listed and takes no place in the queue.
    Scheduled,
}

impl JobKind {
    pub(crate) const ALL: [Self; 3] = [Self::Index, Self::Refresh, Self::Scheduled];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Refresh => "refresh",
            Self::Scheduled => "scheduled",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct JobProgress {
    pub phase: &'static str,
    pub done: u64,
    pub total: u64,
    pub message: String,
}

/// What a job is to do.
#[derive(Clone, Debug)]
pub struct Order {
    pub id: String,
    pub kind: JobKind,
    pub repository: Repository,
}

impl Store {
    /// Queues a job and returns it. If the same job is already waiting, that one is returned instead.
    ///
    /// A job with a `worker` is reserved for that worker while it lives. `None` means that the queue is
    /// full: `most` jobs are waiting.
    pub async fn enqueue(
        &self,
        order: &Order,
        worker: Option<&str>,
        most: u32,
    ) -> Result<Option<Job>, Error> {
        let Order { id, kind, repository } = order;
        let of_order = |sql: &str| repository.bind_identity(self.sql(sql)).text(kind.as_str());
        if worker.is_none() {
            let same = of_order(&format!(
                "SELECT {COLUMNS} FROM jobs WHERE state = 'queued'
                 AND name = $1 AND host = $2 AND identity = $3 AND location = $4 AND kind = $5"
            ));
            if let Some(job) = self.read_jobs(vec![same]).await?.pop() {
                return Ok(Some(job));
            }
        }
        // The folders of a host that is gone must not fill the queue for good.
        let insert = of_order(&format!(
            "INSERT INTO jobs (name, host, identity, location, kind, id, worker, state, submitted_at)
             SELECT $1, $2, $3, $4, $5, $6, $7, 'queued', {{now}} WHERE $5 = 'scheduled' OR $8 >
                 (SELECT count(*) FROM jobs WHERE state = 'queued' AND kind <> 'scheduled' AND host IN ('', $2))
             RETURNING {COLUMNS}"
        ));
        let insert = insert.texts(&[id, worker.unwrap_or_default()]).number(most);
        Ok(self.read_jobs(self.one_at_a_time("queue").into_iter().chain([insert]).collect()).await?.pop())
    }

    pub async fn job(&self, id: &str) -> Result<Option<Job>, Error> {
        let select = self.sql(&format!("SELECT {COLUMNS} FROM jobs WHERE id = $1")).text(id);
        Ok(self.read_jobs(vec![select]).await?.pop())
    }

    /// Ends a job unless it is over. Its worker stops when it next reports.
    pub async fn cancel_job(&self, id: &str) -> Result<(), Error> {
        let update = self.sql(
            "UPDATE jobs SET state = 'failed', phase = '', message = '', error = $2
             WHERE id = $1 AND state IN ('queued', 'running')",
        );
        self.run(update.texts(&[id, CANCELLED])).await.map(drop)
    }

    /// Of every registered repository.
    pub async fn last_refreshes(&self) -> Result<Vec<LastRefresh>, Error> {
        let its_jobs =
            "FROM jobs WHERE jobs.host = repositories.host AND jobs.identity = repositories.identity";
        let select = self.sql(&format!(
            "SELECT name, host, identity, location, checked_at,
                 coalesce((SELECT max(submitted_at) {its_jobs}), 0),
                 coalesce((SELECT max(submitted_at) {its_jobs} AND state = 'done'), 0),
                 coalesce((SELECT error {its_jobs} AND state IN ('done', 'failed') AND error <> $1
                           ORDER BY sequence DESC LIMIT 1), '')
             FROM repositories"
        ));
        let rows: Vec<(_, _, _, _, i64, i64, i64, String)> = self.rows(select.text(CANCELLED)).await?;
        let read =
            rows.into_iter().map(|(name, host, identity, location, checked, submitted, done, error)| {
                let repository = Repository::at((name, host, identity, location));
                // A repository counts as checked when a refresh is scheduled, and again when indexing succeeds.
                if checked > submitted {
                    return LastRefresh { repository, succeeded_at: Some(checked), error: None };
                }
                let error = Some(error).filter(|error| !error.is_empty());
                LastRefresh { repository, succeeded_at: (done > 0).then_some(done), error }
            });
        Ok(read.collect())
    }

    /// The latest first.
    pub async fn recent_jobs(&self) -> Result<Vec<Job>, Error> {
        let select =
            format!("SELECT {COLUMNS} FROM jobs WHERE kind <> 'scheduled' ORDER BY sequence DESC LIMIT $1");
        self.read_jobs(vec![self.sql(&select).number(LISTED)]).await
    }

    /// What unfinished jobs are going to register.
    pub async fn expected_repositories(&self) -> Result<Vec<Repository>, Error> {
        let select = self.sql(
            "SELECT name, host, identity, location FROM jobs
             WHERE state IN ('queued', 'running') AND kind = 'index' ORDER BY sequence DESC",
        );
        Ok(self.rows(select).await?.into_iter().map(Repository::at).collect())
    }

    /// Deletes the jobs that are a week old, and the scheduled ones that are over. Of a registered repository,
    /// the last that worked and the last that failed are kept.
    pub async fn delete_old_jobs(&self) -> Result<(), Error> {
        let delete = self.sql(
            "DELETE FROM jobs WHERE state <> 'running'
             AND ({now} - submitted_at > $1 OR (kind = 'scheduled' AND state <> 'queued'))
             AND sequence NOT IN (SELECT max(sequence) FROM jobs JOIN repositories USING (host, identity)
                                  WHERE state IN ('done', 'failed') GROUP BY host, identity, state)",
        );
        self.run(delete.number(KEPT_SECONDS)).await.map(drop)
    }

    async fn read_jobs(&self, statements: Vec<Statement>) -> Result<Vec<Job>, Error> {
        self.atomically(statements).await?.iter().map(|row| Ok(read(row)?)).collect()
    }
}

fn read(row: &sqlx::any::AnyRow) -> sqlx::Result<Job> {
    use sqlx::Row;
    let text = |column: &str| row.try_get::<String, _>(column);
    let count = |column: &str| row.try_get(column).map(i64::unsigned_abs);
    let state = match text("state")?.as_str() {
        "queued" => JobState::Queued,
        "running" => JobState::Running,
        "done" => JobState::Done,
        _ => JobState::Failed,
    };
    Ok(Job {
        id: text("id")?,
        repo_name: text("name")?,
        location: text("location")?,
        state,
        phase: text("phase")?,
        done: count("done")?,
        total: count("total")?,
        message: text("message")?,
        error: Some(text("error")?).filter(|error| !error.is_empty()),
        files: count("files")?,
        chunks: count("chunks")?,
    })
}
