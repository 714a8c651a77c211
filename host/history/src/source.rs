//! Gives a reader what it asks for, by running git.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use inquest_commits::index::{Log, MOST_COMMITS};
use inquest_commits::patch::FilePatch;
use inquest_commits::{BlobId, Blobs, Checkout, Deadline, Error, FileJob, FileVersions, Revision, Source};
use inquest_git::work_tree_root;

use crate::clock::for_git;
use crate::index::{Store, log_of};
use crate::objects::CatFile;
use crate::work_tree::WorkTree;
use crate::{cache, details, parallel};

/// A span's file is chosen by its key, so the cache never has more files than this.
const CACHE_SLOTS: u64 = 1024;
pub(crate) const RAW_DIFF: [&str; 7] =
    ["diff-tree", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--root"];

pub(crate) struct Git<'a> {
    pub tree: WorkTree,
    checkout: Checkout,
    store: &'a Store,
    lines_dir: PathBuf,
}

impl<'a> Git<'a> {
    pub fn new(tree: WorkTree, store: &'a Store, lines_dir: PathBuf) -> Self {
        let checkout =
            Checkout { prefix: tree.prefix.clone(), head: tree.head.clone(), shallow: tree.shallow };
        Self { tree, checkout, store, lines_dir }
    }

    pub fn run(&self, arguments: &[&str], deadline: &Deadline) -> Result<String, Error> {
        inquest_git::run(&self.tree.top, arguments, &for_git(deadline)).map_err(unreadable)
    }

    pub fn lines(&self, arguments: &[&str], deadline: &Deadline) -> Result<Vec<String>, Error> {
        Ok(self.run(arguments, deadline)?.lines().map(str::to_owned).collect())
    }

    /// Reads the two fields that a raw diff has for a file.
    pub fn file_versions(&self, about: &str, path: &str) -> Option<FileVersions> {
        let about: Vec<&str> = about.trim_start_matches(':').split(' ').collect();
        let plain_file =
            |side: usize| BlobId::parse(about.get(side + 2).filter(|_| about[side].starts_with("100"))?);
        Some((path.strip_prefix(&self.tree.prefix)?.to_owned(), plain_file(0), plain_file(1)))
    }

    fn slot(&self, key: u64) -> PathBuf {
        self.lines_dir.join(format!("{:03x}", key % CACHE_SLOTS))
    }
}

