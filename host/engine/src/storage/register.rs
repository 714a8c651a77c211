//! Reads the register of repositories, and keeps a copy of it for when PostgreSQL is down.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use inquest_pipeline::spelling::suggest;
use inquest_store::Repository;
use xxhash_rust::xxh3::xxh3_64;

use crate::storage::fault;
use crate::{Engine, Fault};

pub(crate) struct Register {
    /// By name.
    pub repositories: Vec<Repository>,
    /// Why this is only the copy, which may be behind.
    pub outage: Option<inquest_store::Error>,
}

impl Register {
    pub fn named(self, name: &str) -> Result<Repository> {
        let found = self.repositories.iter().find(|repository| repository.name == name).cloned();
        found.ok_or_else(|| match self.outage {
            Some(outage) => fault(outage),
            None => {
                let others = suggest(name, self.repositories.iter().map(|known| known.name.as_str()));
                let others = if self.repositories.is_empty() { String::new() } else { format!(". {others}") };
                Fault::NotFound(format!("no repository is called `{name}`; index it first{others}")).into()
            }
        })
    }

    pub fn entry_of(&self, repository: &Repository) -> Option<&Repository> {
        self.repositories.iter().find(|known| known.is(repository))
    }
}

impl Engine {
    pub(crate) async fn read_register(&self) -> Result<Register> {
        match (self.0.store.repositories().await, self.register_copy()) {
            (Ok(repositories), copy) => {
                if let Some(copy) = copy {
                    // Without the copy, only an outage is worse.
                    keep(copy, &repositories).ok();
                }
                Ok(Register { repositories, outage: None })
            }
            (Err(outage), Some(copy)) if outage.is_outage() => {
                let repositories = serde_json::from_slice(&fs::read(copy).unwrap_or_default());
                Ok(Register { repositories: repositories.unwrap_or_default(), outage: Some(outage) })
            }
            (Err(error), _) => Err(fault(error)),
        }
    }

    fn register_copy(&self) -> Option<PathBuf> {
        let address = self.0.store.address();
        let name = || format!("register-{:016x}.json", xxh3_64(address.to_string().as_bytes()));
        address.is_postgres().then(|| self.settings().home.join(name()))
    }
}

fn keep(copy: PathBuf, repositories: &[Repository]) -> Result<()> {
    let bytes = serde_json::to_vec(repositories)?;
    if fs::read(&copy).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    let draft = copy.with_extension(uuid::Uuid::new_v4().to_string());
    let kept = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, copy));
    Ok(kept.inspect_err(|_| drop(fs::remove_file(&draft)))?)
}
