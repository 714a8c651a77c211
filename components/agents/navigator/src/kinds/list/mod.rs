//! "Which carriers are built in?": every member of a set, counted.
//!
//! Code writes a set in many ways. `in_text` and `on_map` find all the groups that could be the one, and `choose`
//! has a model pick among them.

mod choose;
mod group;
mod in_text;
mod on_map;

pub use choose::gather;
