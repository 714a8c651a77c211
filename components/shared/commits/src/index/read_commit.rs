//! A commit, in the form that the index takes it in.

use std::collections::HashMap;

use inquest_words::{term, words};

use super::entry::{Author, CommitId, Entry, term_key};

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

impl ReadCommit {
    /// `header` is its hash, when it was committed and written, and its parents, with spaces between them.
    pub fn new(header: &str, author: Author, message: &str, stems: &mut HashMap<String, u32>) -> ReadCommit {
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
