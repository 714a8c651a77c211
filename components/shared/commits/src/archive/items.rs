//! What an archive holds. A change here needs a new format of the bundle.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::blobs::BlobId;
use crate::source::Checkout;

/// The name of a value. Commits are given by their whole hashes.
pub enum Item<'a> {
    /// An [`About`].
    About,
    /// The `Log`.
    Log,
    /// A commit's message, as a `String`.
    Message(&'a str),
    /// A commit's `Vec<FilePatch>`.
    Patch(&'a str),
    /// A commit's `Vec<FileVersions>`, against its first parent.
    Changes(&'a str),
    /// A commit's [`SymbolsByFile`], if its files were parsed.
    Symbols(&'a str),
    /// The `BlobId` that HEAD has at a path.
    AtHead(&'a str),
    /// The `Block` that holds it.
    Blob(BlobId),
}

impl Item<'_> {
    pub(super) fn key(&self) -> u64 {
        let name = match self {
            Item::About => "about".to_owned(),
            Item::Log => "log".to_owned(),
            Item::Message(hash) => format!("message {hash}"),
            Item::Patch(hash) => format!("patch {hash}"),
            Item::Changes(hash) => format!("changes {hash}"),
            Item::Symbols(hash) => format!("symbols {hash}"),
            Item::AtHead(path) => format!("file {path}"),
            Item::Blob(id) => format!("blob {id}"),
        };
        xxh3_64(name.as_bytes())
    }
}

/// Each file's path, and the names of the definitions that a commit changed in it.
pub type SymbolsByFile = Vec<(String, Vec<String>)>;

#[derive(Serialize, Deserialize)]
pub struct About {
    pub checkout: Checkout,
    /// The branch that was checked out, if one was.
    pub branch: Option<String>,
    /// The name and the commit of each.
    pub tags: Vec<(String, String)>,
    /// For each tag that HEAD does not reach, the latest commits that both do.
    pub forks: Vec<(String, Vec<String>)>,
    /// The path and the text of each of the repository's own lists.
    pub lists: Vec<(String, String)>,
}
