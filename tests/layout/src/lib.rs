//! Checks that a workspace's folders and files show its dependencies.
//!
//! It reads manifests and source, and compiles nothing. Test code is left out. Each check returns one
//! line for each fault that it finds.

mod circles;
mod modules;
mod names;
mod workspace;

pub use workspace::Workspace;
