//! The list of what a Spin bundle holds.
//!
//! A bundle is a folder with this catalogue, and a folder for each repository, named by its place in the list. That
//! has the files of an index, and the archive of its history if it has one.

use std::collections::BTreeMap;

use inquest_commits::TicketLinks;
use inquest_search::Summary;
use serde::{Deserialize, Serialize};

/// Raise it with any change to the catalogue or the archive of a history. An index has a format of its own.
const FORMAT: u64 = 1;
pub const CATALOGUE: &str = "catalogue.json";
pub const HISTORY: &str = "history";

#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    format: u64,
    pub repositories: Vec<Bundled>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bundled {
    pub name: String,
    pub id: String,
    /// What was checked out, if its history is there.
    pub commit: Option<String>,
    /// In seconds since 1970.
    pub built_at: i64,
    pub summary: Summary,
    pub ticket_links: Option<TicketLinks>,
    /// A sentence that says why it has no history.
    pub without_history: Option<String>,
    /// What every reader should be told.
    pub notes: Vec<String>,
    /// The size of each of its files, which shows one that was not copied whole.
    pub sizes: BTreeMap<String, u64>,
}

impl Catalogue {
    pub fn new(repositories: Vec<Bundled>) -> Self {
        Self { format: FORMAT, repositories }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Heading {
            format: u64,
        }
        let damaged = |error| format!("the bundle's {CATALOGUE} is damaged ({error}); build the edge again");
        match serde_json::from_slice(bytes).map_err(damaged)? {
            Heading { format: FORMAT } => serde_json::from_slice(bytes).map_err(damaged),
            Heading { format } => Err(format!(
                "the bundle has format {format} and this edge reads format {FORMAT}; build both again with \
                 `inquest edge build --bundle`"
            )),
        }
    }
}
