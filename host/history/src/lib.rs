//! Answers questions about a repository's past: why, when, who, and what changed.
//!
//! Git is asked only for commits, patches and file contents. Lines are followed back in this process, so
//! that no setting of a repository has a say in it. A [`History`] stays open, and gives each request a [`Reader`].
//!
//! | Step | Files |
//! | --- | --- |
//! | Index every commit | `index`, `message`, `cache` |
//! | Follow a span's lines back through its file's versions | `lines`, `blobs`, `text` |
//! | Find the commit that decided, added or removed something | `ranking`, `story` |
//! | List what changed | `changes`, `releases`, `tickets` |
//! | Say who knows some code | `people`, `mailmap`, `codeowners` |
//! | Read a change, for a review | `versions`, `patch`, `companions`, `undone` |

mod blobs;
mod cache;
mod changes;
mod codeowners;
mod commit;
mod companions;
mod details;
mod history;
mod index;
mod lines;
mod mailmap;
mod message;
mod parallel;
mod patch;
mod paths;
mod people;
mod permalinks;
mod ranking;
mod reader;
mod releases;
mod span;
mod story;
mod text;
mod tickets;
mod undone;
mod versions;
mod work_tree;

pub use changes::{Changes, Topic};
pub use commit::{Commit, Described};
pub use companions::Companion;
pub use history::{Explained, History, as_gap};
pub use inquest_git::Error;
pub use lines::MOST_SPANS;
pub use message::Announcement;
pub use paths::is_within;
pub use people::{Code, People, Person};
pub use permalinks::Permalinks;
pub use reader::Reader;
pub use span::Span;
pub use story::Story;
pub use tickets::Ticket;
pub use undone::{Removal, Undone};
pub use versions::{ChangedFile, Difference, Hunk, Reviewed, Tree, hunks};
