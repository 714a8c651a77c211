//! The index of a history: each commit's subject, the terms of its message, and the file versions that it made.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::OnceLock;

use inquest_git::{Deadline, Ending};
use serde::{Deserialize, Serialize};

use super::batch::{self, ReadCommit};
use super::entry::{Author, Change, CommitId, Entry};
use super::postings::{Posting, Postings};
use crate::work_tree::WorkTree;
use crate::{Error, parallel};

/// Older commits are left out, which bounds the memory and the time to load the index.
pub const MOST_COMMITS: usize = 200_000;
/// Commits read by one git.
const BATCH: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Log {
    head: String,
    shallow: Option<u64>,
    /// Whether time allowed every commit to be read.
    pub complete: bool,
    /// Newest first. A commit is known by its index here.
    pub entries: Vec<Entry>,
    /// From the top of the work tree.
    pub paths: Vec<String>,
    pub authors: Vec<Author>,
    pub postings: Postings,
    #[serde(skip)]
    by_id: OnceLock<HashMap<CommitId, usize>>,
}

impl Log {
    /// An index of just these commits, which HEAD need not reach.
    pub fn of_commits(tree: &WorkTree, hashes: &[String], deadline: &Deadline) -> Result<Log, Error> {
        let mut log = Log { shallow: tree.shallow, ..Log::default() };
        log.hold_only(hashes, tree, deadline)?;
        Ok(log)
    }

    pub fn path(&self, change: &Change) -> &str {
        &self.paths[change.path as usize]
    }

    pub fn author(&self, entry: &Entry) -> &Author {
        &self.authors[entry.author as usize]
    }

    pub fn with_id(&self, id: CommitId) -> Option<usize> {
        let all = || (0..).zip(&self.entries).filter_map(|(at, it)| Some((CommitId::parse(&it.hash)?, at)));
        self.by_id.get_or_init(|| all().collect()).get(&id).copied()
    }

    pub fn with_hash(&self, hash: &str) -> Option<usize> {
        self.with_id(CommitId::parse(hash)?)
    }

    /// Whether a shallow clone begins at this commit, which then only seems to add every file.
    pub fn is_cut_off(&self, entry: &Entry) -> bool {
        self.shallow.is_some() && entry.parents.is_empty()
    }

    pub fn is_current(&self, tree: &WorkTree) -> bool {
        self.complete && self.head == tree.head && self.shallow == tree.shallow
    }

    /// Reads the commits that are missing, newest first, and forgets those that HEAD no longer
    /// reaches. What was read by the deadline is kept, and the next call goes on from there.
    pub fn catch_up(&mut self, tree: &WorkTree, deadline: &Deadline) -> Result<(), Error> {
        if self.shallow != tree.shallow {
            // A commit at a shallow boundary seems to add every file.
            *self = Log { shallow: tree.shallow, ..Log::default() };
        }
        let (wanted, listed_all) = self.reachable(tree, deadline)?;
        self.hold_only(&wanted, tree, deadline)?;
        self.complete &= listed_all;
        self.head.clone_from(&tree.head);
        Ok(())
    }

    fn hold_only(&mut self, wanted: &[String], tree: &WorkTree, deadline: &Deadline) -> Result<(), Error> {
        let known: HashSet<&str> = self.entries.iter().map(|entry| entry.hash.as_str()).collect();
        let missing: Vec<&str> = wanted.iter().map(String::as_str).filter(|it| !known.contains(it)).collect();
        let batches: Vec<_> = missing.chunks(BATCH).collect();
        let read = parallel::map(&batches, |(), hashes| batch::read(tree, hashes, deadline))?;
        let read = read.into_iter().collect::<Result<Vec<_>, _>>()?;

        let mut postings = self.postings.unpack();
        let mut paths = Numbering::of(&mut self.paths);
        let mut authors = Numbering::of(&mut self.authors);
        for ReadCommit { mut entry, author, paths: own, subject_keys, body_keys } in
            read.into_iter().flatten()
        {
            entry.author = authors.number(&author);
            entry
                .changes
                .iter_mut()
                .for_each(|change| change.path = paths.number(&own[change.path as usize]));
            let commit = self.entries.len() as u32;
            for (keys, is_in_subject) in [(subject_keys, true), (body_keys, false)] {
                for key in keys {
                    postings.entry(key).or_default().push(Posting { commit, is_in_subject });
                }
            }
            self.entries.push(entry);
        }

        let new_places = self.reorder(wanted);
        for list in postings.values_mut() {
            list.retain_mut(|posting| {
                new_places[posting.commit as usize].map(|at| posting.commit = at).is_some()
            });
        }
        self.postings = Postings::pack(postings);
        self.complete = self.entries.len() == wanted.len();
        Ok(())
    }

