//! Builds small repositories, and asks about them.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use inquest_history::{Explained, History, Span};
use tempfile::TempDir;

pub const AMPLE: Duration = Duration::from_secs(600);
pub const QUESTION: &str = "why is the tax rounded half up?";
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
            .env("PATH", std::env::var_os("PATH").unwrap())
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

    pub fn history(&self) -> History {
        self.history_of(&self.root)
    }

    pub fn history_of(&self, root: &Path) -> History {
        History::new(root, &self.beside("cache"))
    }

    /// Asks [`QUESTION`] about the whole of a file.
    pub fn explain(&self, path: &str) -> Explained {
        self.explain_at(&self.root, path)
    }

    pub fn explain_at(&self, root: &Path, path: &str) -> Explained {
        let content = fs::read_to_string(root.join(path)).unwrap();
        self.history_of(root).explain(QUESTION, &[span(path, 1, &content)], 10, AMPLE)
    }
}

pub fn span(path: &str, start_line: u32, content: &str) -> Span {
    let end_line = start_line.saturating_add(content.lines().count().saturating_sub(1) as u32);
    Span { path: path.into(), name: String::new(), start_line, end_line, content: content.into() }
}

/// The subjects of the commits that changed the lines, the best first.
pub fn subjects(explained: &Explained) -> Vec<&str> {
    let touching = explained.commits.iter().filter(|commit| !commit.spans.is_empty());
    touching.map(|commit| commit.message.lines().next().unwrap_or_default()).collect()
}

#[track_caller]
pub fn assert_decided(explained: &Explained) {
    assert_eq!(subjects(explained), [DECISION, "Add prices"]);
    assert_eq!(explained.gaps, [""; 0]);
}

#[track_caller]
pub fn assert_gap(explained: &Explained, words: &str) {
    assert!(explained.gaps.iter().any(|gap| gap.contains(words)), "{:?}", explained.gaps);
}
