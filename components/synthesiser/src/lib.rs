//! The built-in synthesiser.
