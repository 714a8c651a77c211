//! One module for each command.

mod ask;
mod doctor;
mod eval;
mod index;
mod presets;
mod repos;
mod search;
pub mod serve;
mod trace;

use std::io::Read;
use std::process::ExitCode;

use anyhow::{Context, Result};
use inquest_engine::{Corpus, Engine, Settings};

use crate::INTERRUPTED;
use crate::arguments::{Command, ModelFlags};
use crate::terminal::{self, WARNING, paint};

/// Far more than any question may have, and little enough to hold.
const MOST_INPUT_BYTES: u64 = 1 << 20;

pub async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Ask(arguments) => until_interrupted(ask::run(arguments)).await,
        Command::Search(arguments) => until_interrupted(search::run(arguments)).await,
        Command::Index(arguments) => index::run(arguments).await,
        Command::Repos(arguments) => until_interrupted(repos::run(arguments)).await,
        Command::Presets(arguments) => until_interrupted(presets::run(arguments)).await,
        Command::Trace(arguments) => until_interrupted(trace::run(arguments)).await,
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Eval(arguments) => until_interrupted(eval::run(arguments)).await,
        Command::Doctor(arguments) => until_interrupted(doctor::run(arguments)).await,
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

async fn engine(flags: ModelFlags) -> Result<Engine> {
    Engine::open(Settings::load(flags.into())?).await
}

/// The words of a question as one text. A lone `-` reads it from standard input.
async fn question(words: &[String]) -> Result<String> {
    let mut text = words.join(" ");
    if text == "-" {
        let read = || {
            let mut bytes = Vec::new();
            std::io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = tokio::task::spawn_blocking(read)
            .await?
            .context("cannot read the question from standard input")?;
        text = String::from_utf8_lossy(&bytes).into_owned();
    }
    Corpus::check_question(&text)?;
    Ok(text)
}

fn warn(note: &str) {
    terminal::tell(&format!("{} {}", paint(WARNING, "note:"), terminal::clean(note)));
}
