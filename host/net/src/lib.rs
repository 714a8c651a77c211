//! The native host's outbound HTTP.
