//! Works out which repository a name, a path or a URL means, and what to call it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use inquest_corpus::{Fault, FaultKind};
use inquest_git::{Remote, work_tree_root};
use inquest_pipeline::spelling::suggest;
use inquest_store::Repository;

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
    /// `spec` is a name, a path or a git URL. Without one, it is the repository around the current folder.
    pub fn identify(spec: Option<&str>, known: &[Repository], host: &str) -> Result<Self> {
        let Some(spec) = spec else {
            return Ok(Self::folder(&current_repository(known)?, host)?.among(known));
        };
        if let Some(repository) = known.iter().find(|repository| repository.name == spec) {
            return Ok(Self { note: shadowing(repository), ..Self::registered(repository.clone())? });
        }
        if Path::new(spec).exists() {
            return Ok(Self::folder(Path::new(spec), host)?.among(known));
        }
        if Remote::looks_like(spec) {
            return Ok(Self::remote(Remote::parse(spec)?).among(known));
        }
        // A folder that has gone still has its index.
        if let Some(repository) = known.iter().find(|known| known.host == host && known.location == spec) {
            return Self::registered(repository.clone());
        }
        if spec.contains(std::path::is_separator) || known.is_empty() {
            bail!("there is no folder `{spec}`; give a folder, a git URL or a name from `inquest repos`");
        }
        let names = known.iter().map(|repository| repository.name.as_str());
        bail!("`{spec}` is no folder, git URL or indexed repository. {}", suggest(spec, names))
    }

    pub fn registered(repository: Repository) -> Result<Target> {
        let remote = repository.is_remote.then(|| Remote::parse(&repository.location)).transpose()?;
        Ok(Target { repository, registered: true, remote, other_names: Vec::new(), note: None })
    }

    pub fn folder(path: &Path, host: &str) -> Result<Target> {
        let root = dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(root.is_dir(), "{} is a file; give the folder of its repository", root.display());
        let location = root
            .to_str()
            .with_context(|| format!("{} is not a UTF-8 path; rename it", root.display()))?
            .to_owned();
        let mut parts = location.rsplit(std::path::is_separator).filter(|part| !part.is_empty());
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

    pub fn remote(remote: Remote) -> Target {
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
        let is_unfit =
            name.contains(|c: char| c == '/' || c.is_control()) || name.trim_matches(['.', ' ']).is_empty();
        if is_unfit || name.chars().count() > 100 {
            let advice = "use up to 100 characters and no `/`";
            return Err(Fault::invalid(format!("{name:?} cannot be a repository's name; {advice}")));
        }
        Some(name.to_owned()).filter(is_free).ok_or_else(|| name_taken(name))
    }
}

pub(crate) fn name_taken(name: &str) -> Fault {
    Fault::new(
        FaultKind::Conflict,
        format!("another repository is called `{name}`; choose another name, or remove that one first"),
    )
}

/// The git work tree around the current folder, or an indexed folder around it, or the folder itself.
fn current_repository(known: &[Repository]) -> Result<PathBuf> {
    let here =
        std::env::current_dir().and_then(dunce::canonicalize).context("cannot read the current folder")?;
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

/// A warning, if the current folder has another one of the repository's name.
fn shadowing(Repository { name, location, .. }: &Repository) -> Option<String> {
    let shadowed = dunce::canonicalize(name).is_ok_and(|dir| dir.is_dir() && dir != Path::new(location));
    shadowed.then(|| format!("`{name}` is the repository at {location}; write ./{name} for the folder here"))
}
