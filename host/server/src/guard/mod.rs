//! Who may call, from where, and what they may have indexed.

pub(crate) mod bearer;
pub(crate) mod browser;
pub(crate) mod sources;
pub(crate) mod tokens;
