//! Hands jobs to workers, and takes them back from those that have died.
//!
//! A worker is alive for as long as it holds the lock of its name.

use crate::repositories::OR_RENAME;
use crate::statement::Statement;
use crate::{Error, JobKind, JobProgress, Order, Repository, Store};

/// A job fails once this many workers have died while running it, since it may be what kills them.
const MOST_DEAD_WORKERS: u32 = 5;

/// Every change that a worker makes holds only while the job is still its own.
const STILL_OURS: &str = "id = $1 AND worker = $2 AND state = 'running'";
const NO_PROGRESS: &str = "phase = '', done = 0, total = 0, message = ''";

/// A job that a worker has taken.
pub struct Claim {
    pub order: Order,
    store: Store,
    worker: String,
}

impl Store {
    /// Takes the oldest job that `host` can do, and whose repository no other job is working on.
    pub async fn claim(&self, host: &str, worker: &str) -> Result<Option<Claim>, Error> {
        self.claim_from(["", host], worker).await
    }

    /// The same, of the jobs that fetch nothing.
    pub async fn claim_folder(&self, host: &str, worker: &str) -> Result<Option<Claim>, Error> {
        self.claim_from([host, host], worker).await
    }

    async fn claim_from(&self, hosts: [&str; 2], worker: &str) -> Result<Option<Claim>, Error> {
        let update = self.sql(
            "UPDATE jobs SET state = 'running', worker = $2 WHERE sequence = (
                 SELECT sequence FROM jobs AS waiting
                 WHERE state = 'queued' AND host IN ($1, $3) AND worker IN ('', $2)
                 AND NOT EXISTS (SELECT 1 FROM jobs WHERE state = 'running'
                                 AND host = waiting.host AND identity = waiting.identity)
                 ORDER BY kind = 'scheduled', sequence LIMIT 1 {skip_locked})
             RETURNING id, kind, name, host, identity, location",
        );
        let mut taken: Vec<(String, String, _, _, _, _)> =
            match self.rows(update.texts(&[hosts[0], worker, hosts[1]])).await {
                // Another worker took a job of the same repository at the same moment.
                Err(Error::Taken(_)) => Vec::new(),
                taken => taken?,
            };
        Ok(taken.pop().map(|(id, kind, name, host, identity, location)| {
            let kind =
                JobKind::ALL.into_iter().find(|known| known.as_str() == kind).unwrap_or(JobKind::Refresh);
            let order = Order { id, kind, repository: Repository::at((name, host, identity, location)) };
            Claim { order, store: self.clone(), worker: worker.to_owned() }
        }))
    }

    /// Puts back the jobs that a worker was running when it stopped of its own accord.
    pub async fn release_jobs(&self, worker: &str) -> Result<(), Error> {
        let update = format!(
            "UPDATE jobs SET state = 'queued', {NO_PROGRESS} WHERE worker = $1 AND state = 'running'"
        );
        self.run(self.sql(&update).text(worker)).await.map(drop)
    }

    /// Lets any worker take the jobs of those that have died.
    pub async fn recover_jobs(&self) -> Result<(), Error> {
        let unfinished = "state IN ('queued', 'running')";
        let select =
            self.sql(&format!("SELECT DISTINCT worker FROM jobs WHERE {unfinished} AND worker <> ''"));
        for (worker,) in self.rows::<(String,)>(select).await? {
            if self.is_locked(&worker).await? {
                continue;
            }
            let give_up = self.sql(&format!(
                "UPDATE jobs SET state = 'failed', error = $2, {NO_PROGRESS}
                 WHERE worker = $1 AND state = 'running' AND losses + 1 >= $3"
            ));
            let why = format!(
                "{MOST_DEAD_WORKERS} hosts died while they ran this job; check their memory and logs, then submit it again"
            );
            let requeue = self.sql(&format!(
                "UPDATE jobs SET state = 'queued', worker = '', {NO_PROGRESS},
                 losses = losses + CASE state WHEN 'running' THEN 1 ELSE 0 END WHERE worker = $1 AND {unfinished}"
            ));
            self.atomically(vec![
                give_up.texts(&[&worker, &why]).number(MOST_DEAD_WORKERS),
                requeue.text(&worker),
            ])
            .await?;
        }
        Ok(())
    }
}

impl Claim {
    /// False if the job is no longer this worker's.
    pub async fn report(&self, progress: &JobProgress) -> Result<bool, Error> {
        let update = self.update("phase = $3, message = $4, done = $5, total = $6");
        let update = update.texts(&[progress.phase, &progress.message]);
        self.store.run(update.number(progress.done).number(progress.total)).await
    }

    /// Records what was indexed and ends the job, in one step. False if the job is no longer this
    /// worker's, and [`Error::Taken`] if another repository has taken its name.
    pub async fn finish(&self, indexed: &Repository) -> Result<bool, Error> {
        let record = match self.order.kind {
            JobKind::Index => format!(
                "INSERT INTO repositories (name, host, identity, location, commit_hash, files, chunks, checked_at)
                 SELECT name, host, identity, location, $3, $4, $5, {{now}} FROM jobs WHERE {STILL_OURS} {OR_RENAME}"
            ),
            JobKind::Refresh | JobKind::Scheduled => format!(
                "UPDATE repositories SET commit_hash = $3, files = $4, chunks = $5, checked_at = {{now}}
                 WHERE (host, identity) IN (SELECT host, identity FROM jobs WHERE {STILL_OURS})"
            ),
        };
        // Locks the job's row, so that nothing takes the job away between the next two.
        let hold = self.update("message = ''");
        let done = self.update("state = 'done', phase = '', files = $3, chunks = $4");
        let statements = vec![
            hold,
            indexed.bind_index_state(self.sql(&record)),
            done.number(indexed.files).number(indexed.chunks),
        ];
        Ok(!self.store.atomically(statements).await?.is_empty())
    }

    pub async fn fail(&self, error: &str) -> Result<(), Error> {
        let update = self.update(&format!("state = 'failed', error = $3, {NO_PROGRESS}"));
        self.store.run(update.text(error)).await.map(drop)
    }

    fn update(&self, changes: &str) -> Statement {
        self.sql(&format!("UPDATE jobs SET {changes} WHERE {STILL_OURS} RETURNING id"))
    }

    fn sql(&self, sql: &str) -> Statement {
        self.store.sql(sql).texts(&[&self.order.id, &self.worker])
    }
}