    /// Keeps the wanted entries, in that order. Returns where each entry went.
    fn reorder(&mut self, wanted: &[String]) -> Vec<Option<u32>> {
        let mut new_places = vec![None; self.entries.len()];
        let numbered = self.entries.drain(..).enumerate();
        let mut by_hash: HashMap<_, _> =
            numbered.map(|(at, entry)| (entry.hash.clone(), (at, entry))).collect();
        for (old_place, entry) in wanted.iter().filter_map(|hash| by_hash.remove(hash)) {
            new_places[old_place] = Some(self.entries.len() as u32);
            self.entries.push(entry);
        }
        self.by_id = OnceLock::new();
        new_places
    }

    /// The hashes of HEAD's history, newest first, and whether time allowed all to be listed.
    fn reachable(&self, tree: &WorkTree, deadline: &Deadline) -> Result<(Vec<String>, bool), Error> {
        let list = |option: &str, revisions: &str| {
            // The rest of the time is for reading the commits.
            inquest_git::output(&tree.top, &["rev-list", option, revisions, "--"], "", &deadline.share(0.5))
        };
        let known = self.entries.iter().map(|entry| entry.hash.clone());
        // The old head may have been pruned since, and then the whole history is listed.
        if self.complete
            && let Ok(difference) =
                list("--left-right", &format!("{}...{}", self.head, tree.head))?.text(&tree.top)
        {
            let side = |mark: char| difference.lines().filter_map(move |line| line.strip_prefix(mark));
            let gone: HashSet<&str> = side('<').collect();
            if gone.is_empty() || self.entries.len() < MOST_COMMITS {
                let hashes = side('>').map(str::to_owned).chain(known.filter(|hash| !gone.contains(&**hash)));
                return Ok((hashes.take(MOST_COMMITS).collect(), true));
            }
        }
        let listing = list(&format!("--max-count={MOST_COMMITS}"), &tree.head)?;
        if !matches!(listing.ending, Ending::OutOfTime) {
            return Ok((listing.text(&tree.top)?.lines().map(str::to_owned).collect(), true));
        }
        let printed = String::from_utf8_lossy(&listing.stdout);
        let listed: Vec<&str> = printed.lines().filter(|hash| hash.len() == tree.head.len()).collect();
        // An earlier call, with more time, may have got further.
        if self.head == tree.head && self.entries.len() > listed.len() {
            return Ok((known.collect(), false));
        }
        if listed.is_empty() {
            return Err(Error::OutOfTime);
        }
        Ok((listed.into_iter().map(str::to_owned).collect(), false))
    }
}

/// Gives each value its index in a list, to which a new one is added.
struct Numbering<'a, T> {
    list: &'a mut Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<'a, T: Clone + Eq + Hash> Numbering<'a, T> {
    fn of(list: &'a mut Vec<T>) -> Self {
        Numbering { numbers: list.iter().cloned().zip(0..).collect(), list }
    }

    fn number(&mut self, value: &T) -> u32 {
        self.numbers.get(value).copied().unwrap_or_else(|| {
            let number = self.list.len() as u32;
            self.list.push(value.clone());
            self.numbers.insert(value.clone(), number);
            number
        })
    }
}
