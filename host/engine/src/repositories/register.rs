//! The database's list of repositories, with a copy of it for when PostgreSQL is down.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use inquest_corpus::Fault;
use inquest_corpus::Origin;
use inquest_pipeline::spelling::suggest;
use inquest_store::Repository;
use xxhash_rust::xxh3::xxh3_64;

use super::target::Target;
use crate::database::{Database, store_error};
use crate::threads::locked;

/// How long a server's requests go by the register as it was last read.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

pub(crate) struct Register {
    pub database: Database,
    /// `None` for SQLite, which is never down.
    copy: Option<PathBuf>,
    /// With the time at which that reading began.
    last_read: Mutex<Option<(Instant, Arc<Entries>)>>,
}

#[derive(Clone)]
pub(crate) struct Entries {
    /// Sorted by name.
    pub repositories: Vec<Repository>,
    /// Why this is only the copy, which may be behind.
    pub outage: Option<inquest_store::Error>,
}

impl Entries {
    pub fn named(&self, name: &str) -> Result<Repository> {
        if let Some(found) = self.repositories.iter().find(|repository| repository.name == name) {
            return Ok(found.clone());
        }
        if let Some(outage) = &self.outage {
            return Err(store_error(outage.clone()));
        }
        let mut message = format!("no repository is called `{name}`; index it first");
        if !self.repositories.is_empty() {
            message +=
                &format!(". {}", suggest(name, self.repositories.iter().map(|known| known.name.as_str())));
        }
        Err(Fault::not_found(message).into())
    }

    pub fn entry_of(&self, repository: &Repository) -> Option<&Repository> {
        self.repositories.iter().find(|known| known.is(repository))
    }
}

impl Register {
    pub fn new(database: Database, home: &Path) -> Self {
        let address = database.store.address();
        let copy_name = format!("register-{:016x}.json", xxh3_64(address.to_string().as_bytes()));
        let copy = address.is_postgres().then(|| home.join(copy_name));
        Self { database, copy, last_read: Mutex::default() }
    }

    pub async fn read(&self) -> Result<Entries> {
        let started = Instant::now();
        let entries = match (self.database.store.repositories().await, &self.copy) {
            (Ok(repositories), copy) => {
                if let Some(copy) = copy {
                    // A copy that cannot be written is missed only during an outage.
                    write_copy(copy, &repositories).ok();
                }
                Entries { repositories, outage: None }
            }
            (Err(outage), Some(copy)) if outage.is_outage() => {
                let repositories = serde_json::from_slice(&fs::read(copy).unwrap_or_default());
                Entries { repositories: repositories.unwrap_or_default(), outage: Some(outage) }
            }
            (Err(error), _) => return Err(store_error(error)),
        };
        let mut last_read = locked(&self.last_read);
        if last_read.as_ref().is_none_or(|(earlier, _)| *earlier <= started) {
            *last_read = Some((started, Arc::new(entries.clone())));
        }
        Ok(entries)
    }

    /// As it was at most a second ago, with every change that this process has made.
    pub async fn recent(&self) -> Result<Arc<Entries>> {
        let last_read = locked(&self.last_read).clone();
        match last_read {
            Some((started, entries)) if started.elapsed() < TRUSTED_FOR => Ok(entries),
            _ => Ok(Arc::new(self.read().await?)),
        }
    }

    /// Works out which repository `spec` means. From the network it is a registered name, and may be left out if
    /// there is only one. Otherwise it is a name, a path or a git URL, or else the current folder's repository.
    pub async fn identify(&self, spec: Option<&str>, origin: Origin) -> Result<Target> {
        if origin == Origin::Network {
            return Target::registered(self.by_name(spec).await?);
        }
        let entries = self.read().await?;
        match (spec, Target::identify(spec, &entries.repositories, &self.database.host)) {
            // The name may be one that this host has not seen yet.
            (Some(name), Err(_)) if entries.outage.is_some() && !name.contains('/') => {
                Target::registered(entries.named(name)?)
            }
            (_, target) => target,
        }
    }

    async fn by_name(&self, name: Option<&str>) -> Result<Repository> {
        let Some(name) = name else {
            return match self.read().await?.repositories.as_slice() {
                [only] => Ok(only.clone()),
                _ => Err(Fault::invalid(
                    "name a repository: give `repo_name` or, over MCP, give `repo`, with a name from list_repositories",
                )
                .into()),
            };
        };
        match self.recent().await?.named(name) {
            // Another process may have just added it.
            Err(_) => self.read().await?.named(name),
            found => found,
        }
    }

    /// Registers what was indexed of `target`, under `name` or else under one of its own.
    pub async fn add(&self, target: &Target, indexed: &mut Repository, name: Option<&str>) -> Result<()> {
        let store = &self.database.store;
        loop {
            indexed.name = target.choose_name(name, &store.repositories().await.map_err(store_error)?)?;
            // It fails if another process has taken the name since.
            if store.register(indexed).await.map_err(store_error)? {
                return self.read().await.map(drop);
            }
        }
    }

    pub async fn remove(&self, repository: &Repository) -> Result<()> {
        self.database.store.unregister(repository).await.map_err(store_error)?;
        self.read().await.map(drop)
    }

    /// Refuses a folder that is on another host.
    pub fn ensure_within_reach(&self, repository: &Repository) -> Result<(), Fault> {
        let Repository { name, host, is_remote, .. } = repository;
        if *is_remote || *host == self.database.host {
            return Ok(());
        }
        Err(Fault::unavailable(format!(
            "`{name}` is a folder on the host {host}; ask that host, or add the repository by its URL so \
             that every host has it"
        )))
    }
}

fn write_copy(copy: &Path, repositories: &[Repository]) -> Result<()> {
    let bytes = serde_json::to_vec(repositories)?;
    if fs::read(copy).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    let draft = copy.with_extension(uuid::Uuid::new_v4().to_string());
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, copy));
    Ok(written.inspect_err(|_| drop(fs::remove_file(&draft)))?)
}
