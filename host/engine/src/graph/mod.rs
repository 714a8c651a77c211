//! The code graph, for front ends and agents.

mod locate;
mod relations;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_graph::{Call, Children, Graph, Object, Root, Scope, truncate};
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::preset::GraphTable;
use inquest_store::Repository;
use serde::Deserialize;
use serde_json::Value;

use crate::settings::variable;
use crate::{Engine, PresetSource};

pub use inquest_graph::Settings;
pub(crate) use relations::QuestionGraph;

/// The `[graph]` table of the config file, which has the same keys as a preset's.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Table(GraphTable);

impl Table {
    pub(crate) fn resolve(self, config_dir: &Path) -> Result<Settings> {
        let configured = overlay(Settings::default(), &self.0, config_dir)?;
        let from_variable = GraphTable { cli_path: variable("INQUEST_GRAPH_CLI"), ..GraphTable::default() };
        overlay(configured, &from_variable, Path::new("."))
    }
}

/// A `cli_path` with a `/` in it is relative to `folder`.
fn overlay(base: Settings, table: &GraphTable, folder: &Path) -> Result<Settings> {
    let cli_path = match &table.cli_path {
        Some(path) if path.contains('/') => {
            std::path::absolute(folder.join(path)).context("cannot use `cli_path`")?
        }
        Some(name) => name.into(),
        None => base.cli_path,
    };
    let duration = |milliseconds: std::num::NonZeroU32| Duration::from_millis(milliseconds.get().into());
    Ok(Settings {
        cli_path,
        project: table.project.clone().or(base.project),
        timeout: table.timeout_ms.map_or(base.timeout, duration),
        index_timeout: table.index_timeout_ms.map_or(base.index_timeout, duration),
        max_chars: table.max_chars.map_or(base.max_chars, |most| most.get() as usize),
    })
}

/// What an engine keeps between calls.
#[derive(Default)]
pub(crate) struct State {
    children: Children,
}

/// What a front end's caller may do with the graph.
#[derive(Clone, Copy)]
pub struct Access {
    /// Keeps it to the registered repositories.
    pub confined: bool,
    pub may_change: bool,
}

impl Engine {
    /// The program, with the preset's settings over the user's. Fails with an install hint if it is missing.
    pub fn graph(&self, preset: Option<&PresetSource>) -> Result<Graph> {
        let mut settings = self.settings().graph.clone();
        if let Some(source) = preset {
            settings = overlay(settings, &source.parse()?.graph, source.folder())?;
        }
        Ok(Graph::locate(settings, self.0.graph.children.clone())?)
    }

    /// Dropping the future kills the process.
    pub async fn call_graph(&self, graph: &Graph, call: Call, access: Access) -> Result<Object> {
        let Access { confined, may_change } = access;
        let mut known = self.read_register().await?.repositories;
        // Another host's folder may have the path of one here that was never registered.
        known.retain(|repository| self.ensure_within_reach(repository).is_ok());
        let repositories: Vec<Root> = known.iter().map(|repository| self.root_of(repository)).collect();
        let current = match &repositories[..] {
            [only] if confined => Some(only.clone()),
            _ if confined || !call.lacks_project() => None,
            _ => self.identify(None).await.ok().map(|target| self.root_of(&target.repository)),
        };
        let scope = Scope { repositories, current, confined, may_change };
        Ok(present(graph.call(call, &scope).await?, graph, self.settings().secrets))
    }

    fn root_of(&self, repository: &Repository) -> Root {
        let path = self.root(repository);
        // The program records a root with its links resolved.
        Root { name: repository.name.clone(), path: path.canonicalize().unwrap_or(path) }
    }
}

/// The program reads files itself, so what the index would have masked is masked here.
fn present(mut reply: Object, graph: &Graph, secrets: Secrets) -> Object {
    if secrets == Secrets::Hide {
        reply.values_mut().for_each(mask);
    }
    truncate(&mut reply, graph.settings().max_chars);
    reply
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask_secrets(text),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(fields) => fields.values_mut().for_each(mask),
        _ => {}
    }
}
