//! The only crate that runs git: URLs, clones, and what a work tree holds.
//!
//! Every git is started so that a repository's settings run no program, and is killed when its
//! [`Deadline`] passes or its request is cancelled. Every call blocks, so async code makes it from a
//! blocking thread.

mod checkout;
mod deadline;
mod error;
mod limits;
mod origin;
mod process;
#[cfg_attr(windows, path = "process_group_windows.rs")]
mod process_group;
mod programs;
mod remote;
mod tracked;
mod transfer;
mod work_tree;

pub use deadline::Deadline;
pub use error::Error;
pub use limits::Limits;
pub use origin::origin;
pub use process::{Ending, Output, Session, output, run, version};
#[cfg(windows)]
pub use process_group::kill_tree;
pub use programs::program_of_repository;
pub use remote::Remote;
pub use tracked::{Tracked, tracked_files};
pub use work_tree::{in_other_work_trees, work_tree_root};
