//! Reads some commits from git, in the form that the index takes them in.

use std::collections::HashMap;

use inquest_git::{Deadline, Ending};
use inquest_words::{term, words};

use super::entry::{Author, Change, CommitId, Entry, term_key};
use crate::blobs::BlobId;
use crate::work_tree::WorkTree;
use crate::{Error, message};

const LONGEST_NAME: usize = 100;

/// A commit whose author and paths have no numbers yet.
pub struct ReadCommit {
    pub entry: Entry,
    pub author: Author,
    /// A change's `path` is an index into these.
    pub paths: Vec<String>,
    pub subject_keys: Vec<u32>,
    /// Only those that the subject lacks.
    pub body_keys: Vec<u32>,
}

/// Those that were read by the deadline.
pub fn read(tree: &WorkTree, hashes: &[&str], deadline: &Deadline) -> Result<Vec<ReadCommit>, Error> {
    let arguments = [
        &["diff-tree", "--stdin", "--always", "--root", "-r", "-c", "--raw", "-z", "--no-abbrev"][..],
        &["--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--encoding=UTF-8"],
        &["--ignore-submodules", "--format=%H %ct %aI %P%x00%an%x00%ae%x00%B"],
    ];
    let output = inquest_git::output(&tree.top, &arguments.concat(), &(hashes.join("\n") + "\n"), deadline)?;
    let mut batch = parse(&String::from_utf8_lossy(&output.stdout));
    match output.ending {
        Ending::Finished => {}
        // The last commit may lack some of its files.
        Ending::OutOfTime => drop(batch.pop()),
        Ending::Failed(reason) => return Err(Error::Git { folder: tree.top.clone(), reason }),
    }
    Ok(batch)
}

/// Reads NUL-separated fields: four for a commit, then two for each of its files.
fn parse(printed: &str) -> Vec<ReadCommit> {
    let mut commits: Vec<ReadCommit> = Vec::new();
    let mut stems = HashMap::new();
    let mut fields = printed.split('\0');
    while let Some(field) = fields.next().map(str::trim_start) {
        if field.starts_with(':') {
            let Some((path, commit)) = fields.next().zip(commits.last_mut()) else { break };
            commit.entry.changes.extend(changes(field, commit.paths.len() as u32));
            commit.paths.push(path.to_owned());
        } else if field.contains(' ') {
            let (Some(name), Some(email), Some(raw)) = (fields.next(), fields.next(), fields.next()) else {
                break;
            };
            let author = Author { name: printable(name), email: printable(email) };
            commits.push(commit(field, author, &message::tidy(raw), &mut stems));
        }
    }
    commits
}

fn printable(name: &str) -> String {
    name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect()
}

fn commit(header: &str, author: Author, message: &str, stems: &mut HashMap<String, u32>) -> ReadCommit {
    let mut parts = header.split(' ');
    let [hash, committed, timestamp] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    let subject_keys = term_keys(subject, stems);
    let mut body_keys = term_keys(body, stems);
    let entry = Entry {
        hash: hash.to_owned(),
        author: 0,
        timestamp: timestamp.to_owned(),
        committed: committed.parse().unwrap_or_default(),
        subject: subject.to_owned(),
        parents: parts.filter_map(CommitId::parse).collect(),
        reverts: body.split_once("This reverts commit ").and_then(|(_, rest)| CommitId::parse(rest)),
        subject_terms: subject_keys.len(),
        body_terms: body_keys.len(),
        changes: Vec::new(),
    };
    body_keys.retain(|key| subject_keys.binary_search(key).is_err());
    ReadCommit { entry, author, paths: Vec::new(), subject_keys, body_keys }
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
