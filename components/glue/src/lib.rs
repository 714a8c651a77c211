//! Writes, from `wit/`, the code that binds each capability to a stage's gate.
//!
//! The native runtime and the Spin broker both call it from their build scripts. So the function `find` of
//! the interface `search` reaches `Gate::search_find` on either, and a new capability needs no code in them.

mod contract;
mod conversions;

pub use contract::{Capability, Contract, Function};
pub use conversions::MIRROR_TRAIT;
