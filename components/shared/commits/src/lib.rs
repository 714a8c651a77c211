//! Answers questions about a repository's past: why, when, who, and what changed.
//!
//! A [`Source`] is asked only for commits, patches and file contents. That is git on the host, and an
//! [`archive`] in a Spin bundle. Each request gets a [`Reader`].
//!
//! | Step | Files |
//! | --- | --- |
//! | Index every commit | `index`, `message` |
//! | Follow a span's lines back through its file's versions | `lines`, `blobs`, `text` |
//! | Find the commit that decided, added or removed something | `ranking`, `story` |
//! | List what changed | `changes`, `releases`, `tickets` |
//! | Say who knows some code | `people`, `mailmap`, `codeowners` |
//! | Read a change, for a review | `versions`, `patch`, `companions`, `undone` |

pub mod archive;
mod blobs;
mod changes;
mod codeowners;
mod commit;
mod companions;
mod deadline;
mod error;
pub mod index;
mod lines;
mod lists;
mod mailmap;
pub mod message;
pub mod patch;
mod paths;
mod people;
mod ranking;
mod reader;
mod releases;
mod revision;
mod source;
mod span;
mod story;
pub mod text;
mod tickets;
mod undone;
pub mod versions;

pub use blobs::{BlobId, Blobs, Objects};
pub use changes::{Changes, Topic};
pub use commit::{Commit, Described};
pub use companions::Companion;
pub use deadline::{Clock, Deadline};
pub use error::{Error, as_gap};
pub use lines::MOST_SPANS;
pub use lists::all_lists;
pub use message::Announcement;
pub use paths::is_within;
pub use people::{Code, People, Person};
pub use ranking::has_readable_patch;
pub use reader::Reader;
pub use revision::Revision;
pub use source::{Checkout, FileJob, FileVersions, Source};
pub use span::Span;
pub use story::{Explained, Story};
pub use tickets::{Ticket, TicketLinks};
pub use undone::{Removal, Undone};
pub use versions::{ChangedFile, Difference, Hunk, hunks};
