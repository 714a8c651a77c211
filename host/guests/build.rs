//! Builds the built-in components and tells the crate where they are.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use inquest_toolchain::{Toolchain, VARIABLES};

const GUESTS: [&str; 5] = ["chunker", "navigator", "analyst", "critic", "synthesiser"];

fn main() {
    if let Err(error) = build() {
        for line in format!("{error:#}").lines() {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result<()> {
    for input in ["components", "wit", "Cargo.toml", "Cargo.lock"] {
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
