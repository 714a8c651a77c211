//! Builds small repositories, and programs that show whether git ran them. The history's tests use it too.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

pub const AMPLE: Duration = Duration::from_secs(600);
pub const DECISION: &str = "Match the payment provider to the cent";

pub const BEFORE: &str = "def total_with_tax(subtotal, rate):
    check_positive(subtotal, 'subtotal')
    tax = subtotal * rate
    audit_log.record('total', subtotal, tax)
    return subtotal + tax
";

pub fn after() -> String {
    BEFORE.replace("subtotal * rate", "round_half_up(subtotal * rate)")
}

pub struct Repo {
    pub root: PathBuf,
    scratch: TempDir,
    clock: Cell<u64>,
}

impl Repo {
    pub fn new() -> Repo {
        Repo::with_options(&[])
    }

    pub fn with_options(options: &[&str]) -> Repo {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("shop");
        fs::create_dir(&root).unwrap();
        let repo = Repo { root, scratch, clock: Cell::new(1_700_000_000) };
        repo.git(&[&["init", "-b", "main"], options].concat());
        repo
    }

    /// Has `path` with the rounding that [`DECISION`] brought in.
    pub fn with_decision(path: &str) -> Repo {
        let repo = Repo::new();
        repo.decide(path);
        repo
    }

    pub fn decide(&self, path: &str) -> String {
        self.change(path, BEFORE, "Add prices");
        self.change(path, after(), DECISION)
    }

    /// A path outside the repository.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join(name)
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.root.display())
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        self.git_in(&self.root, arguments)
    }

    pub fn git_in(&self, folder: &Path, arguments: &[&str]) -> String {
        let date = format!("{} +0100", self.clock.replace(self.clock.get() + 60));
        let output = Command::new("git")
            .current_dir(folder)
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_AUTHOR_DATE", &date), ("GIT_COMMITTER_DATE", &date)])
            .args(["-c", "user.name=Tést", "-c", "user.email=test@example.com"])
            .args(["-c", "protocol.file.allow=always"])
            .args(arguments)
            .output()
            .expect("these tests need git");
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "--allow-empty", "--allow-empty-message", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn change(&self, path: &str, content: impl AsRef<[u8]>, message: &str) -> String {
        self.write(path, content);
        self.commit(message)
    }
}

/// A program that leaves a file called `ran` beside the repository.
pub fn marking_program(repo: &Repo, path: &Path) -> String {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\necho \"$0 $*\" >> '{}'\n", repo.beside("ran").display())).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

#[track_caller]
pub fn assert_nothing_ran(repo: &Repo) {
    assert_eq!(fs::read_to_string(repo.beside("ran")).ok(), None);
}

/// Runs the calling test again in a process with these variables. Returns true in that process.
pub fn in_environment(test: &str, variables: &[(&str, &OsStr)]) -> bool {
    if env::var_os("INQUEST_TEST_CHILD").is_some() {
        return true;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", test]).env("INQUEST_TEST_CHILD", "1").envs(variables.iter().copied());
    let printed = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(printed.contains("1 passed"), "{printed}");
    false
}

pub fn never_cancelled() -> CancellationToken {
    CancellationToken::new()
}

/// Runs `work` with a pipe in the place of `file`, and cancels it once git has opened the pipe and is
/// waiting for it. Checks that git is gone when `work` returns, and puts the file back.
pub fn cancel_while_git_reads<T: Send>(file: &Path, work: impl FnOnce(&CancellationToken) -> T + Send) -> T {
    let content = fs::read(file).unwrap();
    fs::remove_file(file).unwrap();
    assert!(Command::new("mkfifo").arg(file).status().unwrap().success());
    let cancel = CancellationToken::new();
    let outcome = thread::scope(|scope| {
        let working = scope.spawn(|| work(&cancel));
        // Opening a pipe to write to it waits for a reader.
        let mut pipe = fs::File::options().write(true).open(file).unwrap();
        cancel.cancel();
        let outcome = working.join().unwrap();
        assert!(pipe.write_all(b"x").is_err(), "a git still has the pipe open");
        outcome
    });
    fs::remove_file(file).unwrap();
    fs::write(file, content).unwrap();
    outcome
}
