//! Runs git so that a repository's settings start nothing and no child outlives its deadline.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::Error;
use crate::deadline::{Deadline, POLL_INTERVAL};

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

pub(crate) const MOST_OUTPUT_BYTES: u64 = 256 << 20;
const MOST_STDERR_BYTES: u64 = 8 << 10;

const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// Runs git in `folder`, and returns what it printed. Any ending but success is an error.
///
/// In a user's repository, run only plumbing that reads objects or the index. Whatever looks at the
/// work tree (`status`, `diff`, `blame`) can run the repository's filters.
pub fn run(folder: &Path, arguments: &[&str], deadline: &Deadline) -> Result<String, Error> {
    output(folder, arguments, "", deadline)?.text(folder)
}

/// Like [`run`], but writes `input` to git, and keeps what was printed before the time ran out.
pub fn output(folder: &Path, arguments: &[&str], input: &str, deadline: &Deadline) -> Result<Output, Error> {
    run_to_end(command(folder), arguments, input, deadline)
}

/// What `git --version` prints, such as `git version 2.47.3`.
pub fn version() -> Result<String, Error> {
    Ok(run(Path::new("/"), &["version"], &Deadline::after(VERSION_TIMEOUT))?.trim().to_owned())
}

/// A git command in `folder` that runs no hook and reaches no remote.
pub(crate) fn command(folder: &Path) -> Command {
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

pub(crate) fn spawn(git: &mut Command) -> Result<Child, Error> {
    git.spawn().map_err(|source| match source.kind() {
        io::ErrorKind::NotFound => Error::GitMissing,
        _ => Error::Io { path: "git".into(), source },
    })
}

/// Logs how long a git ran, when it is dropped. Only the subcommand is logged, since the other
/// arguments may hold a URL or a path.
pub(crate) struct Stopwatch {
    subcommand: String,
    started: Instant,
}

impl Stopwatch {
    pub fn start(arguments: &[&str]) -> Stopwatch {
        let subcommand = arguments.first().copied().unwrap_or_default().to_owned();
        Stopwatch { subcommand, started: Instant::now() }
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        let duration_ms = self.started.elapsed().as_millis() as u64;
        tracing::debug!(subcommand = self.subcommand, duration_ms, "ran git");
    }
}

/// Kills a child at the deadline or when dropped, and reaps it.
struct Watchdog(Option<(Sender<Release>, JoinHandle<bool>)>);

/// Tells the watchdog that the child has closed its output and will exit by itself.
struct Release;

impl Watchdog {
    fn new(mut child: Child, deadline: Deadline) -> Watchdog {
        let (release, released) = mpsc::channel();
        let watcher = thread::spawn(move || {
            let must_kill = loop {
                match released.recv_timeout(POLL_INTERVAL) {
                    Ok(Release) => break false,
                    Err(RecvTimeoutError::Timeout) if !deadline.passed() => {}
                    Err(_) => break true,
                }
            };
            if must_kill {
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

/// A git that answers one request after another, as `cat-file --batch` does. It is killed at the
/// deadline or when dropped, and its pipes then close.
pub struct Session {
    pub requests: ChildStdin,
    pub replies: BufReader<ChildStdout>,
    _watchdog: Watchdog,
    _stopwatch: Stopwatch,
}

impl Session {
    pub fn start(folder: &Path, arguments: &[&str], deadline: &Deadline) -> Result<Session, Error> {
        if deadline.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut child = spawn(command(folder).args(arguments).stderr(Stdio::null()))?;
        Ok(Session {
            requests: child.stdin.take().expect("`command` pipes stdin"),
            replies: BufReader::new(child.stdout.take().expect("`command` pipes stdout")),
            _watchdog: Watchdog::new(child, deadline.clone()),
            _stopwatch: Stopwatch::start(arguments),
        })
    }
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

pub(crate) fn run_to_end(
    mut git: Command,
    arguments: &[&str],
    input: &str,
    deadline: &Deadline,
) -> Result<Output, Error> {
    if deadline.is_cancelled() {
        return Err(Error::Cancelled);
    }
    if deadline.passed() {
        return Ok(Output { stdout: Vec::new(), ending: Ending::OutOfTime });
    }
    let mut child = spawn(git.args(arguments))?;
    let _stopwatch = Stopwatch::start(arguments);
    let mut stdin = child.stdin.take().expect("`command` pipes stdin");
    let stdout = child.stdout.take().expect("`command` pipes stdout");
    let stderr = child.stderr.take().expect("`command` pipes stderr");
    let watchdog = Watchdog::new(child, deadline.clone());
    thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        let stderr = scope.spawn(move || read_start(stderr));
        let mut printed = Vec::new();
        let read = stdout.take(MOST_OUTPUT_BYTES).read_to_end(&mut printed);
        let is_whole = read.is_ok_and(|bytes| (bytes as u64) < MOST_OUTPUT_BYTES);
        let ending = if watchdog.succeeded() && is_whole {
            Ending::Finished
        } else if deadline.is_cancelled() {
            return Err(Error::Cancelled);
        } else if deadline.passed() {
            Ending::OutOfTime
        } else {
            Ending::Failed(reason(&stderr.join().unwrap_or_default()))
        };
        Ok(Output { stdout: printed, ending })
    })
}

/// Keeps the start of git's error output. The rest is read too, or git would block on writing it.
fn read_start(mut stderr: impl Read) -> String {
    let mut kept = Vec::new();
    let _ = stderr.by_ref().take(MOST_STDERR_BYTES).read_to_end(&mut kept);
    let _ = io::copy(&mut stderr, &mut io::sink());
    String::from_utf8_lossy(&kept).into_owned()
}

/// The line of git's error output that names the cause.
pub(crate) fn reason(stderr: &str) -> String {
    let cause = stderr.lines().find_map(|line| {
        let from_ssh = ["ssh: ", "Permission denied", "Host key"].iter().any(|sign| line.contains(sign));
        line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")).or(from_ssh.then_some(line))
    });
    let line = cause.or(stderr.lines().next_back()).unwrap_or("git stopped without saying why");
    line.trim().trim_end_matches('.').chars().filter(|c| !c.is_control()).take(300).collect()
}
