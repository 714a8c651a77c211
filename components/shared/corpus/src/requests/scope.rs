//! The repositories that a request is about.

use inquest_pipeline::request::{check_name, given};
use serde::Deserialize;

use crate::fault::Fault;
use crate::origin::Origin;

/// For a caller from the network.
const MOST_REPOSITORIES: usize = 10;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = Repositories))]
pub struct Scope {
    /// It may be left out if the server has only one repository.
    repo_name: Option<String>,
    /// More repositories, searched as one with the first.
    #[serde(default)]
    other_repo_names: Vec<String>,
}

impl Scope {
    /// Each is a name or, unless the caller is on the network, a path or a git URL. With none, a caller on this
    /// machine gets the repository around the current folder.
    pub fn of(repositories: impl IntoIterator<Item = String>) -> Self {
        let mut repositories = repositories.into_iter();
        Self { repo_name: repositories.next(), other_repo_names: repositories.collect() }
    }

    /// `None` stands for the repository that is meant when none is named.
    pub fn specs(&self, origin: Origin) -> Result<Vec<Option<&str>>, Fault> {
        let others = self.other_repo_names.iter().map(String::as_str);
        if origin != Origin::Network {
            return Ok([self.repo_name.as_deref()].into_iter().chain(others.map(Some)).collect());
        }
        let names: Vec<_> =
            [given(&self.repo_name)].into_iter().chain(others.map(|name| Some(name.trim()))).collect();
        check_count(names.len())?;
        for name in names.iter().flatten() {
            check_name("a repository's name", name).map_err(Fault::invalid)?;
        }
        Ok(names)
    }
}

pub fn check_count(repositories: usize) -> Result<(), Fault> {
    if !(1..=MOST_REPOSITORIES).contains(&repositories) {
        return Err(Fault::invalid(format!("name from 1 to {MOST_REPOSITORIES} repositories")));
    }
    Ok(())
}
