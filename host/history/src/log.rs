//! The index of a history: each commit's message, its terms, and the file versions that it made.

use std::collections::{HashMap, HashSet};

use inquest_git::{Deadline, Ending};
use inquest_words::{term, words};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::blobs::BlobId;
use crate::work_tree::WorkTree;
use crate::{Error, message, parallel};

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
    /// Newest first.
    pub entries: Vec<Entry>,
    /// From the top of the work tree.
    pub paths: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub hash: String,
    pub author: String,
    pub timestamp: String,
    pub message: String,
    pub parents: u8,
    /// Sorted [`term_key`]s.
    pub subject_terms: Vec<u32>,
    pub body_terms: Vec<u32>,
    /// Of a merge, only the files that differ from every parent, once for each parent.
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Change {
    /// An index into [`Log::paths`].
    pub path: u32,
    pub old: Option<BlobId>,
    pub new: Option<BlobId>,
}

pub fn term_key(term: &str) -> u32 {
    xxh3_64(term.as_bytes()) as u32
}

impl Entry {
    pub fn is_merge(&self) -> bool {
        self.parents > 1
    }
}

impl Log {
    /// Whether a shallow clone begins at this commit, which then only seems to add every file.
    pub fn is_cut_off(&self, entry: &Entry) -> bool {
        self.shallow.is_some() && entry.parents == 0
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
        let mut known: HashMap<_, _> =
            self.entries.drain(..).map(|entry| (entry.hash.clone(), entry)).collect();
        let missing: Vec<&str> =
            wanted.iter().map(String::as_str).filter(|h| !known.contains_key(*h)).collect();
        let batches: Vec<_> = missing.chunks(BATCH).collect();
        let read = parallel::map(&batches, |(), hashes| read_batch(tree, hashes, deadline))?;

        let mut path_ids: HashMap<String, u32> = self.paths.iter().cloned().zip(0..).collect();
        for batch in read {
            let batch = batch?;
            for mut entry in batch.entries {
                for change in &mut entry.changes {
                    change.path = intern(&batch.paths[change.path as usize], &mut self.paths, &mut path_ids);
                }
                known.insert(entry.hash.clone(), entry);
            }
        }
        self.entries = wanted.iter().filter_map(|hash| known.remove(hash)).collect();
        self.complete = listed_all && self.entries.len() == wanted.len();
        self.head.clone_from(&tree.head);
        Ok(())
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

/// A path's index in `paths`, to which it is added if it is new.
fn intern(path: &str, paths: &mut Vec<String>, ids: &mut HashMap<String, u32>) -> u32 {
    ids.get(path).copied().unwrap_or_else(|| {
        let id = paths.len() as u32;
        paths.push(path.to_owned());
        ids.insert(path.to_owned(), id);
        id
    })
}

fn read_batch(tree: &WorkTree, hashes: &[&str], deadline: &Deadline) -> Result<Log, Error> {
    let arguments = [
        &["diff-tree", "--stdin", "--always", "--root", "-r", "-c", "--raw", "-z", "--no-abbrev"][..],
        &["--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--encoding=UTF-8"],
        &["--ignore-submodules", "--format=%H %P%x00%an%x00%aI%x00%B"],
    ];
    let output = inquest_git::output(&tree.top, &arguments.concat(), &(hashes.join("\n") + "\n"), deadline)?;
    let mut batch = parse(&String::from_utf8_lossy(&output.stdout));
    match output.ending {
        Ending::Finished => {}
        // The last commit may lack some of its files.
        Ending::OutOfTime => drop(batch.entries.pop()),
        Ending::Failed(reason) => return Err(Error::Git { folder: tree.top.clone(), reason }),
    }
    Ok(batch)
}

/// Reads NUL-separated fields: four for a commit, then two for each of its files.
fn parse(printed: &str) -> Log {
    let mut log = Log::default();
    let mut path_ids = HashMap::new();
    let mut stems = HashMap::new();
    let mut fields = printed.split('\0');
    while let Some(field) = fields.next().map(str::trim_start) {
        if field.starts_with(':') {
            let Some((path, entry)) = fields.next().zip(log.entries.last_mut()) else { break };
            entry.changes.extend(changes(field, intern(path, &mut log.paths, &mut path_ids)));
        } else if let Some((hash, parents)) = field.split_once(' ') {
            let (Some(author), Some(timestamp), Some(raw)) = (fields.next(), fields.next(), fields.next())
            else {
                break;
            };
            let message = message::tidy(raw);
            let (subject, body) = message.split_once('\n').unwrap_or((&message, ""));
            log.entries.push(Entry {
                hash: hash.to_owned(),
                author: author.chars().filter(|c| !c.is_control()).take(100).collect(),
                timestamp: timestamp.to_owned(),
                parents: parents.split_whitespace().count().try_into().unwrap_or(u8::MAX),
                subject_terms: term_keys(subject, &mut stems),
                body_terms: term_keys(body, &mut stems),
                message,
                changes: Vec::new(),
            });
        }
    }
    log
}

/// Reads `:mode mode old new status`, which has a colon, a mode and an old version for each parent.
fn changes(raw: &str, path: u32) -> impl Iterator<Item = Change> {
    let parents = raw.bytes().take_while(|&b| b == b':').count();
    let mut versions: Vec<_> =
        raw.split(' ').skip(parents + 1).take(parents + 1).map(BlobId::parse).collect();
    let new = versions.pop().flatten();
    versions.into_iter().filter(move |&old| old != new).map(move |old| Change { path, old, new })
}

/// `stems` remembers the words seen so far, since stemming is the slow part.
fn term_keys(text: &str, stems: &mut HashMap<String, u32>) -> Vec<u32> {
    let mut keys = Vec::new();
    words(text, |word| {
        let key = stems.get(word.text).copied();
        keys.push(key.unwrap_or_else(|| *stems.entry(word.text.to_owned()).or_insert(term_key(&term(word)))));
    });
    keys.sort_unstable();
    keys.dedup();
    keys
}
