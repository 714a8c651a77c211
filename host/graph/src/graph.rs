//! What callers use: checked calls of the graph's tools, and the few questions that the host has of its own.

use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use crate::cli::{Cli, Settings};
use crate::json::Object;
use crate::trace::{self, Definition, Direction, Reached};
use crate::{Call, Children, Error, Root, Scope, envelope, guards, process};

#[derive(Clone)]
pub struct Graph {
    cli: Cli,
}

/// What `doctor` reports.
pub struct Health {
    pub version: String,
    pub has_daemon: bool,
    /// How long the cheapest tool took.
    pub latency: Duration,
}

impl Graph {
    /// Finds the program, and does not start it.
    pub fn locate(settings: Settings, children: Children) -> Result<Self, Error> {
        Ok(Self { cli: Cli::locate(settings, children)? })
    }

    pub fn program(&self) -> &Path {
        &self.cli.program
    }

    pub fn settings(&self) -> &Settings {
        &self.cli.settings
    }

    /// The whole reply, to which the caller applies [`truncate`](crate::truncate()). Dropping the future
    /// kills the process.
    pub async fn call(&self, mut call: Call, scope: &Scope) -> Result<Object, Error> {
        if call.changes() && !scope.may_change {
            return Err(Error::Denied(call.tool.full_name()));
        }
        if call.tool.name == "list_projects" && scope.confined {
            return self.cli.list_within(&call.arguments, scope).await;
        }
        self.cli.fill_in_project(&mut call, scope).await?;
        self.cli.refuse_programs(&call).await?;
        let outcome = self.cli.send(call.tool.name, &call.arguments).await;
        let mut reply = outcome.map_err(|error| scope.hide_other_projects(error))?;
        guards::review(&call, &mut reply)?;
        self.cli.review_freshness(&call, &mut reply).await?;
        Ok(reply)
    }

    /// The exact name of a repository's project. The program would also take its path, but names that
    /// are derived from paths can collide.
    pub async fn project_of(&self, root: &Root) -> Result<String, Error> {
        self.cli.project_of(root).await
    }

    /// The callers or callees of one definition, up to `depth` calls away.
    pub async fn trace(
        &self,
        project: &str,
        definition: Definition<'_>,
        direction: Direction,
        depth: u32,
    ) -> Result<Reached, Error> {
        self.cli.trace(project, definition, direction, depth).await
    }

    /// Those of the first 128 `paths` that are new, changed or gone. `None` if the program cannot
    /// say, as a release without `check_index_coverage` cannot.
    pub async fn stale_files(&self, project: &str, paths: &[String]) -> Option<Vec<String>> {
        self.cli.files_that_are(&["metadata_changed", "missing", "not_tracked"], project, paths).await
    }

    pub async fn health(&self) -> Result<Health, Error> {
        let timeout = self.settings().timeout;
        let version = self.cli.version().await?;
        let has_daemon = self.cli.run(&["daemon", "status"], &[], timeout).await?.status.success();
        let started = Instant::now();
        self.cli.projects(false).await?;
        Ok(Health { version, has_daemon, latency: started.elapsed() })
    }
}

/// Reads a process's output as the reply to a call, for the fuzz target.
#[doc(hidden)]
pub fn read_reply(
    call: &Call,
    status: ExitStatus,
    stdout: &[u8],
    stderr: &[u8],
) -> Result<(Object, Reached), Error> {
    let output =
        process::Output { argv: Vec::new(), status, stdout: stdout.to_vec(), stderr: stderr.to_vec() };
    let mut reply = envelope::open(output)?;
    guards::review(call, &mut reply)?;
    let reached = trace::reached(&reply, "callers", "shop");
    Ok((reply, reached))
}
