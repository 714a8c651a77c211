//! The `inquest` command: a thin skin over the engine.

mod arguments;
mod commands;
mod progress;
mod render;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use terminal::{BAD, paint};

/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let arguments = arguments::Arguments::parse();
    let outcome =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Into::into).and_then(
            |runtime| {
                let outcome = runtime.block_on(commands::run(arguments.command));
                // After Ctrl-C an indexing thread may still be at work. It publishes atomically or not at all.
                runtime.shutdown_background();
                outcome
            },
        );
    match outcome {
        Ok(code) => code,
        Err(error) if error.is::<terminal::ReaderLeft>() => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(&format!("{} {}", paint(BAD, "error:"), terminal::clean(&format!("{error:#}"))));
            ExitCode::FAILURE
        }
    }
}
