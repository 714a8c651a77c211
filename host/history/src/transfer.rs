//! Runs git in our own clones: with the user's access to remotes, with progress, and with no prompt.

use std::env;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::git::{self, Deadline};
use crate::{Error, Remote};

/// A transfer that reports nothing for this long has stalled.
const SILENCE: Duration = Duration::from_secs(300);
const LOCAL_WORK: Duration = Duration::from_secs(3600);
const MOST_LISTED: u64 = 256 << 20;

/// Hands git a URL's credentials from the environment, where neither `ps` nor a file shows them.
const CREDENTIAL_HELPER: &str =
    r#"!f() { printf 'username=%s\npassword=%s\n' "$INQUEST_GIT_USER" "$INQUEST_GIT_PASSWORD"; }; f"#;

pub struct Transfer<'a> {
    pub remote: &'a Remote,
    progress: &'a dyn Fn(&str),
}

impl<'a> Transfer<'a> {
    pub fn new(remote: &'a Remote, progress: &'a dyn Fn(&str)) -> Self {
        Transfer { remote, progress }
    }

    pub fn local(&self, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
        git::run(confined(folder).args(arguments), "", Deadline::after(LOCAL_WORK))?.text(folder)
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
        let stalled = loop {
            match reports.recv_timeout(SILENCE) {
                Ok(bytes) => self.relay(&String::from_utf8_lossy(&bytes), &mut complaints),
                Err(ending) => break ending == RecvTimeoutError::Timeout,
            }
        };
        if stalled {
            let _ = child.kill();
            complaints = "the server stopped answering".to_owned();
        }
        if child.wait().is_ok_and(|status| status.success()) {
            return Ok(output.join().unwrap_or_default());
        }
        Err(Error::Unreachable { location: self.remote.location(), reason: git::reason(&complaints) })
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
