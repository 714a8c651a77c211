//! Keeps a folder equal to a fresh clone of a remote.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;

use tokio_util::sync::CancellationToken;

use crate::deadline::POLL_INTERVAL;
use crate::transfer::Transfer;
use crate::{Error, Limits, Remote};

/// Marks a clone as ours to reset and to delete.
const MARKER: &str = ".git/inquest-clone";
const FETCHED: &str = "refs/remotes/origin/fetched";
/// Questions about releases need them.
const TAGS: &str = "+refs/tags/*:refs/tags/*";

impl Remote {
    /// Makes `checkout` equal to a fresh clone with full history, by cloning or updating it. It
    /// waits for another process that is doing the same, and never for a password.
    ///
    /// It checks out `commit`, or else the latest, and returns the hash. After an error, such as
    /// [`Error::Cancelled`], the files may be partly updated until the next call succeeds.
    pub fn sync(
        &self,
        checkout: &Path,
        commit: Option<&str>,
        limits: Option<&Limits>,
        progress: &dyn Fn(&str),
        cancel: &CancellationToken,
    ) -> Result<String, Error> {
        let transfer = Transfer::new(self, limits, progress, cancel);
        let outcome = sync(&transfer, checkout, commit);
        // GitLab redirects every URL that lacks the suffix.
        if matches!(outcome, Err(Error::Redirected(_)))
            && let Some(suffixed) = self.with_git_suffix()
        {
            return match sync(&transfer.with_remote(&suffixed), checkout, commit) {
                Err(Error::Unreachable { .. } | Error::Redirected(_)) => outcome,
                second_outcome => second_outcome,
            };
        }
        outcome
    }
}

fn sync(transfer: &Transfer, checkout: &Path, commit: Option<&str>) -> Result<String, Error> {
    let Transfer { remote, progress, .. } = *transfer;
    if let Some(commit) = commit.filter(|commit| !is_hash(commit)) {
        return Err(Error::NoSuchCommit { location: remote.location(), commit: commit.to_owned() });
    }
    let checkout = &std::path::absolute(checkout).map_err(Error::io(checkout))?;
    let parent = checkout.parent().unwrap_or(checkout);
    fs::create_dir_all(parent).map_err(Error::io(parent))?;
    let _lock = lock(&beside(checkout, "lock"), transfer)?;

    let ours = checkout.join(MARKER).is_file();
    if !ours && fs::read_dir(checkout).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::NotOurClone(checkout.clone()));
    }
    // A commit that the clone already has needs no fetch.
    if ours
        && let Some(commit) = commit
        && let Ok(commit) = check_out(transfer, checkout, commit)
    {
        return Ok(commit);
    }
    // Git lists the branches from an empty folder, where no repository's settings apply.
    let fresh = Scratch::new(beside(checkout, "new"))?;
    let listed = transfer.fetching(&fresh.0, &["ls-remote", "--", &remote.url()])?;
    let target = target(remote, &listed)?;

    // The remote has just answered, so a failed update means a damaged clone.
    if ours {
        progress(&format!("Updating {remote}"));
        match update(transfer, checkout, &target, commit) {
            Err(Error::Git { .. } | Error::Unreachable { .. }) => {}
            outcome => return outcome,
        }
    }
    progress(&format!("Cloning {remote}"));
    let object_format = if listed.find('\t') == Some(64) { "sha256" } else { "sha1" };
    create(transfer, &fresh.0, object_format)?;
    let commit = update(transfer, &fresh.0, &target, commit)?;
    let replaced = Scratch::new(beside(checkout, "old"))?;
    if ours {
        fs::rename(checkout, &replaced.0).map_err(Error::io(checkout))?;
    }
    fs::rename(&fresh.0, checkout).map_err(Error::io(checkout))?;
    Ok(commit)
}

fn is_hash(name: &str) -> bool {
    matches!(name.len(), 40 | 64) && name.bytes().all(|b| b.is_ascii_hexdigit())
}

/// The path `.NAME.ENDING` next to a checkout called NAME.
fn beside(checkout: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([checkout.file_name().unwrap_or_default(), ".".as_ref(), ending.as_ref()]);
    checkout.with_file_name(name)
}

