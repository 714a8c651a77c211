//! Runs the program with no shell, within bounds on time, output and the number of children.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

#[cfg(windows)]
use inquest_git::kill_tree;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use crate::Error;

const MOST_CHILDREN: usize = 8;
/// The program caps its own replies near 10 MiB.
const MOST_OUTPUT_MIB: u64 = 16;
/// The reason for a failure comes last on stderr, after the log lines.
const KEPT_STDERR: usize = 8 << 10;

/// Clones share one bound on how many children run at once.
#[derive(Clone)]
pub struct Children(Arc<Semaphore>);

impl Default for Children {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_CHILDREN)))
    }
}

pub(crate) struct Output {
    pub argv: Vec<String>,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// A bare name is looked for on `PATH`. Relative entries are skipped, since the current folder may be
/// someone else's repository.
pub(crate) fn find(wanted: &Path) -> Result<PathBuf, Error> {
    let found = if wanted.components().count() > 1 {
        Some(wanted.to_owned()).filter(|path| path.is_file())
    } else {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
        let names = [wanted.to_owned(), wanted.with_added_extension(std::env::consts::EXE_EXTENSION)];
        folders
            .flat_map(|folder| names.each_ref().map(|name| folder.join(name)))
            .find(|path| is_program(path))
    };
    found.ok_or_else(|| Error::Missing(wanted.to_owned()))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(windows)]
fn is_program(path: &Path) -> bool {
    path.is_file() && path.extension().is_some()
}

/// Ends the group that the process with this id leads.
#[cfg(unix)]
fn kill_tree(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = id.try_into().ok().and_then(Pid::from_raw) {
        kill_process_group(group, Signal::KILL).ok();
    }
}

impl Children {
    /// The time spent waiting for a turn counts towards `limit`.
    pub(crate) async fn run(
        &self,
        program: &Path,
        words: &[&str],
        input: &[u8],
        limit: Duration,
    ) -> Result<Output, Error> {
        let mut argv = vec![program.display().to_string()];
        argv.extend(words.iter().map(|word| (*word).to_owned()));
        // These outlive `work`, so that a child that timed out is reaped before its turn is given back.
        let mut turn = None;
        let mut running = None;
        let work = async {
            turn = self.0.acquire().await.ok();
            running.insert(Running(command(program, words).spawn()?)).converse(input).await
        };
        let ended = tokio::time::timeout(limit, work).await;
        if let Some(mut running) = running {
            running.kill();
            running.0.wait().await.ok();
        }
        drop(turn);
        match ended {
            Ok(Ok((status, stdout, stderr))) => Ok(Output { argv, status, stdout, stderr }),
            Ok(Err(cause)) if cause.kind() == std::io::ErrorKind::FileTooLarge => {
                Err(Error::Flood { argv, mebibytes: MOST_OUTPUT_MIB })
            }
            Ok(Err(cause)) => Err(Error::Spawn { argv, cause }),
            Err(_) => {
                let setting =
                    if words.contains(&"index_repository") { "index_timeout_ms" } else { "timeout_ms" };
                Err(Error::Timeout { argv, milliseconds: limit.as_millis(), setting })
            }
        }
    }
}

fn command(program: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A group of its own, so that a launcher script does not leave the program behind when it is killed.
    #[cfg(unix)]
    command.process_group(0);
    command.kill_on_drop(true);
    let is_ours = |name: &OsStr| {
        name.to_str().is_some_and(|name| name.starts_with("INQUEST_") || name.ends_with("_API_KEY"))
    };
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_ours(name)) {
        command.env_remove(name);
    }
    command
}

/// Killed when dropped, and then reaped by tokio.
struct Running(Child);

impl Running {
    /// Writes the input and closes it, which the program waits for, while reading both outputs.
    async fn converse(&mut self, input: &[u8]) -> std::io::Result<(ExitStatus, Vec<u8>, Vec<u8>)> {
        let mut stdin = self.0.stdin.take().ok_or(std::io::ErrorKind::BrokenPipe)?;
        let stdout = self.0.stdout.take().ok_or(std::io::ErrorKind::BrokenPipe)?;
        let stderr = self.0.stderr.take().ok_or(std::io::ErrorKind::BrokenPipe)?;
        let write = async move {
            // If the program stops reading, its output says why.
            stdin.write_all(input).await.ok();
            Ok(())
        };
        let ((), stdout, stderr) = tokio::try_join!(write, bounded(stdout), bounded(stderr))?;
        let stderr = stderr[stderr.len().saturating_sub(KEPT_STDERR)..].to_vec();
        Ok((self.0.wait().await?, stdout, stderr))
    }

    fn kill(&mut self) {
        // There is an id only until the child is reaped, so it cannot be another group's.
        if let Some(id) = self.0.id() {
            kill_tree(id);
            self.0.start_kill().ok();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

async fn bounded(pipe: impl AsyncRead + Unpin) -> std::io::Result<Vec<u8>> {
    let most = MOST_OUTPUT_MIB << 20;
    let mut bytes = Vec::new();
    if pipe.take(most + 1).read_to_end(&mut bytes).await? as u64 > most {
        return Err(std::io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}
