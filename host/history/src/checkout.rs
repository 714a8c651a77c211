//! Keeps a folder equal to a fresh clone of a remote.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::transfer::Transfer;
use crate::{Error, Remote};

/// Marks a clone as ours to reset and to delete.
const MARKER: &str = ".git/inquest-clone";
const FETCHED: &str = "refs/remotes/origin/fetched";

pub fn sync(transfer: &Transfer, checkout: &Path, commit: Option<&str>) -> Result<String, Error> {
    let (remote, progress) = (transfer.remote, transfer.progress);
    if let Some(commit) = commit.filter(|commit| !is_hash(commit)) {
        return Err(Error::NoSuchCommit { location: remote.location(), commit: commit.to_owned() });
    }
    let checkout = &std::path::absolute(checkout).map_err(Error::io(checkout))?;
    let parent = checkout.parent().unwrap_or(checkout);
    fs::create_dir_all(parent).map_err(Error::io(parent))?;
    let _lock = lock(&beside(checkout, "lock"), progress)?;

    let ours = checkout.join(MARKER).is_file();
    if !ours && fs::read_dir(checkout).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::NotOurClone(checkout.clone()));
    }
    if let Some(Ok(commit)) = commit.filter(|_| ours).map(|commit| check_out(transfer, checkout, commit)) {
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
    let hash = if listed.find('\t') == Some(64) { "sha256" } else { "sha1" };
    create(transfer, &fresh.0, hash)?;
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

fn beside(checkout: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([checkout.file_name().unwrap_or_default(), ".".as_ref(), ending.as_ref()]);
    checkout.with_file_name(name)
}

fn lock(path: &Path, progress: &dyn Fn(&str)) -> Result<File, Error> {
    let file = File::create(path).map_err(Error::io(path))?;
    if file.try_lock().is_err() {
        progress("Waiting for another process that is fetching this repository");
        file.lock().map_err(Error::io(path))?;
    }
    Ok(file)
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

fn create(transfer: &Transfer, folder: &Path, hash: &str) -> Result<(), Error> {
    transfer.local(folder, &["init", "--quiet", "--template=", "--object-format", hash])?;
    let write = || {
        fs::create_dir_all(folder.join(".git/info"))?;
        // This outranks the repository's attributes, which could call up the user's own filters.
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
    // A commit that has been pushed over is on no branch, but most servers still hand it out.
    if let Some(commit) = commit.filter(|commit| transfer.local(folder, &["cat-file", "-e", commit]).is_err())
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
    let options = ["fetch", "--progress", "--no-tags", "--update-shallow", "--no-recurse-submodules"];
    transfer.fetching(folder, &[&options[..], &["origin", &wanted]].concat()).map(drop).inspect_err(|_| {
        // A git that was killed leaves its half of a pack, which would count against the next one.
        for entry in fs::read_dir(folder.join(".git/objects/pack")).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with("tmp_") {
                let _ = fs::remove_file(entry.path());
            }
        }
    })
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