fn lock(path: &Path, transfer: &Transfer) -> Result<File, Error> {
    let file = File::create(path).map_err(Error::io(path))?;
    if file.try_lock().is_ok() {
        return Ok(file);
    }
    (transfer.progress)("Waiting for another process that is fetching this repository");
    while !transfer.cancel.is_cancelled() {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(POLL_INTERVAL),
            Err(TryLockError::Error(error)) => return Err(Error::io(path)(error)),
        }
    }
    Err(Error::Cancelled)
}

/// An empty folder that is removed again. It replaces what a killed process left there.
struct Scratch(PathBuf);

impl Scratch {
    fn new(path: PathBuf) -> Result<Scratch, Error> {
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path).map_err(Error::io(&path))?;
        Ok(Scratch(path))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn create(transfer: &Transfer, folder: &Path, object_format: &str) -> Result<(), Error> {
    transfer.local(folder, &["init", "--quiet", "--template=", "--object-format", object_format])?;
    let write = || {
        fs::create_dir_all(folder.join(".git/info"))?;
        // This overrides the repository's attributes, which could otherwise run the user's own filters.
        fs::write(folder.join(".git/info/attributes"), "* -filter\n")?;
        fs::write(folder.join(MARKER), "")
    };
    write().map_err(Error::io(folder))
}

/// What to fetch, given the remote's list of references.
fn target(remote: &Remote, listed: &str) -> Result<String, Error> {
    let has =
        |name: &str| listed.lines().any(|line| line.split_once('\t').is_some_and(|(_, found)| found == name));
    let Some(reference) = remote.reference() else {
        return has("HEAD").then(|| "HEAD".to_owned()).ok_or_else(|| Error::EmptyRemote(remote.location()));
    };
    // In a link to a folder, the folder's path follows the branch.
    let names = std::iter::successors(Some(reference), |name| Some(name.rsplit_once('/')?.0));
    let mut full_names = names.flat_map(|name| [format!("refs/heads/{name}"), format!("refs/tags/{name}")]);
    full_names
        .find(|name| has(name))
        .or_else(|| {
            reference.split('/').next().filter(|name| is_hash(name) || *name == "HEAD").map(str::to_owned)
        })
        .ok_or_else(|| Error::NoSuchReference { location: remote.url(), reference: reference.to_owned() })
}

fn update(transfer: &Transfer, folder: &Path, target: &str, commit: Option<&str>) -> Result<String, Error> {
    transfer.local(folder, &["config", "remote.origin.url", &transfer.remote.url()])?;
    fetch(transfer, folder, target)?;
    // A commit that a force-push has replaced is on no branch, but most servers still hand it out.
    if let Some(commit) = commit
        && transfer.local(folder, &["cat-file", "-e", commit]).is_err()
    {
        fetch(transfer, folder, commit).map_err(|error| match error {
            Error::Unreachable { location, .. } => {
                Error::NoSuchCommit { location, commit: commit.to_owned() }
            }
            error => error,
        })?;
    }
    check_out(transfer, folder, commit.unwrap_or(FETCHED))
}

fn fetch(transfer: &Transfer, folder: &Path, target: &str) -> Result<(), Error> {
    let wanted = format!("+{target}:{FETCHED}");
    let options = ["fetch", "--progress", "--prune", "--update-shallow", "--no-recurse-submodules"];
    let outcome = transfer.fetching(folder, &[&options[..], &["origin", &wanted, TAGS]].concat());
    if outcome.is_err() {
        remove_unfinished_packs(folder);
    }
    outcome.map(drop)
}

/// A git that was killed leaves half a pack, which would count against the next fetch's size limit.
fn remove_unfinished_packs(clone: &Path) {
    for entry in fs::read_dir(clone.join(".git/objects/pack")).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with("tmp_") {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn check_out(transfer: &Transfer, folder: &Path, revision: &str) -> Result<String, Error> {
    transfer.check_room_for(folder, revision)?;
    transfer.local(
        folder,
        &["checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", revision],
    )?;
    transfer.local(folder, &["clean", "--quiet", "-ffdx"])?;
    Ok(transfer.local(folder, &["rev-parse", "HEAD"])?.trim().to_owned())
}
