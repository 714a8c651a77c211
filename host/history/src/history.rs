//! Answers "which commits explain this code?" for one repository, within a time budget.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use inquest_git::Deadline;
use inquest_question::Reading;
use tokio_util::sync::CancellationToken;

use crate::follow::{Shortfall, follow};
use crate::log::{Change, Entry, Log, MOST_COMMITS};
use crate::rank::{self, Candidate};
use crate::work_tree::{self, Found, WorkTree};
use crate::{Error, Permalinks, Span, cache};

const MOST_FILES_LISTED: usize = 20;
/// The share of a question's time that may go to reading new commits.
const TIME_FOR_INDEXING: f32 = 0.7;
const CANCELLED: &str = "The request was cancelled, so the history was not read.";
const OUT_OF_TIME: &str = "Time ran out while reading the history, so older commits may be missing.";

#[derive(Clone, Debug, Default)]
pub struct Explained {
    /// The best first.
    pub commits: Vec<Commit>,
    /// Sentences that tell a user why commits may be missing.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub hash: String,
    /// The subject, then a blank line and the body if there is one. Trailers are left out.
    pub message: String,
    pub author: String,
    /// RFC 3339.
    pub timestamp: String,
    /// Relative to the history's root; those of the evidence first, and at most 20.
    pub files_changed: Vec<String>,
    /// Indexes of the spans whose lines it changed. Empty if only its message matched.
    pub spans: Vec<usize>,
    /// The estimated chance that this is the deciding commit, so at most one is above 0.5.
    pub score: f64,
}

/// The history of a folder, which may lie below the top of a work tree or have no git at all.
///
/// It can be kept open and shared between threads. Every call asks git for HEAD first, so a new commit,
/// a rewrite or another branch shows in the very next call.
pub struct History {
    root: PathBuf,
    cache_dir: PathBuf,
    /// The index as it was last read. It is used only while it is of HEAD.
    log: Mutex<Option<Arc<Log>>>,
}

impl History {
    pub fn new(root: &Path, cache_dir: &Path) -> History {
        History { root: root.to_owned(), cache_dir: cache_dir.to_owned(), log: Mutex::new(None) }
    }

    /// Brings the stored index of commits up to HEAD, as far as the budget allows, and returns how
    /// many it holds. A folder without git or without commits has none.
    pub fn update(&self, budget: Duration, cancel: &CancellationToken) -> Result<usize, Error> {
        let deadline = &Deadline::new(budget, cancel);
        let Found::WorkTree(tree) = work_tree::find(&self.root, deadline)? else { return Ok(0) };
        let (log, stored) = self.current_log(&tree, deadline)?;
        stored.map(|()| log.entries.len())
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
        let deadline = &Deadline::new(budget, cancel);
        let explained = work_tree::find(&self.root, deadline).and_then(|found| match found {
            Found::NoRepository => Ok(only_gap("This folder is not a git repository, so it has no history.")),
            Found::NoCommits => Ok(only_gap("This repository has no commits yet.")),
            Found::WorkTree(tree) => self.explain_in(&tree, question, spans, limit, deadline),
        });
        explained.unwrap_or_else(|error| match error {
            Error::GitMissing => only_gap("git is not installed, so the history was not read."),
            Error::Cancelled => only_gap(CANCELLED),
            Error::OutOfTime => only_gap(OUT_OF_TIME),
            Error::Git { reason, .. } => only_gap(&format!("The history could not be read: {reason}.")),
            other => only_gap(&format!("The history could not be read: {other}")),
        })
    }

    /// Links to the commit that is checked out now. `None` unless `origin` is on a forge whose links are known.
    pub fn permalinks(&self) -> Option<Permalinks> {
        Permalinks::of(&self.root)
    }

    fn explain_in(
        &self,
        tree: &WorkTree,
        question: &str,
        spans: &[Span],
        limit: usize,
        deadline: &Deadline,
    ) -> Result<Explained, Error> {
        // An index that cannot be stored still answers this question.
        let (log, _) = self.current_log(tree, &deadline.share(TIME_FOR_INDEXING))?;
        let followed = follow(tree, &log, spans, &self.cache_dir.join("lines"), deadline)?;
        if deadline.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let ignored = ignored_commits(tree);
        let within_root = |change: &Change| log.paths[change.path as usize].starts_with(&tree.prefix);
        // Lines may have been written before the folder had its present name.
        let touching: HashSet<&String> =
            followed.revisions.iter().flatten().map(|revision| &revision.hash).collect();
        let eligible = |entry: &Entry| {
            let ours = tree.prefix.is_empty()
                || touching.contains(&entry.hash)
                || entry.changes.iter().any(within_root);
            ours && !ignored.contains(&entry.hash)
        };
        let ranked = rank::rank(&Reading::new(question), &log, spans, &followed.revisions, eligible);
        let commits =
            ranked.into_iter().take(limit).map(|found| describe(found, &log, tree, spans)).collect();
        Ok(Explained { commits, gaps: gaps(tree, &log, &followed.shortfalls) })
    }

