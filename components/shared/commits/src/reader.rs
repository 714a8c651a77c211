//! One request's way into a history, with its time budget and what it could not look at.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use crate::commit::{Commit, Described};
use crate::error::OUT_OF_TIME;
use crate::index::{Author, Entry, Log, MOST_COMMITS};
use crate::lines::{self, Shortfall};
use crate::mailmap::Mailmap;
use crate::releases::Releases;
use crate::revision::Revision;
use crate::source::{Checkout, Source};
use crate::span::Span;
use crate::{Deadline, Error, lists, message, tickets};

const MOST_FILES_LISTED: usize = 20;
/// The shares of the time that is left that may go to reading new commits, and to following lines.
const TIME_FOR_INDEXING: f32 = 0.7;
const TIME_FOR_LINES: f32 = 0.8;

pub struct Reader<'a> {
    pub(crate) source: Box<dyn Source + 'a>,
    pub(crate) tree: Checkout,
    pub(crate) deadline: Deadline,
    pub(crate) mailmap: Mailmap,
    /// The commits that the project itself lists as formatting.
    ignored: HashSet<String>,
    log: OnceCell<Arc<Log>>,
    releases: OnceCell<Releases>,
    gaps: RefCell<Vec<String>>,
}

/// A commit of a log that was picked for a reply.
#[derive(Clone, Default)]
pub(crate) struct Picked {
    pub commit: usize,
    pub spans: Vec<usize>,
    pub score: f64,
}

impl Picked {
    pub fn plain(commit: usize) -> Picked {
        Picked { commit, ..Picked::default() }
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: impl Source + 'a, deadline: Deadline) -> Self {
        let hash = |line: &str| {
            line.trim_start().split(['#', ' ', '\t']).next().unwrap_or_default().to_ascii_lowercase()
        };
        Reader {
            ignored: source.read_list(lists::IGNORED_COMMITS).lines().map(hash).collect(),
            mailmap: Mailmap::parse(&source.read_list(lists::MAILMAP)),
            tree: source.checkout().clone(),
            source: Box::new(source),
            deadline,
            log: OnceCell::new(),
            releases: OnceCell::new(),
            gaps: RefCell::default(),
        }
    }

    /// Sentences that tell a user what may be missing from the results so far.
    pub fn gaps(&self) -> Vec<String> {
        self.gaps.borrow().clone()
    }

    pub fn note_gap(&self, gap: impl Into<String>) {
        let gap = gap.into();
        if !self.gaps.borrow().contains(&gap) {
            self.gaps.borrow_mut().push(gap);
        }
    }

    pub(crate) fn log(&self) -> Result<&Log, Error> {
        if let Some(log) = self.log.get() {
            return Ok(log);
        }
        let log = self.source.log(&self.deadline.share(TIME_FOR_INDEXING))?;
        if self.tree.shallow.is_some() {
            self.note_gap(
                "This is a shallow clone, so older commits are missing; `git fetch --unshallow` gets them.",
            );
        }
        if log.entries.len() >= MOST_COMMITS {
            self.note_gap(format!("Only the newest {MOST_COMMITS} commits were read."));
        }
        if !log.complete {
            self.note_gap("The history is only partly indexed; `inquest index` finishes it.");
        }
        Ok(self.log.get_or_init(|| log))
    }

    pub(crate) fn releases(&self) -> Result<&Releases, Error> {
        if let Some(releases) = self.releases.get() {
            return Ok(releases);
        }
        let releases = Releases::of_tags(&self.source.tags(&self.deadline)?);
        Ok(self.releases.get_or_init(|| releases))
    }

    /// The commit that a branch, a tag, a hash or a version stands for. `3.1` will do for the tag `v3.1.0`.
    pub fn resolve(&self, name: &str) -> Result<Option<String>, Error> {
        match self.source.resolve(name, &self.deadline)? {
            None => Ok(self.releases()?.named(name).map(|release| release.commit.clone())),
            found => Ok(found),
        }
    }

