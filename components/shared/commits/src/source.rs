//! What a reader needs from wherever a history is kept.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::blobs::{BlobId, Blobs};
use crate::deadline::Deadline;
use crate::error::Error;
use crate::index::Log;
use crate::patch::FilePatch;
use crate::revision::Revision;

/// The commit that a folder has checked out, and where the folder is in its work tree.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkout {
    /// From the top of the work tree to the indexed folder: empty, or ending in `/`.
    pub prefix: String,
    pub head: String,
    /// Identifies where a shallow clone is cut off.
    pub shallow: Option<u64>,
}

impl Checkout {
    /// A path of the indexed folder, from the top of the work tree.
    pub fn whole_path(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}

/// A file's path in the indexed folder, and its content before and after a change.
pub type FileVersions = (String, Option<BlobId>, Option<BlobId>);

/// Does the job with this number. The jobs of one thread share the first argument.
pub type FileJob<'a> = dyn Fn(&mut Option<Blobs>, usize) + Sync + 'a;

/// Commits are named by their whole hashes, except in `resolve`.
pub trait Source: Sync {
    fn checkout(&self) -> &Checkout;
    /// The index of HEAD's history, as far as time allows.
    fn log(&self, deadline: &Deadline) -> Result<Arc<Log>, Error>;
    /// An index of just these commits, which HEAD need not reach.
    fn log_of(&self, hashes: &[String], deadline: &Deadline) -> Result<Log, Error>;
    /// The text of one of the repository's own lists, such as `.mailmap`. It is empty if there is none.
    fn read_list(&self, path: &str) -> String;

    /// The hash of the commit that a name stands for, if it stands for one.
    fn resolve(&self, name: &str, deadline: &Deadline) -> Result<Option<String>, Error>;
    /// The name and the commit of each.
    fn tags(&self, deadline: &Deadline) -> Result<Vec<(String, String)>, Error>;
    /// Those of these tags, which HEAD does not reach, that have the commit.
    fn tags_containing(&self, commit: &str, tags: &[&str], deadline: &Deadline)
    -> Result<Vec<String>, Error>;
    /// What `tip` reaches and `excluded` does not, the newest first.
    fn reached(&self, tip: &str, excluded: Option<&str>, deadline: &Deadline) -> Result<Vec<String>, Error>;
    /// The latest commit that both reach.
    fn shared_commit(&self, one: &str, other: &str, deadline: &Deadline) -> Result<Option<String>, Error>;

    /// By hash. A commit that cannot be read is missing.
    fn messages(&self, hashes: &[&str], deadline: &Deadline) -> HashMap<String, String>;
    /// By hash, with no lines of context. A merge has none.
    fn patches(&self, hashes: &[&str], deadline: &Deadline) -> HashMap<String, Vec<FilePatch>>;
    /// Sorted by path. With no `base`, `tip` is the first commit.
    fn changed_files(
        &self,
        base: Option<&str>,
        tip: &str,
        deadline: &Deadline,
    ) -> Result<Vec<FileVersions>, Error>;
    fn blobs(&self, deadline: &Deadline) -> Result<Blobs, Error>;

    /// Runs jobs that read blobs. They start in order, so the first ones are done if time runs out.
    fn run_jobs(&self, count: usize, job: &FileJob) -> Result<(), Error> {
        let mut blobs = None;
        (0..count).for_each(|number| job(&mut blobs, number));
        Ok(())
    }

    /// What an earlier request found when it followed the lines with this key.
    fn remembered_lines(&self, _key: u64) -> Option<Vec<Revision>> {
        None
    }

    fn remember_lines(&self, _key: u64, _revisions: &[Revision]) {}

    /// The folder around a file that is a repository of its own, if there is one.
    fn nested_repository(&self, _path: &str) -> Option<String> {
        None
    }
}
