//! Who may call, and from where.

pub(crate) mod bearer;
pub(crate) mod browser;
pub(crate) mod tokens;
