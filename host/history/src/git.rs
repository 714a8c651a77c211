//! Runs git so that a repository's settings start nothing and no child outlives its deadline.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Error;

/// Variables that would point git at another repository, as they do inside a hook.
const REDIRECTIONS: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const MOST_OUTPUT: u64 = 256 << 20;
const MOST_COMPLAINT: u64 = 8 << 10;

/// The moment at which work stops.
#[derive(Clone, Copy)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(budget: Duration) -> Deadline {
        // `Duration::MAX` would overflow the clock.
        Deadline(Instant::now() + budget.min(Duration::from_secs(365 * 24 * 3600)))
    }

    pub fn left(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }

    pub fn passed(self) -> bool {
        self.left().is_zero()
    }
}

/// A git command in `folder` that runs no hook and reaches no remote.
///
/// In a user's repository, use it only for plumbing that reads objects or the index. Whatever looks at
/// the work tree (`status`, `diff`, `blame`) can run the repository's filters.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for name in REDIRECTIONS {
        git.env_remove(name);
    }
    git.envs([
        ("GIT_ALLOW_PROTOCOL", "none"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_NO_REPLACE_OBJECTS", "1"),
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("LC_ALL", "C"),
    ]);
    // If the repository is damaged, git must fail rather than find another one above it.
    git.env("GIT_CEILING_DIRECTORIES", folder.parent().unwrap_or(folder));
    git.arg("-C").arg(folder);
    git.args(["--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    git
}

pub fn spawn(git: &mut Command) -> Result<Child, Error> {
    git.spawn().map_err(|source| match source.kind() {
        io::ErrorKind::NotFound => Error::GitMissing,
        _ => Error::Io { path: "git".into(), source },
    })
}

/// Kills a child at the deadline or when dropped, and reaps it.
pub struct Watchdog(Option<(Sender<Release>, JoinHandle<bool>)>);

/// Tells the watchdog that the child has closed its output and will exit by itself.
struct Release;

impl Watchdog {
    fn new(mut child: Child, deadline: Deadline) -> Watchdog {
        let (release, released) = mpsc::channel();
        let watcher = thread::spawn(move || {
            if released.recv_timeout(deadline.left()).is_err() {
                let _ = child.kill();
            }
            child.wait().is_ok_and(|status| status.success())
        });
        Watchdog(Some((release, watcher)))
    }

    fn succeeded(mut self) -> bool {
        self.0.take().is_some_and(|(release, watcher)| {
            let _ = release.send(Release);
            watcher.join().unwrap_or(false)
        })
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((release, watcher)) = self.0.take() {
            drop(release);
            let _ = watcher.join();
        }
    }
}

/// Starts a git that answers requests one after another.
pub fn converse(git: &mut Command, deadline: Deadline) -> Result<(ChildStdin, ChildStdout, Watchdog), Error> {
    let mut child = spawn(git.stderr(Stdio::null()))?;
    let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("`command` pipes both");
    Ok((stdin, stdout, Watchdog::new(child, deadline)))
}

/// What a git printed, even if it was stopped.
pub struct Output {
    pub stdout: Vec<u8>,
    pub ending: Ending,
}

pub enum Ending {
    Finished,
    OutOfTime,
    Failed(String),
}

impl Output {
    /// The output of a git that ran to its end in `folder`.
    pub fn text(self, folder: &Path) -> Result<String, Error> {
        match self.ending {
            Ending::Finished => Ok(String::from_utf8_lossy(&self.stdout).into_owned()),
            Ending::OutOfTime => Err(Error::OutOfTime),
            Ending::Failed(reason) => Err(Error::Git { folder: folder.to_owned(), reason }),
        }
    }
}

pub fn run(git: &mut Command, input: &str, deadline: Deadline) -> Result<Output, Error> {
    if deadline.passed() {
        return Ok(Output { stdout: Vec::new(), ending: Ending::OutOfTime });
    }
    let mut child = spawn(git)?;
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), mut stderr) = pipes.expect("`command` pipes all three");
    let watchdog = Watchdog::new(child, deadline);
    thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        let complaints = scope.spawn(move || {
            let mut kept = Vec::new();
            let _ = stderr.by_ref().take(MOST_COMPLAINT).read_to_end(&mut kept);
            let _ = io::copy(&mut stderr, &mut io::sink());
            kept
        });
        let mut printed = Vec::new();
        let whole =
            stdout.take(MOST_OUTPUT).read_to_end(&mut printed).is_ok_and(|n| (n as u64) < MOST_OUTPUT);
        let ending = if watchdog.succeeded() && whole {
            Ending::Finished
        } else if deadline.passed() {
            Ending::OutOfTime
        } else {
            Ending::Failed(reason(&String::from_utf8_lossy(&complaints.join().unwrap_or_default())))
        };
        Ok(Output { stdout: printed, ending })
    })
}

/// The line of git's complaints that names the cause.
pub fn reason(complaints: &str) -> String {
    let cause = complaints.lines().find_map(|line| {
        let from_ssh = ["ssh: ", "Permission denied", "Host key"].iter().any(|sign| line.contains(sign));
        line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")).or(from_ssh.then_some(line))
    });
    let line = cause.or(complaints.lines().next_back()).unwrap_or("git stopped without saying why");
    line.trim().trim_end_matches('.').chars().filter(|c| !c.is_control()).take(300).collect()
}
