//! Works out what a name refers to, and what an expression is, when asked.
//!
//! The two need each other: `a.b` refers to a member of what `a` is, and is whatever that member holds.
//! So one [`Resolver`] does both. `state` defines it, and each other file adds the part that it is named for.

mod calls;
mod containers;
mod library;
mod members;
mod names;
mod overloads;
mod state;
mod terms;
mod types;
mod value;

pub use state::Resolver;
pub use value::{Meaning, Reference, Value};
