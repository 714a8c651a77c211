//! Clones repositories and finds the commits that explain their code.
//!
//! Git is asked only for commits and file contents. Lines are followed back in this process, so
//! that no setting of a repository has a say in it.

mod align;
mod blobs;
mod cache;
mod checkout;
mod crossing;
mod error;
mod evidence;
mod focus;
mod git;
mod history;
mod limits;
mod lineage;
mod log;
mod message;
mod parallel;
mod permalinks;
mod programs;
mod question;
mod rank;
mod remote;
mod text;
mod tracked;
mod transfer;
mod versions;
mod work_tree;

pub use error::Error;
pub use history::{Commit, Explained, History, Span};
pub use limits::Limits;
pub use permalinks::Permalinks;
pub use programs::program_of_repository;
pub use remote::Remote;
pub use tracked::tracked_files;
pub use work_tree::work_tree_root;
