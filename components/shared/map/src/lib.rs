//! Says what each name in a repository refers to: who calls it, what implements it, which tests reach it.
//!
//! The chunker reports [`Facts`] about one file at a time, and a [`Source`] stores them under their [`keys`].
//! Nothing is resolved until a [`Map`] is asked. So an edit costs one file, and a query reads only the files
//! that mention a name and those that their types lead to.
//!
//! - `facts` checks one file's facts and gives handles into them.
//! - `modules` finds the file that an import names.
//! - `resolve` works out what a name or an expression stands for.
//! - `query` answers the questions.

#![allow(
    clippy::mutable_key_type,
    reason = "a symbol is hashed by its ids, and not by the caches of its file"
)]

mod dialect;
mod facts;
mod files;
mod memory;
mod modules;
mod query;
mod reply;
mod resolve;
mod source;

pub use facts::{check, from_outline, keys, name_in_key};
pub use inquest_contract::mapping::Facts;
pub use memory::MemorySource;
pub use query::{Candidates, Map, Query, Target};
pub use reply::{Answer, Definition, Edge, Edges};
pub use source::{FileId, Source};
