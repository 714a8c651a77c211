//! Finds the commits that explain a repository's code.
//!
//! Git is asked only for commits and file contents. Lines are followed back in this process, so
//! that no setting of a repository has a say in it.
//!
//! | Step | Files |
//! | --- | --- |
//! | Index every commit | `log`, `message`, `cache` |
//! | Follow a span's lines back through its file's versions | `follow`, `lineage`, `versions`, `blobs` |
//! | Say what one commit did to those lines | `effect`, `align`, `text` |
//! | Rank the commits against the question | `rank`, `terms`, `focus` |

mod align;
mod blobs;
mod cache;
mod effect;
mod focus;
mod follow;
mod history;
mod lineage;
mod log;
mod message;
mod parallel;
mod permalinks;
mod rank;
mod span;
mod terms;
mod text;
mod versions;
mod work_tree;

pub use history::{Commit, Explained, History};
pub use inquest_git::Error;
pub use permalinks::Permalinks;
pub use span::Span;
