//! Provides Rust's standard library for WebAssembly.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::commands::{TARGET, cargo, run};
use crate::installer::{Installer, conda};

/// The sysroot to build with, or `None` if the compiler's own has the target.
pub fn find_or_install(installer: &Installer<'_>) -> Result<Option<PathBuf>> {
    if compiler_has_target()? {
        return Ok(None);
    }
    let description = run(rustc().arg("--version"))?;
    let version = description.split_whitespace().nth(1).context("rustc printed no version")?;
    let name = format!("rust-std-{version}");
    if let Some(sysroot) = installer.installed(&name) {
        return Ok(Some(sysroot));
    }
    let packaged = |dir: &Path| conda(dir, &["--no-deps", &format!("rust-std-{TARGET}={version}")]);
    installer.obtain(
        &format!("Rust's {TARGET} target"),
        &format!("Run `rustup target add {TARGET}`, then build again."),
        &[
            ("rustup", &|| add_with_rustup().map(|()| None)),
            ("conda-forge's rust-std", &|| installer.install(&name, packaged).map(Some)),
            ("conda-forge's rust-src", &|| installer.install(&name, |dir| compile(dir, version)).map(Some)),
        ],
    )
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

fn compiler_has_target() -> Result<bool> {
    let libraries = run(rustc().args(["--print", "target-libdir", "--target", TARGET]))?;
    Ok(fs::read_dir(libraries.trim()).is_ok_and(|mut entries| entries.next().is_some()))
}

fn add_with_rustup() -> Result<()> {
    run(Command::new("rustup").args(["target", "add", TARGET]))?;
    ensure!(compiler_has_target()?, "rustup does not manage the compiler that is in use");
    Ok(())
}

/// Builds the library from its source, for compiler versions that have no packaged one.
fn compile(sysroot: &Path, version: &str) -> Result<()> {
    let source = sysroot.join("source");
    let build = sysroot.join("build");
    conda(&source, &["--no-deps", &format!("rust-src={version}")])?;
    run(cargo()
        .args(["build", "--release", "--locked", "--target", TARGET])
        .args(["--package", "sysroot", "--features", "compiler-builtins-mem", "--manifest-path"])
        .arg(source.join("lib/rustlib/src/rust/library/Cargo.toml"))
        .arg("--target-dir")
        .arg(&build)
        // The library uses unstable features, which only its own build may turn on.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTFLAGS", "-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Cpanic=abort --cap-lints=warn")
        .env("CARGO_PROFILE_RELEASE_DEBUG", "false"))?;
    let libraries = sysroot.join("lib/rustlib").join(TARGET).join("lib");
    fs::create_dir_all(&libraries)?;
    for entry in fs::read_dir(build.join(TARGET).join("release/deps"))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "rlib") {
            fs::rename(entry.path(), libraries.join(entry.file_name()))?;
        }
    }
    fs::remove_dir_all(build)?;
    Ok(fs::remove_dir_all(source)?)
}
