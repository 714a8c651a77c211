//! The commands, each in a module with its flags. The help comes from these definitions.

mod ask;
mod doctor;
mod edge;
mod eval;
mod graph;
mod grep;
mod history;
mod index;
mod manual;
mod map;
mod mcp;
mod plugin;
mod presets;
mod read;
mod repos;
mod review;
mod search;
mod serve;
mod trace;
mod why;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::signals::until_stopped;

/// Answers plain-language questions about a code repository, with citations checked against the
/// source, the commits behind them, and a computed confidence.
#[derive(Parser)]
#[command(name = "inquest", version, max_term_width = 100)]
#[command(after_help = "Start with:  inquest ask \"how are errors retried?\"")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Say what is being done, and why files are skipped [env: INQUEST_LOG]
    #[arg(long, short, global = true, help_heading = "Log")]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer a question about a repository
    Ask(ask::Arguments),
    /// List the code that best matches a query
    Search(search::Arguments),
    /// List the lines that match a regular expression
    Grep(grep::Arguments),
    /// List the callers, callees, uses, implementers or tests of a name
    Map(map::Arguments),
    /// Print a file's lines as the index has them, with secrets masked
    Read(read::Arguments),
    /// Say why some lines are as they are
    Why(why::Arguments),
    /// Review a change: what it touches and leaves behind, the tests to run, and whom to ask
    Review(review::Arguments),
    /// List the commits that explain some lines, or a topic
    History(history::Arguments),
    /// Index a repository, fetch a clone's new commits, and compute vectors
    Index(index::Arguments),
    /// List, inspect or remove indexed repositories
    Repos(repos::Arguments),
    /// List, print or check presets
    Presets(presets::Arguments),
    /// Start an agent of your own, or check a built plugin
    Plugin(plugin::Arguments),
    /// List past questions, see how one was answered, or replay it
    Trace(trace::Arguments),
    /// Call one of the code graph's tools, or list them
    Graph(graph::Arguments),
    /// Serve MCP on standard input and output, for a coding agent
    Mcp(mcp::Arguments),
    /// Serve the HTTP API, MCP and the web page
    Serve(serve::Arguments),
    /// Build the Spin application
    Edge(edge::Arguments),
    /// Score search or a preset on a question set
    Eval(eval::Arguments),
    /// Check the set-up, and say how to mend each fault
    Doctor(doctor::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(manual::Completions),
    /// Print the man page, or write one for each command
    Man(manual::Man),
}

impl Command {
    pub async fn run(self) -> Result<ExitCode> {
        match self {
            Self::Ask(arguments) => until_stopped(ask::run(arguments)).await,
            Self::Search(arguments) => until_stopped(search::run(arguments)).await,
            Self::Grep(arguments) => until_stopped(grep::run(arguments)).await,
            Self::Map(arguments) => until_stopped(map::run(arguments)).await,
            Self::Read(arguments) => until_stopped(read::run(arguments)).await,
            Self::Why(arguments) => until_stopped(why::run(arguments)).await,
            Self::Review(arguments) => until_stopped(review::run(arguments)).await,
            Self::History(arguments) => until_stopped(history::run(arguments)).await,
            Self::Repos(arguments) => until_stopped(repos::run(arguments)).await,
            Self::Presets(arguments) => until_stopped(presets::run(arguments)).await,
            Self::Plugin(arguments) => until_stopped(plugin::run(arguments)).await,
            Self::Trace(arguments) => until_stopped(trace::run(arguments)).await,
            Self::Graph(arguments) => until_stopped(graph::run(arguments)).await,
            Self::Mcp(arguments) => until_stopped(mcp::run(arguments)).await,
            Self::Edge(arguments) => until_stopped(edge::run(arguments)).await,
            Self::Eval(arguments) => until_stopped(eval::run(arguments)).await,
            Self::Doctor(arguments) => until_stopped(doctor::run(arguments)).await,
            // These two answer signals in their own way.
            Self::Index(arguments) => index::run(arguments).await,
            Self::Serve(arguments) => serve::run(arguments).await,
            Self::Completions(arguments) => manual::completions(arguments, Arguments::command()),
            Self::Man(arguments) => manual::man(arguments, Arguments::command()),
        }
    }
}
