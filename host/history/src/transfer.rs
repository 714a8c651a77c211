//! Runs git in our own clones: with the user's access to remotes, with progress, and with no prompt.

use std::env;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::git::{self, Deadline};
use crate::{Error, Limits, Remote};

/// A transfer that reports nothing for this long has stalled.
const SILENCE: Duration = Duration::from_secs(300);
const BETWEEN_CHECKS: Duration = Duration::from_millis(200);
const LOCAL_WORK: Duration = Duration::from_secs(3600);
const MOST_LISTED: u64 = 256 << 20;

/// Hands git a URL's credentials from the environment, where neither `ps` nor a file shows them.
const CREDENTIAL_HELPER: &str =
    r#"!f() { printf 'username=%s\npassword=%s\n' "$INQUEST_GIT_USER" "$INQUEST_GIT_PASSWORD"; }; f"#;

pub struct Transfer<'a> {
    pub remote: &'a Remote,
    pub progress: &'a dyn Fn(&str),
    limits: Option<&'a Limits>,
    started: Instant,
}

impl<'a> Transfer<'a> {
    pub fn new(remote: &'a Remote, limits: Option<&'a Limits>, progress: &'a dyn Fn(&str)) -> Self {
        Transfer { remote, progress, limits, started: Instant::now() }
    }

    /// With what is left of the same limits.
    pub fn to(&self, remote: &'a Remote) -> Self {
        Transfer { remote, ..*self }
    }

    pub fn local(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        let budget =
            self.limits.map_or(LOCAL_WORK, |limits| limits.time.saturating_sub(self.started.elapsed()));
        let output = git::run(confined(folder).args(arguments), "", Deadline::after(budget))?;
        output.text(folder).map_err(|error| self.check(folder, 0).err().unwrap_or(error))
    }

    /// Counts a revision's files before they are written, since a small pack can hold vast ones.
    pub fn check_room_for(&self, folder: &Path, revision: &str) -> Result<(), Error> {
        if self.limits.is_none() {
            return Ok(());
        }
        let listed = self.local(folder, &["ls-tree", "-r", "--long", revision])?;
        let sizes = listed.lines().filter_map(|line| line.split_whitespace().nth(3)?.parse().ok());
        self.check(folder, sizes.fold(0, u64::saturating_add))
    }

    fn check(&self, folder: &Path, files: u64) -> Result<(), Error> {
        self.limits.map_or(Ok(()), |limits| limits.check(self.remote, self.started, folder, files))
    }

    /// Runs a command that talks to the remote, and returns its output.
    pub fn fetching(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        let mut child = git::spawn(self.connected(folder).args(arguments).stdin(Stdio::null()))?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("`command` pipes both");
        // Neither thread is joined after a stall: a child of git may still hold the pipes.
        let output = thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.take(MOST_LISTED).read_to_end(&mut bytes);
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let (report, reports) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stderr).split(b'\r').map_while(Result::ok).try_for_each(|r| report.send(r))
        });

        let mut complaints = String::new();
        let (mut heard, mut checked) = (Instant::now(), Instant::now());
        let watched = loop {
            match reports.recv_timeout(BETWEEN_CHECKS) {
                Ok(bytes) => {
                    heard = Instant::now();
                    self.relay(&String::from_utf8_lossy(&bytes), &mut complaints);
                }
                Err(RecvTimeoutError::Disconnected) => break Ok(()),
                Err(_) if heard.elapsed() > SILENCE => {
                    break Err(self.failure("the server stopped answering"));
                }
                Err(_) => {}
            }
            if checked.elapsed() >= BETWEEN_CHECKS {
                match self.check(folder, 0) {
                    Ok(()) => checked = Instant::now(),
                    exceeded => break exceeded,
                }
            }
        };
        if watched.is_err() {
            self.kill(&mut child);
        }
        let succeeded = child.wait().is_ok_and(|status| status.success());
        watched?;
        if succeeded { Ok(output.join().unwrap_or_default()) } else { Err(self.failure(&complaints)) }
    }

    fn kill(&self, child: &mut Child) {
        if self.limits.is_some() {
            let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        }
        let _ = child.kill();
    }

    fn failure(&self, complaints: &str) -> Error {
        let location = self.remote.location();
        if self.limits.is_some() && complaints.contains("The requested URL returned error: 30") {
            return Error::Redirected(location);
        }
        Error::Unreachable { location, reason: git::reason(complaints) }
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

    fn connected(&self, folder: &Path) -> Command {
        let mut git = confined(folder);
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
            // A group of its own lets git's helpers be killed with it. A command's git stays in the
            // terminal's group, where Ctrl-C reaches it.
            git.args(["-c", "http.followRedirects=false"]).process_group(0);
        }
        if let Some(credentials) = &self.remote.credentials {
            // The empty helper turns off the user's own, which would store what worked.
            let helper = format!("credential.{}.helper={CREDENTIAL_HELPER}", self.remote.server());
            git.args(["-c", "credential.helper=", "-c", &helper]);
            git.env("INQUEST_GIT_USER", &credentials.user).env("INQUEST_GIT_PASSWORD", &credentials.password);
        }
        git
    }
}

/// Names the clone outright: these commands delete files, so git must never look for a repository.
fn confined(folder: &Path) -> Command {
    let mut git = git::command(folder);
    git.env("GIT_DIR", folder.join(".git")).env("GIT_WORK_TREE", folder);
    git
}
