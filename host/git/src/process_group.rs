//! Lets a git be killed together with the helpers that it starts, such as `git-remote-http` and `ssh`.
//!
//! A process group of its own does that, but Ctrl-C in the terminal does not reach such a group. So
//! the group is led by a shell that waits on a pipe from this process, and kills the group if the pipe
//! closes. That happens however this process ends.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::Error;

const SHELL: &str = "/bin/sh";

pub struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    pub fn new() -> Result<ProcessGroup, Error> {
        let mut shell = Command::new(SHELL);
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(ProcessGroup { leader: shell.spawn().map_err(Error::io(Path::new(SHELL)))? })
    }

    /// Makes `command` start in this group.
    pub fn add(&self, command: &mut Command) {
        command.process_group(Pid::from_child(&self.leader).as_raw_pid());
    }

    pub fn kill(&self, git: &mut Child) {
        let _ = git.kill();
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
    }
}

impl Drop for ProcessGroup {
    /// Ends the leader alone. What git meant to leave running, such as its credential cache, stays.
    fn drop(&mut self) {
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
