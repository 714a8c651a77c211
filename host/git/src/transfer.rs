//! Runs git in our own clones: with the user's access to remotes, with progress, and with no prompt.

use std::cell::Cell;
use std::env;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use crate::deadline::{Deadline, POLL_INTERVAL};
use crate::process::{self, MOST_OUTPUT_BYTES, Stopwatch};
use crate::process_group::ProcessGroup;
use crate::{Error, Limits, Remote};

/// A transfer that reports nothing for this long has stalled.
const STALLED_AFTER: Duration = Duration::from_secs(300);
const STALLED: &str = "the server stopped answering";
const BETWEEN_CHECKS: Duration = Duration::from_millis(200);
const LOCAL_TIMEOUT: Duration = Duration::from_secs(3600);

/// Hands git a URL's credentials from the environment, where neither `ps` nor a file shows them.
const CREDENTIAL_HELPER: &str =
    r#"!f() { printf 'username=%s\npassword=%s\n' "$INQUEST_GIT_USER" "$INQUEST_GIT_PASSWORD"; }; f"#;

pub struct Transfer<'a> {
    pub remote: &'a Remote,
    pub progress: &'a dyn Fn(&str),
    limits: Option<&'a Limits>,
    pub cancel: &'a CancellationToken,
    started: Instant,
    /// Whether a name with no password is taken for a user's, and no longer for a token.
    asks_users_helpers: Cell<bool>,
}

impl<'a> Transfer<'a> {
    pub fn new(
        remote: &'a Remote,
        limits: Option<&'a Limits>,
        progress: &'a dyn Fn(&str),
        cancel: &'a CancellationToken,
    ) -> Self {
        Transfer {
            remote,
            progress,
            limits,
            cancel,
            started: Instant::now(),
            asks_users_helpers: Cell::new(false),
        }
    }

    /// The same transfer from another remote, with what is left of its limits.
    pub fn with_remote(&self, remote: &'a Remote) -> Self {
        Transfer { remote, asks_users_helpers: self.asks_users_helpers.clone(), ..*self }
    }

    /// Runs a command that does not talk to the remote, and returns its output.
    pub fn local(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        let budget =
            self.limits.map_or(LOCAL_TIMEOUT, |limits| limits.time.saturating_sub(self.started.elapsed()));
        let output =
            process::run_to_end(in_clone(folder), arguments, "", &Deadline::new(budget, self.cancel))?;
        output.text(folder).map_err(|error| self.check_limits(folder, 0).err().unwrap_or(error))
    }

    /// Counts a revision's files before they are written, since a small pack can hold vast ones.
    pub fn check_room_for(&self, folder: &Path, revision: &str) -> Result<(), Error> {
        if self.limits.is_none() {
            return Ok(());
        }
        let listed = self.local(folder, &["ls-tree", "-r", "--long", revision])?;
        let sizes = listed.lines().filter_map(|line| line.split_whitespace().nth(3)?.parse().ok());
        self.check_limits(folder, sizes.fold(0, u64::saturating_add))
    }

    fn check_limits(&self, folder: &Path, files: u64) -> Result<(), Error> {
        self.limits.map_or(Ok(()), |limits| limits.check(self.remote, self.started, folder, files))
    }

    /// Runs a command that talks to the remote, and returns its output.
    pub fn fetching(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        let has_lone_name = self.remote.credentials.as_ref().is_some_and(|given| given.password.is_empty());
        match self.fetch_once(folder, arguments) {
            // Servers answer a wrong login with 401, 403 or 404.
            Err(Error::Unreachable { reason, .. })
                if has_lone_name && reason != STALLED && !self.asks_users_helpers.replace(true) =>
            {
                self.fetch_once(folder, arguments)
            }
            outcome => outcome,
        }
    }

