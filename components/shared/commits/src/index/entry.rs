//! What the index holds of one commit. The body of its message is read from git when it is needed.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::blobs::BlobId;

/// The first 64 bits of a commit's hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CommitId(#[serde(with = "postcard::fixint::le")] u64);

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub hash: String,
    /// An index into the log's authors.
    pub author: u32,
    /// When it was written, in RFC 3339.
    pub timestamp: String,
    /// When it was committed, in seconds since 1970.
    pub committed: i64,
    pub subject: String,
    pub parents: Vec<CommitId>,
    /// The commit that its message says it reverts.
    pub reverts: Option<CommitId>,
    /// How many distinct terms each part of its message has.
    pub subject_terms: usize,
    pub body_terms: usize,
    /// Of a merge, only the files that differ from every parent, once for each parent.
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Change {
    /// An index into the log's paths.
    pub path: u32,
    pub old: Option<BlobId>,
    pub new: Option<BlobId>,
}

/// As a commit has it, before any mailmap.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    pub email: String,
}

pub fn term_key(term: &str) -> u32 {
    xxh3_64(term.as_bytes()) as u32
}

impl CommitId {
    pub fn parse(hash: &str) -> Option<CommitId> {
        u64::from_str_radix(hash.get(..16)?, 16).ok().map(CommitId)
    }
}

impl Entry {
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

impl Author {
    pub fn is_bot(&self) -> bool {
        const NAMES: [&str; 6] =
            ["dependabot", "renovate", "github-actions", "github actions", "pre-commit-ci", "greenkeeper"];
        let name = self.name.to_lowercase();
        let last_word = name.rsplit([' ', '-', '_', '[']).next().unwrap_or_default();
        matches!(last_word, "bot" | "bot]" | "robot")
            || (name.ends_with("bot") && !name.contains(' '))
            || self.email.contains("[bot]")
            || NAMES.iter().any(|known| name.starts_with(known))
    }
}

#[test]
fn a_surname_that_ends_like_a_bot_is_a_person() {
    let is_bot = |name: &str| Author { name: name.to_owned(), email: String::new() }.is_bot();
    assert!(["dependabot[bot]", "Release Bot", "shopbot"].map(is_bot) == [true; 3]);
    assert!(!is_bot("Jean Talbot"));
}
