//! Runs `inquest` as a user with an empty home would.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct User {
    folder: TempDir,
    variables: Vec<(String, String)>,
    /// Where commands are run.
    pub cwd: PathBuf,
}

impl User {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { cwd: folder.path().canonicalize().unwrap(), folder, variables: Vec::new() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(relative)
    }

    /// Returns the file's whole path.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path.display().to_string()
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.to_owned(), value.to_owned()));
    }

    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.cwd).env_clear();
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.path("home"))
            .env("HF_HUB_OFFLINE", "1");
        command
            .env("INQUEST_HOME", self.path("data"))
            .env("INQUEST_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_inquest"), arguments)
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
        let mut command = self.program("git", &[&identity, arguments].concat());
        succeeded(command.env("GIT_AUTHOR_DATE", "2026-01-07T12:00:00Z").output().unwrap())
    }

    /// What a command that succeeds prints.
    pub fn text(&self, arguments: &[&str]) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// The message of a command that fails cleanly.
    pub fn error(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments:?}: {message}");
        message
    }

    /// The folder that holds the index of the one repository that has been indexed.
    pub fn only_data_dir(&self) -> PathBuf {
        let entries = self.path("data/repos").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let [only] = entries.filter(|path| path.is_dir()).collect::<Vec<_>>().try_into().unwrap();
        only
    }

    pub fn last_trace(&self) -> Value {
        self.json(&["trace", "last"])
    }
}

pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// One text field of each item of a JSON list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[track_caller]
pub fn assert_says(text: impl ToString, expected: &str) {
    // Where a line is broken is no part of what it says.
    let text = text.to_string();
    assert!(
        text.split_whitespace().collect::<Vec<_>>().join(" ").contains(expected),
        "{expected:?} is not in:\n{text}"
    );
}

/// Checks each verified citation of a reply against the file on disk, and returns how many there are.
pub fn verified_citations(reply: &Value, root: &Path) -> usize {
    let verified = reply["cited_files"].as_array().unwrap().iter().filter(|cited| cited["verified"] == true);
    let check = |cited: &&Value| {
        let file = std::fs::read_to_string(root.join(cited["file_path"].as_str().unwrap())).unwrap();
        let (start, end) = cited["lines"].as_str().unwrap().split_once('-').unwrap();
        let lines = file.lines().collect::<Vec<_>>()
            [start.parse::<usize>().unwrap() - 1..end.parse().unwrap()]
            .join("\n");
        assert!(lines.contains(cited["quote"].as_str().unwrap()), "{cited} is not at\n{lines}");
    };
    verified.inspect(check).count()
}
