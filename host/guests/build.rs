//! Builds the built-in components, and compresses each into a file that is named by its digest.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use inquest_toolchain::{Built, Toolchain, VARIABLES};

const GUESTS: [&str; 19] = [
    "chunker-c",
    "chunker-common",
    "chunker-csharp",
    "chunker-javascript",
    "chunker-jvm",
    "chunker-mobile",
    "chunker-others",
    "chunker-rust",
    "chunker-scripts",
    "chunker-shell",
    "navigator",
    "analyst",
    "critic",
    "synthesiser",
    "edge",
    "broker",
    "seal",
    "relay",
    "library",
];
/// What they are built from.
const INPUTS: &[&str] = &[
    "components/agents",
    "components/chunker",
    "components/glue",
    "components/sdk",
    "components/shared/fitted",
    "components/shared/question",
    "components/shared/commits",
    "components/shared/contract",
    "components/shared/corpus",
    "components/shared/diagram",
    "components/shared/search",
    "components/shared/signature",
    "components/shared/map/src",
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
    let components = toolchain.build(&packages.each_ref().map(String::as_str))?;
    for (guest, built) in GUESTS.iter().zip(&components) {
        compress(built, &output)?;
        println!("cargo::rustc-env={guest}_digest={}", built.digest);
    }
    for file in output.read_dir()? {
        let file = file?;
        if components.iter().all(|built| file.file_name() != *built.digest) {
            fs::remove_file(file.path())?;
        }
    }
    Ok(())
}

/// A pack is mostly the tables of its grammars, which shrink to about a tenth.
fn compress(built: &Built, output: &Path) -> Result<()> {
    const LEVEL: u8 = 6;
    let path = output.join(&built.digest);
    if !path.exists() {
        let unfinished = path.with_extension("part");
        fs::write(&unfinished, miniz_oxide::deflate::compress_to_vec(&fs::read(&built.path)?, LEVEL))?;
        fs::rename(unfinished, path)?;
    }
    Ok(())
}