    /// An author's name, as `.mailmap` has it.
    pub fn proper_name(&self, name: &str, email: &str) -> String {
        self.mailmap.proper(&Author { name: name.to_owned(), email: email.to_owned() }).name
    }

    pub(crate) fn is_ignored(&self, entry: &Entry) -> bool {
        self.ignored.contains(&entry.hash)
    }

    /// Whether a commit changed anything in the indexed folder.
    pub(crate) fn is_ours(&self, log: &Log, entry: &Entry) -> bool {
        let prefix = &self.tree.prefix;
        prefix.is_empty() || entry.changes.iter().any(|change| log.path(change).starts_with(prefix))
    }

    /// For each span, what each commit did to its lines, the newest first.
    pub(crate) fn follow(&self, spans: &[Span]) -> Result<Vec<Vec<Revision>>, Error> {
        let log = self.log()?;
        let followed = lines::follow(&*self.source, log, spans, &self.deadline.share(TIME_FOR_LINES))?;
        if self.deadline.clock.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let uncommitted: HashSet<_> =
            followed.shortfalls.iter().filter(|it| matches!(it, Shortfall::Uncommitted(_))).collect();
        for shortfall in &followed.shortfalls {
            self.note_gap(match shortfall {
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
            });
        }
        Ok(followed.revisions)
    }

    /// The picked commits with their whole messages.
    pub(crate) fn commits(&self, log: &Log, picked: &[Picked], spans: &[Span]) -> Vec<Commit> {
        let hashes: Vec<&str> = picked.iter().map(|it| log.entries[it.commit].hash.as_str()).collect();
        let messages = self.source.messages(&hashes, &self.deadline);
        let commit = |picked: &Picked| {
            let entry = &log.entries[picked.commit];
            let paths = entry.changes.iter().map(|change| log.path(change));
            let mut files: Vec<&str> =
                paths.filter_map(|path| path.strip_prefix(&self.tree.prefix)).collect();
            files.dedup();
            files.sort_by_key(|file| !spans.iter().any(|span| span.path == *file));
            Commit {
                hash: entry.hash.clone(),
                message: messages.get(&entry.hash).unwrap_or(&entry.subject).clone(),
                author: log.author(entry).name.clone(),
                timestamp: entry.timestamp.clone(),
                files_changed: files.into_iter().take(MOST_FILES_LISTED).map(str::to_owned).collect(),
                spans: picked.spans.clone(),
                score: picked.score,
            }
        };
        picked.iter().map(commit).collect()
    }

    /// The same, each with its author's proper name, its release and its tickets. `log` need not be HEAD's.
    pub(crate) fn describe(
        &self,
        log: &Log,
        picked: &[Picked],
        spans: &[Span],
    ) -> Result<Vec<Described>, Error> {
        let mut described = Vec::new();
        for (picked, commit) in picked.iter().zip(self.commits(log, picked, spans)) {
            let entry = &log.entries[picked.commit];
            described.push(Described {
                person: self.mailmap.proper(log.author(entry)).name,
                release: None,
                announcement: message::announcement(&entry.subject),
                tickets: tickets::named_in(&commit.message),
                commit,
            });
        }
        // Tags that cannot be read in time only leave the releases unnamed.
        if let Ok(releases) = self.releases() {
            let of_head = self.log()?;
            let (places, known): (Vec<usize>, Vec<&mut Described>) =
                described.iter_mut().filter_map(|it| Some((of_head.with_hash(&it.commit.hash)?, it))).unzip();
            let mut first = releases.first_with(of_head, &places);
            if let Some((release, &commit)) = first.first_mut().zip(places.first()) {
                *release = releases
                    .earlier_on_branch(&*self.source, of_head, commit, *release, &self.deadline)
                    .or(*release);
            }
            for (described, release) in known.into_iter().zip(first) {
                described.release = release.map(|release| release.name.clone());
            }
        }
        Ok(described)
    }
}
