//! Works out which repository a name, a path or a URL means, and keeps the register of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use inquest_history::{Remote, work_tree_root};
use inquest_index::{Snapshot, Summary};
use inquest_pipeline::spelling::suggest;
use inquest_store::Repository;
use serde::Serialize;

use crate::{Engine, blocking};

/// A repository that has been identified, and may not have been indexed yet.
pub(crate) struct Target {
    pub repository: Repository,
    pub registered: bool,
    /// Holds the credentials of a URL that was given with some, which are never stored.
    pub remote: Option<Remote>,
    /// Other names that it could go by, if its own is taken.
    pub other_names: Vec<String>,
    pub note: Option<String>,
}

/// What `repos` shows.
#[derive(Serialize)]
pub struct Status {
    pub name: String,
    pub location: String,
    #[serde(flatten)]
    pub summary: Summary,
    /// The share of its chunks that have a vector.
    pub vector_coverage: f32,
    /// Why its index cannot be read.
    pub problem: Option<String>,
}

impl Engine {
    /// `spec` is a name, a path or a git URL. Without one, it is the repository around the current folder.
    pub(crate) async fn identify(&self, spec: Option<&str>) -> Result<Target> {
        let known = self.0.store.repositories().await?;
        let mut target = match spec {
            None => local(&current_repository(&known)?)?,
            Some(spec) => match known.iter().find(|repository| repository.name == spec) {
                Some(repository) => return by_name(repository),
                None if Path::new(spec).exists() => local(Path::new(spec))?,
                None if Remote::looks_like(spec) => remote(Remote::parse(spec)?),
                None if spec.contains('/') || known.is_empty() => {
                    bail!(
                        "there is no folder `{spec}`; give a folder, a git URL or a name from `inquest repos`"
                    )
                }
                None => bail!(
                    "`{spec}` is no folder, git URL or indexed repository. {}",
                    suggest(spec, names(&known))
                ),
            },
        };
        if let Some(repository) = known.into_iter().find(|known| known.identity == target.repository.identity)
        {
            target.repository.name = repository.name;
            target.registered = true;
        }
        Ok(target)
    }

    /// Registers it under `name`, or else under the first of its possible names that is free.
    pub(crate) async fn register(&self, target: &mut Target, name: Option<&str>) -> Result<()> {
        let own = target.repository.name.clone();
        let numbered = (2..1000).map(|number| format!("{own}-{number}"));
        let names: Vec<String> = match name {
            Some(name) => vec![name.to_owned()],
            None => std::iter::once(own.clone()).chain(target.other_names.clone()).chain(numbered).collect(),
        };
        for name in names {
            target.repository.name = name;
            if self.0.store.register(&target.repository).await? {
                return Ok(());
            }
        }
        bail!(name_taken(&target.repository.name))
    }

    /// Refuses a name before any work is done under it.
    pub(crate) async fn check_name(&self, target: &Target, name: &str) -> Result<()> {
        let odd =
            name.contains(|c: char| c == '/' || c.is_control()) || name.trim_matches(['.', ' ']).is_empty();
        ensure!(
            !odd && name.len() <= 100,
            "{name:?} cannot be a repository's name; use up to 100 characters and no `/`"
        );
        let known = self.0.store.repositories().await?;
        ensure!(
            known.iter().all(|other| other.name != name || other.identity == target.repository.identity),
            name_taken(name)
        );
        Ok(())
    }

    /// Where everything made from a repository is kept.
    pub(crate) fn data_dir(&self, repository: &Repository) -> PathBuf {
        let key = xxhash_rust::xxh3::xxh3_64(repository.identity.as_bytes());
        self.settings().home.join("repos").join(format!("{key:016x}"))
    }

    pub async fn repositories(&self) -> Result<Vec<Status>> {
        let (engine, known) = (self.clone(), self.0.store.repositories().await?);
        blocking(move || Ok(known.into_iter().map(|repository| engine.status_of(repository)).collect())).await
    }

    pub async fn repository(&self, spec: Option<&str>) -> Result<Status> {
        let (engine, repository) = (self.clone(), self.indexed(spec).await?);
        blocking(move || Ok(engine.status_of(repository))).await
    }

    /// Deletes its index, its vectors and its clone. A folder of the user's is never touched.
    pub async fn remove_repository(&self, spec: &str) -> Result<Repository> {
        let repository = self.indexed(Some(spec)).await?;
        let dir = self.data_dir(&repository);
        if dir.exists() {
            std::fs::remove_dir_all(&dir).with_context(|| format!("cannot delete {}", dir.display()))?;
        }
        self.0.store.unregister(&repository.identity).await?;
        self.0.warm.forget(&repository.name);
        Ok(repository)
    }

    pub(crate) async fn indexed(&self, spec: Option<&str>) -> Result<Repository> {
        let Target { repository, registered, .. } = self.identify(spec).await?;
        ensure!(registered, "{} has not been indexed; run `inquest index` on it first", repository.location);
        Ok(repository)
    }

    fn status_of(&self, repository: Repository) -> Status {
        let dir = self.data_dir(&repository);
        let read = || -> Result<(Summary, f32)> {
            let snapshot =
                Snapshot::open(&dir.join("index"))?.context("it has no index; run `inquest index` on it")?;
            Ok((snapshot.summary(), crate::vectors::coverage(&dir, &snapshot)))
        };
        let ((summary, vector_coverage), problem) = match read() {
            Ok(found) => (found, None),
            Err(error) => (Default::default(), Some(format!("{error:#}"))),
        };
        Status { name: repository.name, location: repository.location, summary, vector_coverage, problem }
    }
}

fn names(known: &[Repository]) -> impl Iterator<Item = &str> {
    known.iter().map(|repository| repository.name.as_str())
}

fn name_taken(name: &str) -> String {
    format!(
        "another repository is called `{name}`; choose another name, or run `inquest repos remove {name}` first"
    )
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

fn by_name(repository: &Repository) -> Result<Target> {
    let Repository { name, location, is_remote, .. } = repository;
    let shadowed = Path::new(name).canonicalize().is_ok_and(|dir| dir.is_dir() && dir != Path::new(location));
    Ok(Target {
        remote: is_remote.then(|| Remote::parse(location)).transpose()?,
        note: shadowed
            .then(|| format!("`{name}` is the repository at {location}; write ./{name} for the folder here")),
        repository: repository.clone(),
        registered: true,
        other_names: Vec::new(),
    })
}

fn local(path: &Path) -> Result<Target> {
    let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(root.is_dir(), "{} is a file; give the folder of its repository", root.display());
    let location = root
        .to_str()
        .with_context(|| format!("{} is not a UTF-8 path; rename it", root.display()))?
        .to_owned();
    let mut parts = location.rsplit('/').filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or("root").to_owned();
    let other_names = parts.next().map(|parent| format!("{parent}-{name}")).into_iter().collect();
    let repository = Repository { name, identity: location.clone(), location, is_remote: false };
    Ok(Target { repository, registered: false, remote: None, other_names, note: None })
}

fn remote(remote: Remote) -> Target {
    let name = remote.name().to_owned();
    let other_names = remote.owner().map(|owner| format!("{owner}-{name}")).into_iter().collect();
    let repository = Repository {
        name,
        identity: format!("git:{}", remote.identity()),
        location: remote.location(),
        is_remote: true,
    };
    Target { repository, registered: false, remote: Some(remote), other_names, note: None }
}
