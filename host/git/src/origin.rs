//! Finds where a repository came from, through the short names that git and ssh let people use.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Deadline, Remote, process};

/// The hosts on which public forges take ssh at port 443.
const SSH_HOSTS: [(&str, &str); 3] = [
    ("ssh.github.com", "github.com"),
    ("altssh.gitlab.com", "gitlab.com"),
    ("altssh.bitbucket.org", "bitbucket.org"),
];

/// The remote `origin` of the work tree at `top`, on the host that has its web pages.
pub fn origin(top: &Path, deadline: &Deadline) -> Option<Remote> {
    let url = process::run(top, &["config", "remote.origin.url"], deadline).ok()?;
    let written = Remote::parse(&url).ok().map(on_web_host);
    if written.as_ref().is_some_and(Remote::is_on_public_forge) {
        return written;
    }
    let real =
        rewritten(top, deadline).map(|remote| on_web_host(behind_alias(&remote, deadline).unwrap_or(remote)));
    // A whole host name is likelier to have the pages than the mirror or the address that it leads to.
    let is_whole = written.as_ref().is_some_and(|remote| remote.host_name().contains('.'));
    real.filter(|real| !is_whole || real.is_on_public_forge()).or(written)
}

/// With `url.<base>.insteadOf` applied.
fn rewritten(top: &Path, deadline: &Deadline) -> Option<Remote> {
    let url = process::run(top, &["remote", "get-url", "origin"], deadline).ok()?;
    // Git reads `alias:path` as ssh, and then ssh's settings give the account.
    Remote::parse(&url).or_else(|_| Remote::parse(&format!("git@{}", url.trim()))).ok()
}

/// `ssh -G` only prints the user's settings for a host. A repository's own `core.sshCommand` is not run.
fn behind_alias(remote: &Remote, deadline: &Deadline) -> Option<Remote> {
    if remote.scheme() != "ssh" || remote.is_on_public_forge() {
        return None;
    }
    let mut ssh = Command::new("ssh");
    ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let printed = process::run_to_end(ssh, &["-G", remote.host_name()], "", deadline).ok()?.stdout;
    remote.on_host(str::from_utf8(&printed).ok()?.lines().find_map(|line| line.strip_prefix("hostname "))?)
}

fn on_web_host(remote: Remote) -> Remote {
    let known = SSH_HOSTS.iter().find(|(for_ssh, _)| *for_ssh == remote.host_name());
    known.and_then(|(_, for_web)| remote.on_host(for_web)).unwrap_or(remote)
}
