//! The built-in navigator.
