//! Ends a command's work on a signal.

use std::process::ExitCode;

use anyhow::{Context, Result};
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

use crate::terminal;

/// What shells report for a command that Ctrl-C ended, and for one that SIGTERM did.
pub const INTERRUPTED: u8 = 130;
const TERMINATED: u8 = 143;

/// Listens for Ctrl-C, and for the system's way to ask a process to end.
#[cfg(unix)]
pub fn listen() -> std::io::Result<(Signal, Signal)> {
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
pub fn listen() -> std::io::Result<(CtrlC, CtrlBreak)> {
    Ok((ctrl_c()?, ctrl_break()?))
}

/// A signal drops the work. That cancels its requests, clears its progress bar, and kills the programs that it
/// started, some of which have a process group of their own that the signal does not reach.
pub async fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    until_stopped_saying("Cancelled.", work).await
}

pub async fn until_stopped_saying(
    farewell: &str,
    work: impl Future<Output = Result<()>>,
) -> Result<ExitCode> {
    let (mut interrupt, mut terminate) = listen().context("cannot listen for signals")?;
    tokio::select! {
        biased;
        Some(()) = interrupt.recv() => {}
        Some(()) = terminate.recv() => return Ok(ExitCode::from(TERMINATED)),
        done = work => return done.map(|()| ExitCode::SUCCESS),
    }
    terminal::tell(farewell);
    Ok(ExitCode::from(INTERRUPTED))
}
