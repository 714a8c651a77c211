//! The program once it has been found, and how one tool call becomes one process.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use crate::defaults::with_defaults;
use crate::json::Object;
use crate::{Children, Error, envelope, process};

/// What the program is called on `PATH`.
pub const PROGRAM: &str = "codebase-memory-mcp";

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

#[derive(Clone)]
pub(crate) struct Cli {
    pub program: PathBuf,
    pub settings: Settings,
    children: Children,
}

impl Cli {
    pub fn locate(settings: Settings, children: Children) -> Result<Self, Error> {
        Ok(Self { program: process::find(&settings.cli_path)?, settings, children })
    }

    /// One process, with the arguments as the program spells them.
    pub async fn send(&self, tool: &str, arguments: &Object) -> Result<Object, Error> {
        let limit =
            if tool == "index_repository" { self.settings.index_timeout } else { self.settings.timeout };
        let input = Value::Object(with_defaults(tool, arguments)).to_string();
        envelope::open(self.run(&["cli", "--json", tool], input.as_bytes(), limit).await?)
    }

    /// The list under `key`, or at the JSON pointer `below` that. A reply without it is in a shape that we do not
    /// know, and must not pass for an empty one.
    pub async fn list_in<'a>(
        &self,
        reply: &'a Object,
        tool: &'static str,
        key: &str,
        below: &str,
    ) -> Result<&'a [Value], Error> {
        match reply.get(key).and_then(|value| value.pointer(below)?.as_array()) {
            Some(list) => Ok(list),
            None => {
                let version =
                    self.version().await.unwrap_or_else(|_| format!("{PROGRAM}, of an unknown version,"));
                Err(Error::UnknownShape { version, tool, list: key.to_owned() })
            }
        }
    }

    pub async fn version(&self) -> Result<String, Error> {
        envelope::first_line(self.run(&["--version"], &[], self.settings.timeout).await?)
    }

    pub async fn run(&self, words: &[&str], input: &[u8], limit: Duration) -> Result<process::Output, Error> {
        self.children.run(&self.program, words, input, limit).await
    }
}
