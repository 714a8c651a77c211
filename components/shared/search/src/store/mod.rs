//! The format of an index: segments that are written once, and a manifest that says what is live.
//!
//! A segment is a one-segment tantivy index packed into a single file. Tantivy never learns of
//! deletions: a chunk is live while the manifest points at it.

pub mod facts;
pub mod manifest;
pub mod pack;
pub mod record;
pub mod schema;
pub mod segment;
mod terms;
