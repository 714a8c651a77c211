//! Finds the program, and calls its tools for a front end.

use std::sync::Arc;

use anyhow::Result;
use inquest_corpus::Origin;
use inquest_graph::{Call, Children, Graph, Object, Root, Scope};
use inquest_store::Repository;

use super::reply::present;
use crate::presets::source::PresetSource;
use crate::repositories::Repositories;
use crate::settings::Settings;
use crate::settings::graph::overlay;

pub struct CodeGraph {
    settings: Arc<Settings>,
    repositories: Arc<Repositories>,
    children: Children,
}

impl CodeGraph {
    pub(crate) fn new(settings: Arc<Settings>, repositories: Arc<Repositories>) -> Self {
        Self { settings, repositories, children: Children::default() }
    }

    /// The program, with the preset's settings over the user's. Fails with an install hint if it is missing.
    pub fn program(&self, preset: Option<&PresetSource>) -> Result<Graph> {
        Ok(Graph::locate(self.settings_with(preset)?, self.children.clone())?)
    }

    pub fn settings_with(&self, preset: Option<&PresetSource>) -> Result<inquest_graph::Settings> {
        let mut settings = self.settings.graph.clone();
        if let Some(source) = preset {
            settings = overlay(settings, &source.parse()?.graph, source.folder())?;
        }
        Ok(settings)
    }

    /// A caller from the network is kept to the registered repositories. Dropping the future kills the process.
    pub async fn call(
        &self,
        program: &Graph,
        call: Call,
        origin: Origin,
        may_change: bool,
    ) -> Result<Object> {
        let register = &self.repositories.register;
        let confined = origin == Origin::Network;
        let mut known = register.read().await?.repositories;
        // Another host's folder may have the path of one here that was never registered.
        known.retain(|repository| register.ensure_within_reach(repository).is_ok());
        let repositories: Vec<Root> = known.iter().map(|repository| self.root_of(repository)).collect();
        let current = match &repositories[..] {
            [only] if confined => Some(only.clone()),
            _ if confined || !call.lacks_project() => None,
            _ => register.identify(None, origin).await.ok().map(|target| self.root_of(&target.repository)),
        };
        let scope = Scope { repositories, current, confined, may_change };
        Ok(present(program.call(call, &scope).await?, program, self.settings.secrets))
    }

    fn root_of(&self, repository: &Repository) -> Root {
        let path = self.repositories.files_of(repository).root;
        // The program records a root with its links resolved.
        Root { name: repository.name.clone(), path: dunce::canonicalize(&path).unwrap_or(path) }
    }
}
