//! A shell with `inquest` and the three toolchains on its path.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::TOOLCHAIN;
use crate::user::User;

/// The commands that install a toolchain. `tests/needs/plugins.sh` and the build have done their work.
const INSTALLS: [&str; 3] = [
    "rustup target add wasm32-unknown-unknown",
    "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
    "npm install",
];

/// Runs a script from the folder that holds the user's repository, and returns all that it printed.
#[track_caller]
pub fn shell(user: &User, script: &str) -> String {
    let tools =
        env::var_os("TEST_PLUGIN_TOOLS").expect("use tests/run, which installs the plugin toolchains");
    let (tools, scratch) = (PathBuf::from(tools), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let inquest = Path::new(env!("CARGO_BIN_EXE_inquest")).with_file_name("");
    let path = [inquest, tools.join("venv/bin"), tools.join("node_modules/.bin")].into_iter();
    let path = env::join_paths(path.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();

    let lines: Vec<&str> = script.lines().filter(|line| !INSTALLS.contains(line)).collect();
    let mut bash = Command::new("bash");
    bash.args(["-euc", &format!("exec 2>&1\n{}", lines.join("\n"))]).current_dir(user.path("")).env_clear();
    bash.envs(user.command(&[]).get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("PATH", path);
    for (name, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        bash.env(
            name,
            env::var_os(name).map_or_else(|| env::home_dir().unwrap().join(folder), PathBuf::from),
        );
    }
    bash.envs(env::var_os("RUSTUP_TOOLCHAIN").map(|toolchain| ("RUSTUP_TOOLCHAIN", toolchain)));
    // Every project shares its dependencies, which this workspace's own build has fetched.
    bash.env("CARGO_BUILD_BUILD_DIR", scratch.join("plugin-builds")).env("CARGO_NET_OFFLINE", "true");

    if script.contains("cargo build") {
        bash.envs(sysroot_flag().map(|flag| ("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", flag)));
    }
    let output = bash.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{script}\n{printed}");
    printed
}

/// Where Rust's WebAssembly target is, if the build had to install it without rustup.
fn sysroot_flag() -> Option<std::ffi::OsString> {
    let cargo = TOOLCHAIN.cargo("build", &[]);
    cargo.get_envs().find(|(name, _)| *name == "CARGO_ENCODED_RUSTFLAGS")?.1.map(Into::into)
}
