//! Runs cargo on guest packages as the build does: `guest-cargo clippy PACKAGE… [-- ARGUMENT…]`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use inquest_toolchain::Toolchain;

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (subcommand, rest) = arguments.split_first().context("name a cargo command, such as clippy")?;
    let (packages, extra) = rest.split_at(rest.iter().position(|word| word == "--").unwrap_or(rest.len()));
    let packages: Vec<&str> = packages.iter().map(String::as_str).collect();
    let toolchain = Toolchain::prepare(&std::env::current_exe()?, &|note| eprintln!("{note}"))?;
    let status = toolchain.cargo(subcommand, &packages).args(extra).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
