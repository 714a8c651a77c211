//! The built-in critic.
