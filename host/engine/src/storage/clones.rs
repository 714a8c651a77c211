//! Keeps this host's clone and index of a URL at the commit that the database records.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use inquest_history::Limits;
use inquest_index::Snapshot;
use inquest_store::{FileLock, Repository};
use tokio::time::timeout;

use crate::indexing::{INDEX_WAIT, IfStale, QUESTION_WAIT};
use crate::jobs::held;
use crate::target::Target;
use crate::{Engine, Event, Events, Fault, Opened, blocking};

const LOCK_POLL: Duration = Duration::from_millis(25);
/// A fetch that failed is not tried again for every question.
const AFTER_FAILURE: Duration = Duration::from_secs(15);

impl Engine {
    /// Its holder alone fetches the repository, records a commit for it or deletes its files.
    pub(crate) fn try_lock_files(&self, repository: &Repository) -> Result<Option<FileLock>> {
        Ok(FileLock::try_take(&self.data_dir(repository).with_extension("lock"))?)
    }

    pub(crate) async fn lock_files(&self, repository: &Repository) -> Result<FileLock> {
        loop {
            if let Some(lock) = self.try_lock_files(repository)? {
                return Ok(lock);
            }
            tokio::time::sleep(LOCK_POLL).await;
        }
    }

    /// Fetches and indexes `commit`, or else the latest. The lock comes back once all work on the
    /// files has ended, and stays with that work if this future is dropped.
    pub(crate) async fn fetch(
        &self,
        target: &Target,
        commit: Option<String>,
        limits: Option<Limits>,
        lock: FileLock,
        events: &Events,
    ) -> Result<(Opened, FileLock)> {
        let (engine, target, events) = (self.clone(), target.clone(), events.clone());
        let running = self.0.jobs.running.token();
        blocking(move || {
            let Target { mut repository, remote, .. } = target;
            if let Some(remote) = remote {
                let progress = |line: &str| events(Event::Cloning(line));
                let commit =
                    remote.sync(&engine.root(&repository), commit.as_deref(), limits.as_ref(), &progress)?;
                if engine.indexed_commit(&repository).is_some_and(|indexed| indexed != commit) {
                    engine.stamp(&repository, "")?;
                }
                repository.commit = Some(commit);
            }
            drop(running);
            let stop = limits.as_ref().map(|limits| &*limits.stop);
            // The old index must not pass for that of the new commit, or for a finished `index`.
            let opened = engine.read_files(repository, IfStale::Fail, stop, &events)?;
            if let Some(commit) = &opened.repository.commit {
                engine.stamp(&opened.repository, commit)?;
            }
            Ok((opened, lock))
        })
        .await
    }

    /// Opens a registered URL at its recorded commit. If that takes long or fails and there is an
    /// earlier index, it opens that one and says so. With `limits`, the fetch goes on behind.
    pub(crate) async fn open_clone(
        &self,
        target: &Target,
        limits: Option<Limits>,
        events: &Events,
    ) -> Result<Opened> {
        let earlier = match self.cached(&target.repository).await? {
            Some(opened) if opened.repository == target.repository => return Ok(opened),
            earlier => earlier,
        };
        let patience = if earlier.is_some() { QUESTION_WAIT } else { INDEX_WAIT };
        let started = Instant::now();
        let followed = async {
            let slow = "it is still being fetched and indexed; ask again in a moment";
            let lock = timeout(patience, self.lock_files(&target.repository)).await.ok().context(slow)??;
            let left =
                if limits.is_some() { patience.saturating_sub(started.elapsed()) } else { Duration::MAX };
            let following = tokio::spawn(self.clone().follow(target.clone(), limits, lock, events.clone()));
            timeout(left, following).await.ok().context(slow)??
        };
        let name = &target.repository.name;
        match (followed.await, earlier) {
            (Ok(opened), _) => Ok(opened),
            (Err(error), Some(mut earlier)) => {
                earlier.repository.commit = None;
                earlier.notes.push(format!("the latest changes to {name} may not be included: {error:#}"));
                Ok(earlier)
            }
            (Err(error), None) => {
                Err(Fault::Unavailable(format!("this host has no copy of {name} yet: {error:#}")).into())
            }
        }
    }

    async fn follow(
        self,
        mut target: Target,
        limits: Option<Limits>,
        lock: FileLock,
        events: Events,
    ) -> Result<Opened> {
        // Whoever held the lock may have recorded another commit, or done the work.
        let register = self.read_register().await?;
        target.repository = register.entry_of(&target.repository).context("it has been removed")?.clone();
        let repository = &target.repository;
        if let Some(opened) = self.cached(repository).await?.filter(|opened| opened.repository == *repository)
        {
            return Ok(opened);
        }
        let failures = &self.0.jobs.failed_fetches;
        held(failures).retain(|_, (when, _)| when.elapsed() < AFTER_FAILURE);
        if let Some((_, reason)) = held(failures).get(&repository.identity) {
            anyhow::bail!("{reason}");
        }
        match self.fetch(&target, repository.commit.clone(), limits, lock, &events).await {
            Ok((opened, _)) => {
                self.0.jobs.needs_vectors(&repository.name, Duration::ZERO);
                Ok(Opened { repository: repository.clone(), ..opened })
            }
            Err(error) => {
                held(failures).insert(repository.identity.clone(), (Instant::now(), format!("{error:#}")));
                if let Some(inquest_history::Error::NoSuchCommit { .. }) = error.downcast_ref() {
                    self.schedule_refresh(repository.clone()).await?;
                }
                Err(error)
            }
        }
    }

    /// The index that this host has, under the commit that it is of. It takes no lock and runs no git.
    async fn cached(&self, repository: &Repository) -> Result<Option<Opened>> {
        let (engine, repository) = (self.clone(), repository.clone());
        blocking(move || {
            let before = engine.indexed_commit(&repository);
            // Indexing mends one that is damaged, and refuses one that is too new.
            let snapshot = Snapshot::open(&engine.data_dir(&repository).join("index")).ok().flatten();
            Ok(snapshot.zip(engine.indexed_commit(&repository)).map(|(snapshot, after)| {
                let commit = before.filter(|before| *before == after);
                engine.opened(Repository { commit, ..repository }, snapshot)
            }))
        })
        .await
    }

    /// Empty while the index moves to another commit. `None` if it was made with other settings.
    fn indexed_commit(&self, repository: &Repository) -> Option<String> {
        let stamp = fs::read_to_string(self.stamp_file(repository)).ok()?;
        stamp.strip_suffix(&self.recipe()).map(str::to_owned)
    }

    fn stamp(&self, repository: &Repository, commit: &str) -> Result<()> {
        let file = self.stamp_file(repository);
        let draft = file.with_extension("new");
        let written =
            fs::write(&draft, format!("{commit}{}", self.recipe())).and_then(|()| fs::rename(&draft, &file));
        written.with_context(|| format!("cannot write {}; check the free space there", file.display()))
    }

    fn stamp_file(&self, repository: &Repository) -> PathBuf {
        self.data_dir(repository).join("indexed-commit")
    }

    /// What an index depends on, besides its files.
    fn recipe(&self) -> String {
        format!("\n{} {:?}\n", inquest_runtime::chunker_id(), self.settings().secrets)
    }
}
