//! Starts an index from another of nearly the same files, so that only their difference is cut and written.
//!
//! A segment never changes, so two indexes can hold the same one by a hard link.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use inquest_search::Error;
use inquest_search::Snapshot;
use inquest_search::store::manifest::{Manifest, SkippedFile};
use inquest_search::store::segment;
use xxhash_rust::xxh3::xxh3_64;

use super::build::Builder;
use super::lock;
use super::options::RefreshOptions;
use super::plan::Plan;
use crate::files::found::Found;
use crate::files::secrets::Secrets;
use crate::files::skip::{self, Skip};
use crate::store::folder;

/// Files that are in no folder, such as those of a commit.
pub struct OtherFiles<'a> {
    pub paths: Vec<&'a str>,
    pub read: &'a (dyn Fn(&str) -> io::Result<Vec<u8>> + Sync),
}

/// Publishes an index of `files` in `index_dir`, unless that has one. `base` is a snapshot of the index in `base_dir`.
pub(crate) fn derive(
    base: &Snapshot,
    base_dir: &Path,
    files: &OtherFiles,
    index_dir: &Path,
    options: &RefreshOptions,
    secrets: Secrets,
) -> Result<Snapshot, Error> {
    let published = || {
        let is_current = |it: &Snapshot| {
            it.why_outdated(options.chunker_id, secrets).is_none()
                && it.manifest.pack_ids == *options.pack_ids
        };
        folder::open_snapshot(index_dir).ok().flatten().filter(is_current)
    };
    if let Some(snapshot) = published() {
        return Ok(snapshot);
    }
    fs::create_dir_all(index_dir).map_err(Error::io("create", index_dir))?;
    let _lock = lock::take(index_dir, Duration::MAX, options)?;
    if let Some(snapshot) = published() {
        return Ok(snapshot);
    }
    folder::sweep(&Manifest::default(), index_dir);
    // A refresh may have deleted the base's segments since it was opened, and then every file is cut.
    let is_usable = base.why_outdated(options.chunker_id, secrets).is_none()
        && base.manifest.pack_ids == *options.pack_ids;
    let base =
        Some(base).filter(|base| is_usable && link_segments(&base.manifest, base_dir, index_dir).is_ok());

    let plan = plan(base, files, index_dir, options, secrets)?;
    let read = |path: &str| (files.read)(path).map_err(|error| Skip::Unreadable(error.kind().to_string()));
    let manifest = Builder { read: &read, index_dir, options, secrets }.build(&plan, base)?;
    if manifest.has_unreadable_file() {
        options.ensure_not_cancelled()?;
        return Err(Error::io("read every file for", index_dir)(io::ErrorKind::NotFound.into()));
    }
    folder::publish(&manifest, index_dir)?;
    folder::sweep(&manifest, index_dir);
    tracing::debug!(cut = plan.to_read.len(), shared = plan.kept.files.len(), "derived an index");
    folder::load(index_dir, manifest, base)
}

fn plan(
    base: Option<&Snapshot>,
    files: &OtherFiles,
    index_dir: &Path,
    options: &RefreshOptions,
    secrets: Secrets,
) -> Result<Plan, Error> {
    let mut plan = Plan::default();
    plan.kept.pack_ids.clone_from(options.pack_ids);
    plan.kept.secrets = secrets;
    plan.kept.segments = base.map(|base| base.manifest.segments.clone()).unwrap_or_default();
    for &path in &files.paths {
        options.ensure_not_cancelled()?;
        let bytes = match skip::by_path(path, 0, secrets) {
            Some(_) => Vec::new(),
            None => (files.read)(path).map_err(Error::io("read a file for", index_dir))?,
        };
        let size = bytes.len() as u64;
        let known = base.and_then(|base| Some(&base.files()[base.file_at(path)?]));
        match (skip::by_path(path, size, secrets), known) {
            (Some(reason), _) => {
                plan.kept.skipped.push(SkippedFile { path: path.to_owned(), version: None, reason })
            }
            (None, Some(known)) if known.version.hash == xxh3_64(&bytes) => {
                plan.kept.files.push(known.clone())
            }
            (None, _) => plan.to_read.push(Found { path: path.to_owned(), stamp: None, size, skip: None }),
        }
    }
    Ok(plan)
}

/// Gives `index_dir` the index that is published in `other_dir`, unless it has one. The next refresh finds what differs.
pub(crate) fn seed(index_dir: &Path, other_dir: &Path, options: &RefreshOptions) -> Result<(), Error> {
    let Some(bytes) = folder::read_manifest(other_dir)? else { return Ok(()) };
    let manifest = Manifest::decode(&bytes, other_dir)?;
    fs::create_dir_all(index_dir).map_err(Error::io("create", index_dir))?;
    let _lock = lock::take(index_dir, Duration::ZERO, options)?;
    if folder::read_manifest(index_dir)?.is_some()
        || manifest.lacks_facts
        || manifest.chunker_id != options.chunker_id
    {
        return Ok(());
    }
    link_segments(&manifest, other_dir, index_dir).map_err(Error::io("link segments into", index_dir))?;
    folder::publish(&manifest, index_dir)
}

fn link_segments(manifest: &Manifest, from: &Path, to: &Path) -> io::Result<()> {
    for name in manifest.segments.iter().map(|info| segment::file_name(info.id)) {
        fs::hard_link(from.join(&name), to.join(&name))?;
    }
    Ok(())
}
