//! The index of a history: each commit's subject, the terms of its message, and the file versions that it made.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::entry::{Author, Change, CommitId, Entry};
use super::postings::{Posting, Postings};
use super::read_commit::ReadCommit;

/// Older commits are left out, which bounds the memory and the time to load the index.
pub const MOST_COMMITS: usize = 200_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Log {
    pub head: String,
    pub shallow: Option<u64>,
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
    pub fn empty(shallow: Option<u64>) -> Log {
        Log { shallow, ..Log::default() }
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

    pub fn is_current(&self, head: &str, shallow: Option<u64>) -> bool {
        self.complete && self.head == head && self.shallow == shallow
    }

    /// Those of these commits that it does not hold.
    pub fn lacking<'a>(&self, wanted: &'a [String]) -> Vec<&'a str> {
        let known: HashSet<&str> = self.entries.iter().map(|entry| entry.hash.as_str()).collect();
        wanted.iter().map(String::as_str).filter(|it| !known.contains(it)).collect()
    }

    /// Takes in the commits that were read, and keeps just the wanted ones, in that order.
    pub fn hold_only(&mut self, wanted: &[String], read: Vec<ReadCommit>) {
        let mut postings = self.postings.unpack();
        let mut paths = Numbering::of(&mut self.paths);
        let mut authors = Numbering::of(&mut self.authors);
        for ReadCommit { mut entry, author, paths: own, subject_keys, body_keys } in read {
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
