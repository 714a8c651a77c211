//! Finds or installs the tools that build WebAssembly components, and runs them.

mod c_compiler;
mod commands;
mod installer;
mod javascript;
mod rust_std;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use c_compiler::CCompiler;
use commands::{TARGET, cargo, quoted, run};
use installer::Installer;

/// Variables that change which tools are chosen.
pub const VARIABLES: [&str; 3] = [installer::NO_DOWNLOAD, c_compiler::CC, c_compiler::AR];

/// A component that has been built.
pub struct Built {
    pub path: PathBuf,
    /// Changes whenever its bytes do.
    pub digest: String,
}

/// Everything needed to build this workspace's guests.
pub struct Toolchain {
    workspace: PathBuf,
    build_dir: PathBuf,
    sysroot: Option<PathBuf>,
    c: CCompiler,
    c_headers: PathBuf,
    c_shim: PathBuf,
    wasi_wit: PathBuf,
}

impl Toolchain {
    /// Finds the tools, installing what is missing and telling `say` about it. Guests are built
    /// in the cargo target directory that holds `output`, where every profile shares them.
    pub fn prepare(output: &Path, say: &dyn Fn(&str)) -> Result<Self> {
        let workspace = dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
        let target_dir = output.ancestors().find(|dir| dir.join(".rustc_info.json").exists());
        // `cargo install` builds in a bare folder, where the output is PROFILE/build/CRATE/out.
        let target_dir = target_dir.or_else(|| output.ancestors().nth(4)).unwrap_or(output);
        let installer = Installer::new(say)?;
        let packages = Packages::of(&workspace)?;
        Ok(Self {
            sysroot: rust_std::find_or_install(&installer)?,
            c: c_compiler::find_or_install(&installer)?,
            // The libc headers that tree-sitter ships for WebAssembly.
            c_headers: packages.folder("tree-sitter-language")?.join("wasm/include"),
            c_shim: installer.copy_of(&workspace.join("components/chunker/c-shim"))?,
            // The WASI that the native host links, which the edge's seal has to match.
            wasi_wit: packages.folder("wasmtime-wasi")?.join("src/p2/wit"),
            build_dir: target_dir.join("guests"),
            workspace,
        })
    }

    /// A cargo command, such as `build` or `clippy`, set up for these guest packages.
    pub fn cargo(&self, subcommand: &str, packages: &[&str]) -> Command {
        let shim = &self.c_shim;
        let mut command = cargo();
        command.current_dir(&self.workspace).args([subcommand, "--profile", "guest", "--target", TARGET]);
        // The outer cargo holds the lock on its own directory.
        command.arg("--target-dir").arg(&self.build_dir);
        for package in packages {
            command.args(["--package", package]);
        }
        // Stands in for tree-sitter-language's build script, whose `wasm-src` files are `#error`s.
        for (key, dir) in [("wasm-headers", &self.c_headers), ("wasm-src", shim)] {
            let value = serde_json::Value::from(dir.to_string_lossy());
            command.arg("--config").arg(format!("target.{TARGET}.tree-sitter-language.{key}={value}"));
        }
        let flags = format!("-I{} -include {}", quoted(&self.c_headers), quoted(&shim.join("prelude.h")));
        command.env("CFLAGS_wasm32_unknown_unknown", flags).env("CC_SHELL_ESCAPED_FLAGS", "1");
        command.env(c_compiler::CC, &self.c.compiler).env(c_compiler::AR, &self.c.archiver);
        command.env("INQUEST_WASI_WIT", &self.wasi_wit);
        if let Some(sysroot) = &self.sysroot {
            command.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", sysroot.display()));
        }
        command
    }

    /// Builds guest packages into components, returned in the same order.
    pub fn build(&self, packages: &[&str]) -> Result<Vec<Built>> {
        fs::create_dir_all(&self.build_dir)?;
        // Two profiles may be building at once, and cargo's own lock ends before the encoding.
        let lock = fs::File::create(self.build_dir.join("components.lock"))?;
        lock.lock()?;
        run(&mut self.cargo("build", packages))?;
        packages.iter().map(|name| self.encode(name).with_context(|| format!("encoding {name}"))).collect()
    }

    fn encode(&self, package: &str) -> Result<Built> {
        let module = self.build_dir.join(TARGET).join("guest").join(package.replace('-', "_") + ".wasm");
        let path = self.build_dir.join(format!("{package}.wasm"));
        let digest_file = path.with_extension("digest");
        let modified = |file: &Path| file.metadata().and_then(|m| m.modified()).ok();
        if !path.exists() || modified(&digest_file) <= modified(&module) {
            // wasmtime validates what it loads, and doing so here too is slow in a build script.
            let mut encoder = wit_component::ComponentEncoder::default();
            let component =
                encoder.validate(false).module(&javascript::strip(fs::read(&module)?)?)?.encode()?;
            fs::write(&path, &component)?;
            fs::write(&digest_file, format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&component)))?;
        }
        Ok(Built { path, digest: fs::read_to_string(digest_file)? })
    }
}

/// What `cargo metadata` says of the workspace's dependencies.
struct Packages(serde_json::Value);

impl Packages {
    fn of(workspace: &Path) -> Result<Self> {
        let arguments = ["metadata", "--format-version", "1", "--filter-platform", TARGET];
        Ok(Self(serde_json::from_str(&run(cargo().current_dir(workspace).args(arguments))?)?))
    }

    fn folder(&self, name: &str) -> Result<PathBuf> {
        let mut packages = self.0["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == name)
            .and_then(|package| package["manifest_path"].as_str())
            .with_context(|| format!("the workspace does not depend on {name}"))?;
        Ok(Path::new(manifest).with_file_name(""))
    }
}
