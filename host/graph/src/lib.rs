//! The `codebase-memory-mcp` command line, behind fourteen curated tools.
//!
//! A [`Call`] is checked before anything is spawned. [`Graph::call`] then points it at a project that
//! its [`Scope`] allows, runs one process for it, and guards the replies that mislead.

mod envelope;
mod error;
mod freshness;
mod guards;
mod process;
mod scope;
pub mod signature;
mod tools;
mod trace;
mod truncate;
mod trust;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

pub use error::{Candidate, Error};
pub use process::Children;
pub use scope::{Root, Scope};
pub use tools::{Call, Effect, TOOLS, Tool};
pub use trace::{Definition, Direction, Node, Reached, dotted, module_of};
pub use truncate::truncate;

/// What the program is called on `PATH`.
pub const PROGRAM: &str = "codebase-memory-mcp";

/// Tells a model how to use the tools.
pub const PROMPT_CARD: &str = include_str!("card.txt");

/// The arguments of a call, or its reply.
pub type Object = Map<String, Value>;

#[derive(Clone, Debug)]
pub struct Settings {
    /// A path, or a name to look for on `PATH`.
    pub cli_path: PathBuf,
    /// For calls that name none.
    pub project: Option<String>,
    pub timeout: Duration,
    pub index_timeout: Duration,
    pub max_chars: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cli_path: PROGRAM.into(),
            project: None,
            timeout: Duration::from_secs(60),
            index_timeout: Duration::from_secs(600),
            max_chars: 200_000,
        }
    }
}

/// A program that has been found, and how to call it.
#[derive(Clone)]
pub struct Graph {
    program: PathBuf,
    settings: Settings,
    children: Children,
}

/// What `doctor` reports.
pub struct Health {
    pub version: String,
    pub has_daemon: bool,
    /// How long the cheapest tool took.
    pub latency: Duration,
}

impl Graph {
    /// Starts nothing.
    pub fn locate(settings: Settings, children: Children) -> Result<Self, Error> {
        Ok(Self { program: process::find(&settings.cli_path)?, settings, children })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The whole reply, to which the caller applies [`truncate`]. Dropping the future kills the process.
    pub async fn call(&self, mut call: Call, scope: &Scope) -> Result<Object, Error> {
        if call.changes() && !scope.may_change {
            return Err(Error::Denied(call.tool.full_name()));
        }
        if call.tool.name == "list_projects" && scope.confined {
            return self.list_within(&call.arguments, scope).await;
        }
        self.aim(&mut call, scope).await?;
        self.refuse_programs(&call).await?;
        let mut reply =
            self.send(call.tool.name, &call.arguments).await.map_err(|error| scope.hide(error))?;
        guards::review(&call, &mut reply)?;
        self.review_freshness(&call, &mut reply).await?;
        Ok(reply)
    }

    pub async fn health(&self) -> Result<Health, Error> {
        let version = self.run(&["--version"], &[], self.settings.timeout).await?;
        let version = envelope::first_line(version)?;
        let has_daemon = self.run(&["daemon", "status"], &[], self.settings.timeout).await?.status.success();
        let started = Instant::now();
        self.send("list_projects", &Object::new()).await?;
        Ok(Health { version, has_daemon, latency: started.elapsed() })
    }

    /// One process, with the arguments as the program spells them.
    async fn send(&self, tool: &str, arguments: &Object) -> Result<Object, Error> {
        let mut arguments = arguments.clone();
        if TOOLS.iter().any(|known| known.name == tool && known.prints_text) {
            arguments.insert("format".to_owned(), "json".into());
        }
        let limit =
            if tool == "index_repository" { self.settings.index_timeout } else { self.settings.timeout };
        let input = Value::Object(arguments).to_string();
        envelope::open(self.run(&["cli", "--json", tool], input.as_bytes(), limit).await?)
    }

    async fn run(&self, words: &[&str], input: &[u8], limit: Duration) -> Result<process::Output, Error> {
        self.children.run(&self.program, words, input, limit).await
    }
}

fn object<const N: usize>(fields: [(&str, Value); N]) -> Object {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A field that is text.
fn text<'a>(object: &'a Object, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

/// The items of a field that is a list, and none of any other.
fn items<'a>(object: &'a Object, key: &str) -> &'a [Value] {
    object.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Adds to the reply's `warnings`, which the program itself never sets.
fn warn(reply: &mut Object, warning: String) {
    let mut warnings = items(reply, "warnings").to_vec();
    warnings.push(warning.into());
    reply.insert("warnings".to_owned(), warnings.into());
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
