//! Sends the log to standard error.

use std::io::{IsTerminal, stderr};

use anyhow::{Context, Result};
use clap::ValueEnum;
use inquest_engine::variable;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;

/// How many lines wait for a slow reader of a server's log, before further ones are dropped.
const MOST_WAITING_LINES: usize = 10_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    /// One object to a line.
    Json,
}

pub fn start_for_command(verbose: bool) -> Result<()> {
    start(filter(verbose, LevelFilter::WARN)?, Format::Text, stderr)
}

/// No request waits for the log to be read. Dropping the guard writes the lines that are left.
pub fn start_for_server(verbose: bool, format: Format) -> Result<WorkerGuard> {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MOST_WAITING_LINES).finish(stderr());
    start(filter(verbose, LevelFilter::INFO)?, format, writer)?;
    Ok(guard)
}

fn start(
    filter: Targets,
    format: Format,
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
) -> Result<()> {
    let lines = tracing_subscriber::fmt::layer().with_writer(writer);
    let has_colour = stderr().is_terminal() && variable("NO_COLOR").is_none();
    let lines = match format {
        Format::Text => lines.with_ansi(has_colour).with_target(false).boxed(),
        Format::Json => lines.json().flatten_event(true).boxed(),
    };
    Ok(tracing_subscriber::registry().with(lines).with(filter).try_init()?)
}

/// A level applies to Inquest's own lines. A library may log a question or a header, so its lines are shown only
/// if `INQUEST_LOG` names it.
fn filter(verbose: bool, default: LevelFilter) -> Result<Targets> {
    let level = match variable("INQUEST_LOG") {
        _ if verbose => LevelFilter::DEBUG,
        None => default,
        Some(setting) if setting.contains('=') => return setting.parse().with_context(|| advice(&setting)),
        Some(setting) => setting.parse().ok().with_context(|| advice(&setting))?,
    };
    // That library says which rule of which .gitignore leaves a file out.
    Ok(Targets::new().with_target("inquest", level).with_target("ignore::walk", level))
}

fn advice(setting: &str) -> String {
    format!(
        "INQUEST_LOG cannot be {setting:?}; give off, error, warn, info, debug or trace, or pairs such as \
         inquest=info,inquest_git=debug"
    )
}
