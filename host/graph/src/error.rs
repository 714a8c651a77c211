//! What can go wrong with a call, and what to do about each.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot find the program `{0}`; install it from https://github.com/DeusData/codebase-memory-mcp \
         and put it on PATH, or set `cli_path` under [graph]"
    )]
    Missing(PathBuf),
    /// The call was refused before its tool ran.
    #[error("{0}")]
    Invalid(String),
    #[error("this call of {0} would change the graph, and the caller may only read it")]
    Denied(String),
    #[error(
        "{tool} runs git in the repository, where {reason}; use a fresh clone, or, if you trust this one, \
         run `codebase-memory-mcp cli {tool}` yourself"
    )]
    Untrusted { tool: &'static str, reason: String },
    #[error("{name} has no code graph yet; make one with: inquest graph index_repository '{arguments}'")]
    NotIndexed { name: String, arguments: String },
    #[error("cannot run `{}`: {cause}; check `cli_path` under [graph]", argv.join(" "))]
    Spawn { argv: Vec<String>, cause: std::io::Error },
    #[error("`{}` gave no reply within {milliseconds} ms and was stopped; raise `{setting}` under [graph]", argv.join(" "))]
    Timeout { argv: Vec<String>, milliseconds: u128, setting: &'static str },
    #[error("`{}` printed more than {mebibytes} MiB and was stopped; ask for less, with `limit`", argv.join(" "))]
    Flood { argv: Vec<String>, mebibytes: u64 },
    /// The tool ran and said that it had failed.
    #[error("{}{} (`{}`, {})", message, details_of(details), argv.join(" "), ending(*exit_code))]
    Tool { argv: Vec<String>, exit_code: Option<i32>, message: String, details: Box<crate::Object> },
    /// The program gave no reply that can be read.
    #[error("`{}` gave no usable reply ({}): {reason}; `inquest doctor` checks the program", argv.join(" "), ending(*exit_code))]
    Broken { argv: Vec<String>, exit_code: Option<i32>, reason: String },
    #[error(
        "{version} answered {tool} with no list `{list}`, so its replies cannot be read; upgrade Inquest, or \
         install an earlier release of that program"
    )]
    UnknownShape { version: String, tool: &'static str, list: String },
    #[error("`{name}` is ambiguous; call again with one of these qualified names: {}", listed(candidates))]
    Ambiguous { name: String, candidates: Vec<Candidate> },
    #[error(
        "git found no history that `{0}` shares with HEAD, so the ref is unknown or unrelated; \
         give a branch, tag or commit of that repository"
    )]
    UnknownRef(String),
    #[error(
        "the graph is stale: {0} has changed since it was indexed, so its lines may now hold other code; \
         run index_repository again"
    )]
    Stale(String),
}

/// One of the symbols that an ambiguous name may mean.
#[derive(Debug)]
pub struct Candidate {
    pub qualified_name: String,
    pub path: String,
}

fn ending(exit_code: Option<i32>) -> String {
    exit_code.map_or("ended by a signal".to_owned(), |code| format!("exit code {code}"))
}

fn details_of(details: &crate::Object) -> String {
    if details.is_empty() { String::new() } else { format!(" {}", serde_json::Value::from(details.clone())) }
}

fn listed(candidates: &[Candidate]) -> String {
    let one = |Candidate { qualified_name, path }: &Candidate| format!("{qualified_name} ({path})");
    candidates.iter().map(one).collect::<Vec<_>>().join(", ")
}