impl Source for Git<'_> {
    fn checkout(&self) -> &Checkout {
        &self.checkout
    }

    fn log(&self, deadline: &Deadline) -> Result<Arc<Log>, Error> {
        // An index that cannot be stored still answers this question.
        let (log, _) = self.store.current(&self.tree, &for_git(deadline)).map_err(unreadable)?;
        Ok(log)
    }

    fn log_of(&self, hashes: &[String], deadline: &Deadline) -> Result<Log, Error> {
        log_of(&self.tree, hashes, &str::to_owned, &for_git(deadline)).map_err(unreadable)
    }

    fn read_list(&self, path: &str) -> String {
        self.tree.read_list(path)
    }

    fn resolve(&self, name: &str, deadline: &Deadline) -> Result<Option<String>, Error> {
        self.tree.resolve(name, &for_git(deadline)).map_err(unreadable)
    }

    fn tags(&self, deadline: &Deadline) -> Result<Vec<(String, String)>, Error> {
        // It fails if there is no tag.
        let arguments = ["show-ref", "--tags", "--dereference"];
        let listed =
            inquest_git::output(&self.tree.top, &arguments, "", &for_git(deadline)).map_err(unreadable)?;
        let listed = String::from_utf8_lossy(&listed.stdout);
        // The commit of an annotated tag follows the tag's own object, and replaces it here.
        let lines = listed.lines().filter_map(|line| line.split_once(" refs/tags/"));
        let commits: HashMap<&str, &str> =
            lines.map(|(hash, name)| (name.trim_end_matches("^{}"), hash)).collect();
        Ok(commits.into_iter().map(|(name, hash)| (name.to_owned(), hash.to_owned())).collect())
    }

    fn tags_containing(
        &self,
        commit: &str,
        tags: &[&str],
        deadline: &Deadline,
    ) -> Result<Vec<String>, Error> {
        let contains = format!("--contains={commit}");
        let references = Vec::from_iter(tags.iter().map(|tag| format!("refs/tags/{tag}")));
        let mut arguments = vec!["for-each-ref", "--format=%(refname:strip=2)", &contains];
        arguments.extend(references.iter().map(String::as_str));
        self.lines(&arguments, deadline)
    }

    fn reached(&self, tip: &str, excluded: Option<&str>, deadline: &Deadline) -> Result<Vec<String>, Error> {
        let range = excluded.map_or(tip.to_owned(), |excluded| format!("{excluded}..{tip}"));
        self.lines(&["rev-list", &format!("--max-count={MOST_COMMITS}"), &range, "--"], deadline)
    }

    fn shared_commit(&self, one: &str, other: &str, deadline: &Deadline) -> Result<Option<String>, Error> {
        match inquest_git::run(&self.tree.top, &["merge-base", one, other], &for_git(deadline)) {
            Err(inquest_git::Error::Git { .. }) => Ok(None),
            found => Ok(Some(found.map_err(unreadable)?.trim().to_owned())),
        }
    }

    fn messages(&self, hashes: &[&str], deadline: &Deadline) -> HashMap<String, String> {
        details::messages(&self.tree, hashes, &for_git(deadline))
    }

    fn patches(&self, hashes: &[&str], deadline: &Deadline) -> HashMap<String, Vec<FilePatch>> {
        details::patches(&self.tree, hashes, &for_git(deadline))
    }

    fn changed_files(
        &self,
        base: Option<&str>,
        tip: &str,
        deadline: &Deadline,
    ) -> Result<Vec<FileVersions>, Error> {
        let arguments =
            Vec::from_iter(RAW_DIFF.into_iter().chain(["--no-commit-id"]).chain(base).chain([tip, "--"]));
        let printed = self.run(&arguments, deadline)?;
        let fields: Vec<&str> = printed.split('\0').collect();
        Ok(fields.as_chunks().0.iter().filter_map(|[about, path]| self.file_versions(about, path)).collect())
    }

    fn blobs(&self, deadline: &Deadline) -> Result<Blobs, Error> {
        CatFile::open(&self.tree.top, &self.tree.head, &for_git(deadline)).map(Blobs::new).map_err(unreadable)
    }

    fn run_jobs(&self, count: usize, job: &FileJob) -> Result<(), Error> {
        let numbers = Vec::from_iter(0..count);
        parallel::map(&numbers, |blobs, number| job(blobs, *number)).map(drop).map_err(unreadable)
    }

    fn remembered_lines(&self, key: u64) -> Option<Vec<Revision>> {
        let (stored_key, revisions): (u64, _) = cache::load(&self.slot(key))?;
        (stored_key == key).then_some(revisions)
    }

    fn remember_lines(&self, key: u64, revisions: &[Revision]) {
        // Without the cache, the next question is only slower.
        cache::store(&self.slot(key), &(key, revisions)).ok();
    }

    fn nested_repository(&self, path: &str) -> Option<String> {
        let root = self.tree.top.join(&self.tree.prefix);
        let own_top = work_tree_root(&root.join(path)).filter(|top| *top != self.tree.top)?;
        Some(own_top.strip_prefix(&root).ok()?.display().to_string())
    }
}

pub(crate) fn unreadable(error: inquest_git::Error) -> Error {
    let gap = match &error {
        inquest_git::Error::Cancelled => return Error::Cancelled,
        inquest_git::Error::OutOfTime => return Error::OutOfTime,
        inquest_git::Error::GitMissing => "git is not installed, so the history was not read.".to_owned(),
        inquest_git::Error::Git { reason, .. } => format!("The history could not be read: {reason}."),
        other => return Error::unreadable(other.to_string()),
    };
    Error::Unreadable { message: error.to_string(), gap }
}
