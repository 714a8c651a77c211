//! Puts a stand-in for `codebase-memory-mcp` where a user's `inquest` finds it.

use std::cell::Cell;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::user::{User, succeeded};

pub fn beside_tests(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/end_to_end/graph").join(file)
}

/// Installs a shell script as the program, and returns its path.
pub fn install(user: &mut User, script: &str) -> String {
    let path = user.write("bin/codebase-memory-mcp", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    user.set("PATH", &format!("{}:{}", user.path("bin").display(), std::env::var("PATH").unwrap()));
    path
}

/// Installs one of the scripts here as the program. It gets `folder` before the program's own arguments.
pub fn install_python(user: &mut User, script: &str, folder: &Path) {
    // What is on PATH may be a shim that is slow, or that needs the real home.
    static PYTHON: LazyLock<String> = LazyLock::new(|| {
        let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
        succeeded(asked.expect("these tests need python3")).trim().to_owned()
    });
    install(user, &format!("exec {:?} -S -X utf8 {:?} {folder:?} \"$@\"", *PYTHON, beside_tests(script)));
}

/// Hides a real one, if this machine has it.
pub fn uninstall(user: &mut User) {
    let path = std::env::var("PATH").unwrap();
    let others = path.split(':').filter(|folder| !Path::new(folder).join("codebase-memory-mcp").exists());
    user.set("PATH", &others.collect::<Vec<_>>().join(":"));
}

/// A launcher whose own child never ends. It writes both of their ids to the file that this returns.
pub fn install_hanging(user: &mut User) -> PathBuf {
    let ids = user.path("ids");
    install(user, &format!("sleep 600 &\necho $$ $! >> {ids:?}\nwait"));
    ids
}

pub fn ids_in(file: &Path) -> Vec<String> {
    std::fs::read_to_string(file).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

/// A process's state as `ps` has it, which is `Z` until it is reaped and empty afterwards.
pub fn state(id: &str) -> String {
    let output = Command::new("ps").args(["-o", "state=", "-p", id]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

pub fn has_ended(id: &str) -> bool {
    let state = state(id);
    state.is_empty() || state.starts_with('Z')
}

#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The stand-in that replays recordings. A later one comes before an earlier one.
pub struct Replay {
    folder: PathBuf,
    next: Cell<u32>,
}

impl Replay {
    pub fn install(user: &mut User) -> Self {
        let folder = user.path("recordings");
        std::fs::create_dir_all(&folder).unwrap();
        install_python(user, "replay.py", &folder);
        Self { folder, next: Cell::new(9_999) }
    }

    pub fn add(&self, recording: &Value) {
        let file = self.folder.join(format!("{:04}.json", self.next.replace(self.next.get() - 1)));
        std::fs::write(file, recording.to_string()).unwrap();
    }

    pub fn prints(&self, words: &[&str], stdout: &str, exit_code: i32) {
        self.record(words, Value::Null, stdout, exit_code);
    }

    fn record(&self, words: &[&str], stdin: Value, stdout: &str, exit_code: i32) {
        let argv = [&["codebase-memory-mcp"], words].concat();
        self.add(
            &json!({ "argv": argv, "stdin": stdin, "stdout": stdout, "stderr": "", "exit_code": exit_code }),
        );
    }

    /// Whatever its arguments.
    pub fn answers(&self, tool: &str, reply: Value) {
        self.prints(&["cli", "--json", tool], &envelope(&reply, false), 0);
    }

    pub fn answers_only(&self, tool: &str, arguments: Value, reply: Value) {
        self.record(&["cli", "--json", tool], arguments.to_string().into(), &envelope(&reply, false), 0);
    }

    pub fn refuses(&self, tool: &str, reply: Value, exit_code: i32) {
        self.prints(&["cli", "--json", tool], &envelope(&reply, true), exit_code);
    }

    /// Has `list_projects` give these names and roots.
    pub fn holds(&self, projects: &[(&str, &Path)]) {
        let projects: Vec<Value> =
            projects.iter().map(|(name, root)| json!({ "name": name, "root_path": root })).collect();
        self.answers("list_projects", json!({ "projects": projects, "has_more": false }));
    }

    pub fn finds_file(&self, path: &str, freshness: &str) {
        self.answers("check_index_coverage", json!({ "paths": [{ "path": path, "freshness": freshness }] }));
    }

    /// The tools that were called, with their arguments, since this was last asked.
    pub fn calls(&self) -> Vec<(String, Value)> {
        let log = self.folder.join("calls.jsonl");
        let lines = std::fs::read_to_string(&log).unwrap_or_default();
        std::fs::write(log, "").unwrap();
        let read = |line| {
            let call: Value = serde_json::from_str(line).unwrap();
            (call["words"][2].as_str().unwrap_or_default().to_owned(), call["arguments"].clone())
        };
        lines.lines().map(read).collect()
    }

    pub fn called(&self) -> Vec<String> {
        self.calls().into_iter().map(|(tool, _)| tool).collect()
    }
}

fn envelope(reply: &Value, failed: bool) -> String {
    json!({ "content": [{ "type": "text", "text": reply.to_string() }], "isError": failed }).to_string()
}

pub fn graph(user: &User, tool: &str, arguments: Value) -> Value {
    serde_json::from_str(&user.text(&["graph", tool, &arguments.to_string()])).unwrap()
}

pub fn graph_error(user: &User, tool: &str, arguments: Value) -> String {
    user.error(&["graph", tool, &arguments.to_string()])
}
