//! One module for each command.

mod ask;
mod doctor;
pub mod edge;
mod eval;
pub mod graph;
mod index;
pub mod manual;
pub mod mcp;
pub mod plugin;
mod presets;
mod repos;
mod search;
pub mod serve;
mod trace;

use std::io::Read;
use std::process::ExitCode;

use anyhow::{Context, Result};
use inquest_engine::{Corpus, Engine, Settings};
use tokio::signal::unix::{SignalKind, signal};

use crate::INTERRUPTED;
use crate::arguments::{Command, ModelFlags};
use crate::terminal::{self, WARNING, paint};

/// More than any question or graph call may have, and little enough to hold.
const MOST_INPUT_BYTES: u64 = 8 << 20;
/// What shells report for a command that SIGTERM ended.
const TERMINATED: u8 = 143;

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Ask(arguments) => until_stopped(ask::run(arguments)).await,
        Command::Search(arguments) => until_interrupted(search::run(arguments)).await,
        Command::Index(arguments) => index::run(arguments).await,
        Command::Repos(arguments) => until_interrupted(repos::run(arguments)).await,
        Command::Presets(arguments) => until_interrupted(presets::run(arguments)).await,
        Command::Plugin(arguments) => until_interrupted(plugin::run(arguments)).await,
        Command::Trace(arguments) => until_interrupted(trace::run(arguments)).await,
        Command::Graph(arguments) => until_stopped(graph::run(arguments)).await,
        Command::Mcp(arguments) => until_stopped(mcp::run(arguments)).await,
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Edge(arguments) => until_interrupted(edge::run(arguments)).await,
        Command::Eval(arguments) => until_interrupted(eval::run(arguments)).await,
        Command::Doctor(arguments) => until_interrupted(doctor::run(arguments)).await,
        Command::Completions(arguments) => manual::completions(arguments).map(|()| ExitCode::SUCCESS),
        Command::Man(arguments) => manual::man(arguments).map(|()| ExitCode::SUCCESS),
    }
}

/// Ctrl-C drops the work, which cancels its requests and clears its progress bar.
async fn until_interrupted(work: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => {}
        done = work => return done.map(|()| ExitCode::SUCCESS),
    }
    terminal::tell("Cancelled.");
    Ok(ExitCode::from(INTERRUPTED))
}

/// The graph's program has a process group of its own, which a signal to ours does not reach. Dropping
/// the work kills it, so work that may start it also ends that way on SIGTERM.
async fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    let mut terminate = signal(SignalKind::terminate()).context("cannot listen for signals")?;
    tokio::select! {
        done = until_interrupted(work) => done,
        Some(()) = terminate.recv() => Ok(ExitCode::from(TERMINATED)),
    }
}

async fn engine(flags: ModelFlags) -> Result<Engine> {
    Engine::open(Settings::load(flags.into())?).await
}

/// The words of a question as one text. A lone `-` reads it from standard input.
async fn question(words: &[String]) -> Result<String> {
    let text = or_standard_input(words.join(" ")).await?;
    Corpus::check_question(&text)?;
    Ok(text)
}

async fn or_standard_input(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let read = || {
        let mut bytes = Vec::new();
        std::io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = tokio::task::spawn_blocking(read).await?.context("cannot read standard input")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn warn(note: &str) {
    terminal::tell(&format!("{} {}", paint(WARNING, "note:"), terminal::clean(note)));
}
