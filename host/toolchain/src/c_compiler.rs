//! Provides a C compiler for WebAssembly, which the chunker's grammars need.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::commands::{on_path, quoted, run};
use crate::installer::{Installer, conda};

pub const CC: &str = "CC_wasm32_unknown_unknown";
pub const AR: &str = "AR_wasm32_unknown_unknown";

/// Earlier versions work, but take up to fifteen times as long over the largest grammars.
const FAST_CLANG: u32 = 23;

pub struct CCompiler {
    pub compiler: PathBuf,
    pub archiver: PathBuf,
}

impl CCompiler {
    /// A compiler, with the archiver that the user named or else the best one near it.
    fn at(compiler: PathBuf) -> Self {
        let beside = |name| Some(compiler.with_file_name(name)).filter(|path| path.is_file());
        let archiver = env::var_os(AR)
            .map(PathBuf::from)
            .or_else(|| beside("llvm-ar"))
            .or_else(|| on_path("llvm-ar"))
            .or_else(|| beside("ar"))
            .unwrap_or_else(|| "ar".into());
        Self { compiler, archiver }
    }
}

pub fn find_or_install(installer: &Installer<'_>) -> Result<CCompiler> {
    if let Some(chosen) = env::var_os(CC) {
        return Ok(CCompiler::at(chosen.into()));
    }
    let clang = |dir: PathBuf| dir.join("bin/clang");
    let zig = |dir: PathBuf| dir.join("cc");
    let system = on_path("clang").and_then(|path| Some((wasm_clang_version(&path)?, path)));
    let ready = (system.clone().filter(|(version, _)| *version >= FAST_CLANG).map(|(_, path)| path))
        .or_else(|| installer.installed("clang").map(clang))
        .or_else(|| installer.installed("zig").map(zig));
    if let Some(compiler) = ready {
        return Ok(CCompiler::at(compiler));
    }
    // What can be installed from here is laid out for Unix.
    if cfg!(windows) {
        let (_, clang) = system
            .context("install LLVM (`winget install LLVM.LLVM`), put its clang on PATH, then build again")?;
        return Ok(CCompiler::at(clang));
    }
    let what = "A C compiler for WebAssembly";
    let remedy = format!(
        "Install clang (`apt-get install clang` or `brew install llvm`), put it on PATH or in {CC}, then build again."
    );
    let from_conda = || installer.install("clang", install_clang).map(clang);
    let from_pip = || installer.install("zig", install_zig).map(zig);
    let compiler = match system {
        Some((_, slow)) => {
            installer.obtain("A recent clang", &remedy, &[("conda-forge", &from_conda)]).unwrap_or(slow)
        }
        None => installer.obtain(what, &remedy, &[("conda-forge", &from_conda), ("pip", &from_pip)])?,
    };
    Ok(CCompiler::at(compiler))
}

/// The major version of a clang that can compile to WebAssembly. Apple's cannot.
fn wasm_clang_version(clang: &Path) -> Option<u32> {
    run(Command::new(clang).arg("--print-targets")).ok().filter(|targets| targets.contains("wasm32"))?;
    run(Command::new(clang).arg("-dumpversion")).ok()?.split('.').next()?.trim().parse().ok()
}

fn install_clang(dir: &Path) -> Result<()> {
    let clang = format!("clang>={FAST_CLANG}");
    // GNU ar, which comes with it on Linux, can archive WebAssembly objects. Apple's cannot.
    if cfg!(target_os = "linux") { conda(dir, &[&clang]) } else { conda(dir, &[&clang, "llvm-tools"]) }
}

/// Installs Zig behind two scripts that make it look like clang and llvm-ar.
fn install_zig(dir: &Path) -> Result<()> {
    run(Command::new("python3").args(["-m", "pip", "install", "ziglang", "--target"]).arg(dir))?;
    let zig = quoted(&dir.join("ziglang/zig"));
    // Zig has its own name for the target, and turns on a sanitiser that has no runtime there.
    let compile = format!(
        "for word do\n  shift\n  case $word in --target=*) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\n\
         exec {zig} cc --target=wasm32-freestanding -fno-sanitize=undefined \"$@\""
    );
    for (name, body) in [("cc", compile), ("llvm-ar", format!("exec {zig} ar \"$@\""))] {
        fs::write(dir.join(name), format!("#!/bin/sh\n{body}\n"))?;
        #[cfg(unix)]
        fs::set_permissions(dir.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