    /// The index, and whether it could be stored. No lock is held while git runs, so that one
    /// caller's long budget never delays another.
    fn current_log(
        &self,
        tree: &WorkTree,
        deadline: &Deadline,
    ) -> Result<(Arc<Log>, Result<(), Error>), Error> {
        let slot = || self.log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(log) = slot().clone().filter(|log| log.is_current(tree)) {
            return Ok((log, Ok(())));
        }
        let file = self.cache_dir.join("commits");
        let mut log: Log = cache::load(&file).unwrap_or_default();
        let mut stored = Ok(());
        if !log.is_current(tree) {
            log.catch_up(tree, deadline)?;
            // Another process, with more time, may have finished meanwhile.
            if !log.complete
                && let Some(finished) = cache::load::<Log>(&file).filter(|other| other.is_current(tree))
            {
                log = finished;
            } else {
                stored = cache::store(&file, &log);
            }
        }
        Ok((slot().insert(Arc::new(log)).clone(), stored))
    }
}

fn only_gap(gap: &str) -> Explained {
    Explained { commits: Vec::new(), gaps: vec![gap.to_owned()] }
}

fn gaps(tree: &WorkTree, log: &Log, shortfalls: &[Shortfall]) -> Vec<String> {
    let mut gaps = Vec::new();
    if tree.shallow.is_some() {
        gaps.push(
            "This is a shallow clone, so older commits are missing; `git fetch --unshallow` gets them."
                .into(),
        );
    }
    if log.entries.len() >= MOST_COMMITS {
        gaps.push(format!("Only the newest {MOST_COMMITS} commits were read."));
    }
    if !log.complete {
        gaps.push("The history is only partly indexed; `inquest index` finishes it.".into());
    }
    let uncommitted: HashSet<_> =
        shortfalls.iter().filter(|s| matches!(s, Shortfall::Uncommitted(_))).collect();
    for shortfall in shortfalls {
        let gap = match shortfall {
            Shortfall::OutOfTime => OUT_OF_TIME.into(),
            Shortfall::Unreadable => "Older versions of some files are missing from this clone.".into(),
            Shortfall::Uncommitted(path) if uncommitted.len() == 1 => {
                format!("{path} is not committed, so it has no history.")
            }
            Shortfall::Uncommitted(_) => {
                format!("{} of the files are not committed, so they have no history.", uncommitted.len())
            }
            Shortfall::Nested(folder) => {
                format!("{folder} is a repository of its own, whose history was not read.")
            }
        };
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    gaps
}

/// The commits that the project itself lists as formatting.
fn ignored_commits(tree: &WorkTree) -> HashSet<String> {
    let list = work_tree::read_plain_file(&tree.top.join(".git-blame-ignore-revs")).unwrap_or_default();
    let hash = |line: &str| line.split(['#', ' ', '\t']).next().unwrap_or_default().to_ascii_lowercase();
    String::from_utf8_lossy(&list)
        .lines()
        .map(|line| hash(line.trim_start_matches([' ', '\u{feff}'])))
        .collect()
}

fn describe(found: Candidate, log: &Log, tree: &WorkTree, spans: &[Span]) -> Commit {
    let entry = &log.entries[found.commit];
    let paths = entry.changes.iter().map(|change| &log.paths[change.path as usize]);
    let mut files: Vec<&str> = paths.filter_map(|path| path.strip_prefix(&tree.prefix)).collect();
    files.dedup();
    files.sort_by_key(|file| !spans.iter().any(|span| span.path == *file));
    Commit {
        hash: entry.hash.clone(),
        message: entry.message.clone(),
        author: entry.author.clone(),
        timestamp: entry.timestamp.clone(),
        files_changed: files.into_iter().take(MOST_FILES_LISTED).map(str::to_owned).collect(),
        spans: found.spans,
        score: found.score,
    }
}
