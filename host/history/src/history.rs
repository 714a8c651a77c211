//! The history of one folder, which stays open between requests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use inquest_commits::{Deadline, Explained, Span, as_gap};
use inquest_git::Error;
use tokio_util::sync::CancellationToken;

use crate::clock::{clock, for_git};
use crate::index::Store;
use crate::permalinks::Permalinks;
use crate::reader::Reader;
use crate::source::{Git, unreadable};
use crate::work_tree::{self, Found};

const INDEX_FILE: &str = "commits";

/// The history of a folder, which may lie below the top of a work tree or have no git at all.
///
/// It can be kept open and shared between threads. Every call asks git for HEAD first, so a new commit,
/// a rewrite or another branch shows in the very next call.
pub struct History {
    root: PathBuf,
    cache_dir: PathBuf,
    /// The commit that stands for HEAD, if the history is that of another revision.
    pinned: Option<String>,
    store: Store,
}

impl History {
    pub fn new(root: &Path, cache_dir: &Path) -> History {
        let store = Store::new(cache_dir.join(INDEX_FILE), None);
        History { root: root.to_owned(), cache_dir: cache_dir.to_owned(), pinned: None, store }
    }

    /// Starts from the commits that another history of the same repository has cached in that folder.
    pub fn seeded_from(self, other_cache_dir: &Path) -> History {
        let store = Store::new(self.cache_dir.join(INDEX_FILE), Some(other_cache_dir.join(INDEX_FILE)));
        History { store, ..self }
    }

    /// The history that ends at a commit. Only the commits that this one lacks are read for it.
    pub fn at(&self, commit: &str, cache_dir: &Path) -> History {
        History { pinned: Some(commit.to_owned()), ..History::new(&self.root, cache_dir) }
            .seeded_from(&self.cache_dir)
    }

    /// Brings the stored index of commits up to HEAD, as far as the budget allows, and returns how
    /// many it holds. A folder without git or without commits has none.
    pub fn update(&self, budget: Duration, cancel: &CancellationToken) -> Result<usize, Error> {
        let deadline = &inquest_git::Deadline::new(budget, cancel);
        let Found::WorkTree(tree) = work_tree::find(&self.root, self.pinned.as_deref(), deadline)? else {
            return Ok(0);
        };
        let (log, stored) = self.store.current(&tree, deadline)?;
        stored.map(|()| log.entries.len())
    }

    /// Opens the history for one request. The error is a sentence that says why there is none to read.
    pub fn reader(&self, budget: Duration, cancel: &CancellationToken) -> Result<Reader<'_>, String> {
        self.reader_until(Deadline::new(budget, &clock(cancel)))
    }

    pub fn reader_until(&self, deadline: Deadline) -> Result<Reader<'_>, String> {
        let git = self.git(&deadline)?;
        let (tree, for_git) = (git.tree.clone(), for_git(&deadline));
        Ok(Reader { commits: inquest_commits::Reader::new(git, deadline), tree, deadline: for_git })
    }

    pub(crate) fn git(&self, deadline: &Deadline) -> Result<Git<'_>, String> {
        let found = work_tree::find(&self.root, self.pinned.as_deref(), &for_git(deadline));
        match found.map_err(|error| as_gap(unreadable(error)))? {
            Found::NoRepository => {
                Err("This folder is not a git repository, so it has no history.".to_owned())
            }
            Found::NoCommits => Err("This repository has no commits yet.".to_owned()),
            Found::WorkTree(tree) => Ok(Git::new(tree, &self.store, self.cache_dir.join("lines"))),
        }
    }

    /// The commits that best explain `spans`, which come most important first. Whatever goes wrong,
    /// a cancellation included, is reported as a gap.
    pub fn explain(
        &self,
        question: &str,
        spans: &[Span],
        limit: usize,
        budget: Duration,
        cancel: &CancellationToken,
    ) -> Explained {
        Explained::read(self.reader(budget, cancel).map(|reader| reader.commits), question, spans, limit)
    }

    /// Links to the commit that is checked out now. `None` unless `origin` is on a forge whose links are known.
    pub fn permalinks(&self) -> Option<Permalinks> {
        Permalinks::of(&self.root, self.pinned.as_deref())
    }
}
