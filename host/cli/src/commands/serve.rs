//! `inquest serve`.

use std::process::ExitCode;

use anyhow::{Result, bail};

#[derive(clap::Args)]
pub struct Arguments {}

pub async fn run(_: Arguments) -> Result<ExitCode> {
    bail!("this build has no server")
}
