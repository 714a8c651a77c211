//! The `inquest` command. Each command parses its flags, calls an operation and renders the reply.

mod commands;
mod flags;
mod input;
mod logging;
mod progress;
mod render;
mod setup;
mod signals;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tokio::runtime::Builder;

use commands::{Arguments, Command};
use terminal::{BAD, paint};

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(code) => code,
        Err(error) if error.is::<terminal::ReaderLeft>() => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(&format!("{} {}", paint(BAD, "error:"), terminal::clean(&format!("{error:#}"))));
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { command, verbose }: Arguments) -> Result<ExitCode> {
    // Other commands do one thing at a time, and start faster on one thread.
    let (_log, mut runtime) = match &command {
        Command::Serve(serve) => {
            (Some(logging::start_for_server(verbose, serve.log_format)?), Builder::new_multi_thread())
        }
        _ => {
            logging::start_for_command(verbose)?;
            (None, Builder::new_current_thread())
        }
    };
    let runtime = runtime.enable_all().build()?;
    let outcome = runtime.block_on(command.run());
    runtime.block_on(inquest_engine::stop_all_work());
    // A thread may still be reading standard input or compiling a component, and nothing needs it to finish.
    runtime.shutdown_background();
    outcome
}