    fn fetch_once(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        let mut git = self.with_remote_access(folder);
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let group = ProcessGroup::new()?;
        group.add(&mut git);
        let mut child = process::spawn(git.args(arguments).stdin(Stdio::null()))?;
        let _stopwatch = Stopwatch::start(arguments);
        let stdout = child.stdout.take().expect("`command` pipes stdout");
        let stderr = child.stderr.take().expect("`command` pipes stderr");
        // Neither thread is joined after a stall: a child of git may still hold the pipes.
        let output = thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes);
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            // Git ends each update of its progress with a carriage return.
            let mut reports = BufReader::new(stderr).split(b'\r').map_while(Result::ok);
            reports.try_for_each(|report| sender.send(report))
        });

        let watched = self.watch(folder, &reports);
        if watched.is_err() {
            group.kill(&mut child);
        }
        let succeeded = child.wait().is_ok_and(|status| status.success());
        let complaints = watched?;
        if succeeded { Ok(output.join().unwrap_or_default()) } else { Err(self.failure(&complaints)) }
    }

    /// Follows git's error output to its end, and returns the part of it that was not progress. An error
    /// means that git has to be killed: it stalled, it went over a limit, or the request was cancelled.
    fn watch(&self, folder: &Path, reports: &Receiver<Vec<u8>>) -> Result<String, Error> {
        let mut complaints = String::new();
        let mut last_report = Instant::now();
        let mut last_check = Instant::now();
        while !self.cancel.is_cancelled() {
            match reports.recv_timeout(POLL_INTERVAL) {
                Ok(bytes) => {
                    last_report = Instant::now();
                    self.relay(&String::from_utf8_lossy(&bytes), &mut complaints);
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(complaints),
                Err(RecvTimeoutError::Timeout) if last_report.elapsed() > STALLED_AFTER => {
                    return Err(self.failure(STALLED));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if last_check.elapsed() >= BETWEEN_CHECKS {
                self.check_limits(folder, 0)?;
                last_check = Instant::now();
            }
        }
        Err(Error::Cancelled)
    }

    fn failure(&self, complaints: &str) -> Error {
        let location = self.remote.location();
        if self.limits.is_some() && complaints.contains("The requested URL returned error: 30") {
            return Error::Redirected(location);
        }
        Error::Unreachable { location, reason: process::reason(&without_user_names(complaints)) }
    }

    /// Passes on git's own progress. What a server says is never progress, since it may say anything.
    fn relay(&self, report: &str, complaints: &mut String) {
        for line in report.lines() {
            if line.starts_with("Receiving objects:") || line.starts_with("Resolving deltas:") {
                (self.progress)(line.replace(char::is_control, "").trim());
            } else if !line.starts_with("remote:") && complaints.len() < 8192 {
                complaints.extend([line, "\n"]);
            }
        }
    }

    fn with_remote_access(&self, folder: &Path) -> Command {
        let mut git = in_clone(folder);
        git.envs([
            ("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"),
            ("GIT_ASKPASS", ""),
            ("SSH_ASKPASS_REQUIRE", "never"),
            ("GCM_INTERACTIVE", "never"),
        ]);
        let configured = || self.local(folder, &["config", "core.sshCommand"]).ok();
        let ssh = env::var("GIT_SSH_COMMAND").ok().or_else(configured);
        if ssh.is_some() || env::var_os("GIT_SSH").is_none() {
            let ssh = ssh.as_deref().unwrap_or("ssh").trim();
            git.env("GIT_SSH_COMMAND", format!("{ssh} -o BatchMode=yes -o ConnectTimeout=30"));
        }
        // Housekeeping in the background would outlive the lock.
        git.args(["-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"]);
        if self.limits.is_some() {
            git.args(["-c", "http.followRedirects=false"]);
        }
        let Some(credentials) = &self.remote.credentials else { return git };
        if self.asks_users_helpers.get() {
            // It may still be a token, so it stays off the command line. The user's own settings keep their numbers.
            let place: usize =
                env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
            git.env(
                format!("GIT_CONFIG_KEY_{place}"),
                format!("credential.{}.username", self.remote.server()),
            );
            git.env(format!("GIT_CONFIG_VALUE_{place}"), &credentials.user);
            git.env("GIT_CONFIG_COUNT", place.saturating_add(1).to_string());
        } else {
            // The empty helper turns off the user's own, which would store what worked.
            let helper = format!("credential.{}.helper={CREDENTIAL_HELPER}", self.remote.server());
            git.args(["-c", "credential.helper=", "-c", &helper]);
            git.env("INQUEST_GIT_USER", &credentials.user).env("INQUEST_GIT_PASSWORD", &credentials.password);
        }
        git
    }
}

/// Git puts the name that it was given in the URLs of its complaints, and that name may be a token.
fn without_user_names(complaints: &str) -> String {
    let hide = |word: &str| match word
        .split_once("://")
        .and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)))
    {
        Some((scheme, server)) => format!("{scheme}://{server}"),
        None => word.to_owned(),
    };
    complaints.split_inclusive(char::is_whitespace).map(hide).collect()
}

/// Tells git exactly which clone to work in: these commands delete files, so git must never look for a repository.
fn in_clone(folder: &Path) -> Command {
    let mut git = process::command(folder);
    git.env("GIT_DIR", folder.join(".git")).env("GIT_WORK_TREE", folder);
    git
}
