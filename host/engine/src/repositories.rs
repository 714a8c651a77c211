//! Registers, lists and removes repositories.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use inquest_index::{Snapshot, Summary};
use inquest_store::Repository;
use serde::Serialize;

use crate::storage::fault;
use crate::target::Target;
use crate::{Engine, Fault, blocking};

/// How long a removal waits for work on the repository to notice it.
const REMOVAL_WAIT: Duration = Duration::from_secs(10);

/// What `repos` shows.
#[derive(Serialize)]
pub struct Status {
    pub name: String,
    pub location: String,
    pub is_remote: bool,
    /// What a URL is answered from. `None` for a folder, which is answered from as it is.
    pub commit: Option<String>,
    #[serde(flatten)]
    pub summary: Summary,
    /// The share of its chunks that have a vector.
    pub vector_coverage: f32,
    /// Why it cannot be asked on this host.
    pub problem: Option<String>,
}

impl Engine {
    /// Registers what was indexed of `target`, under `name` or else under one of its own.
    pub(crate) async fn register(
        &self,
        target: &Target,
        indexed: &mut Repository,
        name: Option<&str>,
    ) -> Result<()> {
        let store = &self.0.store;
        loop {
            indexed.name = target.choose_name(name, &store.repositories().await.map_err(fault)?)?;
            // Unless another process has taken the name since.
            if store.register(indexed).await.map_err(fault)? {
                return self.read_register().await.map(drop);
            }
        }
    }

    pub(crate) fn ensure_within_reach(&self, repository: &Repository) -> Result<(), Fault> {
        let Repository { name, host, is_remote, .. } = repository;
        if *is_remote || host == self.host() {
            return Ok(());
        }
        Err(Fault::Unavailable(format!(
            "`{name}` is a folder on the host {host}; ask that host, or add the repository by its URL so \
             that every host has it"
        )))
    }

    /// Where everything made from a repository is kept.
    pub(crate) fn data_dir(&self, repository: &Repository) -> PathBuf {
        let key = xxhash_rust::xxh3::xxh3_64(repository.identity.as_bytes());
        self.settings().home.join("repos").join(format!("{key:016x}"))
    }

    pub async fn repositories(&self) -> Result<Vec<Status>> {
        let register = self.read_register().await?;
        let (engine, known) = (self.clone(), register.repositories);
        if let Some(outage) = register.outage.filter(|_| known.is_empty()) {
            return Err(fault(outage));
        }
        blocking(move || Ok(known.into_iter().map(|repository| engine.status_of(repository)).collect())).await
    }

    pub async fn repository(&self, spec: Option<&str>) -> Result<Status> {
        let (engine, repository) = (self.clone(), self.indexed(spec).await?);
        blocking(move || Ok(engine.status_of(repository))).await
    }

    /// Deletes its index, its vectors and its clone. A folder of the user's is never touched.
    pub async fn remove_repository(&self, spec: &str) -> Result<Repository> {
        self.remove(self.indexed(Some(spec)).await?).await
    }

    /// The same, for a name from the register and nothing else.
    pub async fn remove_registered(&self, name: &str) -> Result<Repository> {
        self.remove(self.read_register().await?.named(name)?).await
    }

    async fn remove(&self, repository: Repository) -> Result<Repository> {
        self.0.store.unregister(&repository).await.map_err(fault)?;
        self.0.warm.forget(&repository.name);
        self.0.pins.release(&repository.name);
        self.read_register().await?;
        // This host may have a folder of its own at the path of another's.
        if self.ensure_within_reach(&repository).is_ok() {
            let _lock = tokio::time::timeout(REMOVAL_WAIT, self.lock_files(&repository)).await;
            self.delete_files(&repository).await?;
        }
        Ok(repository)
    }

    pub(crate) async fn delete_files(&self, repository: &Repository) -> Result<()> {
        self.0.jobs.stop_vectors_of(repository);
        let dir = self.data_dir(repository);
        blocking(move || {
            // A writer that has just been stopped may add a last file.
            let deleted = std::fs::remove_dir_all(&dir).or_else(|_| std::fs::remove_dir_all(&dir));
            let deleted = deleted.or_else(|error| if dir.exists() { Err(error) } else { Ok(()) });
            deleted.with_context(|| format!("cannot delete {}; delete it yourself", dir.display()))
        })
        .await
    }

    pub(crate) async fn indexed(&self, spec: Option<&str>) -> Result<Repository> {
        let Target { repository, registered, .. } = self.identify(spec).await?;
        ensure!(registered, "{} has not been indexed; run `inquest index` on it first", repository.location);
        Ok(repository)
    }

    fn status_of(&self, repository: Repository) -> Status {
        let dir = self.data_dir(&repository);
        let read = || -> Result<(Summary, f32)> {
            self.ensure_within_reach(&repository)?;
            match Snapshot::open(&dir.join("index"))? {
                Some(snapshot) => Ok((snapshot.summary(), crate::vectors::coverage(&dir, &snapshot))),
                // The first question fetches it.
                None if repository.is_remote => {
                    let (files, chunks) = (repository.files as usize, repository.chunks as usize);
                    Ok((Summary { files, chunks, ..Summary::default() }, 0.0))
                }
                None => bail!("it has no index; run `inquest index` on it"),
            }
        };
        let ((summary, vector_coverage), problem) = match read() {
            Ok(found) => (found, None),
            Err(error) => (Default::default(), Some(format!("{error:#}"))),
        };
        let Repository { name, location, is_remote, commit, .. } = repository;
        Status { name, location, is_remote, commit, summary, vector_coverage, problem }
    }
}
