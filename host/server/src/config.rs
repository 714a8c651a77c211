//! The server's settings, from flags, then the environment, then `[server]` in the config file.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use inquest_engine::{Settings, parsed, variable};
use inquest_operations::Sources;
use serde::Deserialize;
use url::Url;

use crate::guard::tokens::Tokens;

const LISTEN: &str = "127.0.0.1:8000";
const GIT_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];
const GIT_SCHEMES: [&str; 4] = ["https", "http", "ssh", "git"];
const MAX_QUESTIONS: usize = 16;
const MAX_WAITING: usize = 256;

#[derive(Default)]
pub struct Flags {
    pub listen: Option<String>,
    pub allow_origins: Vec<String>,
    pub allow_hosts: Vec<String>,
    pub roots: Vec<String>,
    pub git_hosts: Vec<String>,
}

pub struct Config {
    pub(crate) listen: SocketAddr,
    /// As browsers send them.
    pub(crate) origins: Vec<String>,
    /// Names that the server answers to, apart from those of loopback.
    pub(crate) hosts: Vec<String>,
    pub(crate) tokens: Tokens,
    pub(crate) sources: Sources,
    pub(crate) max_questions: usize,
    pub(crate) max_waiting: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    server: Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    listen: Option<String>,
    token: Option<String>,
    ask_token: Option<String>,
    allow_origins: Vec<String>,
    allow_hosts: Vec<String>,
    roots: Option<Vec<String>>,
    git_hosts: Option<Vec<String>>,
    git_schemes: Option<Vec<String>>,
    max_questions: Option<usize>,
    max_waiting: Option<usize>,
}

impl Config {
    pub fn load(settings: &Settings, flags: Flags) -> Result<Self> {
        let table = settings.config_file::<File>()?.server;
        let listen =
            address(&flags.listen.or(variable("INQUEST_LISTEN")).or(table.listen).unwrap_or(LISTEN.into()))?;
        let tokens = Tokens::new(
            variable("INQUEST_TOKEN").or(table.token),
            variable("INQUEST_ASK_TOKEN").or(table.ask_token),
        )?;
        let hosts = lowercase(list(flags.allow_hosts, "INQUEST_ALLOW_HOSTS").unwrap_or(table.allow_hosts));
        ensure!(
            listen.ip().is_loopback() || tokens.are_needed(),
            "others could reach {listen}, so it needs a token; set INQUEST_TOKEN to a long random text, \
             such as the output of `openssl rand -hex 32`, or listen on {LISTEN}"
        );
        let origins = list(flags.allow_origins, "INQUEST_ALLOW_ORIGINS").unwrap_or(table.allow_origins);
        let roots = match (list(flags.roots, "INQUEST_ROOTS"), table.roots) {
            (Some(given), _) => folders(&given, Path::new(""))?,
            (None, Some(given)) => folders(&given, &settings.config_dir)?,
            // A service manager starts a program in `/`, which nobody means to share.
            (None, None) => folders(&[".".to_owned()], Path::new(""))?
                .into_iter()
                .filter(|dir| dir.parent().is_some())
                .collect(),
        };
        let git_hosts = list(flags.git_hosts, "INQUEST_GIT_HOSTS").or(table.git_hosts);
        let schemes = list(Vec::new(), "INQUEST_GIT_SCHEMES").or(table.git_schemes);
        let schemes = lowercase(schemes.unwrap_or(vec!["https".to_owned()]));
        for scheme in &schemes {
            ensure!(
                GIT_SCHEMES.contains(&scheme.as_str()),
                "git_schemes cannot hold `{scheme}`; choose from {}, and use roots for folders",
                GIT_SCHEMES.join(", ")
            );
        }
        let max_questions = parsed("INQUEST_MAX_QUESTIONS")?.or(table.max_questions).unwrap_or(MAX_QUESTIONS);
        ensure!(
            (1..=10_000).contains(&max_questions),
            "max_questions cannot be {max_questions}; give 1 to 10000"
        );
        Ok(Self {
            listen,
            origins: origins.iter().map(|text| origin(text)).collect::<Result<_>>()?,
            hosts,
            tokens,
            sources: Sources {
                roots,
                hosts: lowercase(git_hosts.unwrap_or(GIT_HOSTS.map(String::from).to_vec())),
                schemes,
            },
            max_questions,
            max_waiting: parsed("INQUEST_MAX_WAITING")?.or(table.max_waiting).unwrap_or(MAX_WAITING),
        })
    }

    /// What an operator should see at the start: who may call, and what may be indexed.
    pub fn describe(&self) -> Vec<String> {
        let callers =
            if self.tokens.are_needed() { "need a token" } else { "need no token, on this machine alone" };
        vec![format!("Callers {callers}."), self.sources.allowed_paths(), self.sources.allowed_urls()]
    }
}

/// The values of a repeated flag, or else those of a variable that has commas between them.
fn list(flag: Vec<String>, name: &str) -> Option<Vec<String>> {
    let split = |text: String| {
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
    };
    Some(flag).filter(|values| !values.is_empty()).or_else(|| variable(name).map(split))
}

fn lowercase(values: Vec<String>) -> Vec<String> {
    values.iter().map(|value| value.trim().to_lowercase()).collect()
}

fn address(text: &str) -> Result<SocketAddr> {
    let port_alone = text.parse().ok().map(|port: u16| SocketAddr::from(([127, 0, 0, 1], port)));
    port_alone
        .or_else(|| text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6))
        .with_context(|| format!("cannot listen on `{text}`; give an address and a port, such as {LISTEN}"))
}

fn origin(text: &str) -> Result<String> {
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    let url =
        url.with_context(|| format!("`{text}` is no origin; give one such as http://localhost:5173"))?;
    Ok(url.origin().ascii_serialization())
}

fn folders(paths: &[String], base: &Path) -> Result<Vec<PathBuf>> {
    let folder = |path: &String| {
        let found = dunce::canonicalize(base.join(path)).ok().filter(|found| found.is_dir());
        found.with_context(|| format!("the root `{path}` is no folder; name one that exists"))
    };
    paths.iter().map(folder).collect()
}
