//! Who may call, from where, and what they may have indexed.

pub(crate) mod browser;
mod sources;
pub(crate) mod tokens;

pub(crate) use sources::Sources;
pub(crate) use tokens::{Access, Full, Tokens};
