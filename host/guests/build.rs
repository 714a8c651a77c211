//! Builds the built-in components and tells the crate where they are.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use inquest_toolchain::{Toolchain, VARIABLES};

const GUESTS: [&str; 8] =
    ["chunker", "navigator", "analyst", "critic", "synthesiser", "edge", "broker", "seal"];
/// What they are built from.
const INPUTS: [&str; 13] = [
    "components/agents",
    "components/chunker",
    "components/sdk",
    "components/shared/contract",
    "components/shared/models/src",
    "components/shared/pipeline",
    "components/shared/web/src",
    "components/shared/web/static",
    "components/shared/words",
    "components/spin",
    "wit",
    "Cargo.toml",
    "Cargo.lock",
];

fn main() {
    if let Err(error) = build() {
        for line in format!("{error:#}").lines() {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result<()> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed=../../{input}");
    }
    for variable in VARIABLES {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").context("cargo did not set OUT_DIR")?);
    let toolchain = Toolchain::prepare(&output, &|note| println!("cargo::warning={note}"))?;
    let packages = GUESTS.map(|guest| format!("inquest-{guest}"));
    for (guest, built) in GUESTS.iter().zip(toolchain.build(&packages.each_ref().map(String::as_str))?) {
        println!("cargo::rustc-env={guest}_path={}", built.path.display());
        println!("cargo::rustc-env={guest}_digest={}", built.digest);
    }
    Ok(())
}
