//! Works out which repository a name, a path or a URL means, and keeps the register of them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use inquest_history::{Remote, work_tree_root};
use inquest_index::{Snapshot, Summary};
use inquest_pipeline::spelling::suggest;
use inquest_store::Repository;
use serde::Serialize;

use crate::storage::fault;
use crate::{Engine, Fault, blocking};

/// How long a removal waits for work on the repository to notice it.
const REMOVAL_WAIT: Duration = Duration::from_secs(10);

/// A repository that has been identified, and may not have been indexed yet.
#[derive(Clone)]
pub(crate) struct Target {
    pub repository: Repository,
    pub registered: bool,
    /// Holds the credentials of a URL that was given with some, which are never stored.
    pub remote: Option<Remote>,
    /// Other names that it could go by, if its own is taken.
    pub other_names: Vec<String>,
    pub note: Option<String>,
}

impl Target {
    /// Takes on what the register says of it, if it is there.
    pub fn among(mut self, known: &[Repository]) -> Self {
        if let Some(entry) = known.iter().find(|known| known.is(&self.repository)) {
            self.repository = Repository { location: self.repository.location, ..entry.clone() };
            self.registered = true;
        }
        self
    }

    /// `wanted`, or else the first of its possible names that none of `known` has.
    pub fn choose_name(&self, wanted: Option<&str>, known: &[Repository]) -> Result<String, Fault> {
        let is_free =
            |name: &String| known.iter().all(|other| other.name != *name || other.is(&self.repository));
        let own = &self.repository.name;
        let Some(name) = wanted else {
            let numbered = (2..1000).map(|number| format!("{own}-{number}"));
            let mut names = [own.clone()].into_iter().chain(self.other_names.clone()).chain(numbered);
            return names.find(is_free).ok_or_else(|| name_taken(own));
        };
        let odd =
            name.contains(|c: char| c == '/' || c.is_control()) || name.trim_matches(['.', ' ']).is_empty();
        if odd || name.len() > 100 {
            let advice = "use up to 100 characters and no `/`";
            return Err(Fault::Invalid(format!("{name:?} cannot be a repository's name; {advice}")));
        }
        Some(name.to_owned()).filter(is_free).ok_or_else(|| name_taken(name))
    }
}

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
    /// `spec` is a name, a path or a git URL. Without one, it is the repository around the current folder.
    pub(crate) async fn identify(&self, spec: Option<&str>) -> Result<Target> {
        let register = self.read_register().await?;
        let known = &register.repositories;
        let target = match spec {
            None => local(&current_repository(known)?, self.host())?,
            Some(spec) => match known.iter().find(|repository| repository.name == spec) {
                Some(repository) => {
                    return Ok(Target { note: shadowing(repository), ..by_name(repository.clone())? });
                }
                None if Path::new(spec).exists() => local(Path::new(spec), self.host())?,
                None if Remote::looks_like(spec) => remote(Remote::parse(spec)?),
                None if register.outage.is_some() && !spec.contains('/') => {
                    return by_name(register.named(spec)?);
                }
                None if spec.contains('/') || known.is_empty() => {
                    bail!(
                        "there is no folder `{spec}`; give a folder, a git URL or a name from `inquest repos`"
                    )
                }
                None => bail!(
                    "`{spec}` is no folder, git URL or indexed repository. {}",
                    suggest(spec, names(known))
                ),
            },
        };
        Ok(target.among(known))
    }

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

fn names(known: &[Repository]) -> impl Iterator<Item = &str> {
    known.iter().map(|repository| repository.name.as_str())
}

pub(crate) fn name_taken(name: &str) -> Fault {
    Fault::Conflict(format!(
        "another repository is called `{name}`; choose another name, or run `inquest repos remove {name}` first"
    ))
}

/// The git work tree around the current folder, or an indexed folder around it, or the folder itself.
fn current_repository(known: &[Repository]) -> Result<PathBuf> {
    let here = std::env::current_dir()
        .and_then(|dir| dir.canonicalize())
        .context("cannot read the current folder")?;
    let is_indexed =
        |dir: &&Path| known.iter().any(|known| !known.is_remote && Path::new(&known.location) == *dir);
    let too_wide =
        |dir: &Path| dir.parent().is_none() || std::env::home_dir().is_some_and(|home| home == dir);
    // A home folder that is a git repository holds dotfiles, and is not the project below it.
    let root = work_tree_root(&here).filter(|root| !too_wide(root));
    let root = root.or_else(|| here.ancestors().find(is_indexed).map(Path::to_owned)).unwrap_or(here);
    ensure!(
        !too_wide(&root),
        "{} is no repository; change into one, or name one with --repo",
        root.display()
    );
    Ok(root)
}

pub(crate) fn by_name(repository: Repository) -> Result<Target> {
    let remote = repository.is_remote.then(|| Remote::parse(&repository.location)).transpose()?;
    Ok(Target { repository, registered: true, remote, other_names: Vec::new(), note: None })
}

/// A warning, if the current folder has another one of the repository's name.
fn shadowing(Repository { name, location, .. }: &Repository) -> Option<String> {
    let shadowed = Path::new(name).canonicalize().is_ok_and(|dir| dir.is_dir() && dir != Path::new(location));
    shadowed.then(|| format!("`{name}` is the repository at {location}; write ./{name} for the folder here"))
}

pub(crate) fn local(path: &Path, host: &str) -> Result<Target> {
    let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(root.is_dir(), "{} is a file; give the folder of its repository", root.display());
    let location = root
        .to_str()
        .with_context(|| format!("{} is not a UTF-8 path; rename it", root.display()))?
        .to_owned();
    let mut parts = location.rsplit('/').filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or("root").to_owned();
    let other_names = parts.next().map(|parent| format!("{parent}-{name}")).into_iter().collect();
    let repository = Repository {
        name,
        host: host.to_owned(),
        identity: location.clone(),
        location,
        ..Repository::default()
    };
    Ok(Target { repository, registered: false, remote: None, other_names, note: None })
}

pub(crate) fn remote(remote: Remote) -> Target {
    let name = remote.name().to_owned();
    let other_names = remote.owner().map(|owner| format!("{owner}-{name}")).into_iter().collect();
    let repository = Repository {
        name,
        identity: format!("git:{}", remote.identity()),
        location: remote.location(),
        is_remote: true,
        ..Repository::default()
    };
    Target { repository, registered: false, remote: Some(remote), other_names, note: None }
}
