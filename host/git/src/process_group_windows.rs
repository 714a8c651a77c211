//! Lets a git be killed together with the helpers that it starts, on Windows.
//!
//! Ctrl-C reaches every process of a console there, so a git needs no group of its own.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::Error;

pub struct ProcessGroup;

impl ProcessGroup {
    pub fn new() -> Result<ProcessGroup, Error> {
        Ok(ProcessGroup)
    }

    pub fn add(&self, _command: &mut Command) {}

    pub fn kill(&self, git: &mut Child) {
        kill_tree(git.id());
        let _ = git.kill();
    }
}

/// Ends a process and all that it has started.
pub fn kill_tree(id: u32) {
    let windows = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    let mut taskkill = Command::new(windows.join(r"System32\taskkill.exe"));
    let _ = taskkill
        .args(["/T", "/F", "/PID", &id.to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
}
